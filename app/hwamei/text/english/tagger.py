"""A small bidirectional LSTM that gives parts of speech, and word scores that tell senses such as those of bass."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.text.layers import Floats, bidirectional_lstm, log_softmax
from hwamei.text.table import load_arrays

TAGGER_FILE = "english_tagger.npy"
TAGS = ("NOUN", "NAME", "ADJ", "ADV", "VERB", "PAST", "PARTICIPLE", "DT", "LINK", "PRONOUN", "REST")
TOKEN = re.compile(r"'?[A-Za-z]+|[0-9]+(?:[.,][0-9]+)*|\S")
EDGE = "<edge>"

_LSTM_ARRAYS = {"input_weight": "input", "state_weight": "state", "gate_bias": "bias"}


def keys_of(token: str) -> list[str]:
    """Returns the keys that a token may be listed under, best first: itself, its ending, or anything."""
    word = token.lower()
    return [word, "~" + word[-3:], "~"]


def case_of(token: str) -> int:
    return 0 if token == token.lower() else 2 if len(token) > 1 and token.isupper() else 1


def hashed(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


def topic_weights(length: int, index: int) -> Floats:
    """Weighs how much each token says about the sense of the one at `index`."""
    distances = np.abs(np.arange(length) - index)
    weights = (distances > 0) / np.sqrt(distances + 2)
    return np.asarray(weights / max(float(np.linalg.norm(weights)), 1e-6), np.float32)


class EnglishTagger:
    def __init__(self) -> None:
        self._weights = {name: _widened(array) for name, array in load_arrays(TAGGER_FILE).items()}
        self._senses: list[str] = self._weights["sense_words"].tolist()

    def tags(self, tokens: Sequence[str]) -> Floats:
        """Returns, for each token, how likely each of `TAGS` is."""
        weights = self._weights
        values = weights["embedding"][self._rows(tokens)] * weights["embedding_scale"]
        values += weights["case"][[0, *map(case_of, tokens), 0]]
        for layer in ("first", "second"):
            values = bidirectional_lstm(
                values, {role: weights[f"{layer}_{name}"] for role, name in _LSTM_ARRAYS.items()}
            )
        logits = values[1:-1] @ weights["output_weight"] + weights["output_bias"]
        return np.exp(log_softmax(logits))

    def other_sense(self, tokens: Sequence[str], index: int) -> tuple[str, float] | None:
        """Returns the role that holds the rarer sense of a noun with two, and how likely that sense is here."""
        word = tokens[index].lower()
        column = next((self._senses.index(form) for form in (word, word.removesuffix("s")) if form in self._senses), -1)
        if column < 0:
            return None
        weights = self._weights
        topic, before, after = (weights["sense_scores"][self._rows(tokens), column] * weights["sense_scale"][column]).T
        logit = topic[1:-1] @ topic_weights(len(tokens), index) + before[index] + after[index + 2]
        return str(weights["sense_roles"][column]), float(
            0.5 + 0.5 * np.tanh((logit + weights["sense_bias"][column]) / 2)
        )

    def _rows(self, tokens: Sequence[str]) -> NDArray[np.intp]:
        """With an edge at each end."""
        listed = self._weights["hashes"]
        wanted = np.array([[*map(hashed, keys_of(token))] for token in (EDGE, *tokens, EDGE)], np.uint32)
        rows = np.searchsorted(listed, wanted) % len(listed)
        return np.asarray(rows[np.arange(len(rows)), (listed[rows] == wanted).argmax(axis=1)])


def _widened(values: NDArray[Any]) -> NDArray[Any]:
    return values.astype(np.float32) if values.dtype == np.float16 else values


tagger = cache(EnglishTagger)
