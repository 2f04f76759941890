"""Kokoro's symbols as the numbers that its graph takes."""

import json

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import MAX_PHONEMES, MODEL_ID
from hwamei.errors import EngineError
from hwamei.models.store import ModelStore

_EDGE = 0


class Vocabulary:
    def __init__(self, store: ModelStore) -> None:
        self._ids: dict[str, int] = json.loads(store.path(MODEL_ID, "tokenizer.json").read_bytes())["model"]["vocab"]

    def ids(self, phonemes: str) -> NDArray[np.int64]:
        """Returns the symbols' numbers, with the token that Kokoro expects at each end."""
        if len(phonemes) > MAX_PHONEMES:
            raise EngineError("Kokoro says at most {limit} phonemes at once. Shorten the sentence.", limit=MAX_PHONEMES)
        if unknown := sorted(set(phonemes) - self._ids.keys()):
            raise EngineError("Kokoro has no sound “{symbol}”. Give the word another reading.", symbol=unknown[0])
        return np.array([_EDGE, *(self._ids[symbol] for symbol in phonemes), _EDGE], np.int64)
