"""Timing, pitch, energy and the decoder in 8 bits, with the inputs and outputs of their float forms in `cut_graphs`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.graphs.integer_layers import IntegerLayers
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import (
    DECODER,
    DECODER_BLOCKS,
    DECODER_CHANNELS,
    DECODER_COLUMNS,
    FEATURE_SIZE,
    NORM_EPSILON,
    TIMBRE_SIZE,
    Floats,
)
from hwamei.models.graph_builder import GraphBuilder

_TEXT, _PREDICTOR, _BERT = "/encoder/text_encoder", "/encoder/predictor", "/encoder/bert"
_BERT_LAYER = f"{_BERT}/encoder/albert_layer_groups.0/albert_layers.0"
_BERT_REPEATS, _BERT_HEADS, _BERT_EPSILON = 12, 12, 1e-12


class _Parts:
    """Writes one of the parts."""

    def __init__(self, model: PublishedModel, path: Path, weight_limit: int) -> None:
        self._model = model
        self._graph = GraphBuilder(path)
        self._add = self._graph.add
        self._layers = IntegerLayers(self._graph, model, weight_limit)
        style = self._graph.input("style", [1, 2 * TIMBRE_SIZE])
        self._timbre, self._delivery = self._graph.add_with_outputs(2, "Split", style, axis=1, num_outputs=2)

    def timing(self) -> None:
        add, layers = self._add, self._layers
        ids = add("Squeeze", self._graph.input("ids", [1, None], np.int64), [0])
        delivery = add("Expand", self._delivery, add("Concat", add("Shape", ids), [1], axis=0))
        states = add("Concat", self._bert(ids), delivery, axis=1)
        for number in (0, 2, 4):
            rows = layers.recurrence(states, f"{_PREDICTOR}/text_encoder/lstms.{number}")
            norm = f"{_PREDICTOR}/text_encoder/lstms.{number + 1}"
            gain, shift = self._graph.add_with_outputs(2, "Split", layers.styling(self._delivery, norm), num_outputs=2)
            states = add("Concat", add("Add", add("Mul", self._layer_norm(rows, norm), gain), shift), delivery, axis=1)
        rows = layers.recurrence(states, f"{_PREDICTOR}/lstm")
        shares = add("Sigmoid", add("Gemm", rows, *self._linear(f"{_PREDICTOR}/duration_proj/linear_layer")))
        lengths = add("ReduceSum", shares, [1], keepdims=0)
        self._graph.save({"lengths": lengths, "states": states, "text_features": self._text_features(ids)})

    def pitch(self) -> None:
        self._curve("/encoder/F0")

    def energy(self) -> None:
        self._curve("/encoder/N")

    def decoder(self) -> None:
        add, rows = self._add, self._graph.input("text_features", [None, FEATURE_SIZE])
        curves = add("Concat", self._by_step("pitch_hz", "F0_conv"), self._by_step("energy", "N_conv"), axis=1)
        residue = add("Gemm", rows, *self._pointwise(f"{DECODER}/asr_res/asr_res.0"))
        all_offsets = self._graph.input("offsets", [2, DECODER_CHANNELS])

        def offsets(norm: str) -> str:
            columns = DECODER_COLUMNS[norm.removeprefix(f"{DECODER}/")]
            return add("Slice", all_offsets, [columns.start], [columns.stop], [1])

        def styling(norm: str) -> str:
            return add("Add", self._layers.styling(self._timbre, norm), offsets(norm))

        cues, channels = curves, FEATURE_SIZE
        for name, (_, made_channels) in DECODER_BLOCKS.items():
            (matrix,) = self._pointwise(f"{DECODER}/{name}/conv1x1")
            # The pitch is in hertz, and would leave little of the other channels in 8 bits.
            skip = add("Gemm", cues, matrix[channels:], self._layers.product(rows, matrix[:channels]))
            doubles_to = made_channels if name == list(DECODER_BLOCKS)[-1] else 0
            rows = self._block(add("Concat", rows, cues, axis=1), skip, f"{DECODER}/{name}", styling, doubles_to)
            cues, channels = add("Concat", residue, curves, axis=1), made_channels
        gain, shift = self._graph.add_with_outputs(2, "Split", offsets("features"), num_outputs=2)
        self._graph.save({"features": add("Add", add("Mul", rows, add("Add", gain, 1.0)), shift)})

    def _curve(self, module: str) -> None:
        states = self._graph.input("states", [None, FEATURE_SIZE + TIMBRE_SIZE])
        shared = self._layers.recurrence(states, "/encoder/shared")

        def styling(norm: str) -> str:
            return self._layers.styling(self._delivery, norm)

        rows = self._block(shared, shared, f"{module}.0", styling)
        skip = self._layers.product(rows, self._pointwise(f"{module}.1/conv1x1")[0])
        rows = self._block(rows, skip, f"{module}.1", styling, FEATURE_SIZE // 2)
        rows = self._block(rows, rows, f"{module}.2", styling)
        rows = self._add("Gemm", rows, *self._pointwise(f"{module}_proj"))
        self._graph.save({"curve": self._add("Reshape", rows, [-1])})

    def _text_features(self, ids: str) -> str:
        rows = self._add("Gather", self._table(f"{_TEXT}/embedding"), ids)
        for number in range(3):
            module = f"{_TEXT}/cnn.{number}/cnn.{number}"
            rows = self._layers.leaky(self._layer_norm(self._layers.convolution(rows, f"{module}.0"), f"{module}.1"))
        return self._layers.recurrence(rows, f"{_TEXT}/lstm")

    def _bert(self, ids: str) -> str:
        add = self._add
        words, kinds, places = (
            self._table(f"{_BERT}/embeddings/{name}_embeddings") for name in ("word", "token_type", "position")
        )
        rows = add("Add", add("Gather", words + kinds[0], ids), add("Slice", places, [0], add("Shape", ids)))
        rows = self._layer_norm(rows, f"{_BERT}/embeddings/LayerNorm", _BERT_EPSILON)
        rows = add("Gemm", rows, *self._linear(f"{_BERT}/encoder/embedding_hidden_mapping_in"))
        # As a loop, the layer's weights are packed and kept once. Written out, they would be for every repeat.
        return self._dense(self._graph.repeated(_BERT_REPEATS, rows, self._bert_layer), "/encoder/bert_encoder")

    def _bert_layer(self, rows: str) -> str:
        add = self._add
        roles = [self._linear(f"{_BERT_LAYER}/attention/{role}") for role in ("query", "key", "value")]
        matrix, bias = map(np.hstack, zip(*roles, strict=True))
        heard = self._layers.attention(rows, matrix, bias, _BERT_HEADS)
        rows = add("Add", self._dense(heard, f"{_BERT_LAYER}/attention/dense"), rows)
        rows = self._layer_norm(rows, f"{_BERT_LAYER}/attention/LayerNorm", _BERT_EPSILON)
        hidden = add("FastGelu", self._dense(rows, f"{_BERT_LAYER}/ffn"), domain="com.microsoft")
        rows = add("Add", self._dense(hidden, f"{_BERT_LAYER}/ffn_output"), rows)
        return self._layer_norm(rows, f"{_BERT_LAYER}/full_layer_layer_norm", _BERT_EPSILON)

    def _block(self, rows: str, skip: str, module: str, styling: Callable[[str], str], doubles_to: int = 0) -> str:
        """A residual block. If it doubles the rate, `doubles_to` is the number of channels that it makes."""
        layers = self._layers
        rows = layers.activated(rows, styling(f"{module}/norm1"))
        if doubles_to:
            rows, skip = layers.doubled(rows, f"{module}/pool"), layers.interleaved(skip, skip, doubles_to)
        # The norm would take a bias off again.
        rows = layers.activated(layers.convolution(rows, f"{module}/conv1", biased=False), styling(f"{module}/norm2"))
        return self._add("Mul", self._add("Add", layers.convolution(rows, f"{module}/conv2"), skip), 0.5**0.5)

    def _by_step(self, name: str, module: str) -> str:
        curve = self._add("Unsqueeze", self._graph.input(name, [None]), [0, 1])
        weights = self._model.weights(f"{DECODER}/{module}", "Conv")
        return self._add("Reshape", self._add("Conv", curve, *weights, strides=[2], pads=[1, 1]), [-1, 1])

    def _dense(self, rows: str, module: str) -> str:
        return self._layers.dense(rows, *self._linear(module))

    def _layer_norm(self, rows: str, module: str, epsilon: float = NORM_EPSILON) -> str:
        weights = self._model.weights(module, "LayerNormalization")
        return self._add("LayerNormalization", rows, *weights, epsilon=epsilon)

    def _linear(self, module: str) -> list[Floats]:
        return self._model.weights(module, "MatMul") + self._model.weights(module, "Add")

    def _pointwise(self, module: str) -> list[Floats]:
        """The matrix of a convolution with one tap, and its bias if it has one."""
        kernel, *bias = self._model.weights(module, "Conv")
        return [kernel[..., 0].T, *bias]

    def _table(self, module: str) -> Floats:
        return self._model.weights(module, "Gather")[0]


def write_part(name: str, model: PublishedModel, path: Path, weight_limit: int) -> None:
    """Writes one of `cut_graphs.SENTENCE_PARTS`."""
    parts = _Parts(model, path, weight_limit)
    {"timing": parts.timing, "pitch": parts.pitch, "energy": parts.energy, "decoder": parts.decoder}[name]()
