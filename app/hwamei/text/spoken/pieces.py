"""Applies the user's readings and then the rules to one sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hwamei.text.forced import Reading
from hwamei.text.plain import Plain, plain_form
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.scripts import HAN_CHARACTER, LATIN, is_latin
from hwamei.text.spoken.chinese import rules as chinese
from hwamei.text.spoken.english import rules as english
from hwamei.text.spoken.language import language_at
from hwamei.text.spoken.rule import SPELLED, Rule
from hwamei.text.units import Language, Piece

_LONGEST_WORD = 45
_TOKEN = re.compile(
    rf"(?P<digit>[0-9])|(?P<word>[{LATIN}]{{1,{_LONGEST_WORD}}})"
    r"|(?P<symbol>[^\w\s,!?;…—\"“”‘，。！？；：、（）《》〈〉「」『』【】·)\[\]]|[_²³½⅓⅔¼¾⅕⅛⅜⅝⅞Ⅰ-Ⅻα-ωΔΩΣ])"
)
_PUNCTUATION = frozenset(".:-–'’(")
_LONE_CHINESE_ONE = re.compile("一(?![点零〇一二三四五六七八九十])")


def spoken_pieces(plain: Plain, language: Language, pronunciations: Pronunciations | None = None) -> list[Piece]:
    forced = dict(plain.forced)
    if pronunciations:
        inline = {index for start, (end, _) in plain.forced.items() for index in range(start, end)}
        for start, end, reading in pronunciations.find(plain.text):
            if inline.isdisjoint(range(start, end)):
                forced[start] = (end, reading)

    pieces: list[Piece] = []
    position = 0
    for start, (end, reading) in sorted(forced.items()):
        pieces += _by_rule(plain, position, start, language)
        pieces += _forced_pieces(plain, start, end, reading, language)
        position = end
    return [*pieces, *_by_rule(plain, position, len(plain.text), language)]


def _forced_pieces(plain: Plain, start: int, end: int, reading: Reading, language: Language) -> Iterator[Piece]:
    span = plain.span(start, end)
    if reading.pinyin:
        yield Piece(*span, plain_form(reading.text).text, pinyin=reading.pinyin)
    elif reading.phonemes and any(map(is_latin, reading.text)):
        yield Piece(*span, plain_form(reading.text).text, phonemes=reading.phonemes)
    elif reading.phonemes:
        # Phonemes need an English word to belong to.
        yield Piece(*span, " word ", phonemes=reading.phonemes)
    else:
        respelling = plain_form(reading.text)
        pieces = list(_by_rule(respelling, 0, len(respelling.text), language))
        if _needs_space(plain.text, start - 1) and plain.text[start].isdigit():
            yield Piece(*span, " ", numeric=True)
        # Being numeric keeps a piece's offsets whole, even if it happens to be as long as what was typed.
        yield from (replace(piece, start=span[0], end=span[1], numeric=True) for piece in pieces)


def _by_rule(plain: Plain, start: int, end: int, language: Language) -> Iterator[Piece]:
    text = plain.text
    has_chinese = HAN_CHARACTER.search(text) is not None
    done = position = start
    while token := _TOKEN.search(text, position, end):
        index, position = token.span()
        token_language = language_at(text, index, position, language) if has_chinese else language
        said = _first_to_apply(_rules(token_language, token.lastgroup), text, index, end)
        if said is None and token["symbol"] and token[0] not in _PUNCTUATION and not token[0].isalpha():
            said = position, " " if _is_silent(token[0]) else token[0]
        elif said is None and len(token[0]) == _LONGEST_WORD:
            said = position, token[0]
        if said is not None:
            yield from plain.verbatim(done, index)
            done = position = said[0]
            yield from _rule_pieces(plain, index, position, said[1])
    yield from plain.verbatim(done, end)


def _rules(language: Language, token_kind: str | None) -> Sequence[Rule]:
    rules = chinese if language == "zh" else english
    return rules.AT_DIGIT if token_kind == "digit" else rules.AT_WORD if token_kind == "word" else rules.AT_SYMBOL


def _first_to_apply(rules: Sequence[Rule], text: str, index: int, end: int) -> tuple[int, str] | None:
    for rule in rules:
        if (found := rule.pattern.match(text, index, end)) and (said := rule.say(found)) is not None:
            return found.end(), said
    return None


def _is_silent(symbol: str) -> bool:
    """Vowel signs and the punctuation of other scripts stay with their words."""
    return not "\u0300" <= symbol <= "\u1dff"


def _rule_pieces(plain: Plain, start: int, end: int, said: str) -> Iterator[Piece]:
    bare = SPELLED.sub(r"\1", said)
    if is_latin(bare[:1]) and _needs_space(plain.text, start - 1):
        said = " " + said
    if is_latin(bare[-1:]) and _needs_space(plain.text, end):
        said += " "
    is_count = plain.text[start:end] == "1" and _LONE_CHINESE_ONE.match(bare)
    for index, part in enumerate(SPELLED.split(said)):
        if part:
            yield Piece(*plain.span(start, end), part, spelled=index % 2 == 1, numeric=not is_count)


def _needs_space(text: str, index: int) -> bool:
    """Whether the character at `index` would run into an English word put next to it."""
    neighbour = text[index : index + 1] if index >= 0 else ""
    return bool(neighbour) and neighbour not in " -–—'’‘\"“”()[].,!?;:…" and neighbour < "\u2e80"
