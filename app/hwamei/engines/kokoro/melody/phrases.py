"""Divides a passage's symbols into phrases, words and syllables."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from hwamei.engines.kokoro.passages import Passage
from hwamei.engines.kokoro.phonemes import syllable_symbols
from hwamei.text.units import Word

VOWELS = "AIOQWYaeiouyæɐɑɒɔəɚɛɜɤɨɪʊʌᵊᵻ"
_ENGLISH_RHYME = re.compile(rf"([ˈˌ]?)[{VOWELS}][ːəɹlmnŋ]*(?![{VOWELS}])|([ˈˌ]?)[{VOWELS}]")
_HUM = re.compile(r"m+")
_MANDARIN_INITIAL = re.compile(rf"(?:[^{VOWELS}jwɥ](?![→↗↓↘]|$))*")
_PHRASE_MARKS = frozenset(";:,.!?—…()")


@dataclass(frozen=True)
class Syllable:
    rhyme: range
    """The symbols that carry its pitch."""
    tone: int = 0
    """From 1 to 4 in Mandarin, 5 if neutral, and 0 in English."""
    is_strong: bool = False
    """It has English's primary stress, or a full tone."""


@dataclass(frozen=True)
class SpelledWord:
    word: Word
    symbols: range
    syllables: tuple[Syllable, ...]
    is_quoted: bool


@dataclass(frozen=True)
class Phrase:
    """The words between two punctuation marks."""

    words: tuple[SpelledWord, ...]
    marks_before: str
    marks_after: str

    @property
    def symbols(self) -> range:
        return range(self.words[0].symbols.start, self.words[-1].symbols.stop)

    @property
    def syllables(self) -> list[Syllable]:
        return [syllable for word in self.words for syllable in word.syllables]

    @property
    def spellings(self) -> list[str]:
        return [word.word.spoken.lower() for word in self.words]

    @property
    def is_mandarin(self) -> bool:
        """Whether it ends in Mandarin, which decides the kind of its ending."""
        return self.words[-1].word.kind == "zh"


def phrases_of(passage: Passage) -> tuple[Phrase, ...]:
    groups: list[list[SpelledWord]] = []
    marks, start, is_quoted = [""], 0, False
    for word, run in itertools.groupby(passage.owners):
        symbols = range(start, start + len(list(run)))
        text, start = passage.phonemes[symbols.start : symbols.stop], symbols.stop
        if word is None:
            is_quoted = text.rfind("“") > text.rfind("”") or (is_quoted and "”" not in text)
            marks[-1] += "".join(filter(_PHRASE_MARKS.__contains__, text))
            continue
        if marks[-1] or not groups:
            groups.append([])
            marks.append("")
        syllables = _mandarin_syllables(word, symbols) if word.kind == "zh" else _english_syllables(text, symbols.start)
        groups[-1].append(SpelledWord(word, symbols, tuple(syllables), is_quoted))
    return tuple(Phrase(tuple(words), *marks[index : index + 2]) for index, words in enumerate(groups))


def _english_syllables(text: str, start: int) -> Iterator[Syllable]:
    for found in [*_ENGLISH_RHYME.finditer(text)] or _HUM.finditer(text):
        first = found.start() + (found[0][0] in "ˈˌ")
        yield Syllable(range(start + first, start + found.end()), is_strong=found[0][0] in "ˈm")


def _mandarin_syllables(word: Word, symbols: range) -> list[Syllable]:
    syllables: list[Syllable] = []
    start = symbols.start
    for pinyin in word.sounded_pinyin:
        text, tone = syllable_symbols(pinyin), int(pinyin[-1])
        initial = _MANDARIN_INITIAL.match(text)
        first, start = start + (initial.end() if initial else 0), start + len(text)
        if pinyin == "r5" and syllables:
            merged = syllables.pop()
            first, tone = merged.rhyme.start, merged.tone
        syllables.append(Syllable(range(first, start), tone, tone != 5))
    # A word that is too long for one passage is cut anywhere, and left as Kokoro says it.
    return syllables if start == symbols.stop else []
