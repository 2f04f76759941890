"""The text that Supertonic reads: letters as they are written, between two language tags."""

import re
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
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("–‑‐—", "-")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("_[]|/#→←<>", " ")
    | dict.fromkeys("*\\♥☆♡©", "")
    | {"@": " at "}
)
_CLOSING_MARKS = tuple(".!?;:,'\")]}。」』】〉》›»")


def language_of(sentence: Sentence, chosen: str) -> str:
    """Unless the user chose one: English for Latin letters, and else what the script suggests."""
    if chosen != "auto":
        return chosen
    scripts = (
        unicodedata.name(word.spoken[0], "").partition(" ")[0] for word in sentence.words if word.kind == "foreign"
    )
    return next((_LANGUAGE_BY_SCRIPT[script] for script in scripts if script in _LANGUAGE_BY_SCRIPT), "en")


def text_of(sentence: Sentence, language: str) -> str:
    """Hwamei writes numbers out in English, so any other language keeps its digits for the model to read."""
    text = sentence.spoken if language == "en" else without_markup(sentence.text)
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).split())


def longest_characters(language: str) -> int:
    return 120 if language in ("ko", "ja") else 300


def tagged(text: str, language: str) -> str:
    text = re.sub(r" (?=[,.!?;:])", "", unicodedata.normalize("NFKD", text))
    text = re.sub(r"([\"'])\1+", r"\1", text)
    return f"<{language}>{text}{'' if text.endswith(_CLOSING_MARKS) else '.'}</{language}>"
