"""Completes what is being typed: from the user's own lines first, and then from the commonest words."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hwamei.text.scripts import HAN, LATIN, is_han
from hwamei.text.table import Table

COMMON_WORDS_FILE = "common_words.tsv.gz"

_MOST_WHOLE_LINES = 2
"""The other places are kept for words, which are of use in any line."""
_TAIL_CHARACTERS = 40
_SHOWN_HAN = 2
_WORD = re.compile(f"[{LATIN}]+(?:['’][{LATIN}]+)*")
_LAST_WORD = re.compile(f"(?<![{LATIN}0-9'’])[{LATIN}][{LATIN}'’]*\\Z")
_LAST_HAN = re.compile(f"[{HAN}]{{1,6}}\\Z")


class Completion(NamedTuple):
    line: str
    """All of the text, once the completion is taken."""
    label: str
    """The word or line that is offered."""


class Vocabulary:
    """Finds the commonest words that begin in a given way."""

    def __init__(self, ranks: Mapping[str, int]) -> None:
        self._ranks = ranks
        self._words = sorted(ranks)

    @classmethod
    def load(cls) -> "Vocabulary":
        return cls({word: int(rank) for word, rank in Table(COMMON_WORDS_FILE).rows()})

    def beginning_with(self, start: str, most: int) -> list[str]:
        """Returns words in lower case, the commonest first. `start` itself is among them if it is a word."""
        start = _folded(start)
        first, end = (bisect_left(self._words, key) for key in (start, f"{start}\U0010ffff"))
        return heapq.nsmallest(most, self._words[first:end], key=self._ranks.__getitem__)


def completions(typed: str, known: Sequence[str], vocabulary: Vocabulary, most: int) -> list[Completion]:
    """Returns the `known` lines that begin as `typed` does, and then ways to finish its last word.

    `known` has the best line first. Its words go before those of the vocabulary.
    """
    if not typed.strip():
        return []
    begun = typed.lstrip()
    # What is typed is in view already, so the label has only the end of it.
    shown_from = begun.rfind(" ") + 1 or max(0, len(begun) - _SHOWN_HAN) * is_han(begun[-1])
    lines = [Completion(line, "…" * bool(shown_from) + line[shown_from:]) for line in known if _extends(line, begun)]
    found: dict[str, Completion] = {}
    for group in (lines[:_MOST_WHOLE_LINES], _last_words(typed, known, vocabulary, most + 1), lines):
        for completion in group:
            found.setdefault(_folded(completion.line).strip(" .!?。！？"), completion)
            if len(found) == most:
                return list(found.values())
    return list(found.values())


def _last_words(typed: str, known: Sequence[str], vocabulary: Vocabulary, most: int) -> Iterator[Completion]:
    tail_start = max(0, len(typed) - _TAIL_CHARACTERS)
    if begun := _LAST_WORD.search(typed, tail_start):
        start = begun[0]
        own = (word for line in known if _folded(start) in _folded(line) for word in _WORD.findall(line))
        for words in (own, vocabulary.beginning_with(start, most)):
            for word in (word for word in words if _extends(word, start)):
                # Capitals stress a word, so only those that are typed now decide, and not an earlier line's.
                rest = word[len(start) :].lower() if word.isupper() else word[len(start) :]
                rest = rest.upper() if len(start) > 1 and start.isupper() else rest
                yield Completion(f"{typed}{rest} ", start + rest)
    elif begun := _LAST_HAN.search(typed, tail_start):
        # Chinese has no spaces to mark a word, so each ending of the text is tried, the longest first.
        endings = [begun[0][index:] for index in range(len(begun[0]))]
        for ending in endings[:-1]:
            clause = re.compile(f"{ending}([{HAN}]+)")
            yield from (Completion(typed + match[1], match[0]) for line in known if (match := clause.search(line)))
        for ending in endings:
            if words := vocabulary.beginning_with(ending, most):
                yield from (Completion(typed + word[len(ending) :], word) for word in words if word != ending)
                return


def _extends(whole: str, start: str) -> bool:
    return len(whole) > len(start) and _folded(whole[: len(start)]) == _folded(start)


def _folded(text: str) -> str:
    return text.lower().replace("’", "'")
