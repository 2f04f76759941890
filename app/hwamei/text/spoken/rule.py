"""A pattern of written text, and the function that says it."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

Match = re.Match[str]

NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}(?!,?[0-9])|[0-9]{1,16}(?![0-9]))(?:\.[0-9]{1,20}(?![0-9]))?"
LONG_DIGITS = r"(?=[0-9]{17})[0-9]{4}|(?<=[0-9])[0-9]{1,4}"
"""Too long for a number: taken a few at a time, so that the sentence can be cut between them."""
DASH = r" ?(?:[-–—~]|--|——) ?"
SPELLED = re.compile("\x02([^\x03]*)\x03")

_CONTEXT_LENGTH = 48


class Rule(NamedTuple):
    """A pattern, which is compiled on first use, and the function that puts a match into words."""

    pattern: str
    say: Callable[[Match], str | None]
    """None leaves the text to the next rule."""


def rule(pattern: str) -> Callable[[Callable[[Match], str | None]], Rule]:
    return lambda say: Rule(pattern, say)


def letters(text: str) -> str:
    """Marks Latin letters that are said by their names."""
    return f"\x02{text.upper()}\x03"


def before(found: Match) -> str:
    return found.string[max(found.start() - _CONTEXT_LENGTH, 0) : found.start()]


def after(found: Match) -> str:
    return found.string[found.end() : found.end() + _CONTEXT_LENGTH]


def follows(found: Match, pattern: str) -> bool:
    """Whether the text before the match ends with `pattern`."""
    return compiled(rf"(?:{pattern})\Z").search(before(found)) is not None


def precedes(found: Match, pattern: str) -> bool:
    return compiled(pattern).match(after(found)) is not None


def mentions(found: Match, pattern: str) -> bool:
    """Whether `pattern` is anywhere near the match, which tells what the sentence is about."""
    return compiled(pattern).search(before(found) + "\n" + after(found)) is not None


def any_of(names: Iterable[str]) -> str:
    """Makes a pattern of the names, longest first so that none hides another."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def roman_value(numeral: str) -> int | None:
    if not re.fullmatch(r"(?=.)C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})", numeral):
        return None
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(-value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True))


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    r"""Compiles a pattern whose \b and \w know only ASCII, so that a Chinese character ends a word."""
    return re.compile(pattern, re.ASCII)
