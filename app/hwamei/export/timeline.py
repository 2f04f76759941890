"""When each sentence of a track is spoken."""

from dataclasses import dataclass

from hwamei.engines.protocol import WordTime
from hwamei.studio.speech.chunk import Chunk


@dataclass(frozen=True)
class TimedSentence:
    start: int
    end: int
    start_s: float
    end_s: float
    """Without the pause that follows."""
    words: tuple[WordTime, ...]


class SentenceTimer:
    def __init__(self) -> None:
        self._first: Chunk | None = None

    def add(self, chunk: Chunk) -> TimedSentence | None:
        """Gives the sentence that this chunk completes, unless it was only silence."""
        if not chunk.is_pause:
            self._first = self._first or chunk
            return None
        first, self._first = self._first, None
        if first is None:
            return None
        return TimedSentence(first.start, first.end, first.start_s, chunk.start_s, first.words)
