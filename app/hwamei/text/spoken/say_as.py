"""Says a text in the way that SSML's <say-as> asks for."""

import re

from hwamei.text.spoken.chinese import numerals as chinese
from hwamei.text.spoken.english import numerals as english
from hwamei.text.spoken.rule import NUMBER, letters
from hwamei.text.spoken.shared import ADDRESS_MARKS
from hwamei.text.units import Language

_SPELT = ("characters", "character", "spell-out", "verbatim", "letters")
_DIALLED = ("digits", "number_digit", "telephone")


def say_as(written: str, manner: str, language: Language) -> str | None:
    """Returns the words, or None if the usual rules are to read it."""
    is_chinese = language == "zh"
    if manner in _SPELT or manner in _DIALLED:
        said = [_character(each, manner, language) for each in written]
        return re.sub(" +,", ",", ("" if is_chinese else " ").join(filter(None, said))).strip(", ") or None
    if manner in ("cardinal", "number") and re.fullmatch(NUMBER, written):
        unpadded = re.sub("^0+(?=[0-9])", "", written)
        return chinese.number(unpadded) if is_chinese else english.number(unpadded)
    if manner == "ordinal" and re.fullmatch("[0-9]{1,12}", digits := written.replace(",", "")):
        return "第" + chinese.cardinal(int(digits), two="二") if is_chinese else english.ordinal(int(digits))
    return None


def _character(character: str, manner: str, language: Language) -> str:
    if character in "0123456789":
        in_chinese = chinese.dialled if manner == "telephone" else chinese.digits
        return in_chinese(character) if language == "zh" else english.digits(character)
    if character.isalnum():
        return letters(character) if character.isascii() else character
    if manner in _DIALLED and character in " -.)":
        return "," if character != "." or manner == "telephone" else "点" if language == "zh" else "point"
    return getattr(ADDRESS_MARKS.get(character), language, "")
