"""Comparing the words that were expected in a recording with those that were heard."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwamei.text.mandarin import dictionary
from hwamei.text.scripts import HAN, HAN_CHARACTER
from hwamei.text.units import Language, TimedWord

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)*")
# A recogniser mishears up to about a quarter of an accented or noisy recording; another text shares far less.
_MIN_AGREEMENT = 0.6
# This many words may be misheard at either end before the person counts as having left them out.
_EDGE_WORDS = 2
_CHARACTERS_PER_WORD = 1.5


@dataclass(frozen=True)
class _Token:
    """A word or Chinese character, from its first letter to the next token."""

    start: int
    end: int
    sound: str


def language_of(text: str) -> Language:
    words = _WORD.findall(text)
    chinese = sum(bool(HAN_CHARACTER.match(word)) for word in words)
    english = sum(word.isascii() and not word.isdigit() for word in words)
    return "zh" if chinese > english * _CHARACTERS_PER_WORD else "en"


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def agreement(expected: str, heard: str) -> float:
    """From 0, nothing in common, to 1, the same sounds."""
    return _matcher(_tokens(expected), _tokens(heard)).ratio()


def part_that_was_said(expected: str, heard: str) -> str | None:
    """The part of `expected` that the recording holds, or None if the person said something else."""
    heard_tokens = _tokens(heard)
    expected = _likeliest_passage(expected, heard_tokens)
    tokens = _tokens(expected)
    # A single word in common is chance, and would extend the span over text that was never read.
    runs = [run for run in _matcher(tokens, heard_tokens).get_matching_blocks() if run.size > 1]
    if not runs:
        return None
    first = max(0, runs[0].a - runs[0].b)
    last = min(len(tokens), runs[-1].a + len(heard_tokens) - runs[-1].b)
    if first <= _EDGE_WORDS and runs[0].b:
        first = 0
    if len(tokens) - last <= _EDGE_WORDS and runs[-1].b + runs[-1].size < len(heard_tokens):
        last = len(tokens)
    said = expected[tokens[first].start if first else 0 : tokens[last - 1].end].strip()
    return said if agreement(said, heard) >= _MIN_AGREEMENT else None


def timed_words(transcript: str, heard: Sequence[TimedWord]) -> tuple[TimedWord, ...]:
    """Gives the transcript's own words, with the marks after them, the times of what was heard in their place."""
    heard_tokens: list[_Token] = []
    heard_spans_s: list[tuple[float, float]] = []
    for word in heard:
        parts = _tokens(word.text)
        edges_s = np.linspace(word.start_s, word.end_s, len(parts) + 1).tolist()
        heard_tokens += parts
        heard_spans_s += itertools.pairwise(edges_s)
    if not heard_tokens:
        return ()
    tokens = _tokens(transcript)
    spans_s: list[tuple[float, float]] = []
    for _, first, last, heard_first, heard_last in _matcher(tokens, heard_tokens).get_opcodes():
        counterparts = heard_spans_s[heard_first:heard_last]
        if len(counterparts) == last - first:
            spans_s += counterparts
            continue
        before_s = heard_spans_s[heard_first - 1][1] if heard_first else heard_spans_s[0][0]
        after_s = heard_spans_s[heard_last][0] if heard_last < len(heard_spans_s) else heard_spans_s[-1][1]
        start_s, end_s = (counterparts[0][0], counterparts[-1][1]) if counterparts else (before_s, after_s)
        edges_s = np.linspace(start_s, end_s, last - first + 1).tolist()
        spans_s += itertools.pairwise(edges_s)
    return tuple(
        TimedWord(transcript[token.start : token.end].strip(), *span_s)
        for token, span_s in zip(tokens, spans_s, strict=True)
    )


def _likeliest_passage(text: str, heard: list[_Token]) -> str:
    """Where most pairs of heard words lie close together. Elsewhere in a long text, pairs like "of the" are chance."""
    tokens = _tokens(text)
    reach = len(heard) + len(heard) // 2
    if not heard or len(tokens) <= reach:
        return text
    pairs = [(first.sound, second.sound) for first, second in itertools.pairwise(tokens)]
    heard_pairs = {(first.sound, second.sound) for first, second in itertools.pairwise(heard)}
    places = [index for index, pair in enumerate(pairs) if pair in heard_pairs]
    first = max(places, key=lambda place: len(heard_pairs.intersection(pairs[place : place + len(heard)])), default=0)
    # The passage leaves room for words that were misheard at its start, and for words that the person skipped.
    start, end = max(0, first - len(heard) // 2), min(len(tokens), first + reach)
    return text[tokens[start].start if start else 0 : tokens[end - 1].end]


def _tokens(text: str) -> list[_Token]:
    words = list(_WORD.finditer(text))
    ends = [*(word.start() for word in words[1:]), len(text)]
    return [_Token(word.start(), end, _sound_of(word[0])) for word, end in zip(words, ends, strict=False)]


def _sound_of(word: str) -> str:
    """Homophones, and traditional and simplified forms, compare equal."""
    if HAN_CHARACTER.match(word):
        return next(iter(dictionary.readings(word)), word).rstrip("12345")
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'")


def _matcher(expected: list[_Token], heard: list[_Token]) -> difflib.SequenceMatcher[str]:
    return difflib.SequenceMatcher(None, [t.sound for t in expected], [t.sound for t in heard], autojunk=False)
