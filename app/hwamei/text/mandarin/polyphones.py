"""Chooses each character's reading. Rules come first, then the dictionary's words, then the network."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.network import Floats, network
from hwamei.text.mandarin.rules import Place, reading_by_rule
from hwamei.text.mandarin.segment import parts_of, segment

_REPEAT_MARK = "々"
_AUTHORSHIP = re.compile(r"(?:^|(?<=[所编原名合专巨论译遗新撰]))著|著(?=[《〈者]|有《|书立|作(?![业为]))")


class Chooser:
    """For one sentence, given as it is written and in simplified characters."""

    def __init__(self, written: str, simplified: str) -> None:
        self._written = written
        self._simplified = simplified

    def read_clause(self, start: int, words: Sequence[str]) -> list[str]:
        """One reading per character of the clause at `start`. An 儿 that joins the syllable before it is `r5`."""
        clause = "".join(words)
        parts = [part for word in words for part in _listed_parts(word)]
        tags = ["", *map(_tag_of, parts), ""]
        readings: list[str] = []
        for number, part in enumerate(parts):
            listed = self._listed_reading(start + len(readings), part)
            for offset in range(len(part)):
                index = len(readings)
                reading = reading_by_rule(Place(clause, index, tags[number], tags[number + 2], bool(listed)))
                reading = reading or (listed[offset] if listed else self._likeliest(start + index))
                readings.append(self._allowed_by_written_form(start + index, reading))
        return readings

    @cached_property
    def _contexts(self) -> Floats:
        return network().contexts(self._simplified)

    def _listed_reading(self, start: int, word: str) -> tuple[str, ...]:
        entry = dictionary.word(word)
        if entry is None or not entry.readings:
            return ()
        if len(entry.readings) == 1:
            return entry.readings[0]
        scores = [0.0] * len(entry.readings)
        for offset, syllables in enumerate(zip(*entry.readings, strict=True)):
            if len(set(syllables)) > 1 and (probabilities := self._probabilities(start + offset, syllables)):
                scores = [score + probability for score, probability in zip(scores, probabilities, strict=True)]
        return entry.readings[scores.index(max(scores))]

    def _likeliest(self, index: int) -> str:
        readings = dictionary.readings(self._simplified[index]) or dictionary.readings(self._written[index])
        if len(readings) > 1 and (probabilities := self._probabilities(index, readings)):
            return readings[probabilities.index(max(probabilities))]
        return readings[0] if readings else ""

    def _probabilities(self, index: int, readings: Sequence[str]) -> list[float] | None:
        if self._simplified[index] not in network().polyphones:
            return None
        return network().probabilities(self._contexts[index], readings)

    def _allowed_by_written_form(self, index: int, reading: str) -> str:
        """A traditional character can be more exact than its simplified form: 髮 is only fa4, 發 only fa1."""
        written = self._written[index]
        if written in (self._simplified[index], _REPEAT_MARK) or reading.endswith("5"):
            return reading
        own = dictionary.readings(written)
        belongs_to_another_form = reading not in own and reading in dictionary.readings(self._simplified[index])
        return own[0] if belongs_to_another_form else reading


def simplify(text: str) -> str:
    """Character for character, so that indices stay the same."""
    result: list[str] = []
    for written in text:
        found = dictionary.character(written)
        repeats = written == _REPEAT_MARK and result and dictionary.character(result[-1])
        result.append(result[-1] if repeats else found.simplified if found else written)
    simplified = "".join(result)
    return _with_aspect_marks(simplified, is_traditional=simplified != text) if "著" in text else simplified


def _with_aspect_marks(text: str, is_traditional: bool) -> str:
    """Traditional writing has 著 for both 著 and 着. It is the first only in that one's words, or for an author."""
    result, previous_tag = "", ""
    for word in (part for whole in segment(text) for part in _listed_parts(whole)):
        if word == "著":
            names_author = previous_tag.startswith("nr") and not dictionary.is_chinese(text[len(result) + 1 :][:1])
            follows_verb = is_traditional or previous_tag.startswith(("v", "p", "a")) or result.endswith("不")
            is_aspect = follows_verb and not names_author and not _AUTHORSHIP.match(text, len(result))
        else:
            entry = dictionary.word(word)
            is_own_word = entry is not None and any("zhu4" in reading for reading in entry.readings)
            is_aspect = not is_own_word and dictionary.word(word.replace("著", "着")) is not None
        result += word.replace("著", "着") if is_aspect else word
        previous_tag = _tag_of(word)
    return result


def _listed_parts(word: str) -> Iterator[str]:
    """The word, or the longest parts of it whose readings are listed, or its characters."""
    entry = dictionary.word(word)
    if len(word) == 1 or (entry and entry.readings):
        yield word
    else:
        for part in parts_of(word):
            yield from _listed_parts(part)


def _tag_of(word: str) -> str:
    entry = dictionary.word(word)
    return entry.tag if entry else "x"
