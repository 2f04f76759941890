"""When each token is spoken, read from where the decoder listens."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.recognition.features import RATE_HZ
from hwamei.recognition.network import Floats, log_softmax

MOMENT_S = 0.02
_MOMENT_SAMPLES = round(MOMENT_S * RATE_HZ)
_SMOOTHED_MOMENTS = 7
_PAUSE_MOMENTS = 6


def levels_db(samples: Samples) -> Floats:
    """The level of each moment."""
    moments = samples[: len(samples) // _MOMENT_SAMPLES * _MOMENT_SAMPLES].reshape(-1, _MOMENT_SAMPLES)
    return np.asarray(10 * np.log10(moments.var(axis=1) + 1e-10))


def sounding(levels: Floats) -> NDArray[np.bool_]:
    """Which moments stand clear of the background."""
    floor_db, speech_db = np.percentile(levels, [5, 95])
    return np.asarray(levels > max(speech_db - 30, min(floor_db + 6, speech_db - 12)))


def token_starts(scores: Floats) -> NDArray[np.int64]:
    """The moment at which each token begins, from scores [heads, tokens, moments]."""
    attention = np.exp(log_softmax(scores))
    attention = (attention - attention.mean(axis=1, keepdims=True)) / (attention.std(axis=1, keepdims=True) + 1e-12)
    margin = _SMOOTHED_MOMENTS // 2
    padded = np.pad(attention, ((0, 0), (0, 0), (margin, margin)), mode="edge")
    smoothed = [np.median(sliding_window_view(head, _SMOOTHED_MOMENTS, axis=1), axis=2) for head in padded]
    return best_path(np.mean(smoothed, axis=0))


def best_path(fit: Floats) -> NDArray[np.int64]:
    """Shares the columns out among the rows, in order, for the highest total. Gives each row's first column."""
    rows, columns = fit.shape
    sums = np.pad(np.cumsum(fit, axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    totals = sums[0]
    entries = np.zeros((rows, columns + 1), np.int64)
    for row in range(1, rows):
        gains = totals - sums[row]
        best_gains = np.maximum.accumulate(gains)
        entries[row] = np.maximum.accumulate(np.where(gains == best_gains, np.arange(columns + 1), 0))
        totals = best_gains + sums[row]
    starts = np.zeros(rows, np.int64)
    column = columns
    for row in range(rows - 1, 0, -1):
        column = starts[row] = entries[row, column]
    return starts


def without_pauses(start: int, end: int, is_sounding: NDArray[np.bool_]) -> tuple[int, int]:
    """Narrows a word to its longest unbroken sound: the alignment also gives it the pause beside it."""
    moments = start + np.flatnonzero(is_sounding[start:end])
    if not len(moments):
        return start, end
    longest = max(np.split(moments, 1 + np.flatnonzero(np.diff(moments) > _PAUSE_MOMENTS)), key=len)
    return int(longest[0]), int(longest[-1]) + 1
