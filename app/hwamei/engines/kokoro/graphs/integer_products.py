"""Does a graph's large matrix products in 8 bits. Each row of an input is scaled by its own peak as the graph runs."""

import functools
from collections.abc import Callable

import numpy as np
import onnx
from numpy.typing import NDArray

from hwamei.engines.kokoro.graphs.published import PublishedModel, attributes_of
from hwamei.engines.kokoro.layout import Floats
from hwamei.models.graph_builder import GraphBuilder

_FEWEST_WEIGHTS = 100_000
_MIDDLE_BYTE = np.array(128, np.uint8)
_TINY = 1e-12
_END = np.iinfo(np.int64).max


class IntegerProducts:
    """A Rewrite for PublishedModel.copy."""

    def __init__(self, graph: GraphBuilder, model: PublishedModel, weight_limit: int) -> None:
        self._graph = graph
        self._model = model
        self._weight_limit = weight_limit
        self._matrices: dict[str, tuple[str, str]] = {}

    def __call__(self, node: onnx.NodeProto, copied: Callable[[str], str]) -> str | None:
        if node.op_type not in ("MatMul", "Conv", "LSTM") or not self._model.is_constant(node.input[1]):
            return None
        weights = self._model.tensor(node.input[1])
        if weights.size < _FEWEST_WEIGHTS:
            return None
        if node.op_type == "LSTM":
            return self._recurrence(node, copied)
        if node.op_type == "MatMul":
            return self._product(*self._counted(copied(node.input[0])), node.input[1], weights)
        result = self._convolution(copied(node.input[0]), node.input[1], weights)
        if len(node.input) > 2:
            result = self._graph.add("Add", result, copied(node.input[2]))
        return self._graph.add("Transpose", result, perm=[0, 2, 1])

    def _convolution(self, tensor: str, name: str, weights: Floats) -> str:
        """A product for each tap, of rows that are rounded only once.

        Outside the generator, every large convolution has stride 1 and keeps its length.
        """
        add, kernel = self._graph.add, weights.shape[2]
        counts, peak = self._counted(add("Transpose", tensor, perm=[0, 2, 1]))
        if kernel == 1:
            return self._product(counts, peak, name, weights[..., 0].T)
        # A peak of zero makes a padded row count for nothing.
        padded = [add("Pad", rows, [0, kernel // 2, 0] * 2) for rows in (counts, peak)]
        products = []
        for tap in range(kernel):
            counts, peak = (add("Slice", rows, [tap], [tap + 1 - kernel or _END], [1]) for rows in padded)
            products.append(self._product(counts, peak, f"{name}/{tap}", weights[..., tap].T))
        return functools.reduce(functools.partial(add, "Add"), products)

    def _counted(self, rows: str) -> tuple[str, str]:
        """The rows in 8 bits, and the peak of each."""
        add = self._graph.add
        peak = add("Add", add("ReduceMax", add("Abs", rows), [-1]), _TINY)
        return add("QuantizeLinear", add("Mul", rows, add("Reciprocal", peak)), 1 / 127, _MIDDLE_BYTE), peak

    def _product(self, counts: str, peak: str, name: str, matrix: Floats) -> str:
        if name not in self._matrices:
            whole, steps = self._rounded(matrix)
            self._matrices[name] = self._graph.constant(whole), self._graph.constant(steps)
        weights, weight_steps = self._matrices[name]
        operands = (counts, weights, 1 / 127, weight_steps, _MIDDLE_BYTE)
        return self._graph.add("Mul", self._graph.add("MatMulIntegerToFloat", *operands, domain="com.microsoft"), peak)

    def _recurrence(self, node: onnx.NodeProto, copied: Callable[[str], str]) -> str:
        tensor, *matrices = node.input[:3]
        (forward, forward_steps), (back, back_steps) = (
            self._rounded(self._model.tensor(name).transpose(0, 2, 1)) for name in matrices
        )
        zero = np.zeros(forward_steps.shape, np.int8)
        # After the bias come the lengths, both initial states and the peepholes, none of which Kokoro uses.
        operands = (copied(tensor), forward, back, copied(node.input[3]), "", "", "", "")
        steps = (forward_steps, zero, back_steps, zero)
        return self._graph.add("DynamicQuantizeLSTM", *operands, *steps, domain="com.microsoft", **attributes_of(node))

    def _rounded(self, matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
        """Whole numbers, and the step of each column."""
        steps = np.abs(matrix).max(axis=-2, keepdims=True) / self._weight_limit + _TINY
        return np.round(matrix / steps).astype(np.int8), steps.squeeze(-2)
