"""Cuts a run of characters into its likeliest words, by their frequencies."""

from collections.abc import Iterable, Iterator

from hwamei.text.mandarin import dictionary

_UNKNOWN_CHARACTER_COST = 180


def segment(run: str) -> list[str]:
    return _cheapest_words(run, longest=len(run))


def parts_of(word: str) -> list[str]:
    """Splits a word of two or more characters into shorter words: 展览馆 is 展览 and 馆."""
    return _cheapest_words(word, longest=len(word) - 1)


def listed_parts(words: Iterable[str]) -> Iterator[str]:
    """Yields each word, or the longest parts of it whose readings are listed, or its characters."""
    for word in words:
        entry = dictionary.word(word)
        if len(word) == 1 or (entry and entry.readings):
            yield word
        else:
            yield from listed_parts(parts_of(word))


def cohesion(word: str) -> float:
    """Returns the log of how much likelier a word is than its characters in a row: high for 强调, low for 还给."""
    whole, *parts = (entry.cost if entry else _UNKNOWN_CHARACTER_COST for entry in map(dictionary.word, [word, *word]))
    return (sum(parts) - whole) / 10


def _cheapest_words(run: str, longest: int) -> list[str]:
    cost_from = [0] * (len(run) + 1)
    word_end = [0] * len(run)
    for start in reversed(range(len(run))):
        cost_from[start], word_end[start] = _UNKNOWN_CHARACTER_COST + cost_from[start + 1], start + 1
        for end in range(start + 1, min(len(run), start + longest) + 1):
            entry = dictionary.word(run[start:end])
            if entry is None:
                if not dictionary.words().has_prefix(run[start:end]):
                    break
            elif entry.cost + cost_from[end] <= cost_from[start]:
                cost_from[start], word_end[start] = entry.cost + cost_from[end], end
    words = []
    start = 0
    while start < len(run):
        words.append(run[start : word_end[start]])
        start = word_end[start]
    return words
