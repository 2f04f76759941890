"""Prepares the text that Supertonic reads: letters as they are written, between two language tags."""

import re
import unicodedata

from hwamei.engines.languages import text_in
from hwamei.text.units import Sentence

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("–‑‐—", "-")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("_[]|/#→←<>", " ")
    | dict.fromkeys("*\\♥☆♡©", "")
    | {"@": " at "}
)
_CLOSING_MARKS = tuple(".!?;:,'\")]}。」』】〉》›»")


def text_of(sentence: Sentence, language: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text_in(sentence, language)).translate(_PLAIN_MARKS).split())


def longest_characters(language: str) -> int:
    return 120 if language in ("ko", "ja") else 300


def tagged(text: str, language: str) -> str:
    text = re.sub(r" (?=[,.!?;:])", "", unicodedata.normalize("NFKD", text))
    text = re.sub(r"([\"'])\1+", r"\1", text)
    return f"<{language}>{text}{'' if text.endswith(_CLOSING_MARKS) else '.'}</{language}>"
