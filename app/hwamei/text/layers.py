"""The layers of the small networks that read text, in NumPy on one thread."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def product(rows: Floats, matrix: Floats) -> Floats:
    """Multiplies row by row, since a product of matrices wakes numpy's threads, which spin on the engine's cores."""
    return (rows[..., None, :] @ matrix[..., None, :, :])[..., 0, :]


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    normalised: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return normalised


def bidirectional_lstm(rows: Floats, weights: Mapping[str, Floats]) -> Floats:
    """Returns the LSTM's state at each row. Both directions advance together, as a batch of two."""
    inputs = product(np.stack([rows, rows[::-1]]), weights["input_weight"]) + weights["gate_bias"][:, None]
    size = weights["state_weight"].shape[1]
    state: Floats = np.zeros((2, 1, size), np.float32)
    cell = state
    states = np.empty((2, len(rows), size), np.float32)
    for step in range(len(rows)):
        gates: Floats = inputs[:, step : step + 1] + state @ weights["state_weight"]
        opened: Floats = 0.5 + 0.5 * np.tanh(0.5 * gates)
        update = opened[..., :size] * np.tanh(gates[..., 2 * size : 3 * size])
        cell = opened[..., size : 2 * size] * cell + update
        state = opened[..., 3 * size :] * np.tanh(cell)
        states[:, step] = state[:, 0]
    return np.concatenate([states[0], states[1, ::-1]], axis=1)
