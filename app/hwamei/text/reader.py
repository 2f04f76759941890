"""Text to sentences, lazily."""

import re
from collections.abc import Iterable, Iterator

from hwamei.text.pronunciations import Pronunciations
from hwamei.text.scripts import HAN_CHARACTER
from hwamei.text.units import Piece, Sentence

_SENTENCE = re.compile(r"\S.{0,79}?(?:[.!?](?=\s)|[。！？]|$)|\S.{0,79}(?=\s)|\S.{0,79}", re.M)


def read_sentences(
    text: str | Iterable[str], language: str = "en", pronunciations: Pronunciations | None = None, *, start: int = 0
) -> Iterator[Sentence]:
    from hwamei.text.pronounce import pronounce

    for found in _SENTENCE.finditer("".join(text), start):
        words = pronounce([Piece(*found.span(), found[0])])
        yield Sentence(*found.span(), found[0], found[0], "zh" if HAN_CHARACTER.search(found[0]) else "en", words, 0.35)
