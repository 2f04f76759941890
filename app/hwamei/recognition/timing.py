"""Finds when each word is spoken, from the decoder's cross-attention and the pauses in the sound."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.contour import FRAME_S, Contour, runs
from hwamei.recognition.network import Floats, log_softmax
from hwamei.recognition.transcript import WordSpan
from hwamei.text.units import TimedWord

# A moment is 20 ms: one position of Whisper's encoder, and one frame of a contour.
_SMOOTHED_MOMENTS = 7
_LEAD_MOMENTS = 4
"""The decoder listens this far ahead of the word that it is about to write."""
_FURTHEST_SNAP_MOMENTS = 12
_MARK_PULL_MOMENTS = 4
_MOST_PAUSE_SHARE = 0.98
_LONGEST_WORD_S, _S_PER_DIGIT = 1.6, 0.5
_USUAL_WORD_S, _S_PER_LETTER = 0.15, 0.06


def timed_words(spans: Sequence[WordSpan], scores: Floats, contour: Contour, start_s: float) -> tuple[TimedWord, ...]:
    """Times the words. `scores` [heads, tokens and the end, moments] are those of the alignment heads."""
    starts = token_starts(scores[:, :, : len(contour)]) + _LEAD_MOMENTS
    is_pause = contour.pauses()
    # In heavy noise Whisper still hears words where the levels show none.
    is_pause &= is_pause.mean() < _MOST_PAUSE_SHARE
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
    words = (
        TimedWord(span.text, float(min(word_start_s, word_end_s)), float(word_end_s))
        for span, word_start_s, word_end_s in zip(spans, starts_s, ends_s, strict=True)
    )
    return tuple(_without_interlude(word, span, scores, start_s) for word, span in zip(words, spans, strict=True))


def _without_interlude(word: TimedWord, span: WordSpan, scores: Floats, origin_s: float) -> TimedWord:
    """Shortens a word that has taken in music or applause, which are no pause, to the part that it attends to."""
    digits_s = _S_PER_DIGIT * sum(map(str.isdigit, word.text))
    if word.end_s - word.start_s <= _LONGEST_WORD_S + digits_s:
        return word
    first, end = (round((time_s - origin_s) / FRAME_S) for time_s in (word.start_s, word.end_s))
    attention = np.exp(log_softmax(scores[:, int(span.start) : math.ceil(span.end)])).sum(axis=(0, 1))[first:end]
    length = min(round((_USUAL_WORD_S + _S_PER_LETTER * len(word.text) + digits_s) / FRAME_S), len(attention))
    best = int(np.convolve(attention, np.hanning(length + 2)[1:-1], "valid").argmax())
    # The first word is given all that comes before it, and its attention strays there too.
    latest = len(attention) - length
    start_s = word.start_s + FRAME_S * (latest if span.start < 1 else min(best + _LEAD_MOMENTS, latest))
    return TimedWord(word.text, start_s, start_s + FRAME_S * length)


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
