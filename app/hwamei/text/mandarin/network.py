"""g2pM's small bidirectional LSTM, which weighs a character's readings by the sentence around it."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.text.table import TABLES, damaged

NETWORK_FILE = "polyphones.npz"

_UNKNOWN_ID, _START_ID, _END_ID = 1, 2, 3
# For a character that it never learnt, the network bets on other characters' readings.
_LEAST_TOTAL_PROBABILITY = 0.02

Floats = NDArray[np.float32]


def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    path = TABLES / name
    try:
        with np.load(path) as archive:
            return dict(archive)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(path) from error


def bidirectional_lstm(rows: Floats, weights: Mapping[str, Floats]) -> Floats:
    """One vector for each row. Both directions advance together, as a batch of two."""
    inputs = np.stack([rows, rows[::-1]]) @ weights["input_weight"] + weights["gate_bias"][:, None]
    size = weights["state_weight"].shape[1]
    state = cell = np.zeros((2, 1, size), np.float32)
    states = np.empty((2, len(rows), size), np.float32)
    for step in range(len(rows)):
        gates = inputs[:, step : step + 1] + state @ weights["state_weight"]
        opened = 0.5 + 0.5 * np.tanh(0.5 * gates)
        update = opened[..., :size] * np.tanh(gates[..., 2 * size : 3 * size])
        cell = opened[..., size : 2 * size] * cell + update
        state = opened[..., 3 * size :] * np.tanh(cell)
        states[:, step] = state[:, 0]
    return np.concatenate([states[0], states[1, ::-1]], axis=1)


class Network:
    def __init__(self) -> None:
        self._weights = load_arrays(NETWORK_FILE)
        self._character_ids = {name: index for index, name in enumerate(self._weights.pop("characters").tolist())}
        self._reading_ids = {name: index for index, name in enumerate(self._weights.pop("readings").tolist())}
        self.polyphones = frozenset(self._weights.pop("polyphones").tolist())

    def contexts(self, text: str) -> Floats:
        """One vector for each character."""
        ids = [_START_ID, *(self._character_ids.get(character, _UNKNOWN_ID) for character in text), _END_ID]
        return bidirectional_lstm(self._weights["embedding"][ids].astype(np.float32), self._weights)[1:-1]

    def probabilities(self, context: Floats, readings: Sequence[str]) -> list[float] | None:
        """How likely each of the readings is in that context, or None if the network has no opinion."""
        weights = self._weights
        hidden = np.maximum(context @ weights["hidden_weight"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output_weight"] + weights["output_bias"]
        odds = np.exp(logits - logits.max())
        wanted = [float(odds[self._reading_ids[name]]) if name in self._reading_ids else 0.0 for name in readings]
        if sum(wanted) < _LEAST_TOTAL_PROBABILITY * odds.sum():
            return None
        return [value / sum(wanted) for value in wanted]


@cache
def network() -> Network:
    return Network()
