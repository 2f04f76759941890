"""Writes an ONNX graph node by node. Weights go to a file beside it as they come, so memory stays small."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

Operand = str | float | list[int] | NDArray[Any]
"""The name of a tensor, or a constant: float32 for a number, int64 for a list."""

_OPSETS = {"": 20, "com.microsoft": 1}
_IR_VERSION = 9
_INLINE_BYTES = 8192
# Windows maps files at multiples of 64 kB.
_ALIGNMENT_BYTES = 65536


class GraphBuilder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._weights_path = path.with_suffix(".weights")
        self._graph = onnx.GraphProto(name=path.stem)
        self._node_numbers = itertools.count()

    def input(self, name: str, shape: Sequence[int | None], dtype: type = np.float32) -> str:
        element = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(onnx.helper.make_tensor_value_info(name, element, shape))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        value = value.astype(np.float32) if value.dtype == np.float64 else value
        if value.nbytes <= _INLINE_BYTES:
            self._graph.initializer.append(onnx.numpy_helper.from_array(value, name))
            return name
        with self._weights_path.open("ab") as file:
            file.write(bytes(-file.tell() % _ALIGNMENT_BYTES))
            place = {"location": self._weights_path.name, "offset": file.tell(), "length": value.nbytes}
            file.write(np.ascontiguousarray(value).data)
        tensor = self._graph.initializer.add(name=name, dims=value.shape, data_location=onnx.TensorProto.EXTERNAL)
        tensor.data_type = onnx.helper.np_dtype_to_tensor_dtype(value.dtype)
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        return name

    def add(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Adds a node and returns its output's name. onnxruntime's own operators need `domain="com.microsoft"`."""
        return self.add_with_outputs(1, operator, *operands, **attributes)[0]

    def add_with_outputs(self, count: int, operator: str, *operands: Operand, **attributes: Any) -> list[str]:
        name = f"{operator}_{next(self._node_numbers)}"
        outputs = [f"{name}_{index}" for index in range(count)]
        inputs = [self._name_of(operand) for operand in operands]
        self._graph.node.append(onnx.helper.make_node(operator, inputs, outputs, name, **attributes))
        return outputs

    def repeated(self, count: int, tensor: str, step: Callable[[str], str]) -> str:
        """Adds a loop that takes a float tensor `count` times through the nodes that `step` adds."""
        first = len(self._graph.node)
        turn, goes_on, before = (f"{name}_{first}" for name in ("turn", "goes_on", "before"))
        after = step(before)
        described, kinds = onnx.helper.make_tensor_value_info, onnx.TensorProto
        condition = described(goes_on, kinds.BOOL, [])
        inputs = [described(turn, kinds.INT64, []), condition, described(before, kinds.FLOAT, None)]
        outputs = [condition, described(after, kinds.FLOAT, None)]
        body = onnx.helper.make_graph(self._graph.node[first:], f"loop_{first}", inputs, outputs)
        del self._graph.node[first:]
        return self.add("Loop", np.array(count, np.int64), "", tensor, body=body)

    def save(self, outputs: Mapping[str, str]) -> None:
        """Writes the graph. `outputs` gives the tensor behind each of its output names."""
        for name, tensor in outputs.items():
            self._graph.node.append(onnx.helper.make_node("Identity", [tensor], [name]))
            self._graph.output.append(onnx.ValueInfoProto(name=name))
        opsets = [onnx.helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        model = onnx.helper.make_model(self._graph, opset_imports=opsets, ir_version=_IR_VERSION)
        self._path.write_bytes(model.SerializeToString())

    def _name_of(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        if isinstance(operand, list):
            return self.constant(np.array(operand, np.int64))
        return self.constant(operand if isinstance(operand, np.ndarray) else np.array(operand, np.float32))
