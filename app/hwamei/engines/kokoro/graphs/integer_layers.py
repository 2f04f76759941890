"""Kokoro's layers with their large products in 8 bits. Tensors are [time, channels], so no layer transposes."""

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import NORM_EPSILON, Floats
from hwamei.models.graph_builder import GraphBuilder, Operand

_MIDDLE_BYTE = np.array(128, np.uint8)
_TINY = 1e-12
_LEAK = 0.2


class IntegerLayers:
    """Adds layers to a graph. A `module` is the name under which the published graph has their weights."""

    def __init__(self, graph: GraphBuilder, model: PublishedModel, weight_limit: int) -> None:
        self._graph = graph
        self._add = graph.add
        self._model = model
        self._weight_limit = weight_limit

    def dense(self, rows: str, matrix: Floats, bias: Floats) -> str:
        """A linear layer for rows of like size, such as BERT's. All are rounded on one scale."""
        return self._add("DynamicQuantizeMatMul", rows, *self._rounded(matrix), "", bias, domain="com.microsoft")

    def attention(self, rows: str, matrix: Floats, bias: Floats, heads: int) -> str:
        """Self-attention. The matrix makes the queries, the keys and the values, side by side."""
        add, (weights, weight_steps) = self._add, self._rounded(matrix)
        counts, step, zero = self._graph.add_with_outputs(3, "DynamicQuantizeLinear", add("Unsqueeze", rows, [0]))
        operands = (counts, weights, bias, step, weight_steps, "", zero)
        return add("Squeeze", add("QAttention", *operands, num_heads=heads, domain="com.microsoft"), [0])

    def product(self, rows: str, matrix: Floats, taps: int = 1) -> str:
        """Multiplies each row, joined with its neighbours to `taps` rows, by the matrix.

        Each is rounded on a scale of its own. One scale for a whole sentence would cost the decoder 7 dB of accuracy.
        """
        add, offsets = self._add, range(-(taps // 2), taps // 2 + 1)
        peak = add("ReduceMax", add("Abs", rows), [1])
        step = add("Mul", add("Max", *(self._shifted(peak, offset) for offset in offsets), _TINY), 1 / 127)
        zeros = add("Expand", _MIDDLE_BYTE, add("Shape", rows, end=1))

        def counts(offset: int) -> str:
            # Rounding before shifting moves a quarter of the bytes.
            steps = add("Reshape", self._shifted(step, -offset, 1.0), [-1])
            return self._shifted(add("QuantizeLinear", rows, steps, zeros, axis=0), offset, _MIDDLE_BYTE)

        joined = add("Concat", *map(counts, offsets), axis=1) if taps > 1 else counts(0)
        weights, weight_steps = self._rounded(matrix)
        return add("MatMulIntegerToFloat", joined, weights, step, weight_steps, _MIDDLE_BYTE, domain="com.microsoft")

    def convolution(self, rows: str, module: str, *, biased: bool = True) -> str:
        """A convolution that keeps the length."""
        kernel, bias = self._model.weights(module, "Conv")
        product = self.product(rows, kernel.transpose(2, 1, 0).reshape(-1, len(kernel)), kernel.shape[2])
        return self._add("Add", product, bias) if biased else product

    def recurrence(self, rows: str, module: str) -> str:
        """An LSTM in both directions."""
        add, (*matrices, bias) = self._add, self._model.weights(module, "LSTM")[:3]
        (forward, forward_steps), (back, back_steps) = (self._rounded(each.transpose(0, 2, 1)) for each in matrices)
        zero = np.zeros(forward_steps.shape, np.int8)
        # After the bias come the lengths, both initial states and the peepholes, none of which Kokoro uses.
        operands = (add("Unsqueeze", rows, [1]), forward, back, bias, "", "", "", "")
        form = {"direction": "bidirectional", "hidden_size": back.shape[1], "domain": "com.microsoft"}
        return add("Flatten", add("DynamicQuantizeLSTM", *operands, forward_steps, zero, back_steps, zero, **form))

    def styling(self, style: str, module: str) -> str:
        """Returns a norm's gains above its shifts."""
        weights, bias = self._model.weights(f"{module}/fc", "Gemm")
        bias = bias + np.repeat([1, 0], len(bias) // 2)
        return self._add("Reshape", self.dense(style, weights.T, bias), [2, -1])

    def activated(self, rows: str, styling: str) -> str:
        """Normalises each channel over time, styles it and applies the leaky ReLU."""
        add = self._add
        gain, shift = self._graph.add_with_outputs(2, "Split", styling, num_outputs=2)
        centred = add("Sub", rows, add("ReduceMean", rows, [0]))
        spread = add("Sqrt", add("Add", add("ReduceMean", add("Mul", centred, centred), [0]), NORM_EPSILON))
        return self.leaky(add("Add", add("Mul", centred, add("Div", gain, spread)), shift))

    def leaky(self, rows: str) -> str:
        return self._add("LeakyRelu", rows, alpha=_LEAK)

    def doubled(self, rows: str, module: str) -> str:
        """Makes two rows of each: one from itself, and one from it and the next."""
        add, (weights, bias) = self._add, self._model.weights(module, "ConvTranspose")
        from_next, even, odd = weights[:, 0].T
        odds = add("Add", add("Mul", rows, odd), add("Mul", self._shifted(rows, 1), from_next))
        return add("Add", self.interleaved(add("Mul", rows, even), odds, len(bias)), bias)

    def interleaved(self, evens: str, odds: str, channels: int) -> str:
        return self._add("Reshape", self._add("Concat", evens, odds, axis=1), [-1, channels])

    def _shifted(self, rows: str, offset: int, filling: Operand = 0.0) -> str:
        """Puts in each row's place the one `offset` further on."""
        return self._add("Pad", rows, [-offset, 0, offset, 0], filling) if offset else rows

    def _rounded(self, matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
        """Returns whole numbers, and the step of each column."""
        steps = np.abs(matrix).max(axis=-2, keepdims=True) / self._weight_limit + _TINY
        return np.round(matrix / steps).astype(np.int8), steps.squeeze(-2)
