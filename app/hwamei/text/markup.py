"""Parses and writes the tags that give a reading, a pause or a direction. Other brackets are ordinary text."""

import re
import unicodedata
from typing import Literal, get_args

from hwamei.errors import InputError
from hwamei.text.scripts import LINE_BREAKS, SPACE

MAX_PAUSE_S = 60.0
MAX_READING_LENGTH = 100
MAX_TAG_LENGTH = 820
MAX_TAKE = 999
SPEED_LIMITS = (0.25, 4.0)

# A Chinese keyboard types 【】 and ｜ on the same keys.
_OPEN = r"(?:\[\[|【【)"
_CLOSE = r"(?:\]\]|】】)"
_INSIDE = rf"[^\[\]【】|｜{LINE_BREAKS}]"
_GAP = rf"(?:{SPACE}|[:：=])"

_NAME = rf"(?:(?!{_CLOSE}(?!\])|{_OPEN})[^{LINE_BREAKS}]){{0,200}}"

_READING = rf"(?P<written>{_INSIDE}{{1,400}})[|｜](?P<reading>{_INSIDE}{{1,400}})"
_PAUSE = rf"(?i:pause(?![a-z])|停[顿頓]){_GAP}{{0,3}}(?P<pause>{_INSIDE}{{0,40}})"
_VOICE = rf"(?i:voice(?![a-z])|[声聲]音){_GAP}{{0,3}}(?P<voice>{_NAME})"
# Notes link to pages in the same brackets, and [[Speed of light]] or [[cast iron]] must stay text.
_BEFORE_VALUE = rf"(?={_GAP}|[\d.×\]】]){_GAP}{{0,3}}"
_VALUE = rf"(?=.{{0,2}}\d){_INSIDE}{{1,24}}|[^\s\[\]【】|｜]{{0,24}}"
_SPEED = rf"(?i:speed|[语語]速|速度){_BEFORE_VALUE}(?P<speed>{_VALUE}){SPACE}?"
_TAKE = rf"(?i:take|演[绎繹]){_BEFORE_VALUE}(?P<take>{_VALUE}){SPACE}?"
_CAST = (
    rf"(?i:cast(?![a-z])|角色){_GAP}{{0,3}}"
    rf"(?P<role>[^\[\]【】|｜=＝{LINE_BREAKS}]{{1,80}})[=＝](?P<actor>{_NAME})"
)

READING_TAG = f"{_OPEN}{_READING}{_CLOSE}"
TAG = re.compile(f"{_OPEN}(?:{_READING}|{SPACE}?(?:{_PAUSE}|{_VOICE}|{_SPEED}|{_TAKE}|{_CAST})){_CLOSE}")

Kind = Literal["reading", "pause", "voice", "speed", "take", "cast"]
_KINDS: dict[str | None, Kind] = {"actor": "cast", **{kind: kind for kind in get_args(Kind)}}
_CHINESE = {"pause": "停顿", "voice": "声音", "speed": "语速", "take": "演绎", "cast": "角色"}
_NUMBER = r"([0-9]+(?:[.,][0-9]+)?|\.[0-9]+)"
_DURATION = re.compile(rf"{_NUMBER}\s?(?:(ms|毫秒)|s|secs?|seconds?|秒钟?)?")
_FACTOR = re.compile(rf"[x×]?{_NUMBER}\s?(?:(%)|x|×|倍速?)?")


def has_tags(text: str) -> bool:
    """Tells whether a text may hold tags, far more quickly than the pattern, which would delay a book."""
    return "[[" in text or "【【" in text


def kind_of(tag: re.Match[str]) -> Kind:
    return _KINDS[tag.lastgroup]


def written_tag(kind: Kind, value: str, *, in_chinese: bool) -> str:
    return f"[[{_CHINESE[kind] if in_chinese else kind}{' ' if value else ''}{value}]]"


def can_be_named(voice: str) -> bool:
    """Whether a tag with this name in it is read back as it was meant."""
    tag = TAG.fullmatch(written_tag("voice", voice, in_chinese=False))
    return tag is not None and kind_of(tag) == "voice" and voice_name(tag) == voice


def after_tags(text: str, index: int) -> int:
    """Returns the index past any unspoken tags at `index`."""
    while (tag := TAG.match(text, index)) and not tag["written"]:
        index = tag.end()
    return index


def with_reading(typed: str, reading: str) -> str:
    """Returns markup that has `typed` read as `reading`, in place of any reading that it had."""
    tag = f"[[{without_markup(typed)}|{reading.strip()}]]"
    if not re.fullmatch(READING_TAG, tag):
        raise InputError("A reading needs a few words on one line, without square brackets or |. Select less text.")
    return tag


def without_markup(typed: str) -> str:
    """Removes the tags, and keeps what was written in a reading's."""
    parts: list[str] = []
    position = 0
    for tag in TAG.finditer(typed):
        before = typed[position : tag.start()]
        position = tag.end()
        if tag["written"]:
            parts += before, tag["written"]
        elif typed[position : position + 1] in ("", " "):
            parts.append(before.rstrip(" "))
        else:
            parts.append(before)
    shown = "".join(parts) + typed[position:]
    return shown if typed.startswith(" ") else shown.lstrip(" ")


def pause_seconds(tag: re.Match[str]) -> float:
    written = unicodedata.normalize("NFKC", tag["pause"]).strip().lower()
    if duration := _DURATION.fullmatch(written or "1"):
        seconds = float(duration[1].replace(",", ".")) / (1000 if duration[2] else 1)
        if seconds <= MAX_PAUSE_S:
            return seconds
    raise InputError(
        "{tag} is not a pause of up to {limit} seconds. Write it like [[pause 1.5s]] or [[pause 300ms]].",
        tag=tag[0],
        limit=int(MAX_PAUSE_S),
    )


def speed_factor(tag: re.Match[str]) -> float:
    written = unicodedata.normalize("NFKC", tag["speed"]).replace("。", ".").strip().lower()
    if found := _FACTOR.fullmatch(written or "1"):
        factor = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if SPEED_LIMITS[0] <= factor <= SPEED_LIMITS[1]:
            return factor
    raise InputError(
        "{tag} is not a speed from {lowest} to {highest}. Write it like [[speed 0.7]].",
        tag=tag[0],
        lowest=SPEED_LIMITS[0],
        highest=int(SPEED_LIMITS[1]),
    )


def take_number(tag: re.Match[str]) -> int:
    if (written := tag["take"].strip()).isdecimal() and 1 <= int(written) <= MAX_TAKE:
        return int(written)
    raise InputError("{tag} is not a take from 1 to {highest}. Write it like [[take 2]].", tag=tag[0], highest=MAX_TAKE)


def voice_name(tag: re.Match[str]) -> str | None:
    """Returns the voice that a voice or cast tag names. None is the voice that the text began in."""
    return (tag["voice"] or tag["actor"] or "").strip() or None
