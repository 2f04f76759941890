"""Chooses a sentence's language and text for engines that read letters in many languages."""

import unicodedata

from hwamei.text.markup import without_markup
from hwamei.text.units import Sentence

_UNKNOWN_LANGUAGE = "na"
_LANGUAGE_BY_SCRIPT = {
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "GREEK": "el",
    "ARABIC": "ar",
    "DEVANAGARI": "hi",
    "CYRILLIC": _UNKNOWN_LANGUAGE,
}


def language_of(sentence: Sentence, chosen: str) -> str:
    """Returns the chosen language or, for `auto`, what a foreign script suggests, and else English."""
    if chosen != "auto":
        return chosen
    scripts = (
        unicodedata.name(word.spoken[0], "").partition(" ")[0] for word in sentence.words if word.kind == "foreign"
    )
    return next((_LANGUAGE_BY_SCRIPT[script] for script in scripts if script in _LANGUAGE_BY_SCRIPT), "en")


def text_in(sentence: Sentence, language: str) -> str:
    """Returns the text for the model. Numbers are written out in English and Chinese; other languages keep digits."""
    return sentence.spoken if language in ("en", "zh") else without_markup(sentence.text)
