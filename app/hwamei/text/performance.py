"""How a person said a sentence: its timing, pitch and loudness, without the sound."""

import unicodedata
from dataclasses import dataclass

from hwamei.text.markup import without_markup
from hwamei.text.units import Sentence

FRAME_S = 0.0125
LONGEST_PERFORMANCE_S = 30


@dataclass(frozen=True)
class Performance:
    """One sentence as a person said it. Times are in frames of FRAME_S, counted from just before its first sound."""

    wording: str
    """What `wording_of` gave for the sentence. It fits no other."""
    phonemes: str
    """In IPA, with a space between words, and a comma where the person paused."""
    ends: tuple[int, ...]
    """When each symbol of `phonemes` ends."""
    semitones: tuple[float | None, ...]
    """For each frame, the pitch above the median of the whole recording. None where it is unvoiced."""
    levels_db: tuple[int, ...]
    """For each frame, the level above the median of the whole recording's voiced frames."""
    pauses: tuple[tuple[int, int], ...]
    """The start and end of each silence inside the sentence."""
    pause_after_s: float | None = None
    """The silence before the next sentence, if the recording had one."""


def wording_of(sentence: Sentence) -> str:
    """Returns the letters and digits as typed, which punctuation, capitals, markup and readings do not change."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", without_markup(sentence.text)).casefold()))
