"""A reading that the user gave, inline or in the pronunciation list: pinyin, phonemes or a respelling."""

import functools
import re
import unicodedata
from dataclasses import dataclass

from hwamei.errors import InputError
from hwamei.text.markup import MAX_READING_LENGTH
from hwamei.text.scripts import is_han

_TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_SYLLABLE = re.compile(
    r"(?:[zcs]h|[bpmfdtnlgkhrzcs])?(?:a(?:ng|[ion])?|e(?:ng|[in])?|o(?:ng|u)?)|er|ng?|m"
    r"|(?:[zcs]h|[dtnlgkhrzcs])u(?:a(?:ng|[in])?|[ion])?|[bpmf]u|(?:[zcs]h|[rzcs])i"
    r"|[bpmdtnljqx]i(?:a(?:ng|[on])?|ng?|[eu])?|[jqx]iong|[jqxy]u(?:an|[en])?|[nl]ve?"
    r"|y(?:a(?:ng|[on])?|e|i(?:ng?)?|o(?:ng|u)?)|w(?:a(?:ng|[in])?|e(?:ng?|i)|[ou])"
)
_LONGEST_SYLLABLE = len("zhuang")


@dataclass(frozen=True)
class Reading:
    text: str
    """What is said in place of the written text."""
    pinyin: tuple[str, ...] = ()
    phonemes: str = ""


def parse_reading(written: str, reading: str) -> Reading:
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
        return Reading(written, phonemes=reading[1:-1].strip())

    letters = [character for character in written if character.isalnum()]
    is_chinese = bool(letters) and all(map(is_han, letters))
    decomposed = unicodedata.normalize("NFKD", reading).lower().replace("u\u0308", "v").replace("u:", "v")
    syllables = _syllables(decomposed)
    has_tone_digits = re.search("[a-z][0-9]", decomposed) is not None
    has_tones = has_tone_digits or any(mark in decomposed for mark in _TONE_MARKS)
    if is_chinese and len(syllables) == len(letters):
        return Reading(written, pinyin=syllables)
    if is_chinese and has_tones and not any(map(is_han, reading)):
        raise InputError(
            "“{reading}” is not pinyin for “{written}”. Give one syllable with its tone per character, like hang2.",
            reading=reading,
            written=written,
        )
    if syllables and has_tone_digits:
        return Reading("".join(map(_character_for, syllables)), pinyin=syllables)
    return Reading(reading)


def _syllables(decomposed: str) -> tuple[str, ...]:
    """Empty unless all of it is pinyin."""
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
    for length in range(min(len(run), _LONGEST_SYLLABLE + 1), 0, -1):
        head, rest = run[:length], run[length:]
        tones = [_TONE_MARKS.get(mark, mark) for mark in head if mark in _TONE_MARKS or mark in "012345"]
        letters = "".join(letter for letter in head if letter not in _TONE_MARKS and letter not in "012345")
        letters = re.sub("^([nl])ue$", r"\1ve", re.sub("^([jqxy])v", r"\1u", letters))
        if len(tones) > 1 or not _SYLLABLE.fullmatch(letters) or rest.startswith(("a", "e", "o")):
            continue
        if (others := _split_run(rest)) is not None:
            return (letters + (tones[0].replace("0", "5") if tones else "5"), *others)
    return None


@functools.cache
def _character_for(syllable: str) -> str:
    """Some character with this sound, to carry pinyin that was given for letters or digits."""
    from pypinyin.contrib.tone_convert import to_normal
    from pypinyin.pinyin_dict import pinyin_dict

    toneless = functools.cache(to_normal)
    for code in range(ord("一"), ord("龥")):
        if syllable[:-1] in map(toneless, pinyin_dict.get(code, "").split(",")):
            return chr(code)
    raise InputError("“{syllable}” is not a Mandarin syllable. Check its spelling.", syllable=syllable)
