"""Tracks places in text. Python counts characters ("offsets"); Qt counts UTF-16 units ("positions")."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Span(NamedTuple):
    start: int
    end: int


class Snapshot:
    """A text as it was at one moment, which any thread may read."""

    def __init__(self, text: str, unit_count: int | None = None) -> None:
        self.text = text
        self._unit_count = unit_count

    @cached_property
    def _wide_offsets(self) -> list[int]:
        """Of the characters that take two units."""
        if self._unit_count == len(self.text):
            return []
        characters = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        return list(map(int, np.flatnonzero(characters > 0xFFFF)))

    @cached_property
    def _wide_positions(self) -> list[int]:
        return [offset + count for count, offset in enumerate(self._wide_offsets)]

    def position(self, offset: int) -> int:
        return offset + bisect_left(self._wide_offsets, offset)

    def offset(self, position: int) -> int:
        return position - bisect_left(self._wide_positions, position)

    def span(self, start_offset: int, end_offset: int) -> Span:
        return Span(self.position(start_offset), self.position(end_offset))


@dataclass(frozen=True)
class Edit:
    """One change to a document, in positions."""

    position: int
    removed: int
    added: int

    def moved(self, span: Span) -> Span | None:
        """Returns where a span lies after this edit, or None if all of it was removed."""
        removed_end, growth = self.position + self.removed, self.added - self.removed
        if span.end <= self.position:
            return span
        if span.start >= removed_end:
            return Span(span.start + growth, span.end + growth)
        if self.position <= span.start and span.end <= removed_end:
            return None
        return Span(min(span.start, self.position), max(span.end, removed_end) + growth)

    def touches(self, span: Span) -> bool:
        return span.start < self.position + self.removed and self.position < span.end


@dataclass(frozen=True, eq=False)
class ScatteredEdit(Edit):
    """Several changes in order, made at once. It reaches from the first to the last, but spares what lies between."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    growths: NDArray[np.int64]
    """Of the text, before each change and after the last."""

    @staticmethod
    def of(spans: Sequence[Span], new_lengths: Sequence[int]) -> "ScatteredEdit":
        starts, ends = np.array(spans).T
        growths, removed = np.cumsum([0, *(starts - ends + new_lengths)]), spans[-1].end - spans[0].start
        return ScatteredEdit(spans[0].start, removed, removed + int(growths[-1]), starts, ends, growths)

    def moved_positions(self, positions: ArrayLike) -> NDArray[np.int32]:
        begun = np.searchsorted(self.starts, positions)
        return np.asarray(np.maximum(positions, self.ends[begun - 1] * (begun > 0)) + self.growths[begun], np.int32)

    def moved(self, span: Span) -> Span:
        return Span(*self.moved_positions(span).tolist())

    def touches(self, span: Span) -> bool:
        """Tells whether a change is in the span or at its ends, where a tag changes a sentence's sound too."""
        return bool(np.searchsorted(self.ends, span.start) < np.searchsorted(self.starts, span.end, "right"))


def common_length(first: NDArray[Any], second: NDArray[Any]) -> int:
    """Counts the items with which both begin."""
    shorter = min(len(first), len(second))
    differs = first[:shorter] != second[:shorter]
    return int(differs.argmax()) if differs.any() else shorter
