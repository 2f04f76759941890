"""Builds a transcript from Whisper's tokens."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from hwamei.text.mandarin import dictionary
from hwamei.text.patterns import deferred
from hwamei.text.units import Language, TimedWord

_FULL_WIDTH = str.maketrans(",.!?;:", "，。！？；：")
_CHINESE = r"\u3007\u3400-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_CHINESE}]"
_WORD = deferred(rf"([{_CHINESE}]|{_LETTER}+(?:(?:['’.-]|(?<=\d)[,:](?=\d)){_LETTER}+)*)([^\w\s]*)")


@dataclass(frozen=True)
class Transcript:
    text: str
    """Empty when no speech was heard."""
    language: Language
    words: tuple[TimedWord, ...]
    embedding: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)
    """How the first window of speech sounded to the encoder, which tells the speaker's accent."""


@dataclass(frozen=True)
class WordSpan:
    text: str
    start: float
    """In tokens. A token may hold several characters, or part of one."""
    end: float


def spell_out(pieces: Sequence[bytes]) -> tuple[str, list[WordSpan]]:
    """Returns the tokens' text, in simplified characters with their own punctuation, and its words."""
    characters, edges = _characters(pieces)
    text = "".join(_tidied(characters, index) for index in range(len(characters)))
    words = [WordSpan(match[0], edges[match.start()], edges[match.end(1)]) for match in _WORD.finditer(text)]
    return " ".join(text.split()), words


def _characters(pieces: Sequence[bytes]) -> tuple[str, list[float]]:
    """Also gives the position, in tokens, of each edge between characters."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    text, edges = "", [0.0]
    for count, piece in enumerate(pieces, 1):
        added = decoder.decode(piece)
        text += added
        start = edges[-1]
        lead = len(added) - len(added.lstrip())
        edges += [start] * lead
        edges += [start + (count - start) * (step + 1) / (len(added) - lead) for step in range(len(added) - lead)]
    return text, edges


def _tidied(text: str, index: int) -> str:
    if known := dictionary.character(text[index]):
        return known.simplified
    if index and dictionary.is_chinese(text[index - 1]):
        return text[index].translate(_FULL_WIDTH)
    return text[index]
