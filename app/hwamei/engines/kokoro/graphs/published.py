"""Reads the published ONNX file a tensor at a time. `onnx.load` would hold its 325 MB twice."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import GENERATOR
from hwamei.models.graph_builder import GraphBuilder

# Field numbers in onnx.proto, and the wire types of Protocol Buffers.
_MODEL_GRAPH, _GRAPH_NODE, _GRAPH_INITIALIZER, _TENSOR_NAME = 7, 1, 5, 8
_VARINT, _LENGTH_DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}

INVERSE_BASIS = "decoder.decoder.generator.stft.istft.stft.inverse_basis"

Span = tuple[int, int]


class PublishedModel:
    """Raises ValueError or KeyError where the file is not the graph that this engine knows."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: dict[str, Span] = {}
        with path.open("rb") as file:
            graph = dict(_fields(file, (0, path.stat().st_size)))[_MODEL_GRAPH]
            for number, span in _fields(file, graph):
                if number == _GRAPH_NODE:
                    self._nodes.append(onnx.NodeProto.FromString(_read(file, span)))
                elif number == _GRAPH_INITIALIZER:
                    self._tensors[_read(file, dict(_fields(file, span))[_TENSOR_NAME]).decode()] = span
        self._producers = {output: node for node in self._nodes for output in node.output}

    def tensor(self, name: str) -> NDArray[Any]:
        with self._path.open("rb") as file:
            return onnx.numpy_helper.to_array(onnx.TensorProto.FromString(_read(file, self._tensors[name])))

    def weights(self, module: str, operator: str) -> list[NDArray[np.float32]]:
        """The constant inputs of the node that the exporter called `module`/`operator`."""
        node = self._producers[f"{module}/{operator}_output_0"]
        return [self.tensor(name) for name in node.input if name in self._tensors]

    def input_of(self, tensor: str) -> str:
        """The first input of the node that computes `tensor`."""
        return str(self._producers[tensor].input[0])

    def snake_alpha(self, norm: str) -> NDArray[np.float32]:
        """Of the Snake that follows one of the generator's norms."""
        return self.tensor(f"decoder.decoder.generator.{norm.replace('/adain', '.alpha')}").ravel()

    def harmonic_mix(self) -> tuple[NDArray[np.float32], float]:
        """The weights and the bias with which the source adds up its harmonics."""
        weights, bias = (self.weights(f"{GENERATOR}/m_source/l_linear", operator)[0] for operator in ("MatMul", "Add"))
        return weights.ravel(), float(bias[0])

    def copy(self, graph: GraphBuilder, given: Mapping[str, str], wanted: Sequence[str]) -> list[str]:
        """Copies what computes the `wanted` tensors, and returns their names in `graph`.

        `given` maps published tensors to those of `graph` that stand in for them.
        """
        needed = set(wanted)
        nodes = []
        for node in reversed(self._nodes):
            if any(output in needed and output not in given for output in node.output):
                nodes.append(node)
                needed.update(node.input)
        names = {"": "", **given}

        def copied(name: str) -> str:
            if name not in names:
                names[name] = graph.constant(self.tensor(name))
            return names[name]

        for node in reversed(nodes):
            inputs = map(copied, node.input)
            attributes = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
            outputs = graph.add_with_outputs(len(node.output), node.op_type, *inputs, **attributes)
            names.update(zip(node.output, outputs, strict=True))
        return [names[name] for name in wanted]


def _fields(file: BinaryIO, message: Span) -> Iterator[tuple[int, Span]]:
    """The number and place of each length-delimited field."""
    position, end = message
    while position < end:
        file.seek(position)
        number, wire_type = divmod(_varint(file), 8)
        if wire_type == _VARINT:
            _varint(file)
            position = file.tell()
        elif wire_type == _LENGTH_DELIMITED:
            size = _varint(file)
            position = file.tell() + size
            if position > end:
                raise ValueError("a field runs past its message")
            yield number, (position - size, position)
        else:
            position = file.tell() + _FIXED_SIZES[wire_type]


def _varint(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := file.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise ValueError("a number does not end")


def _read(file: BinaryIO, span: Span) -> bytes:
    file.seek(span[0])
    return file.read(span[1] - span[0])
