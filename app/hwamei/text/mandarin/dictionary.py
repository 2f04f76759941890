"""What the tables say about a Chinese character or word."""

import re
from functools import cache, lru_cache, partial
from typing import NamedTuple

from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.table import Table

CHARACTERS_FILE = "characters.tsv.gz"
WORDS_FILE = "words.tsv.gz"

_CHINESE = re.compile("[々〇\u2e80-\u2fd5\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]")


class Character(NamedTuple):
    simplified: str
    readings: tuple[str, ...]
    """The commonest first."""


class DictionaryEntry(NamedTuple):
    cost: int
    """Tenths of the negative natural logarithm of the word's frequency."""
    tag: str
    """Its usual part of speech, in jieba's tags: n noun, v verb, a adjective, d adverb, m numeral, r pronoun..."""
    readings: tuple[tuple[str, ...], ...]
    """Each way to read the whole word. Empty where no dictionary gives one."""


characters = cache(partial(Table, CHARACTERS_FILE))
words = cache(partial(Table, WORDS_FILE))


def is_chinese(text: str) -> bool:
    """Whether one character belongs to the script, with or without a known reading."""
    return _CHINESE.fullmatch(text) is not None


@lru_cache(maxsize=8192)
def character(written: str) -> Character | None:
    """Looks up a character's simplified form and readings."""
    if not is_chinese(written):
        return None
    if fields := characters().get(written):
        return Character(fields[0] or written, tuple(fields[1].split()))
    found = pypinyin_readings(written) if is_rare(written) else ()
    return Character(written, found) if found else None


def is_rare(written: str) -> bool:
    """Whether a character is in one of Unicode's extension blocks."""
    return "\u3400" <= written <= "\u4dbf" or written >= "\U00020000"


def pypinyin_readings(written: str) -> tuple[str, ...]:
    # The import takes longer than all the tables, and few texts need it.
    from pypinyin import Style, lazy_pinyin

    return tuple(filter(None, map(parse_syllable, lazy_pinyin(written, Style.TONE, errors="ignore"))))


def readings(written: str) -> tuple[str, ...]:
    found = character(written)
    return found.readings if found else ()


@lru_cache(maxsize=8192)
def word(simplified: str) -> DictionaryEntry | None:
    fields = words().get(simplified)
    if fields is None:
        return None
    return DictionaryEntry(int(fields[0]), fields[1], tuple(tuple(reading.split()) for reading in fields[2:]))


def usual_tag(simplified: str) -> str:
    entry = word(simplified)
    return entry.tag if entry else "x"
