"""Writes a network twice over: a graph that runs it, and one that carries a gradient back through it.

The weights are frozen, so the way back needs only each layer's gradient by its input. Tensors are [time, channels].
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.layout import NORM_EPSILON, Floats
from hwamei.models.graph_builder import GraphBuilder

Back = Callable[[str], str]
"""Adds the nodes that turn the gradient by a layer's output into that by its input."""
Layer = Callable[[str], tuple[str, Back]]

_END = np.iinfo(np.int64).max
_TINY = 1e-12


def chain(*layers: Layer) -> Layer:
    def layer(rows: str) -> tuple[str, Back]:
        backs = []
        for each in layers:
            rows, own = each(rows)
            backs.append(own)

        def back(gradient: str) -> str:
            for own in reversed(backs):
                gradient = own(gradient)
            return gradient

        return rows, back

    return layer


class Tape:
    """Both graphs take `norms`, a row of gains above a row of shifts. The second gives the gradient by them.

    The first graph's outputs after `result` are inputs of the second.
    """

    def __init__(self, folder: Path, name: str, norm_channels: int, weight_limit: int) -> None:
        self.forward, self.backward = (GraphBuilder(folder / f"{name}_{way}.onnx") for way in ("forward", "backward"))
        for graph in self.forward, self.backward:
            graph.input("norms", [2, norm_channels])
        self._weight_limit = weight_limit
        self._kept: dict[str, str] = {}
        self._norm_gradients: dict[int, str] = {}

    def save(self, result: str, **further_gradients: str) -> None:
        self.forward.save({"result": result, **self._kept})
        parts = (part for _, part in sorted(self._norm_gradients.items()))
        self.backward.save({"norm_gradient": self.backward.add("Concat", *parts, axis=1), **further_gradients})

    def kept(self, tensor: str) -> str:
        """The name that a tensor of the forward graph has in the backward one."""
        name = f"kept_{tensor}"
        if name not in self._kept:
            self._kept[self.backward.input(name, [None, None])] = tensor
        return name

    def linear(self, operator: str, there: list[int], back: list[int]) -> Layer:
        """A Reshape or a Pad, which is undone by another with the operand `back`."""
        return lambda rows: (self.forward.add(operator, rows, there), lambda g: self.backward.add(operator, g, back))

    def scaled(self, factor: float) -> Layer:
        return lambda rows: (self.forward.add("Mul", rows, factor), lambda g: self.backward.add("Mul", g, factor))

    def summed(self, *layers: Layer) -> Layer:
        def layer(rows: str) -> tuple[str, Back]:
            results, backs = zip(*(each(rows) for each in layers), strict=True)
            return self.forward.add("Sum", *results), lambda g: self.backward.add("Sum", *(back(g) for back in backs))

        return layer

    def leaky(self, slope: float) -> Layer:
        def layer(rows: str) -> tuple[str, Back]:
            def back(gradient: str) -> str:
                add = self.backward.add
                return add("Mul", gradient, add("Clip", add("Mul", self.kept(rows), 1 / _TINY), slope, 1.0))

            return self.forward.add("LeakyRelu", rows, alpha=slope), back

        return layer

    def normalised(self, rows: str) -> tuple[str, Back]:
        """Each channel gets a mean of 0 and a variance of 1."""
        add = self.forward.add
        centred = add("Sub", rows, add("ReduceMean", rows, [0]))
        variance = add("ReduceMean", add("Mul", centred, centred), [0])
        gain = add("Reciprocal", add("Sqrt", add("Add", variance, NORM_EPSILON)))
        result = add("Mul", centred, gain)

        def back(gradient: str) -> str:
            add, kept = self.backward.add, self.kept(result)
            along = add("Mul", kept, add("ReduceMean", add("Mul", gradient, kept), [0]))
            across = add("Sub", add("Sub", gradient, add("ReduceMean", gradient, [0])), along)
            return add("Mul", across, self.kept(gain))

        return result, back

    def styled(self, columns: slice, factor: Floats | float = 1.0) -> Layer:
        """Applies these columns of `norms`, and then multiplies by `factor`."""

        def row(graph: GraphBuilder, index: int) -> str:
            given = graph.add("Slice", "norms", [index, columns.start], [index + 1, columns.stop])
            return graph.add("Mul", given, factor)

        def layer(rows: str) -> tuple[str, Back]:
            def back(gradient: str) -> str:
                add = self.backward.add
                sums = (add("ReduceSum", terms, [0]) for terms in (add("Mul", gradient, self.kept(rows)), gradient))
                self._norm_gradients[columns.start] = add("Mul", add("Concat", *sums, axis=0), factor)
                return add("Mul", gradient, row(self.backward, 0))

            add = self.forward.add
            return add("Add", add("Mul", rows, row(self.forward, 0)), row(self.forward, 1)), back

        return layer

    def convolution(
        self, weights: Floats, bias: Floats | None = None, *, dilation: int = 1, is_exact: bool = False
    ) -> Layer:
        """It keeps the length. Unless it `is_exact`, both ways are in 8 bits."""
        # A gradient is rounded on one scale for all channels, so each is first weighed by how much it counts.
        sizes = np.linalg.norm(weights, axis=(1, 2)) + _TINY
        mirrored = (weights / sizes[:, None, None]).transpose(1, 0, 2)[..., ::-1]

        def back(gradient: str) -> str:
            weighed = self.backward.add("Mul", gradient, sizes)
            return self._convolved(self.backward, weighed, mirrored, None, dilation, is_exact)

        return lambda rows: (self._convolved(self.forward, rows, weights, bias, dilation, is_exact), back)

    def upsampling(self, weights: Floats, bias: Floats, stride: int, padding: int) -> Layer:
        """A transposed convolution, as a plain one that makes `stride` rows side by side."""
        (_, channels, kernel), reach = weights.shape, -(-padding // stride)
        taps = np.arange(stride)[:, None] + padding - stride * np.arange(-reach, reach + 1)
        wide = (weights[..., taps % kernel] * ((taps >= 0) & (taps < kernel))).transpose(2, 1, 0, 3)
        return chain(
            self.convolution(wide.reshape(stride * channels, len(weights), -1), np.tile(bias, stride), is_exact=True),
            self.linear("Reshape", [-1, channels], [-1, stride * channels]),
        )

    def _convolved(
        self, graph: GraphBuilder, rows: str, weights: Floats, bias: Floats | None, dilation: int, is_exact: bool
    ) -> str:
        kernel, matrix = weights.shape[2], weights.transpose(2, 1, 0).reshape(-1, len(weights))
        bias = np.zeros(len(weights), np.float32) if bias is None else bias
        rows, step, zero = (rows, "", "") if is_exact else graph.add_with_outputs(3, "DynamicQuantizeLinear", rows)
        padded = graph.add("Pad", rows, [dilation * (kernel // 2), 0] * 2, zero)
        taps = (
            graph.add("Slice", padded, [n * dilation], [(n + 1 - kernel) * dilation or _END]) for n in range(kernel)
        )
        rows = graph.add("Concat", *taps, axis=1)
        if is_exact:
            return graph.add("Gemm", rows, matrix, bias)
        steps = np.abs(matrix).max(axis=0) / self._weight_limit + _TINY
        operands = (rows, np.round(matrix / steps).astype(np.int8), step, steps, zero, "", bias)
        return graph.add("MatMulIntegerToFloat", *operands, domain="com.microsoft")
