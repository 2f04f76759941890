"""g2pM's small bidirectional LSTM, which weighs a character's readings by the sentence around it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from hwamei.text.layers import Floats, bidirectional_lstm, log_softmax
from hwamei.text.table import load_arrays

NETWORK_FILE = "polyphones.npy"

_UNKNOWN_ID, _START_ID, _END_ID = 1, 2, 3
# For a character that it never learnt, the network bets on other characters' readings.
_LEAST_TOTAL_PROBABILITY = 0.02


class G2pmNetwork:
    def __init__(self) -> None:
        self._weights = load_arrays(NETWORK_FILE)
        self._character_ids = {name: index for index, name in enumerate(self._weights.pop("characters").tolist())}
        self._reading_ids = {name: index for index, name in enumerate(self._weights.pop("readings").tolist())}
        self.polyphones = frozenset(self._weights.pop("polyphones").tolist())

    def contexts(self, text: str) -> Floats:
        """Encodes a sentence as one vector for each character."""
        ids = [_START_ID, *(self._character_ids.get(character, _UNKNOWN_ID) for character in text), _END_ID]
        return bidirectional_lstm(self._weights["embedding"][ids].astype(np.float32), self._weights)[1:-1]

    def probabilities(self, context: Floats, readings: Sequence[str]) -> list[float] | None:
        """Returns how likely each of the readings is in that context, or None if the network has no opinion."""
        weights = self._weights
        hidden = np.maximum(context @ weights["hidden_weight"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output_weight"] + weights["output_bias"]
        odds = np.exp(log_softmax(logits))
        wanted = [float(odds[self._reading_ids[name]]) if name in self._reading_ids else 0.0 for name in readings]
        if sum(wanted) < _LEAST_TOTAL_PROBABILITY:
            return None
        return [value / sum(wanted) for value in wanted]


network = cache(G2pmNetwork)
