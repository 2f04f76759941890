"""Finds the common elements of SSML, and converts their attributes to the units of Hwamei's own markup."""

import html
import math
import re
from typing import NamedTuple

from hwamei.errors import InputError
from hwamei.text import pauses

_ATTRIBUTE = r"""([\w:.-]{1,40})\s*=\s*(?:["“”]([^"“”<>]*)["“”]|'([^'<>]*)'|([^\s<>"'/]+))"""
_ATTRIBUTES = rf"(?=[^<>]{{0,400}}>)(?:\s+{_ATTRIBUTE})*+\s*"
_READINGS = "sub|phoneme|say-as"
# Without attributes these are more often placeholders, as in --voice <voice>.
_OTHERS = r"phoneme|say-as|voice|lang|audio|bookmark|lexicon|(?:amazon|mstts|google):[\w-]{1,30}"

OPENS_READING = rf"<(?:{_READINGS})(?=\s+[a-z]){_ATTRIBUTES}>"
CLOSES_READING = rf"</(?:{_READINGS})>"
ELEMENT = (
    rf"<(?:speak|p|s|break|emphasis|prosody|(?:{_OTHERS})(?=\s+[a-z])){_ATTRIBUTES}/?>|<\?xml\s[^<>]{{0,100}}>"
    # In HTML, <s> strikes out words in the middle of a sentence.
    rf"|</(?:speak|p|break|emphasis|prosody|{_OTHERS})>|</s>(?! ?[\w$£€¥])"
)
"""One opening or closing tag."""
UNFINISHED = (
    rf"</?[a-z?:-]{{0,40}}\Z|<(?:speak|p|s|sub|break|emphasis|prosody|\?xml|{_OTHERS})(?:\s[^<>]{{0,400}}|/)\Z"
    rf"|<(?:{_READINGS})\s[^<>]{{0,400}}>[^<>]{{0,400}}(?:<[/a-z-]{{0,8}})?\Z"
)

_BREAKS_S = {
    "none": 0.0, "x-weak": pauses.WORD_S, "weak": pauses.CLAUSE_S, "medium": pauses.SENTENCE_S,
    "strong": pauses.PARAGRAPH_S, "x-strong": pauses.HEADING_S,
}  # fmt: skip
_NAMED_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "default": 1.0, "fast": 1.25, "x-fast": 1.75}
_NAMED_SEMITONES = {"x-low": -6.0, "low": -3.0, "medium": 0.0, "default": 0.0, "high": 3.0, "x-high": 6.0}
_NAMED_DB = {
    "silent": -math.inf,
    "x-soft": -12.0,
    "soft": -6.0,
    "medium": 0.0,
    "default": 0.0,
    "loud": 3.0,
    "x-loud": 6.0,
}
_AMOUNT = re.compile(r"([-+]?)([0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+) ?(%|st|hz|db|)")
_USUAL_PITCH_HZ = 160.0
"""A pitch in hertz is measured against this, since the reader does not know the voice's own."""


class Element(NamedTuple):
    """The parts of one tag."""

    typed: str
    name: str
    attributes: dict[str, str]
    closes: bool


def element_of(typed: str) -> Element:
    name = re.split(r"[\s/>]", typed.lstrip("</"), maxsplit=1)[0]
    attributes = {key: html.unescape("".join(values)).strip() for key, *values in re.findall(_ATTRIBUTE, typed)}
    return Element(typed, name, attributes, typed.startswith("</"))


def break_length(element: Element) -> str:
    """Returns the length of a <break>, as a pause tag would give it."""
    strength = element.attributes.get("strength", "medium")
    return element.attributes.get("time") or str(_BREAKS_S.get(strength, strength))


def prosody_of(element: Element) -> tuple[float, float, float]:
    """Returns the factor of speed, the semitones and the decibels by which a <prosody> changes what it encloses."""
    rate, pitch, volume = (element.attributes.get(key, "default").lower() for key in ("rate", "pitch", "volume"))
    try:
        return _factor(rate), _semitones(pitch), _decibels(volume)
    except ValueError:
        raise InputError(
            '{tag} has a value that cannot be used. Write it like <prosody rate="80%" pitch="+2st" volume="-6dB">.',
            tag=element.typed,
        ) from None


def _factor(written: str) -> float:
    return _NAMED_RATES[written] if written in _NAMED_RATES else _ratio(written, {"%": 100, "": 1})


def _semitones(written: str) -> float:
    if written in _NAMED_SEMITONES or written.endswith("st"):
        return _NAMED_SEMITONES[written] if written in _NAMED_SEMITONES else _in_units(written)
    return 12 * math.log2(_ratio(written, {"%": 100, "hz": _USUAL_PITCH_HZ}))


def _decibels(written: str) -> float:
    if written in _NAMED_DB or written.endswith("db"):
        return _NAMED_DB[written] if written in _NAMED_DB else _in_units(written)
    return 20 * math.log10(_ratio(written, {"%": 100, "": 100}))


def _in_units(written: str) -> float:
    if not (amount := _AMOUNT.fullmatch(written)):
        raise ValueError(written)
    return float(amount[1] + amount[2])


def _ratio(written: str, wholes: dict[str, float]) -> float:
    """Converts a share, or with a sign a change. `wholes` has the amount of each unit that changes nothing."""
    amount = _AMOUNT.fullmatch(written)
    if not amount or amount[3] not in wholes:
        raise ValueError(written)
    return max(bool(amount[1]) + _in_units(written) / wholes[amount[3]], 0.001)
