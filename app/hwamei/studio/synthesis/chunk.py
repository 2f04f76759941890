"""The unit in which speech is handed to playback, files and the server."""

from dataclasses import dataclass

from hwamei.audio.clip import Samples
from hwamei.engines.protocol import WordTime


@dataclass(frozen=True, eq=False)
class Chunk:
    """A piece of speech. The chunks of one text follow each other with no gap and share one rate."""

    samples: Samples
    """Mono float32 within ±1."""
    rate_hz: int
    start_s: float
    start: int
    end: int
    """`start` and `end` are the character offsets of the sentence that this chunk belongs to."""
    words: tuple[WordTime, ...] = ()
    """In a sentence's first chunk, where the engine knows them: all its words, on the clock of `start_s`."""
    is_pause: bool = False
    """The silence after the sentence. Every sentence ends with exactly one such chunk, which may be empty."""
    lead_s: float = 0.0
    """How much sound a player should have in hand, this chunk included, to get through the sentence unbroken.

    It is a fraction of a second on a machine that keeps up easily, and infinite when only the whole sentence is enough.
    """

    @property
    def is_gap(self) -> bool:
        """Whether it is a dub's wait for the next cue, which belongs to no sentence."""
        return self.is_pause and self.start == self.end

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration_s
