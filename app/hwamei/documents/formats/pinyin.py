"""Turns a book's own pinyin, as ruby or in brackets, into reading markup: 行(háng) becomes [[行|háng]]."""

import re
import unicodedata
from collections.abc import Iterator

from hwamei.documents.formats.revising import Replacement
from hwamei.errors import InputError
from hwamei.text.scripts import HAN

_LONGEST_WORD = 12
# Schoolbooks print these shapes of a and g, and some put a breve for the third tone.
_PLAIN_LETTERS = str.maketrans("ɑɡ\u0306", "ag\u030c")
_LATIN = r"A-Za-zɑɡ\u00c0-\u01dc\u0300-\u030c"
_BRACKETED = re.compile(
    r"[(（\[【〔] ?(?:(?:拼音|[读讀][音作]?|音|念)[:： ]?)?"
    rf"(?P<pinyin>[{_LATIN}][{_LATIN}1-5 '’·-]{{0,80}}+)[)）\]】〕](?![(\]】])"
)
_WORD_BEFORE = re.compile(rf"(?P<word>[{HAN}]{{1,{_LONGEST_WORD}}})(?P<closing>[”’」』》]?) ?\Z")
_RUBY_ELEMENT = re.compile(r"<ruby>((?:[^<]|</?r[btp]>){1,2000}+)</ruby>")


def with_ruby(written: str, ruby: str) -> str:
    """Returns text with the reading that its ruby gives. Other ruby, and pinyin that tells nothing new, is left out."""
    from hwamei.text.mandarin.dictionary import readings

    word, pinyin = written.strip(), _tidy(ruby)
    if not re.fullmatch(f"[{HAN}]+", word) or not (syllables := _syllables(word, pinyin)):
        return written
    # Children's books annotate every character, and would be all markup.
    is_plain = all(readings(character) == (syllable,) for character, syllable in zip(word, syllables, strict=True))
    return f"[[{word}|{pinyin}]]" if not is_plain and _is_reading(word, pinyin) else written


def typed_readings(text: str) -> Iterator[Replacement]:
    """Finds the pinyin in brackets after Chinese characters, and the ruby that Markdown holds as HTML."""
    for found in _BRACKETED.finditer(text):
        before = _WORD_BEFORE.search(text, max(found.start() - _LONGEST_WORD - 2, 0), found.start())
        pinyin = _tidy(found["pinyin"])
        # Without a tone it may be English, as in 啊(a) and 男人(man).
        has_tone = re.search("[\u0300\u0301\u0304\u030c]|[a-z]{2}[1-5]", unicodedata.normalize("NFD", pinyin))
        if before and has_tone and (marked := _marked(before["word"], pinyin)):
            yield Replacement(before.start(), found.end(), marked + before["closing"])
    for found in _RUBY_ELEMENT.finditer(text):
        if not _BRACKETED.search(found[1]):
            parts = re.split("<rt>([^<]*)(?:</rt>)?", re.sub("<rp>[^<]*(?:</rp>)?|</?rb>", "", found[1]))
            yield Replacement(*found.span(), "".join(map(with_ruby, parts[::2], [*parts[1::2], ""])))


def _marked(words: str, pinyin: str) -> str:
    """Puts the reading on the characters that it is for: the last ones or, as in 龟裂(jūn), one shortly before."""
    count = next((count for count in range(1, len(words) + 1) if _syllables(words[-count:], pinyin)), 0)
    if not count:
        return ""
    ends = range(len(words), max(len(words) - 4, count - 1), -1)
    end = next((end for end in ends if _known_share(words[end - count : end], pinyin) == 1), len(words))
    word = words[end - count : end]
    return f"{words[: end - count]}[[{word}|{pinyin}]]{words[end:]}" if _is_reading(word, pinyin) else ""


def _is_reading(word: str, pinyin: str) -> bool:
    """Tells a reading from what only looks like one: café after 咖啡, Cantonese, or pinyin that omits its tones."""
    from hwamei.text.mandarin.dictionary import readings

    syllables = _syllables(word, pinyin)
    if all(syllable.endswith("5") for syllable in syllables):
        return all(syllable in readings(character) for character, syllable in zip(word, syllables, strict=True))
    # A book may know an old or local reading that the dictionary lacks.
    return _known_share(word, pinyin) >= 0.5 or (len(word) == 1 and not pinyin.isascii())


def _known_share(word: str, pinyin: str) -> float:
    """Returns the share of the characters that the dictionary also reads so, in any tone."""
    from hwamei.text.mandarin.dictionary import readings

    pairs = zip(word, _syllables(word, pinyin), strict=True)
    return sum(any(each[:-1] == syllable[:-1] for each in readings(written)) for written, syllable in pairs) / len(word)


def _syllables(word: str, pinyin: str) -> tuple[str, ...]:
    """Returns one syllable for each character, or nothing if the pinyin is not that."""
    from hwamei.text.forced import parse_reading

    try:
        reading = parse_reading(word, pinyin)
    except InputError:
        return ()
    return reading.pinyin if reading.text == word and len(reading.pinyin) == len(word) else ()


def _tidy(pinyin: str) -> str:
    letters = unicodedata.normalize("NFKD", pinyin).translate(_PLAIN_LETTERS).replace("·", " ")
    return " ".join(unicodedata.normalize("NFC", letters).split())
