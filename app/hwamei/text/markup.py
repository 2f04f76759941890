"""The user's last word: [[行|hang2]], [[pause 1.5s]] and [[voice Name]]. Other brackets are ordinary text."""

import re
import unicodedata

from hwamei.errors import InputError
from hwamei.text.scripts import LINE_BREAKS

MAX_PAUSE_S = 60.0
MAX_READING_LENGTH = 100
MAX_TAG_LENGTH = 820

# A Chinese keyboard types 【】 and ｜ on the same keys.
_OPEN = r"(?:\[\[|【【)"
_CLOSE = r"(?:\]\]|】】)"
_INSIDE = rf"[^\[\]【】|｜{LINE_BREAKS}]"
_GAP = r"[ \u3000:：=]"

READING_TAG = rf"{_OPEN}(?P<written>{_INSIDE}{{1,400}})[|｜](?P<reading>{_INSIDE}{{1,400}}){_CLOSE}"
PAUSE_TAG = rf"{_OPEN} ?(?i:pause(?![a-z])|停[顿頓]){_GAP}{{0,3}}(?P<pause>{_INSIDE}{{0,40}}){_CLOSE}"
VOICE_TAG = (
    rf"{_OPEN} ?(?i:voice(?![a-z])|[声聲]音){_GAP}{{0,3}}"
    rf"(?P<voice>(?:(?!{_CLOSE}(?!\])|{_OPEN})[^{LINE_BREAKS}]){{0,200}}){_CLOSE}"
)
TAG = re.compile(f"{READING_TAG}|{PAUSE_TAG}|{VOICE_TAG}")

_DURATION = re.compile(r"([0-9]+(?:[.,][0-9]+)?|\.[0-9]+) ?(?:(ms|毫秒)|s|secs?|seconds?|秒钟?)?")


def with_reading(typed: str, reading: str) -> str:
    """Markup that has `typed` read as `reading`, in place of any reading that it had."""
    tag = f"[[{without_markup(typed)}|{reading.strip()}]]"
    if not re.fullmatch(READING_TAG, tag):
        raise InputError("A reading needs a few words on one line, without square brackets or |. Select less text.")
    return tag


def without_markup(typed: str) -> str:
    """The text as a subtitle shows it."""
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


def voice_name(tag: re.Match[str]) -> str | None:
    """None returns to the voice that the text began in."""
    return tag["voice"].strip() or None
