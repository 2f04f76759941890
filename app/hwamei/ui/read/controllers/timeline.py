"""Keeps the waveform of the speech that has been made, sentence by sentence in the order of the text."""

import itertools

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.documents.positions import Edit, Span

LONGEST_S = 300.0
_STEP_S = 0.025
_WIDEST_GAP = 200
"""Between sentences that follow each other, in positions."""


class Trace:
    """The peaks of one sentence and its pause. A worker adds to it while the window draws it."""

    def __init__(self) -> None:
        self.peaks: Samples = np.zeros(0, np.float32)
        self.duration_s = 0.0

    def add(self, samples: Samples, rate_hz: int) -> None:
        duration_s = self.duration_s + len(samples) / rate_hz
        if count := min(len(samples), round(duration_s / _STEP_S) - len(self.peaks)):
            peaks = np.maximum.reduceat(np.abs(samples), np.arange(count) * len(samples) // count)
            self.peaks = np.concatenate([self.peaks, peaks])
        self.duration_s = duration_s


class Timeline:
    def __init__(self) -> None:
        self._parts: list[tuple[Span, Trace]] = []

    @property
    def duration_s(self) -> float:
        return sum(trace.duration_s for _, trace in self._parts)

    def peaks(self) -> Samples:
        return np.concatenate([np.zeros(0, np.float32), *(trace.peaks for _, trace in self._parts)])

    def clear(self) -> None:
        self._parts = []

    def add(self, span: Span, trace: Trace) -> None:
        """Adds a sentence in place of those it overlaps. When the whole is too long, the farther end goes."""
        before = [part for part in self._parts if part[0].end <= span.start]
        after = [part for part in self._parts if part[0].start >= span.end and part not in before]
        duration_s = sum(other.duration_s for _, other in before + after)
        while duration_s > LONGEST_S:
            duration_s -= (before.pop(0) if len(before) > len(after) else after.pop())[1].duration_s
        self._parts = [*before, (span, trace), *after]

    def apply(self, edit: Edit) -> None:
        moved = ((edit.moved(span), trace) for span, trace in self._parts if not edit.touches(span))
        self._parts = [(span, trace) for span, trace in moved if span]

    def time_of(self, span: Span) -> float | None:
        """Returns the time at which that sentence begins."""
        time_s = 0.0
        for other, trace in self._parts:
            if other.start == span.start:
                return time_s
            time_s += trace.duration_s
        return None

    def joins(self, first: Span, second: Span) -> bool:
        """Returns whether the timeline has all the text between the two sentences."""
        first, second = sorted((first, second))
        spans = [first, *(span for span, _ in self._parts if first < span < second), second]
        return all(after.start - before.end <= _WIDEST_GAP for before, after in itertools.pairwise(spans))

    def at(self, time_s: float) -> tuple[Span, float] | None:
        """Returns the sentence at that time, and how far into it the time is."""
        for span, trace in self._parts:
            if time_s < trace.duration_s:
                return span, time_s
            time_s -= trace.duration_s
        return None
