"""Finds when each sentence of a track is spoken."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hwamei.engines.protocol import WordTime
from hwamei.studio.synthesis.chunk import Chunk


@dataclass(frozen=True)
class TimedSentence:
    start: int
    end: int
    start_s: float
    end_s: float
    """Without the pause that follows."""
    words: tuple[WordTime, ...]


def timed(chunks: Iterable[Chunk], listeners: Sequence[Callable[[TimedSentence], None]]) -> Iterator[Chunk]:
    """Passes the chunks on, and tells the listeners of each sentence as it ends, unless it was only silence."""
    first = None
    for chunk in chunks:
        if not chunk.is_pause:
            first = first or chunk
        elif first:
            for listener in listeners:
                listener(TimedSentence(first.start, first.end, first.start_s, chunk.start_s, first.words))
            first = None
        yield chunk
