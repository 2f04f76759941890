"""Builds Whisper's two ONNX graphs from its published safetensors file.

The encoder turns `features` into the keys and values that each layer of the decoder attends to. The decoder takes
`tokens` [hypotheses, count] and their past keys and values, and gives the `logits` after the last token, the keys and
values grown by `count`, and `alignment`: how the heads that follow the speech score each moment for each token.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.models.graph_builder import GraphBuilder
from hwamei.recognition.features import FRAMES, MEL_BANDS

_KINDS = ("keys", "values")
# Whisper's activations have outliers. With one scale for a whole tensor, 8 bits move a log probability by nearly 2.
_WEIGHTS_PER_SCALE = 32
_EIGHT_BIT_ARITHMETIC = 4


class _Safetensors:
    """Reads one float32 tensor at a time. The file's hash has been checked, so its header is trusted."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._data_offset = file.tell()

    def __contains__(self, name: str) -> bool:
        return f"model.{name}" in self._header

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._header[f"model.{name}"]
        start, end = entry["data_offsets"]
        flat = np.fromfile(self._path, "<f4", (end - start) // 4, offset=self._data_offset + start)
        return flat.reshape(entry["shape"])


class _Transformer(GraphBuilder):
    def __init__(self, path: Path, weights: _Safetensors, config: Mapping[str, Any]) -> None:
        super().__init__(path)
        self.weights = weights
        self.heads: int = config["decoder_attention_heads"]
        self.width: int = config["d_model"]
        self.head_width = self.width // self.heads

    def product(self, rows: str, name: str) -> str:
        """Multiplies by a weight in 8 bits, because a decoder step takes as long as reading its weights."""
        matrix = self.weights[f"{name}.weight"]
        blocks = matrix.reshape(len(matrix), -1, _WEIGHTS_PER_SCALE)
        scales = np.maximum(np.maximum(blocks.max(axis=2), -blocks.min(axis=2)), 1e-12) / 127
        # In place: the table of tokens alone is 106 MB.
        blocks /= scales[:, :, None]
        blocks += 128.5
        layout = {"N": len(matrix), "K": matrix.shape[1], "bits": 8, "block_size": _WEIGHTS_PER_SCALE}
        operands = rows, blocks.astype(np.uint8), scales
        return self.add(
            "MatMulNBits", *operands, **layout, accuracy_level=_EIGHT_BIT_ARITHMETIC, domain="com.microsoft"
        )

    def linear(self, rows: str, name: str) -> str:
        rows = self.product(rows, name)
        return self.add("Add", rows, self.weights[f"{name}.bias"]) if f"{name}.bias" in self.weights else rows

    def norm(self, rows: str, name: str) -> str:
        return self.add("LayerNormalization", rows, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def feed_forward(self, rows: str, layer: str) -> str:
        inner = self.add("Gelu", self.linear(self.norm(rows, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.add("Add", rows, self.linear(inner, f"{layer}.fc2"))

    def by_head(self, rows: str, transposed: bool = False) -> str:
        """Reshapes [batch, time, width] to [batch, heads, time, head width], or with the last two swapped."""
        split = self.add("Reshape", rows, [0, 0, self.heads, self.head_width])
        return self.add("Transpose", split, perm=[0, 2, 3, 1] if transposed else [0, 2, 1, 3])

    def scores(self, rows: str, name: str, transposed_keys: str) -> str:
        queries = self.add("Mul", self.linear(rows, f"{name}.q_proj"), self.head_width**-0.5)
        return self.add("MatMul", self.by_head(queries), transposed_keys)

    def attend(self, scores: str, values: str, name: str) -> str:
        by_time = self.add("Transpose", self.add("MatMul", self.add("Softmax", scores), values), perm=[0, 2, 1, 3])
        return self.linear(self.add("Reshape", by_time, [0, 0, self.width]), f"{name}.out_proj")


def build_graphs(weights_path: Path, config: Mapping[str, Any], folder: Path) -> None:
    weights = _Safetensors(weights_path)
    _build_encoder(_Transformer(folder / "encoder.onnx", weights, config), config)
    _build_decoder(_Transformer(folder / "decoder.onnx", weights, config), config)


def _build_encoder(graph: _Transformer, config: Mapping[str, Any]) -> None:
    rows = graph.input("features", [1, MEL_BANDS, FRAMES])
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        kernel, bias = graph.weights[f"{name}.weight"], graph.weights[f"{name}.bias"]
        rows = graph.add("Gelu", graph.add("Conv", rows, kernel, bias, pads=[1, 1], strides=[stride]))
    rows = graph.add("Transpose", rows, perm=[0, 2, 1])
    rows = graph.add("Add", rows, graph.weights["encoder.embed_positions.weight"])
    for index in range(config["encoder_layers"]):
        layer = f"encoder.layers.{index}"
        normed = graph.norm(rows, f"{layer}.self_attn_layer_norm")
        parts = [graph.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"]
        # The fused operator never holds all 1500 by 1500 scores at once.
        attended = graph.add("MultiHeadAttention", *parts, num_heads=graph.heads, domain="com.microsoft")
        rows = graph.add("Add", rows, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        rows = graph.feed_forward(rows, layer)
    rows = graph.norm(rows, "encoder.layer_norm")
    outputs = {}
    for index in range(config["decoder_layers"]):
        for kind in _KINDS:
            projected = graph.linear(rows, f"decoder.layers.{index}.encoder_attn.{kind[0]}_proj")
            outputs[f"heard_{kind}_{index}"] = graph.by_head(projected, transposed=kind == "keys")
    graph.save(outputs)


def _build_decoder(graph: _Transformer, config: Mapping[str, Any]) -> None:
    embeddings = graph.constant(graph.weights["decoder.embed_tokens.weight"])
    positions = graph.input("positions", [None], np.int64)
    rows = graph.add(
        "Add",
        graph.add("Gather", embeddings, graph.input("tokens", [None, None], np.int64)),
        graph.add("Gather", graph.weights["decoder.embed_positions.weight"], positions),
    )
    mask = graph.input("mask", [None, None])
    caches: dict[str, str] = {}
    alignment = []
    for index in range(config["decoder_layers"]):
        rows = _attend_to_tokens(graph, rows, index, mask, caches)
        rows, scores = _attend_to_sound(graph, rows, index)
        if heads := [head for layer, head in config["alignment_heads"] if layer == index]:
            alignment.append(graph.add("Gather", scores, heads, axis=1))
        rows = graph.feed_forward(rows, f"decoder.layers.{index}")
    last = graph.norm(graph.add("Gather", rows, np.array(-1, np.int64), axis=1), "decoder.layer_norm")
    logits = graph.product(last, "decoder.embed_tokens")
    graph.save({"logits": logits, "alignment": graph.add("Concat", *alignment, axis=1), **caches})


def _attend_to_tokens(graph: _Transformer, rows: str, index: int, mask: str, caches: dict[str, str]) -> str:
    name = f"decoder.layers.{index}.self_attn"
    normed = graph.norm(rows, f"{name}_layer_norm")
    for kind in _KINDS:
        past = graph.input(f"past_{kind}_{index}", [None, graph.heads, None, graph.head_width])
        new = graph.by_head(graph.linear(normed, f"{name}.{kind[0]}_proj"))
        caches[f"{kind}_{index}"] = graph.add("Concat", past, new, axis=2)
    scores = graph.scores(normed, name, graph.add("Transpose", caches[f"keys_{index}"], perm=[0, 1, 3, 2]))
    return graph.add("Add", rows, graph.attend(graph.add("Add", scores, mask), caches[f"values_{index}"], name))


def _attend_to_sound(graph: _Transformer, rows: str, index: int) -> tuple[str, str]:
    name = f"decoder.layers.{index}.encoder_attn"
    keys = graph.input(f"heard_keys_{index}", [1, graph.heads, graph.head_width, None])
    values = graph.input(f"heard_values_{index}", [1, graph.heads, None, graph.head_width])
    # Every hypothesis hears the same sound, so their tokens go through as one row.
    queries = graph.add("Reshape", graph.norm(rows, f"{name}_layer_norm"), [1, -1, graph.width])
    scores = graph.scores(queries, name, keys)
    attended = graph.add("Reshape", graph.attend(scores, values, name), graph.add("Shape", rows))
    return graph.add("Add", rows, attended), scores
