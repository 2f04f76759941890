"""Parses and writes the tags that give a reading, a pause or a direction. Other brackets are ordinary text."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, get_args

from hwamei.errors import InputError, Message
from hwamei.text import ssml
from hwamei.text.patterns import deferred
from hwamei.text.scripts import HAN, LETTER, LINE_BREAKS, SPACE
from hwamei.text.units import Mood

MAX_PAUSE_S = 60.0
MAX_READING_LENGTH = 100
MAX_TAG_LENGTH = 820
MAX_TAKE = 999
SPEED_LIMITS = (0.25, 4.0)
PITCH_LIMITS_SEMITONES = (-12.0, 12.0)
VOLUME_LIMITS_DB = (-24.0, 12.0)

Kind = Literal[
    "reading", "pause", "voice", "speed", "pitch", "volume", "mood", "take", "performance", "cast",
    "prosody", "emphasis", "sentence_end", "paragraph_end", "silent", "unknown",
]  # fmt: skip
"""The second row is SSML's, but for `unknown`, which is any tag that looks meant and has no effect."""
INLINE_KINDS: frozenset[Kind] = frozenset(
    ["speed", "pitch", "volume", "mood", "prosody", "emphasis", "silent", "unknown"]
)
"""These stand inside a sentence without cutting it."""

_CHINESE = {
    "pause": "停顿", "voice": "声音", "speed": "语速", "pitch": "音高", "volume": "音量", "mood": "情绪",
    "take": "演绎", "cast": "角色", "lively": "兴奋", "calm": "平静", "sad": "悲伤", "stern": "严肃",
    "performance": "表演",
}  # fmt: skip
_MOODS: dict[str, Mood] = {
    **{name: mood for mood in get_args(Mood) for name in (mood, _CHINESE[mood])},
    **{"興奮": "lively", "平靜": "calm", "悲傷": "sad", "嚴肅": "stern"},
}

# A Chinese keyboard types 【】 and ｜ on the same keys.
_OPEN = r"(?:\[\[|【【)"
_CLOSE = r"(?:\]\]|】】)"
_INSIDE = rf"[^\[\]【】|｜{LINE_BREAKS}]"
_GAP = rf"(?:{SPACE}|[:：=＝])"
_NAME = rf"(?:(?!{_CLOSE}(?!\])|{_OPEN})[^{LINE_BREAKS}]){{0,200}}"

# SSML's <sub>, <phoneme> and <say-as> share the group `written`, and leave `reading` empty.
_READING = (
    rf"(?:(?P<element>{ssml.OPENS_READING})|{_OPEN})(?P<written>(?(element)[^<>]{{1,400}}|{_INSIDE}{{1,400}}))"
    rf"(?(element)|[|｜])(?P<reading>(?(element)|{_INSIDE}{{1,400}}))(?(element){ssml.CLOSES_READING}|{_CLOSE})"
)
# Notes link to pages in the same brackets, so [[Speed of light]], [[take off]] and [[Volume 2]] must stay text.
_PAUSE = (
    rf"(?i:pause(?![a-z]| (?:for|and|of|in) [a-z]| button| menu)|停[顿頓]){_GAP}{{0,3}}(?P<pause>{_INSIDE}{{0,40}})"
)
_VOICE = rf"(?i:voice(?![a-z])|[声聲]音){_GAP}{{0,3}}(?P<voice>{_NAME})"
_BEFORE_VALUE = rf"(?={_GAP}|[-+−＋－\d.×\]】]){_GAP}{{0,3}}"
_AMOUNT = rf"(?=.{{0,2}}\d){_INSIDE}{{1,24}}|"
_LEVEL = (
    rf"{_AMOUNT}|(?i:(?:x-|very )?(?:fast|slow|quick|high|low|loud|soft|quiet)(?:er)?|up|down|normal|default|medium"
    r"|max|min|half|double|nan|inf)|[很更最加变變减減]?[快慢高低大小](?:一?[点點些]|速|声)?|正常|[-+]"
)
_SPEED = rf"(?i:speed|[语語]速|速度){_BEFORE_VALUE}(?P<speed>{_LEVEL})"
_PITCH = rf"(?i:pitch|音高){_BEFORE_VALUE}(?P<pitch>{_LEVEL})"
_VOLUME = rf"(?!Volume [0-9]+(?![0-9]| ?d[Bb]))(?i:volume|音量){_BEFORE_VALUE}(?P<volume>{_LEVEL})"
_MOOD = rf"(?i:mood(?![a-z])|情[绪緒]){_GAP}{{0,3}}(?P<mood>(?i:{'|'.join(_MOODS)}|neutral|normal|正常|))"
_TAKE = rf"(?i:take|演[绎繹]){_BEFORE_VALUE}(?P<take>{_AMOUNT})"
_PERFORMANCE = rf"(?i:performance|表演){_GAP}{{0,3}}(?P<performance>[0-9a-f]{{6,10}})"
_CAST = rf"(?i:cast(?![a-z])|角色){_GAP}{{0,3}}(?P<role>[^\[\]【】|｜=＝{LINE_BREAKS}]{{1,80}})[=＝](?P<actor>{_NAME})"
_TOPIC = (
    r"(?:boards?|swings?|disorders?|rings?|music|lighting|track\w+|journal|diary|log|charts?|stabili\w+|regulation"
    r"|recognition|detection|wheel|theory|of|and|in|for|管理|日记|价值|调节)\b"
)
_UNKNOWN = (
    rf"(?P<unknown>(?:[Mm]ood|MOOD|[Ee]motion|情[绪緒感]|感情|[语語][气氣调調]){_GAP}{{1,3}}(?!{_TOPIC}|[A-Z][a-z])"
    rf"{_INSIDE}{{1,24}}|(?:mood|emotion){_GAP}{{1,3}}[A-Z][a-z]{{1,20}}"
    rf"|(?:style|tone){_GAP}{{1,3}}(?:happy|cheerful|excited|angry|whisper\w*|serious|friendly|lively|calm|sad|stern)"
    rf"|(?:[a-z]{{3,12}}|[{HAN}]{{2}}){_GAP}{{1,3}}[-+＋][0-9.]{{1,6}}{SPACE}?(?:dB|st|%)?"
    rf"|(?:rate|tempo|gain|break|silence|wait|delay|暂停|静音){_GAP}{{1,3}}[0-9.]{{1,6}}{SPACE}?(?:m?s|x|%|秒)?"
    r"|/(?:speed|pitch|volume|mood|voice|emphasis|whisper|语速|音高|音量|情绪)"
    r"|whispers?|laughs?|sighs?|emphasis|笑|叹气|耳语)"
)
TAG = deferred(
    rf"(?=[\[【<])(?:{_READING}|(?P<ssml>{ssml.ELEMENT})|{_OPEN}{SPACE}?(?:{_PAUSE}|{_VOICE}|{_CAST}"
    rf"|(?:{_SPEED}|{_PITCH}|{_VOLUME}|{_MOOD}|{_TAKE}|{_PERFORMANCE}|{_UNKNOWN}){SPACE}?){_CLOSE})"
)
"""Any tag. One with the group `written` is spoken, and `kind_of` tells the others apart."""
UNFINISHED_TAG = re.compile(
    rf"{_OPEN}(?:(?!{_CLOSE})[^{LINE_BREAKS}]){{0,{MAX_TAG_LENGTH}}}\Z|[\[【]\Z|{ssml.UNFINISHED}"
)

_KINDS: dict[str | None, Kind] = {"actor": "cast", **{kind: kind for kind in get_args(Kind)}}
_ELEMENT_KINDS: dict[str, Kind] = {
    "speak": "paragraph_end", "p": "paragraph_end", "/speak": "paragraph_end", "/p": "paragraph_end",
    "s": "silent", "/s": "sentence_end", "break": "pause", "?xml": "silent",
    "prosody": "prosody", "/prosody": "prosody", "emphasis": "emphasis", "/emphasis": "emphasis",
}  # fmt: skip
_MAY_BE_ELEMENT = re.compile(r"<[a-z/?]")
_SPACES = re.compile(r"[\s\ufeff]*")
_NUMBER = r"([0-9]+(?:[.,][0-9]+)?|\.[0-9]+)"
_DURATION = re.compile(rf"{_NUMBER}\s?(?:(ms|毫秒)|s|secs?|seconds?|秒钟?)?")
_FACTOR = re.compile(rf"[x×]?{_NUMBER}\s?(?:(%)|x|×|倍速?)?")


def has_tags(text: str) -> bool:
    """Tells whether a text may hold tags, far more quickly than the pattern, which would delay a book."""
    return "[[" in text or "【【" in text or ("<" in text and _MAY_BE_ELEMENT.search(text) is not None)


def tag_at(text: str, index: int) -> re.Match[str] | None:
    return TAG.match(text, index) if text.startswith(("[", "【", "<"), index) else None


def tags_between(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return TAG.finditer(text, start, end) if has_tags(text[start:end]) else iter(())


def has_words(text: str, start: int, end: int) -> bool:
    """Tells whether there are letters or digits between two indices, other than those of unspoken tags."""
    typed = text[start:end]
    return LETTER.search(without_markup(typed) if has_tags(typed) else typed) is not None


def kind_of(tag: re.Match[str]) -> Kind:
    if not tag["ssml"]:
        return _KINDS[tag.lastgroup]
    element = ssml.element_of(tag[0])
    return _ELEMENT_KINDS.get("/" * element.closes + element.name, "silent" if element.closes else "unknown")


def written_tag(kind: Kind, value: str, *, in_chinese: bool) -> str:
    value = _CHINESE.get(value, value) if in_chinese and kind == "mood" else value
    return f"[[{_CHINESE[kind] if in_chinese else kind}{' ' if value else ''}{value}]]"


def can_be_named(voice: str) -> bool:
    """Whether a tag with this name in it is read back as it was meant."""
    tag = TAG.fullmatch(written_tag("voice", voice, in_chinese=False))
    return tag is not None and kind_of(tag) == "voice" and voice_name(tag) == voice


def after_space(text: str, index: int) -> int:
    return found.end() if (found := _SPACES.match(text, index)) else index


def after_tags(text: str, index: int) -> int:
    """Returns the index past any unspoken tags at `index`."""
    while (tag := tag_at(text, index)) and not tag["written"]:
        index = tag.end()
    return index


def before_tags(text: str, start: int, end: int) -> int:
    """Moves `end` back over the unspoken tags before it, and the spaces between them, but not past `start`."""
    for tag in reversed([*tags_between(text, start, end)]):
        if tag["written"] or text[tag.end() : end].strip(" \t"):
            break
        end = tag.start()
    return end


def pause_tag_after(text: str, index: int) -> re.Match[str] | None:
    """Finds the tag that times the pause at `index`. Only spaces and tags that direct words may come before it."""
    while (tag := tag_at(text, after_space(text, index))) and kind_of(tag) not in (
        "reading",
        "voice",
        "take",
        "performance",
        "cast",
    ):
        if kind_of(tag) == "pause":
            return tag
        index = tag.end()
    return None


def with_reading(typed: str, reading: str) -> str:
    """Returns markup that has `typed` read as `reading`, in place of any reading that it had."""
    written = f"[[{without_markup(typed)}|{reading.strip()}]]"
    if not ((tag := TAG.fullmatch(written)) and tag["written"]):
        raise InputError("A reading needs a few words on one line, without square brackets or |. Select less text.")
    return written


def without_markup(typed: str) -> str:
    """Removes the tags, and keeps what was written in a reading's."""
    shown, position = [], 0
    for tag in tags_between(typed, 0, len(typed)):
        before, position = typed[position : tag.start()], tag.end()
        if tag["written"]:
            shown.append(before + tag["written"])
        elif typed[position : position + 1] in ("", " "):
            shown.append(before.rstrip(" "))
        else:
            # SSML needs no space at a break, but the words on its two sides do.
            parts_words = (
                tag["ssml"] and kind_of(tag) not in INLINE_KINDS and "!" <= (before or "".join(shown[-1:]))[-1:] <= "~"
            )
            shown.append(before + " " * bool(parts_words))
    text = "".join(shown) + typed[position:]
    text = text if position < len(typed) or not position else text.rstrip(" ")
    return text if typed.startswith(" ") else text.lstrip(" ")


def pause_seconds(tag: re.Match[str]) -> float:
    written = _plain_value(ssml.break_length(ssml.element_of(tag[0])) if tag["ssml"] else tag["pause"])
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
    if found := _FACTOR.fullmatch(_plain_value(tag["speed"]) or "1"):
        factor = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if SPEED_LIMITS[0] <= factor <= SPEED_LIMITS[1]:
            return factor
    raise InputError(
        "{tag} is not a speed from {lowest} to {highest}. Write it like [[speed 0.7]].",
        tag=tag[0],
        lowest=SPEED_LIMITS[0],
        highest=int(SPEED_LIMITS[1]),
    )


def pitch_semitones(tag: re.Match[str]) -> float:
    if (semitones := _signed(tag["pitch"], "st|semitones?|[个個]?半音", PITCH_LIMITS_SEMITONES)) is not None:
        return semitones
    lowest, highest = map(int, PITCH_LIMITS_SEMITONES)
    raise InputError(
        "{tag} is not a pitch from {lowest} to +{highest} semitones. Write it like [[pitch +2]].",
        tag=tag[0], lowest=lowest, highest=highest,
    )  # fmt: skip


def volume_db(tag: re.Match[str]) -> float:
    if (decibels := _signed(tag["volume"], "db|分[贝貝]", VOLUME_LIMITS_DB)) is not None:
        return decibels
    lowest, highest = map(int, VOLUME_LIMITS_DB)
    raise InputError(
        "{tag} is not a volume from {lowest} to +{highest} dB. Write it like [[volume -6]].",
        tag=tag[0], lowest=lowest, highest=highest,
    )  # fmt: skip


def mood_of(tag: re.Match[str]) -> Mood | None:
    return _MOODS.get(tag["mood"].lower())


def take_number(tag: re.Match[str]) -> int:
    if (written := tag["take"].strip()).isdecimal() and 1 <= int(written) <= MAX_TAKE:
        return int(written)
    raise InputError("{tag} is not a take from 1 to {highest}. Write it like [[take 2]].", tag=tag[0], highest=MAX_TAKE)


def voice_name(tag: re.Match[str]) -> str | None:
    """Returns the voice that a voice or cast tag names. None is the voice that the text began in."""
    return (tag["voice"] or tag["actor"] or "").strip() or None


def unknown_tag_notice(tag: re.Match[str]) -> Message:
    """Explains why a tag of the kind `unknown` has no effect."""
    if re.match("(?i:mood|emotion|style|tone)|情|感|[语語][气氣]", tag["unknown"] or ""):
        return Message(
            "{tag} is not a known mood, so it is left out. The moods are lively, calm, sad and stern.", tag=tag[0]
        )
    return Message("{tag} is not a tag that Hwamei knows, so it is left out.", tag=tag[0])


def _plain_value(written: str) -> str:
    return unicodedata.normalize("NFKC", written).translate(str.maketrans("。−–", ".--")).strip().lower()


def _signed(written: str, units: str, limits: tuple[float, float]) -> float | None:
    """Parses an amount that may be negative. None if it is none, or lies outside the limits."""
    found = re.fullmatch(rf"([-+]?)\s?{_NUMBER}\s?(?:{units})?", _plain_value(written) or "0")
    amount = float(found[1] + found[2].replace(",", ".")) if found else None
    return amount if amount is not None and limits[0] <= amount <= limits[1] else None
