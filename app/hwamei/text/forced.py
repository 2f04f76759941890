"""A reading that the user gave, inline or in the pronunciation list: pinyin, phonemes or a respelling."""

import functools
import re
import unicodedata
from dataclasses import dataclass

from hwamei.errors import InputError
from hwamei.text import ssml
from hwamei.text.english.symbols import english_reading
from hwamei.text.mandarin.syllables import parse_syllable
from hwamei.text.markdown import unescape
from hwamei.text.markup import MAX_READING_LENGTH
from hwamei.text.scripts import is_han

_TONE_MARK = re.compile("[\u0300\u0301\u0304\u030c]")
_LONGEST_SYLLABLE = len("zhuang1")


@dataclass(frozen=True)
class Reading:
    text: str
    """What is said in place of the written text."""
    pinyin: tuple[str, ...] = ()
    phonemes: str = ""
    say_as: str = ""
    """The manner that SSML's interpret-as names."""


def reading_of_tag(tag: re.Match[str]) -> Reading:
    """Parses a reading in either markup. Raises InputError if it is unusable."""
    if not tag["element"]:
        return parse_reading(tag["written"], tag["reading"])
    written, element = " ".join(unescape(tag["written"]).split()), ssml.element_of(tag["element"])
    given = element.attributes
    if element.name == "say-as":
        manner, parts = given.get("interpret-as", "").lower(), re.findall("[0-9]+", written)
        order = given.get("format", "") if manner == "date" else ""
        if sorted(order) == ["d", "m", "y"] and len(parts) == 3 and len(parts[order.index("y")]) == 4:
            written = "-".join(parts[order.index(letter)] for letter in "ymd")
        return Reading(written, say_as=manner)
    if element.name == "sub":
        # Without an alias it is HTML's subscript.
        return parse_reading(written, given["alias"]) if "alias" in given else Reading(written)
    if written and is_han(written[0]) and given.get("alphabet") != "ipa":
        return parse_reading(written, re.sub(r" (?=[1-5])|(?<=[1-5]) ?-", "", given.get("ph", "")))
    return parse_reading(written, f"/{given.get('ph', '').strip('/')}/")


def parse_reading(written: str, reading: str) -> Reading:
    """Tells whether a reading is phonemes, pinyin or a respelling. Raises InputError if it is unusable."""
    reading = " ".join(reading.split())
    if len(reading) > MAX_READING_LENGTH:
        raise InputError(
            "The reading of “{written}” is longer than {limit} characters. Give each word its own reading.",
            written=written,
            limit=MAX_READING_LENGTH,
        )
    if not any(character.isalnum() for character in reading) or not written.strip():
        raise InputError("“{written}” needs both a written form and a reading. Fill in both.", written=written)
    if len(reading) > 2 and reading[0] == reading[-1] == "/":
        english_reading(reading[1:-1])
        return Reading(written, phonemes=reading[1:-1].strip())

    letters = [character for character in written if character.isalnum()]
    is_chinese = bool(letters) and all(map(is_han, letters))
    decomposed = unicodedata.normalize("NFKD", reading).lower()
    syllables = pinyin_syllables(reading)
    has_tone_digits = re.search("[a-z][0-9]", decomposed) is not None
    has_tones = has_tone_digits or _TONE_MARK.search(decomposed) is not None
    if is_chinese and len(syllables) == len(letters):
        return Reading(written, pinyin=syllables)
    if is_chinese and has_tones and not any(map(is_han, reading)):
        raise InputError(
            "“{reading}” is not pinyin for “{written}”. Give one syllable with its tone per character, like hang2.",
            reading=reading,
            written=written,
        )
    # A4 and E3 are far more often respellings than pinyin.
    if syllables and has_tone_digits and re.search("[a-z]{2}", reading):
        return Reading("".join(map(_character_for, syllables)), pinyin=syllables)
    return Reading(reading)


def pinyin_syllables(reading: str) -> tuple[str, ...]:
    """Splits a reading into syllables. Empty unless all of it is pinyin."""
    decomposed = unicodedata.normalize("NFKD", reading).lower().replace("u\u0308", "v").replace("u:", "v")
    syllables: list[str] = []
    for run in re.split(r"[ '’,-]+|(?<=[0-9])", decomposed):
        found = _split_run(run)
        if found is None:
            return ()
        syllables += found
    return tuple(syllables)


@functools.lru_cache(maxsize=256)
def _split_run(run: str) -> tuple[str, ...] | None:
    """Splits pinyin that was written without spaces. Inside a word, no syllable begins with a vowel."""
    if not run:
        return ()
    for length in range(min(len(run), _LONGEST_SYLLABLE), 0, -1):
        syllable, rest = parse_syllable(run[:length]), run[length:]
        if syllable and not rest.startswith(("a", "e", "o")) and (others := _split_run(rest)) is not None:
            return (syllable, *others)
    return None


@functools.cache
def _character_for(syllable: str) -> str:
    """Some character with this sound, to carry pinyin that was given for letters or digits."""
    from hwamei.text.mandarin import dictionary

    for character in map(chr, range(ord("一"), ord("龥"))):
        if any(reading[:-1] == syllable[:-1] for reading in dictionary.readings(character)[:1]):
            return character
    return "〇"
