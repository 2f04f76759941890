"""Which writing system a character belongs to."""

import re
from collections.abc import Iterable

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The inside of a character class."""
LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"

HAN_CHARACTER = re.compile(f"[{HAN}]")
LINE_BREAK = re.compile(f"\r\n|[{LINE_BREAKS}]")
LETTER = re.compile(r"[^\W_]")
"""A letter or a digit of any script."""
SPACE = rf"[^\S{LINE_BREAKS}]"


def is_han(character: str) -> bool:
    return HAN_CHARACTER.match(character) is not None


def is_latin(character: str) -> bool:
    return character.isalpha() and (character <= "ɏ" or "Ḁ" <= character <= "ỿ")


def is_wide(character: str) -> bool:
    """Tells whether a character is Chinese or Chinese punctuation, which is set without spaces."""
    return "⺀" <= character <= "鿿" or "！" <= character <= "～" or is_han(character)


def joined_lines(lines: Iterable[str]) -> str:
    """Joins lines with single spaces, but with none between Chinese characters."""
    parts: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in lines)):
        if parts and not (is_wide(parts[-1][-1]) and is_wide(line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
