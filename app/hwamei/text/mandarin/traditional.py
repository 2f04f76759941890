"""Traditional characters are read through their simplified forms."""

import re

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.segment import listed_parts, segment

_REPEAT_MARK = "々"
_BEFORE_ASPECT_TAGS = ("v", "p", "a", "f", "z")
_AUTHORSHIP = re.compile(r"(?:^|(?<=[所编原名合专巨论译遗新撰]))著|著(?=[《〈者]|有《|书立|作(?![业为]))")


def simplify(text: str) -> str:
    """Converts to simplified characters one for one, so that indices stay the same."""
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
    for word in listed_parts(segment(text)):
        if word == "著":
            names_author = previous_tag.startswith("nr") and not dictionary.is_chinese(text[len(result) + 1 :][:1])
            follows_verb = is_traditional or previous_tag.startswith(_BEFORE_ASPECT_TAGS) or result.endswith("不")
            follows_verb |= text.startswith(("著了", "著呢"), len(result))
            is_aspect = follows_verb and not names_author and not _AUTHORSHIP.match(text, len(result))
        else:
            entry = dictionary.word(word)
            is_own_word = entry is not None and any("zhu4" in reading for reading in entry.readings)
            is_aspect = not is_own_word and dictionary.word(word.replace("著", "着")) is not None
        result += word.replace("著", "着") if is_aspect else word
        previous_tag = dictionary.usual_tag(word)
    return result


def as_written(written: str, simplified: str, reading: str) -> str:
    """Narrows a reading to those of the traditional character: 髮 is only fa4, 發 only fa1."""
    if written in (simplified, _REPEAT_MARK) or reading.endswith("5"):
        return reading
    own = dictionary.readings(written)
    belongs_to_another_form = reading not in own and reading in dictionary.readings(simplified)
    return own[0] if belongs_to_another_form else reading
