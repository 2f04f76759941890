"""Turns the pieces of one sentence into words with their readings."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from hwamei.text.english import lexicon
from hwamei.text.english.british import to_british
from hwamei.text.english.sentence import with_english_sounds
from hwamei.text.english.symbols import english_reading, to_ipa
from hwamei.text.english.words import Setting, entry_for, plain_letters, with_clitic
from hwamei.text.mandarin import dictionary
from hwamei.text.units import Piece, Word

# Tokens are found in a string with one class letter for each character.
_TOKEN = re.compile(r"(?P<en>L[LM]*(?:['-]L[LM]*)*)|(?P<foreign>F[FM]*)|(?P<mark>['.-])")
_CLITIC = re.compile(r"['’](s|d|ll|ve|re)(?![A-Za-z])")


@dataclass(frozen=True)
class _Spoken:
    """The pieces joined, with the piece and the typed span of each character."""

    text: str
    pieces: list[Piece]
    spans: list[tuple[int, int]]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.spans[start][0], self.spans[end - 1][1]


def pronounce(pieces: Sequence[Piece], is_british: bool = False, edges: Sequence[int] = ()) -> tuple[Word, ...]:
    """Splits the pieces into words with their readings. Only white space and invisible marks are left out.

    A Chinese word is also split, with its readings kept, at any of the sorted offsets in `edges`.
    """
    spoken = _join(pieces)
    found = sorted([*_chinese_words(spoken, edges), *_other_words(spoken, is_british)], key=lambda item: item[0])
    words = with_english_sounds([word for _, word in found], is_british)
    # What was not typed is the user's own respelling, or was written out by a rule.
    return tuple(
        replace(word, unsure=()) if word.kind == "en" and spoken.pieces[start].numeric else word
        for (start, _), word in zip(found, words, strict=True)
    )


def readings_of(word: str, is_british: bool = False) -> list[str]:
    """Lists the readings of a Chinese character (`hang2`) or an English heteronym (`/ɹˈɛd/`), if it has several."""
    if len(word) == 1 and dictionary.character(word):
        readings = list(dictionary.readings(word))
    elif word and set(_classes(word)) <= set("LM'-") and _classes(word[0]) == "L":
        entry = entry_for(word, Setting(is_british))
        sounds = [entry.usual, *(sound for role, sound in entry.by_role.items() if role not in ("FINAL", "DT"))]
        readings = [f"/{to_ipa(sound)}/" for sound in dict.fromkeys(sounds)]
    else:
        readings = []
    return readings if len(readings) > 1 else []


def has_other_script(text: str) -> bool:
    """Tells whether any character is of a script other than Latin and Chinese."""
    return any(_class_of(character) == "F" for character in set(text) if not character.isascii())


def _join(pieces: Sequence[Piece]) -> _Spoken:
    spans: list[tuple[int, int]] = []
    for piece in pieces:
        if len(piece.spoken) == piece.end - piece.start and not piece.numeric:
            spans += [(offset, offset + 1) for offset in range(piece.start, piece.end)]
        else:
            spans += [(piece.start, piece.end)] * len(piece.spoken)
    return _Spoken("".join(piece.spoken for piece in pieces), [piece for piece in pieces for _ in piece.spoken], spans)


def _runs(spoken: _Spoken) -> Iterator[tuple[int, int, Piece | None]]:
    """Each piece with a forced reading, and the spans between them."""

    def forced_piece(index: int) -> Piece | None:
        piece = spoken.pieces[index]
        return piece if piece.pinyin or piece.phonemes or piece.spelled else None

    for piece, group in groupby(range(len(spoken.text)), forced_piece):
        indices = list(group)
        yield indices[0], indices[-1] + 1, piece


def _forced_pinyin(spoken: _Spoken) -> dict[int, str]:
    forced: dict[int, str] = {}
    for start, end, piece in _runs(spoken):
        if piece and piece.pinyin:
            characters = (index for index in range(start, end) if dictionary.is_chinese(spoken.text[index]))
            forced.update(zip(characters, piece.pinyin, strict=False))
    return forced


def _chinese_words(spoken: _Spoken, edges: Sequence[int]) -> Iterator[tuple[int, Word]]:
    if not any(map(dictionary.is_chinese, spoken.text)):
        return
    from hwamei.text.mandarin.sentence import read_mandarin  # English need not wait for its modules.

    numeric = [piece.numeric for piece in spoken.pieces]
    for start, pinyin, sounded, unsure in read_mandarin(spoken.text, _forced_pinyin(spoken), numeric):
        sides = [bisect_right(edges, typed_at) for typed_at, _ in spoken.spans[start : start + len(pinyin)]]
        # A merged 儿 is no syllable of its own.
        cuts = [at for at in range(1, len(pinyin)) if sides[at - 1] != sides[at] and sounded[at] != "r5"]
        for first, last in pairwise([0, *cuts, len(pinyin)]):
            typed, text = spoken.span(start + first, start + last), spoken.text[start + first : start + last]
            doubts = tuple(at - first for at in unsure if first <= at < last)
            yield start + first, Word(*typed, text, "zh", pinyin[first:last], sounded[first:last], unsure=doubts)


def _other_words(spoken: _Spoken, is_british: bool) -> Iterator[tuple[int, Word]]:
    classes = list(_classes(spoken.text))
    for index in _forced_pinyin(spoken):
        classes[index] = " "
    class_text = "".join(classes)
    position = 0
    for start, end, piece in _runs(spoken):
        if piece and piece.phonemes and "L" in class_text[start:end]:
            tokens = [("en", start, end)]
        else:
            matches = _TOKEN.finditer(class_text, max(start, position), end)
            tokens = [(match.lastgroup or "", *match.span()) for match in matches]
        for kind, token_start, position in tokens:
            text = spoken.text[token_start:position]
            phonemes = _forced_phonemes(text, piece, is_british) if kind == "en" else ""
            if phonemes and (clitic := _CLITIC.match(spoken.text, position)):
                phonemes = with_clitic(phonemes, clitic[1], is_british)
                text, position = text + clitic[0], clitic.end()
            word = Word(*spoken.span(token_start, position), text, "en", phonemes=phonemes)
            if kind != "en":
                word = replace(word, kind="mark" if kind == "mark" else "foreign")
            yield token_start, word


def _forced_phonemes(text: str, piece: Piece | None, is_british: bool) -> str:
    if piece and piece.phonemes:
        phonemes = english_reading(piece.phonemes, is_british)
        return to_british(phonemes, text) if is_british else phonemes
    if piece and piece.spelled:
        letters = plain_letters(text)
        plural = re.fullmatch(r"([A-Z]{2,}|[A-Z]+')s", letters)
        names = lexicon.spelled(plural[1] if plural else letters, is_british)
        return lexicon.with_s(names, is_british) if plural else names
    return ""


def _classes(text: str) -> str:
    return "".join(map(_class_of, text))


def _class_of(character: str) -> str:
    """L Latin letter, M accent, F other script, ' and - themselves, a full stop for other marks, else a space."""
    category = unicodedata.category(character)
    if character in "'’ʼ":
        return "'"
    if character in "-‐‑":
        return "-"
    if dictionary.is_chinese(character):
        return " " if dictionary.character(character) else "F"
    if category[0] in "LN":
        letters = plain_letters(character)
        return "L" if letters.isascii() and letters.isalpha() else "F"
    if category[0] == "M":
        return " " if category == "Me" or "VARIATION SELECTOR" in unicodedata.name(character, "") else "M"
    return "." if category[0] in "PS" else " "
