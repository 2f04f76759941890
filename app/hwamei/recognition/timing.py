"""Finds when each word is spoken, from the decoder's cross-attention and the pauses in the sound."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.contour import FRAME_S, Contour, Mask, runs
from hwamei.recognition.network import Floats, log_softmax
from hwamei.recognition.transcript import WordSpan
from hwamei.text.units import TimedWord

# A moment is 20 ms: one position of Whisper's encoder, and one frame of a contour.
_SMOOTHED_MOMENTS = 7
_LEAD_MOMENTS = 4
"""The decoder listens this far ahead of the word that it is about to write."""
_SHORTEST_PAUSE_MOMENTS = 7
"""Shorter silences occur inside words, before a p, t or k."""
_PAUSE_RANGE_DB = 28
_ABOVE_NOISE_DB = 5
_FURTHEST_SNAP_MOMENTS = 12
_MARK_PULL_MOMENTS = 4
_MOST_PAUSE_SHARE = 0.98


def timed_words(spans: Sequence[WordSpan], scores: Floats, contour: Contour, start_s: float) -> tuple[TimedWord, ...]:
    """Times the words. `scores` [heads, tokens and the end, moments] are those of the alignment heads."""
    starts = token_starts(scores[:, :, : len(contour)]) + _LEAD_MOMENTS
    is_pause = _pauses(contour)
    # The edges are kept on a clock that stands still in pauses, so that a word never holds a pause at either end.
    clock = np.concatenate([[0], np.cumsum(~is_pause)])
    moments = np.interp([*(span.start for span in spans), spans[-1].end], np.arange(len(starts)), starts)
    edges = np.interp(moments, np.arange(len(clock)), clock).round().astype(int)
    pulls = _MARK_PULL_MOMENTS * np.array([True, *(not span.text[-1].isalnum() for span in spans)])
    for first, end in runs(is_pause):
        distances = np.abs(edges - clock[first]) - pulls
        if distances.min() <= min(_FURTHEST_SNAP_MOMENTS, (end - first) / 2):
            edges[distances.argmin()] = clock[first]
    edges = np.maximum.accumulate(edges)
    ends_s = start_s + FRAME_S * np.searchsorted(clock, edges[1:], "left")
    starts_s = start_s + FRAME_S * (np.searchsorted(clock, edges[:-1], "right") - 1)
    return tuple(
        TimedWord(span.text, float(min(word_start_s, word_end_s)), float(word_end_s))
        for span, word_start_s, word_end_s in zip(spans, starts_s, ends_s, strict=True)
    )


def _pauses(contour: Contour) -> Mask:
    is_quiet = contour.level_db < max(contour.loud_db - _PAUSE_RANGE_DB, contour.noise_db + _ABOVE_NOISE_DB)
    is_pause = is_quiet | ~contour.speech()
    for first, end in runs(is_pause):
        is_pause[first:end] = end - first >= _SHORTEST_PAUSE_MOMENTS
    # In heavy noise Whisper still hears words where the levels show none.
    return is_pause if is_pause.mean() < _MOST_PAUSE_SHARE else np.zeros_like(is_pause)


def token_starts(scores: Floats) -> NDArray[np.int64]:
    """Returns the moment at which each token begins, from scores [heads, tokens, moments]."""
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
