"""Places in text. Python counts characters ("offsets"); Qt counts UTF-16 units ("positions")."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np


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
        """Where a span lies after this edit, or None if all of it was removed."""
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
