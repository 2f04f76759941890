"""The language in which a sentence's digits and symbols are said."""

import re

from hwamei.text.patterns import deferred
from hwamei.text.scripts import HAN, HAN_CHARACTER, LATIN, is_han
from hwamei.text.spoken.units import CURRENCIES, UNITS
from hwamei.text.units import Language

_LATIN_WORD = re.compile(rf"([0-9°/] ?)?([{LATIN}]+)(?=(\.?[0-9])?)")
_GOES_WITH_NUMBERS = frozenset([*UNITS, "am", "pm", "AM", "PM"])
_ENGLISH_GRAMMAR = re.compile(
    r"\b(?:I|(?i:the|an|is|are|was|were|have|has|had|of|to|in|on|at|for|and|it|you|we|he|she|they|my|this|that|with"
    r"|will))\b",
    re.ASCII,
)
_ADDRESS = re.compile(r"(?:(?:https?)?://|www\.|@)[!-~]+")
_VARIABLE = re.compile(
    r"(?<=[-+*/=<>(|^_0-9])[A-Za-z]{1,4}(?![A-Za-z])|(?<![A-Za-z])[A-Za-z]{1,3}(?= ?[-+*/=<>(|^_²³])"
)
_NUMBER = re.compile(r"[-.,:/~$¥]?[0-9](?:[-.,:/~]?[0-9])*%?")
_LAST_LATIN_RUN = deferred(rf"(?s)(?:.*[{HAN}，。；：、])?(.*)")
_FIRST_LATIN_RUN = deferred(rf"[^{HAN}，。；：、]*")
_NEIGHBOURHOOD = 80


def language_of(text: str) -> Language | None:
    """Returns the language that most of a text is in, or None if it holds only numbers and their units."""
    han_count = len(HAN_CHARACTER.findall(text))
    if han_count:
        text = _VARIABLE.sub(" ", _ADDRESS.sub(" ", text))
    word_count = 0
    for digit_before, word, digit_after in _LATIN_WORD.findall(text):
        is_part_of_number = (digit_before or digit_after) and (len(word) == 1 or word in _GOES_WITH_NUMBERS)
        word_count += not is_part_of_number and word not in CURRENCIES and word not in ("m", "M")
    if not han_count:
        return "en" if word_count else None
    # Chinese borrows English names freely, so it takes English grammar as well as numbers to outweigh it.
    is_english = word_count >= 0.75 * han_count and _ENGLISH_GRAMMAR.search(text) and not re.search("[。，]", text)
    return "en" if is_english or word_count >= 3 * han_count + 2 else "zh"


def language_at(text: str, start: int, end: int, sentence_language: Language) -> Language:
    """Returns the language of the token text[start:end] in a sentence that mixes both."""
    if number := _NUMBER.match(text, start, start + _NEIGHBOURHOOD):
        end = number.end()
    earlier = _LAST_LATIN_RUN.match(text, max(start - _NEIGHBOURHOOD, 0), start)
    later = _FIRST_LATIN_RUN.match(text, end, end + _NEIGHBOURHOOD)
    assert earlier and later
    counts_chinese = is_han(text[later.end() : later.end() + 1]) and not re.search("[A-Za-z]{3}", later[0])
    if sentence_language == "en":
        touches_chinese = is_han(text[end : end + 1]) or (counts_chinese and is_han(text[start - 1 : start]))
        return "zh" if touches_chinese else "en"
    run = _ADDRESS.sub(" ", f"{earlier[1]} {later[0]}")
    is_english_phrase = len(re.findall("[A-Za-z]+", run)) >= 3 and _ENGLISH_GRAMMAR.search(run)
    return "en" if is_english_phrase and not is_han(text[end : end + 1]) else "zh"
