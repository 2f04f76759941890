"""A small network that finds each character's part of speech, or that it begins a name, and from that its reading."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.text.layers import Floats, bidirectional_lstm, log_softmax, product
from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.segment import segment
from hwamei.text.table import load_arrays

TAGGER_FILE = "mandarin_tagger.npy"
# The dictionary's reading starts this far ahead, so that the network only has to learn where it is wrong.
LISTED_LOGIT = 5.0
WORD_VECTOR_STEP = 1 / 32
PLACES_IN_WORD = 4


class TaggerVocabulary:
    """Numbers the network's inputs. Each list is sorted, and begins with "" for whatever it lacks."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    def encode(self, text: str) -> NDArray[np.intp]:
        """Numbers each character, its word's vector, its word's usual part of speech and its place in the word."""
        words = segment(text)
        lengths = list(map(len, words))
        vector_rows = self._arrays["vector_rows"][self._find("words", words)]
        usual_tags = self._find("usual_tags", list(map(dictionary.usual_tag, words)))
        places = [(offset == 0) + 2 * (offset == length - 1) for length in lengths for offset in range(length)]
        columns = self._find("characters", list(text)), vector_rows.repeat(lengths), usual_tags.repeat(lengths), places
        return np.stack(columns, axis=1)

    def _find(self, name: str, wanted: list[str]) -> NDArray[np.intp]:
        known = self._arrays[name]
        positions = np.searchsorted(known, np.array(wanted, known.dtype), side="right") - 1
        return np.where(known[positions] == wanted, positions, 0)


class Tagger:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        self._vocabulary = TaggerVocabulary(arrays)
        self.evidence_weights: Floats = arrays["evidence_weights"]
        outputs: dict[str, dict[str, int]] = defaultdict(dict)
        for row, name in enumerate(arrays["readings"].tolist()):
            outputs[name[0]][name[1:]] = row
        self._outputs = dict(outputs)

    def readings(self, character: str) -> list[str]:
        """Returns the readings that the tagger can tell apart. Most characters have none."""
        return list(self._outputs.get(character, ()))

    def log_shares(self, character: str) -> Floats:
        """Returns how common each of `readings` is in prose, where the character is in no word."""
        return self._arrays["log_shares"][list(self._outputs[character].values())]

    def contexts(self, text: str) -> Floats:
        """Encodes a sentence as one vector for each character."""
        arrays = self._arrays
        characters, words, usual_tags, places = self._vocabulary.encode(text).T
        word_vectors = arrays["word_vectors"][words].astype(np.float32) * WORD_VECTOR_STEP
        roles = arrays["usual_tag_vectors"][usual_tags] + arrays["place_vectors"][places]
        padded = np.pad(np.hstack([arrays["character_vectors"][characters], word_vectors, roles]), ((1, 1), (0, 0)))
        local = self._layer("local", np.hstack([padded[:-2], padded[1:-1], padded[2:]])).clip(0)
        states = np.hstack([bidirectional_lstm(local, arrays), local])
        tags = np.exp(log_softmax(self._layer("tag", states)))
        return self._layer("hidden", np.hstack([states, tags])).clip(0)

    def log_probabilities(self, context: Floats, character: str, listed: str) -> Floats:
        """Scores a character's `readings` in its context."""
        outputs = self._outputs[character]
        rows = list(outputs.values())
        logits = self._arrays["output_weight"][rows] @ context + self._arrays["output_bias"][rows]
        return log_softmax(logits + [LISTED_LOGIT * (reading == listed) for reading in outputs])

    def _layer(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = product(inputs, self._arrays[f"{name}_weight"].T) + self._arrays[f"{name}_bias"]
        return outputs


@cache
def tagger() -> Tagger:
    return Tagger(load_arrays(TAGGER_FILE))
