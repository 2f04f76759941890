"""Reads the Chinese characters of one sentence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.polyphones import Chooser
from hwamei.text.mandarin.sandhi import sounded_tones
from hwamei.text.mandarin.segment import segment
from hwamei.text.mandarin.tagger import tagger
from hwamei.text.mandarin.traditional import simplify

# This marks about 1.5 % of the characters of prose.
_LEAST_SURE_PROBABILITY = 0.96


class ReadWord(NamedTuple):
    start: int
    pinyin: tuple[str, ...]
    sounded_pinyin: tuple[str, ...]
    unsure: tuple[int, ...]


def read_mandarin(text: str, forced: Mapping[int, str], numeric: Sequence[bool]) -> Iterator[ReadWord]:
    """Yields the Chinese words of `text` with their readings. `forced` and `numeric` go by its indices."""
    simplified = simplify(text)
    chooser = Chooser(text, simplified, tagger())
    for start, end in _clauses(text, forced):
        words = segment(simplified[start:end])
        choices = chooser.read_clause(start, words)
        readings = [choice.reading for choice in choices]
        chosen = [offset for offset in range(end - start) if start + offset in forced]
        for offset in chosen:
            readings[offset] = forced[start + offset]
        sounded = sounded_tones(words, readings, numeric[start:end], chosen)
        pinyin = ["er5" if reading == "r5" else reading for reading in readings]
        doubts = {at for at, choice in enumerate(choices) if choice.probability < _LEAST_SURE_PROBABILITY} - {*chosen}
        for first, last in _word_spans(words, readings):
            unsure = tuple(offset - first for offset in range(first, last) if offset in doubts)
            yield ReadWord(start + first, tuple(pinyin[first:last]), tuple(sounded[first:last]), unsure)


def _clauses(text: str, forced: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """The unbroken runs of characters that have a reading."""

    def has_reading(index: int) -> bool:
        return index in forced or dictionary.character(text[index]) is not None

    for readable, group in groupby(range(len(text)), has_reading):
        if readable:
            indices = list(group)
            yield indices[0], indices[-1] + 1


def _word_spans(words: Sequence[str], readings: Sequence[str]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    start = 0
    for word in words:
        joins_previous = bool(spans) and readings[start] == "r5"
        spans.append((spans.pop()[0] if joins_previous else start, start + len(word)))
        start += len(word)
    return spans
