"""What text becomes on its way to an engine. Offsets count characters of the whole input, as it was typed."""

from dataclasses import dataclass
from typing import Literal

Language = Literal["zh", "en"]
WordKind = Literal["zh", "en", "mark", "foreign"]
Mood = Literal["lively", "calm", "sad", "stern"]
Omission = Literal["citation", "struck", "address", "reasoning"]
"""The kinds of words that stay in the text and are not spoken."""


@dataclass(frozen=True)
class Direction:
    """How the markup asks for a word to be said."""

    stressed: bool = False
    pitch_semitones: float = 0.0
    volume_db: float = 0.0
    speed: float = 1.0
    """Relative to the sentence's."""
    mood: Mood | None = None


@dataclass(frozen=True)
class Piece:
    """A span of typed text, with numbers and symbols written out.

    Where `spoken` is as long as the span, their characters correspond one to one.
    """

    start: int
    end: int
    spoken: str
    """Chinese characters, Latin words, spaces, punctuation, or text in another script.

    A capital that stands alone and is to be said by its name is marked with `spelled`.
    """
    pinyin: tuple[str, ...] = ()
    """A forced reading, one syllable such as `hang2` per Chinese character of `spoken`."""
    phonemes: str = ""
    """A forced English reading."""
    spelled: bool = False
    """The Latin letters are said one by one."""
    numeric: bool = False
    """Written out from digits, which decides between yi1 and its sandhi forms."""


@dataclass(frozen=True)
class Word:
    """One Chinese or English word, one punctuation mark, or a run of another script."""

    start: int
    end: int
    """Words that were written out from one number or symbol share its offsets."""
    spoken: str
    kind: WordKind
    pinyin: tuple[str, ...] = ()
    """One dictionary reading per Chinese character: neutral tone 5, ü as v."""
    sounded_pinyin: tuple[str, ...] = ()
    """The same after tone sandhi. An 儿 that merges with the syllable before it is `r5`."""
    phonemes: str = ""
    """An English word, in the symbols of the misaki dictionaries."""
    unsure: tuple[int, ...] = ()
    """The indices in `spoken` of the characters whose reading is most in doubt. An English word has all or none."""
    direction: Direction = Direction()


@dataclass(frozen=True)
class Sentence:
    """What an engine says in one go: a sentence, or a clause of one that is too long."""

    start: int
    end: int
    text: str
    """As typed."""
    spoken: str
    language: Language
    """The language that most of it is in."""
    words: tuple[Word, ...]
    """Empty where the text holds only a timed pause."""
    pause_after_s: float
    pause_is_timed: bool = False
    """The user asked for this pause, so it does not follow the speed."""
    voice: str | None = None
    """The name of the voice that the markup switched to."""
    speed: float = 1.0
    """The markup's, which multiplies the overall speed."""
    take: int = 1
    is_heading: bool = False
    performance_name: str = ""
    """That of the stored performance which its tag asks for."""

    @property
    def pinyin(self) -> list[str]:
        return [syllable for word in self.words for syllable in word.pinyin]

    @property
    def phonemes(self) -> list[str]:
        return [word.phonemes for word in self.words if word.kind == "en"]


@dataclass(frozen=True)
class TimedWord:
    """A word in a recording."""

    text: str
    """One Chinese character or one word of other letters, with the punctuation that follows it."""
    start_s: float
    end_s: float
