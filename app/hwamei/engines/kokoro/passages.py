"""A sentence's phonemes, in stretches that Kokoro can say in one go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hwamei.engines.kokoro.layout import MAX_PHONEMES
from hwamei.text.units import Word

_MARKS = frozenset(';:,.!?—…"()“”')
_CLOSING_MARKS = frozenset(";:,.!?—…")


@dataclass(frozen=True)
class Passage:
    phonemes: str
    owners: tuple[Word | None, ...]
    """The word that each symbol belongs to; None for spaces and marks."""


def passages(spelling: Sequence[tuple[str, Word | None]]) -> Iterator[Passage]:
    """Nearly always one. There is none if nothing in the sentence makes a sound."""
    phonemes = "".join(symbols for symbols, _ in spelling)
    owners = [None if symbol in _MARKS else word for symbols, word in spelling for symbol in symbols]
    start = 0
    while start < len(phonemes):
        end = start + _first_length(phonemes[start:])
        if any(owners[start:end]):
            yield _closed(Passage(phonemes[start:end], tuple(owners[start:end])), end == len(phonemes))
        start = end + phonemes.startswith(" ", end)


def _first_length(phonemes: str) -> int:
    """Cuts after a mark if it can, else between words, else inside a word. Leaves room for a closing mark."""
    longest = MAX_PHONEMES - 1
    if len(phonemes) <= longest:
        return len(phonemes)
    spaces = [index for index in range(longest // 2, longest + 1) if phonemes[index] == " "]
    return max([index for index in spaces if phonemes[index - 1] in _MARKS] or spaces or [longest])


def _closed(passage: Passage, is_last: bool) -> Passage:
    """Without a mark at the end, Kokoro clips the last sound."""
    if passage.phonemes.rstrip('")”')[-1] in _CLOSING_MARKS:
        return passage
    return Passage(passage.phonemes + ("." if is_last else ","), (*passage.owners, None))
