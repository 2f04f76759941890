"""Graph nodes that turn a voice's statistics into the tuned generator's tables."""

import numpy as np
import onnx

from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.graphs.ranges import Grid
from hwamei.engines.kokoro.layout import GENERATOR, NORM_EPSILON
from hwamei.models.graph_builder import GraphBuilder


def add_statistics(graph: GraphBuilder, counts: str, grid: Grid) -> tuple[str, str]:
    """The mean and the variance over time, each as [1, channels], of the values that `counts` stand for."""
    add = graph.add
    counts = add("Squeeze", add("Cast", counts, to=onnx.TensorProto.FLOAT), [0])
    # A matrix product sums down columns several times faster than ReduceMean does.
    row_count = add("Shape", counts, end=1)
    share = add("Reciprocal", add("Cast", row_count, to=onnx.TensorProto.FLOAT))
    shares = add("Unsqueeze", add("Expand", share, row_count), [0])
    mean = add("MatMul", shares, counts)
    deviation = add("Sub", counts, mean)
    variance = add("MatMul", shares, add("Mul", deviation, deviation))
    return add("Add", add("Mul", mean, grid.step), grid.origin), add("Mul", variance, grid.step**2)


def add_table(
    graph: GraphBuilder,
    model: PublishedModel,
    norm: str,
    timbre: str,
    statistics: tuple[str, str],
    source: Grid,
    target: Grid,
) -> str:
    """For each count on `source` and each channel: the count on `target` after the norm and the Snake."""
    add = graph.add
    mean, variance = statistics
    styled = add("Gemm", timbre, *model.weights(f"{GENERATOR}/{norm}/fc", "Gemm"), transB=1)
    gamma, beta = graph.add_with_outputs(2, "Split", styled, axis=1, num_outputs=2)
    gain = add("Div", add("Add", gamma, 1.0), add("Sqrt", add("Add", variance, NORM_EPSILON)))
    at_origin = add("Add", add("Mul", add("Sub", source.origin, mean), gain), beta)
    counts = np.arange(source.size, dtype=np.float32).reshape(1, -1, 1)
    normed = add("Add", add("Mul", counts, add("Mul", gain, source.step)), at_origin)

    alpha = model.snake_alpha(norm)
    sine = add("Sin", add("Mul", normed, alpha))
    snake = add("Add", normed, add("Div", add("Mul", sine, sine), alpha))
    return add("QuantizeLinear", add("Div", add("Sub", snake, target.origin), target.step), 1.0)
