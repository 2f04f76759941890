"""Reads the Chinese characters of one sentence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.segment import segment


def read_mandarin(
    text: str, forced: Mapping[int, str], numeric: Sequence[bool]
) -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
    """Each word's index in `text`, its dictionary readings, and its sounded ones."""
    simplified = "".join(found.simplified if (found := dictionary.character(c)) else c for c in text)
    for readable, group in groupby(range(len(text)), lambda i: i in forced or bool(dictionary.character(text[i]))):
        indices = list(group)
        start = indices[0]
        for word in segment(simplified[start : indices[-1] + 1]) if readable else ():
            entry = dictionary.word(word)
            listed = entry.readings[0] if entry and entry.readings else None
            pinyin = tuple(
                forced.get(start + i) or (listed[i] if listed else dictionary.readings(text[start + i])[0])
                for i in range(len(word))
            )
            yield start, pinyin, pinyin
            start += len(word)
