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
from hwamei.text.spoken.english.numerals import with_british_and
from hwamei.text.spoken.formulas.finding import algebra_end, may_hold_algebra
from hwamei.text.spoken.formulas.saying import say_formula
from hwamei.text.spoken.language import language_at
from hwamei.text.spoken.rule import SPELLED, Rule, compiled
from hwamei.text.spoken.say_as import say_as
from hwamei.text.units import Language, Piece

_LONGEST_WORD = 45
_TOKEN = re.compile(
    rf"(?P<digit>[0-9])|(?P<word>[{LATIN}]{{1,{_LONGEST_WORD}}})"
    r"|(?P<symbol>[^\w\s,!?;…\"“”‘，。！？；：、（）《》〈〉「」『』【】·)\[\]]|[_²³½⅓⅔¼¾⅕⅛⅜⅝⅞Ⅰ-Ⅻα-ωΔΩΣ])"
)
_LATIN_WORD = re.compile(rf"[A-Za-z][{LATIN}'’-]*")
_PUNCTUATION = frozenset(".:-–—'’(«»‹›„‚〔〕〖〗〝〞")


def spoken_pieces(
    plain: Plain, language: Language, pronunciations: Pronunciations | None, is_british: bool
) -> list[Piece]:
    """Writes out a sentence's numbers and symbols. Inline readings come first, then the list, then the rules."""
    forced = dict(plain.forced)
    if pronunciations:
        inline = {index for start, (end, _) in plain.forced.items() for index in range(start, end)}
        for start, end, reading in pronunciations.find(plain.text):
            if inline.isdisjoint(range(start, end)):
                forced[start] = (end, reading)

    pieces: list[Piece] = []
    position = 0
    for start, (end, reading) in sorted(forced.items()):
        pieces += _by_rule(plain, position, start, language, is_british)
        pieces += _forced_pieces(plain, start, end, reading, language, is_british)
        position = end
    pieces += _by_rule(plain, position, len(plain.text), language, is_british)
    return list(_spaced([piece for piece in pieces if piece.spoken]))


def _forced_pieces(
    plain: Plain, start: int, end: int, reading: Reading, language: Language, is_british: bool
) -> Iterator[Piece]:
    span = plain.span(start, end)
    if reading.pinyin:
        yield Piece(*span, plain_form(reading.text).text, pinyin=reading.pinyin)
    elif reading.phonemes:
        # The phonemes stand for all that was written, and need an English word to belong to.
        word = " ".join(_LATIN_WORD.findall(plain_form(reading.text).text) or _LATIN_WORD.findall(reading.phonemes))
        yield Piece(*span, word or "a", phonemes=reading.phonemes, numeric=word != reading.text)
    elif reading.say_as and (said := say_as(plain_form(reading.text).text, reading.say_as, language)):
        yield from _rule_pieces(plain, start, end, said, is_british)
    else:
        respelling = plain_form(reading.text)
        pieces = list(_by_rule(respelling, 0, len(respelling.text), language, is_british))
        # Being numeric keeps a piece's offsets whole, even if it happens to be as long as what was typed.
        yield from (replace(piece, start=span[0], end=span[1], numeric=True) for piece in pieces)


def _by_rule(plain: Plain, start: int, end: int, language: Language, is_british: bool) -> Iterator[Piece]:
    text = plain.text
    has_chinese = HAN_CHARACTER.search(text) is not None
    english_rules = english.BRITISH_BY_TOKEN if is_british else english.BY_TOKEN
    has_algebra = may_hold_algebra(text)
    done = position = start
    while token := _TOKEN.search(text, position, end):
        index, position = token.span()
        token_language = language_at(text, index, position, language) if has_chinese else language
        formula_end = plain.formula_end(index) or (algebra_end(text, index, end) if has_algebra else None)
        if formula_end:
            yield from plain.verbatim(done, index)
            done = position = min(formula_end, end)
            yield from _formula_pieces(plain, index, position, language, is_british)
            continue
        rules = chinese.BY_TOKEN if token_language == "zh" else english_rules
        said = _first_to_apply(rules[token.lastgroup or "symbol"], text, index, end)
        if said is None and token["symbol"] and token[0] not in _PUNCTUATION and not token[0].isalpha():
            said = position, _unsaid(token)
        elif said is None and len(token[0]) == _LONGEST_WORD:
            said = position, token[0]
        if said is not None:
            yield from plain.verbatim(done, index)
            done = position = said[0]
            yield from _rule_pieces(plain, index, position, said[1], is_british)
    yield from plain.verbatim(done, end)


def _first_to_apply(rules: Sequence[Rule], text: str, index: int, end: int) -> tuple[int, str] | None:
    for rule in rules:
        if (found := compiled(rule.pattern).match(text, index, end)) and (said := rule.say(found)) is not None:
            return found.end(), said
    return None


def _unsaid(token: re.Match[str]) -> str:
    """What is left of a symbol that no rule says."""
    if "\u0300" <= token[0] <= "\u1dff":
        return token[0]  # Vowel signs and the punctuation of other scripts stay with their words.
    neighbours = token.string[token.start() - 1 : token.start()] + token.string[token.end() : token.end() + 1]
    return " " if token[0] != "*" and re.fullmatch("[!-~]{2}", neighbours) and neighbours[1] not in ".,!?;:" else ""


def _formula_pieces(plain: Plain, start: int, end: int, language: Language, is_british: bool) -> Iterator[Piece]:
    gap = ""
    for first, last, said in say_formula(plain.text, start, end, language):
        if said:
            yield from _rule_pieces(plain, first, last, said if said in ",." else gap + said, is_british)
            gap = " " if language == "en" else ""


def _rule_pieces(plain: Plain, start: int, end: int, said: str, is_british: bool) -> Iterator[Piece]:
    said = with_british_and(said, plain.text[start:end]) if is_british else said
    is_count = plain.text[start:end] == "1" and said == "一" and not plain.formula_end(start)
    for index, part in enumerate(SPELLED.split(said)):
        if part:
            yield Piece(*plain.span(start, end), part, spelled=index % 2 == 1, numeric=not is_count)


def _spaced(pieces: list[Piece]) -> Iterator[Piece]:
    """Keeps English words that were written out from running into their neighbours."""
    previous = None
    for piece in pieces:
        if (
            previous
            and (previous.numeric or piece.numeric)
            and is_latin(previous.spoken[-1])
            and is_latin(piece.spoken[0])
        ):
            owner = piece if piece.numeric else previous
            yield Piece(owner.start, owner.end, " ", numeric=True)
        yield piece
        previous = piece
