"""The generator rebuilt for speed: time in rows, 8-bit convolutions, and tables in place of all that lies between.

With fixed statistics, a norm, its Snake and the rounding for the next convolution are one function of one number per
channel. Each voice gets that function as a table, so a layer is a look-up and a QLinearConv. No convolution pads:
a block comes with CONTEXT_FRAMES on each side, and every layer uses some of them up.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx

from hwamei.engines.kokoro.graphs import snake_tables
from hwamei.engines.kokoro.graphs.published import INVERSE_BASIS, PublishedModel
from hwamei.engines.kokoro.graphs.ranges import Grid, Range, layer_ranges
from hwamei.engines.kokoro.layout import (
    CONTEXT_FRAMES,
    DILATIONS,
    FEATURE_SIZE,
    GENERATOR,
    NORM_CHANNELS,
    NORM_COLUMNS,
    SOURCE_ROWS_PER_FRAME,
    SPECTRUM_SIZE,
    STAGES,
    TIMBRE_SIZE,
    Floats,
    ResidualBlock,
    Stage,
)
from hwamei.models.graph_builder import GraphBuilder, Operand

_BYTE_VALUES = 256
_MIDDLE_BYTE = 128
_STREAM_VALUES = 1024
_END = np.iinfo(np.int64).max
_OVERLAP = 4


@dataclass(frozen=True)
class _Rows:
    """A tensor of [1, time, channels] that reaches `margin` rows beyond each end of the block."""

    name: str
    margin: int


_TableSource = Callable[[str, _Rows, Grid, Grid], str]
"""Gives a layer's table from its norm's name, its input, that input's grid and the grid of its convolution."""


def write_generators(model: PublishedModel, folder: Path, weight_limit: int) -> None:
    """`generator` makes a block, with the outputs of `tables` among its inputs. `live_generator` needs no tables."""
    _write_fixed_generator(model, folder / "generator.onnx", folder / "tables.onnx", weight_limit)
    _write_live_generator(model, folder / "live_generator.onnx", weight_limit)


def _write_fixed_generator(model: PublishedModel, path: Path, tables_path: Path, weight_limit: int) -> None:
    graph, tables_graph = GraphBuilder(path), GraphBuilder(tables_path)
    timbre = tables_graph.input("timbre", [1, TIMBRE_SIZE])
    statistics = tables_graph.input("statistics", [2, NORM_CHANNELS])
    tables = {}

    def given_table(norm: str, rows: _Rows, source: Grid, target: Grid) -> str:
        columns = NORM_COLUMNS[norm]
        mean, variance = (
            tables_graph.add("Slice", statistics, [row, columns.start], [row + 1, columns.stop]) for row in range(2)
        )
        tables[norm] = snake_tables.add_table(tables_graph, model, norm, timbre, (mean, variance), source, target)
        return graph.input(norm, [1, source.size, len(source.step)], np.uint8)

    graph.save({"samples": _Generator(graph, model, given_table, weight_limit).samples()})
    tables_graph.save(tables)


def _write_live_generator(model: PublishedModel, path: Path, weight_limit: int) -> None:
    """Makes its own tables from the statistics of the sentence, and also gives those."""
    graph = GraphBuilder(path)
    timbre = graph.input("timbre", [1, TIMBRE_SIZE])
    measured = {}

    def measured_table(norm: str, rows: _Rows, source: Grid, target: Grid) -> str:
        counts = graph.add("Slice", rows.name, [rows.margin], [-rows.margin], [1])
        measured[norm] = snake_tables.add_statistics(graph, counts, source)
        return snake_tables.add_table(graph, model, norm, timbre, measured[norm], source, target)

    samples = _Generator(graph, model, measured_table, weight_limit).samples()
    rows = [graph.add("Concat", *(measured[norm][row] for norm in NORM_COLUMNS), axis=1) for row in range(2)]
    graph.save({"samples": samples, "statistics": graph.add("Concat", *rows, axis=0)})


class _Generator:
    def __init__(self, graph: GraphBuilder, model: PublishedModel, table: _TableSource, weight_limit: int) -> None:
        self._graph = graph
        self._model = model
        self._table = table
        self._weight_limit = weight_limit
        self._ranges = layer_ranges()

    def samples(self) -> str:
        features = self._input("features", FEATURE_SIZE, CONTEXT_FRAMES)
        source = self._input("source", SPECTRUM_SIZE, CONTEXT_FRAMES * SOURCE_ROWS_PER_FRAME)
        # The source's last row serves only the published graph's padding.
        source = replace(source, name=self._slice(source.name, 0, 1))
        # Each margin is what the layers after it use up.
        coarse = self._stage(STAGES[0], self._upsampled(features, 0), self._coarse_source(source), margin=12)
        fine = self._upsampled(coarse, 1)
        # The published graph pads one row on the left here, which delays all the others.
        delayed = _Rows(self._slice(fine.name, 0, 2), fine.margin - 1)
        return self._waveform(self._stage(STAGES[1], delayed, self._fine_source(source), margin=5))

    def _input(self, name: str, channels: int, margin: int) -> _Rows:
        return _Rows(self._graph.add("Unsqueeze", self._graph.input(name, [None, channels]), [0]), margin)

    def _upsampled(self, rows: _Rows, index: int) -> _Rows:
        """A transposed convolution whose kernel is two strides long: each pair of rows gives one stride."""
        weights, bias = self._model.weights(f"{GENERATOR}/ups.{index}", "ConvTranspose")
        stride = weights.shape[2] // 2
        matrix = np.concatenate([weights[..., stride:], weights[..., :stride]]).transpose(0, 2, 1)
        rows = self._cropped(rows, (8, 12)[index])
        pairs = self._side_by_side(self._graph.add("LeakyRelu", rows.name, alpha=0.1), 2)
        wide = self._linear(pairs, matrix.reshape(len(matrix), -1), np.tile(bias, stride))
        return _Rows(self._graph.add("Reshape", wide, [1, -1, len(bias)]), rows.margin * stride - stride // 2)

    def _coarse_source(self, source: _Rows) -> _Rows:
        weights, bias = self._model.weights(f"{GENERATOR}/noise_convs.0", "Conv")
        stride, margin = weights.shape[2] // 2, 108
        rows = self._cropped(source, margin * stride + stride // 2)
        pairs = self._side_by_side(self._graph.add("Reshape", rows.name, [1, -1, stride * SPECTRUM_SIZE]), 2)
        return _Rows(self._linear(pairs, weights.transpose(2, 1, 0).reshape(-1, len(bias)), bias), margin)

    def _fine_source(self, source: _Rows) -> _Rows:
        weights, bias = self._model.weights(f"{GENERATOR}/noise_convs.1", "Conv")
        rows = self._cropped(source, 125)
        return replace(rows, name=self._linear(rows.name, weights[..., 0].T, bias))

    def _stage(self, stage: Stage, upsampled: _Rows, source: _Rows, margin: int) -> _Rows:
        excitation = self._mean_of((stage.source_block,), source, margin + max(block.reach for block in stage.blocks))
        total = self._graph.add("Add", self._cropped(upsampled, excitation.margin).name, excitation.name)
        return self._mean_of(stage.blocks, replace(excitation, name=total), margin)

    def _mean_of(self, blocks: tuple[ResidualBlock, ...], rows: _Rows, margin: int) -> _Rows:
        """Runs the blocks on one input. Their residual streams stay in float, but count in the steps of one grid."""
        add = self._graph.add
        grid = self._stream_grid(blocks)
        stream = replace(rows, name=add("Add", add("Mul", rows.name, 1 / grid.step), -grid.origin / grid.step))
        results = [self._block(block, self._cropped(stream, margin + block.reach), grid).name for block in blocks]
        origin = grid.origin + np.mean([self._offsets(block)[-1] for block in blocks], axis=0)
        return _Rows(add("Add", add("Mul", add("Sum", *results), grid.step / len(blocks)), origin), margin)

    def _offsets(self, block: ResidualBlock) -> Floats:
        """Each branch is added less the middle of its range. This is what the stream lacks before and after each."""
        grids = [_byte_grid(self._ranges[norm].after_convolution) for norm in block.norms[1::2]]
        middles = [grid.origin + _MIDDLE_BYTE * grid.step for grid in grids]
        return np.cumsum([np.zeros(block.channels), *middles], axis=0, dtype=np.float32)

    def _stream_grid(self, blocks: tuple[ResidualBlock, ...]) -> Grid:
        ends = [
            end - offset
            for block in blocks
            for norm, offset in zip(block.norms[::2], self._offsets(block)[:-1], strict=True)
            for end in (self._ranges[norm].before_norm.low, self._ranges[norm].before_norm.high)
        ]
        return Grid.spanning(np.min(ends, axis=0), np.max(ends, axis=0), _STREAM_VALUES)

    def _block(self, block: ResidualBlock, stream: _Rows, grid: Grid) -> _Rows:
        add = self._graph.add
        for index, (dilation, offset) in enumerate(zip(DILATIONS, self._offsets(block)[:-1], strict=True)):
            first, second = block.norms[2 * index : 2 * index + 2]
            counts = replace(stream, name=add("Clip", stream.name, 0.0, grid.size - 1.0))
            # Casting rounds down, so a count stands for the middle of its step.
            inner, inner_grid = self._layer(first, counts, grid.shifted(offset + grid.step / 2), dilation)
            branch, branch_grid = self._layer(second, inner, inner_grid, 1)
            centred = add("DequantizeLinear", branch.name, 1.0, np.array(_MIDDLE_BYTE, np.uint8))
            steps = add("Mul", centred, branch_grid.step / grid.step)
            stream = replace(branch, name=add("Add", steps, self._cropped(stream, branch.margin).name))
        return stream

    def _layer(self, norm: str, counts: _Rows, grid: Grid, dilation: int) -> tuple[_Rows, Grid]:
        add, ranges = self._graph.add, self._ranges[norm]
        source, target = _byte_grid(ranges.after_snake), _byte_grid(ranges.after_convolution)
        indices = replace(counts, name=add("Cast", counts.name, to=onnx.TensorProto.INT32))
        activations = add("GatherElements", self._table(norm, indices, grid, source), indices.name, axis=1)

        weights, bias = self._model.weights(f"{GENERATOR}/{norm.replace('adain', 'convs')}", "Conv")
        scaled = weights * source.step[:, None]
        weight_step = np.abs(scaled).max(axis=(1, 2)) / self._weight_limit
        whole = np.round(scaled / weight_step[:, None, None]).astype(np.int8)
        # The bias makes the result exact for the mean input, so rounding the weights shifts nothing.
        mean = ranges.after_snake.mean
        wanted = (bias + (weights.sum(axis=2) * mean).sum(axis=1) - target.origin) / weight_step
        whole_bias = np.round(wanted - (whole.sum(axis=2) * ((mean - source.origin) / source.step)).sum(axis=1))
        unscaled: tuple[Operand, Operand] = (1.0, np.array(0, np.uint8))
        kernel = (whole, weight_step / target.step, np.array(0, np.int8))
        operands = (activations, *unscaled, *kernel, *unscaled, whole_bias.astype(np.int32))
        result = add("QLinearConv", *operands, dilations=[dilation], channels_last=1, domain="com.microsoft")
        return _Rows(result, counts.margin - dilation * (weights.shape[2] // 2)), target

    def _waveform(self, rows: _Rows) -> str:
        add = self._graph.add
        weights, bias = self._model.weights(f"{GENERATOR}/conv_post", "Conv")
        activations = add("Transpose", add("LeakyRelu", rows.name, alpha=0.01), perm=[0, 2, 1])
        spectrum = add("Conv", activations, weights, bias)
        log_magnitude, raw_phase = self._graph.add_with_outputs(2, "Split", spectrum, axis=1, num_outputs=2)
        magnitude, phase = add("Exp", log_magnitude), add("Sin", raw_phase)
        parts = [add("Mul", magnitude, add(wave, phase)) for wave in ("Cos", "Sin")]
        bins = add("Transpose", add("Concat", *parts, axis=1), perm=[0, 2, 1])
        # The inverse STFT: a row's samples come from the row before it to the second after it.
        basis = _OVERLAP * self._model.tensor(INVERSE_BASIS).reshape(SPECTRUM_SIZE, _OVERLAP, -1)
        matrix = basis[:, ::-1].transpose(1, 0, 2).reshape(_OVERLAP * SPECTRUM_SIZE, -1)
        return add("Reshape", add("MatMul", self._side_by_side(self._slice(bins, 1, 0), _OVERLAP), matrix), [-1])

    def _linear(self, tensor: str, matrix: Floats, bias: Floats) -> str:
        return self._graph.add("Add", self._graph.add("MatMul", tensor, matrix), bias)

    def _side_by_side(self, tensor: str, count: int) -> str:
        """Joins each run of `count` rows into one."""
        return self._graph.add("Concat", *(self._slice(tensor, n, count - 1 - n) for n in range(count)), axis=2)

    def _cropped(self, rows: _Rows, margin: int) -> _Rows:
        excess = rows.margin - margin
        if excess < 0:
            raise ValueError("a layer needs more context than it is given")
        return _Rows(self._slice(rows.name, excess, excess), margin) if excess else rows

    def _slice(self, tensor: str, dropped_first: int, dropped_last: int) -> str:
        return self._graph.add("Slice", tensor, [dropped_first], [-dropped_last or _END], [1])


def _byte_grid(values: Range) -> Grid:
    return Grid.spanning(values.low, values.high, _BYTE_VALUES)
