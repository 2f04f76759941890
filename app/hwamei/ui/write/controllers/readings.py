"""Looks up how the word under the pointer is read, and the other ways to read it."""

import re
import unicodedata
from dataclasses import dataclass

from hwamei.documents.positions import Snapshot, Span
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import SpeechOptions, is_british
from hwamei.text import markup
from hwamei.text.forced import reading_of_tag
from hwamei.text.scripts import HAN_CHARACTER
from hwamei.text.spoken.chinese import numerals as chinese
from hwamei.text.spoken.english import numerals as english
from hwamei.text.units import Sentence, Word
from hwamei.ui.read.controllers.narration import find_sentence
from hwamei.voices.voice import Voice

_LONGEST_SELECTION = 60
_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12}(?:\.[0-9]{1,12})?")
_TONE_MARKS = {"1": "\u0304", "2": "\u0301", "3": "\u030c", "4": "\u0300", "5": ""}
_SYLLABLE = re.compile(r"\b([a-z]+)([1-5])\b")
_MARKED_VOWEL = re.compile(r"[aeê]|o(?=u)|[iouü](?![aeiouü])|^[mn]")


@dataclass(frozen=True)
class Alternative:
    reading: str
    listed_reading: str
    """The reading of all of `Reading.listed`, with this one in it."""


@dataclass(frozen=True)
class WordReading:
    """How a word is read now, and the other readings that it can be given."""

    span: Span
    """What a correction replaces: the character or word, with any markup that it has."""
    written: str
    current: str
    listed: str
    """What goes in the pronunciation list. For a Chinese character that is its word, or every use would change."""
    alternatives: tuple[Alternative, ...]
    is_forced: bool


def reading_at(speech: Speech, snapshot: Snapshot, voice: Voice | None, position: int) -> WordReading | None:
    offset = snapshot.offset(position)
    sentence = find_sentence(speech, snapshot.text, voice, offset)
    if not sentence:
        return None
    british = voice is not None and is_british(voice)
    for tag in markup.TAG.finditer(snapshot.text, sentence.start, sentence.end):
        if tag["written"] and tag.start() <= offset < tag.end():
            return _whole(snapshot.span(*tag.span()), tag["written"], _forced(tag, sentence), british, is_forced=True)
    # A cursor at the end of a word means that word.
    return _of_words(snapshot, sentence, offset, british) or _of_words(snapshot, sentence, offset - 1, british)


def reading_of_selection(
    speech: Speech, snapshot: Snapshot, voice: Voice | None, selection: Span
) -> WordReading | None:
    """Returns the reading of a few selected words, which can be corrected together."""
    single = reading_at(speech, snapshot, voice, selection.start)
    if single and single.span.end >= selection.end:
        return single
    start, end = map(snapshot.offset, selection)
    typed = snapshot.text[start:end]
    if len(typed) > _LONGEST_SELECTION or "\n" in typed or not typed.strip():
        return None
    words = [
        word for sentence in speech.read(typed, SpeechOptions(voice)) for word in sentence.words if word.kind != "mark"
    ]
    written = markup.without_markup(typed)
    current = " ".join(" ".join(word.pinyin) or word.spoken for word in words)
    return WordReading(selection, written, current, written, (), is_forced=written != typed)


def shown(reading: str) -> str:
    """Returns a reading for display, with tone marks on its pinyin."""
    return _SYLLABLE.sub(_with_tone_mark, reading)


def _of_words(snapshot: Snapshot, sentence: Sentence, offset: int, british: bool) -> WordReading | None:
    from hwamei.text.pronounce import readings_of

    words = [word for word in sentence.words if word.start <= offset < word.end and word.kind in ("zh", "en")]
    if not words:
        return None
    word = words[0]
    start, end = word.start, max(other.end for other in words)
    typed = snapshot.text[start:end]
    if len(words) > 1 or typed.casefold() != word.spoken.casefold():
        spoken = ("" if word.kind == "zh" else " ").join(other.spoken for other in words)
        return _whole(snapshot.span(start, end), typed, spoken, british)
    if word.kind == "en" or len(word.pinyin) != len(typed):
        return _whole(snapshot.span(start, end), typed, _sound_of(word), british)
    index = offset - start
    alternatives = tuple(
        Alternative(reading, " ".join([*word.pinyin[:index], reading, *word.pinyin[index + 1 :]]))
        for reading in readings_of(typed[index])
        if reading != word.pinyin[index]
    )
    return WordReading(snapshot.span(offset, offset + 1), typed[index], word.pinyin[index], typed, alternatives, False)


def _forced(tag: re.Match[str], sentence: Sentence) -> str:
    """Returns the reading that a tag gives, in either markup, as it would be typed."""
    if tag["reading"]:
        return tag["reading"]
    reading = reading_of_tag(tag)
    if reading.say_as:
        return " ".join(word.spoken for word in sentence.words if tag.start() <= word.start < tag.end())
    return " ".join(reading.pinyin) or (f"/{reading.phonemes}/" if reading.phonemes else reading.text)


def _whole(span: Span, written: str, current: str, british: bool, *, is_forced: bool = False) -> WordReading:
    from hwamei.text.pronounce import readings_of

    readings = _of_number(written, current) if _NUMBER.fullmatch(written) else readings_of(written, british)
    alternatives = tuple(Alternative(reading, reading) for reading in readings if reading != current)
    return WordReading(span, written, current, written, alternatives, is_forced)


def _of_number(written: str, current: str) -> list[str]:
    """Lists the ways to say a number, in the language that it is said in now."""
    whole, _, decimals = written.partition(".")
    if HAN_CHARACTER.search(current) or _SYLLABLE.search(current):
        spelt = [say(whole) + ("点" + say(decimals) if decimals else "") for say in (chinese.digits, chinese.dialled)]
        ways = [*spelt, chinese.number(written), chinese.count(written)]
    else:
        ways = [
            english.digits(whole) + (f" point {english.digits(decimals)}" if decimals else ""),
            english.number(written),
        ]
        if written.isdigit() and written[0] != "0":
            ways += [english.year(written)] if len(written) in (3, 4) else []
            ways += [english.ordinal(int(written))] if len(written) < 4 else []
    return [way for way in dict.fromkeys(ways) if way.replace("-", " ") != current.replace("-", " ")]


def _sound_of(word: Word) -> str:
    from hwamei.text.english.symbols import to_ipa

    return " ".join(word.pinyin) or f"/{to_ipa(word.phonemes)}/"


def _with_tone_mark(syllable: re.Match[str]) -> str:
    letters = syllable[1].replace("v", "ü")
    marked = _MARKED_VOWEL.sub(lambda vowel: vowel[0] + _TONE_MARKS[syllable[2]], letters, count=1)
    return unicodedata.normalize("NFC", marked)
