"""Turns the capitals of a typed line into markup: a word in capitals is stressed, and a whole line is lively."""

import re

from hwamei.text.emphasis import find_emphasis
from hwamei.text.markup import TAG, written_tag
from hwamei.text.scripts import HAN_CHARACTER, word_set
from hwamei.text.units import Piece, Word

_ADDRESS_OR_CODE = (
    r"`[^`]*`|(?<![!-~])[!-~]*?(?:[@/\\_]|[A-Za-z]\.[A-Za-z]|[A-Za-z]-?[0-9]|[0-9][A-Za-z])[!-~]*|[0-9] [AP]M\b"
)
_EVERYDAY_WORDS = word_set(
    """AM AN AS AT BE BY DO GO HE HI IF IN IS ME MY NO OF OH ON OR OW SO TO UP WE AHA AIM AWW BASIC CALM CARE CAT DIM
    DUH EWE FAB GAG HMM ICE ICY JOG MEH MUD NEAT NICE PAL PEN PET RICE SAD SALT SHAPE SIP SNAP START STRESS YAY YUM"""
)
"""The lexicon lists these as abbreviations too."""
_OPENS_SENTENCE = re.compile(r"(?:\A|[.!?…][\"”’)]*\s)\W*\Z")


def with_capitals_directed(line: str) -> str:
    """Returns the markup to speak for a line of Talk. Acronyms such as BBC, and the word I, stay as they are."""
    prose = re.sub(_ADDRESS_OR_CODE, _blanked, TAG.sub(_blanked, line))
    if not re.search("[A-Z]['’]?[A-Z]", prose):
        return line
    from hwamei.text.pronounce import pronounce  # Its tables load on first use.

    shouted = [word for word in pronounce([Piece(0, len(prose), prose)]) if _is_word_in_capitals(word)]
    is_all_capitals = prose.isupper() and not HAN_CHARACTER.search(prose)
    emphasised = [each for each in find_emphasis(line, 0, len(line))[0] if each.is_stress]
    for word in reversed(shouted):
        opens_sentence = _OPENS_SENTENCE.search(prose, 0, word.start) or re.match("I['’]", word.spoken)
        written = word.spoken.capitalize() if opens_sentence else word.spoken.lower()
        if not is_all_capitals and not any(each.start < word.start < each.end for each in emphasised):
            written = f"*{written}*"
        line = line[: word.start] + written + line[word.end :]
    return written_tag("mood", "lively", in_chinese=False) + line if shouted and is_all_capitals else line


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _is_word_in_capitals(word: Word) -> bool:
    from hwamei.text.english import lexicon

    if word.kind != "en" or len(word.spoken) < 2 or not word.spoken.isupper():
        return False
    if word.spoken in _EVERYDAY_WORDS:
        return True
    stem = re.split("['’-]", word.spoken)[0]
    forms = (
        stem,
        re.sub(r"(.)\1{2,}", r"\1", stem),
        re.sub(r"(.)\1{2,}", r"\1\1", stem),
        word.spoken.replace("’", "'"),
    )
    is_spelt = len(stem) > 1 and word.phonemes.startswith(lexicon.spelled(stem))
    # One that is listed in capitals is an acronym that is said as a word, unless its sentence decides, as for IT.
    is_acronym = (entry := lexicon.listed(stem)) is not None and len(stem) > 2 and not entry.by_role
    return not (is_spelt or is_acronym) and any(lexicon.look_up(form.lower()) for form in forms)
