"""The published graph, cut into parts. The tuned parts are checked against these, which stay in float."""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import (
    DECODER,
    DECODER_CHANNELS,
    DECODER_COLUMNS,
    FEATURE_SIZE,
    GENERATOR,
    NORM_COLUMNS,
    SPECTRUM_SIZE,
    STAGES,
    TIMBRE_SIZE,
)
from hwamei.models.graph_builder import GraphBuilder

_LENGTHS = "/encoder/predictor/ReduceSum_output_0"
_TOKEN_STATES = "/encoder/predictor/text_encoder/Concat_4_output_0"
_TOKEN_FEATURES = "/encoder/text_encoder/Transpose_2_output_0"
_STEP_STATES = "/encoder/MatMul_output_0"
_STEP_FEATURES = "/encoder/MatMul_1_output_0"
_PITCH = "/encoder/Reshape_output_0"
_ENERGY = "/encoder/Reshape_1_output_0"
_FEATURES = "/decoder/decoder/decode.3/Div_4_output_0"
_SOURCE = f"{GENERATOR}/Concat_3_output_0"
_TIMBRE = "/decoder/Slice_output_0"
_STYLE_SHAPE = [1, 2 * TIMBRE_SIZE]


def write_timing(model: PublishedModel, path: Path) -> None:
    graph = GraphBuilder(path)
    given = {"input_ids": graph.input("ids", [1, None], np.int64), "style": graph.input("style", _STYLE_SHAPE)}
    lengths, states, features = model.copy(graph, given, [_LENGTHS, _TOKEN_STATES, _TOKEN_FEATURES])
    graph.save(
        {
            "lengths": graph.add("Squeeze", lengths, [0]),
            "states": graph.add("Squeeze", states, [0]),
            "text_features": _rows_out(graph, features),
        }
    )


def write_curve(tensor: str, model: PublishedModel, path: Path) -> None:
    graph = GraphBuilder(path)
    given = {
        _STEP_STATES: _rows_in(graph, "states", FEATURE_SIZE + TIMBRE_SIZE),
        "style": graph.input("style", _STYLE_SHAPE),
    }
    graph.save({"curve": graph.add("Squeeze", model.copy(graph, given, [tensor])[0], [0])})


def write_decoder(model: PublishedModel, path: Path) -> None:
    graph = GraphBuilder(path)
    given = {
        _STEP_FEATURES: _rows_in(graph, "text_features", FEATURE_SIZE),
        _PITCH: graph.add("Unsqueeze", graph.input("pitch_hz", [None]), [0]),
        _ENERGY: graph.add("Unsqueeze", graph.input("energy", [None]), [0]),
    }
    timbre = graph.add("Slice", graph.input("style", _STYLE_SHAPE), [0], [TIMBRE_SIZE], [1])
    offsets = graph.input("offsets", [2, DECODER_CHANNELS])
    *norms, last = (graph.add("Slice", offsets, [own.start], [own.stop], [1]) for own in DECODER_COLUMNS.values())
    for name, own in zip(DECODER_COLUMNS, norms, strict=False):
        styled = graph.add("Gemm", timbre, *model.weights(f"{DECODER}/{name}/fc", "Gemm"), transB=1)
        given[f"{DECODER}/{name}/fc/Gemm_output_0"] = graph.add("Add", styled, graph.add("Reshape", own, [1, -1]))
    features = _rows_out(graph, model.copy(graph, given, [_FEATURES])[0])
    gain, shift = graph.add_with_outputs(2, "Split", last, num_outputs=2)
    graph.save({"features": graph.add("Add", graph.add("Mul", features, graph.add("Add", gain, 1.0)), shift)})


SENTENCE_PARTS: dict[str, Callable[[PublishedModel, Path], None]] = {
    "timing": write_timing,
    "pitch": functools.partial(write_curve, _PITCH),
    "energy": functools.partial(write_curve, _ENERGY),
    "decoder": write_decoder,
}
"""The parts that see the whole sentence."""


def write_generator(model: PublishedModel, path: Path) -> None:
    """Writes the generator as it was published, and has it tell the means and variances that its norms measure."""
    graph = GraphBuilder(path)
    means, variances = zip(*(statistics_tensors(norm) for norm in NORM_COLUMNS), strict=True)
    samples, *measured = model.copy(graph, generator_inputs(graph), ["waveform", *means, *variances])
    statistics = graph.add("Reshape", graph.add("Concat", *measured, axis=1), [2, -1])
    graph.save({"samples": graph.add("Squeeze", samples, [0]), "statistics": statistics})


def generator_inputs(graph: GraphBuilder) -> dict[str, str]:
    return {
        _FEATURES: _rows_in(graph, "features", FEATURE_SIZE),
        _SOURCE: _rows_in(graph, "source", SPECTRUM_SIZE),
        _TIMBRE: graph.input("timbre", [1, TIMBRE_SIZE]),
    }


def statistics_tensors(norm: str) -> tuple[str, str]:
    # The blocks of a stage have one input, which the published graph measures only once.
    for stage in STAGES:
        if norm in (block.norms[0] for block in stage.blocks):
            norm = stage.blocks[0].norms[0]
    return f"{GENERATOR}/{norm}/ReduceMean_output_0", f"{GENERATOR}/{norm}/ReduceMean_2_output_0"


def _rows_in(graph: GraphBuilder, name: str, channels: int) -> str:
    """Callers keep time in rows; the published graph wants [1, channels, time]."""
    return graph.add("Unsqueeze", graph.add("Transpose", graph.input(name, [None, channels])), [0])


def _rows_out(graph: GraphBuilder, tensor: str) -> str:
    return graph.add("Transpose", graph.add("Squeeze", tensor, [0]))
