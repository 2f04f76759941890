"""Finds Markdown's emphasis, which stresses up to three words."""

import re
from typing import NamedTuple

from hwamei.text.markup import without_markup
from hwamei.text.patterns import deferred
from hwamei.text.scripts import HAN, LATIN, LETTER, LINE_BREAK

MAX_STRESSED_WORDS = 3

_TOKEN = re.compile(
    rf"(?P<marks>\*+|_+)|(?P<blank>(?>{LINE_BREAK.pattern})[ \t]*(?:{LINE_BREAK.pattern}))|`[^`\n]{{1,300}}`|\\."
)
_WORD_PART = re.compile(f"[0-9{LATIN}]")
_AFTER_OPERAND = re.compile(r"(?:[)}]|[0-9] ?)\Z")
_PRODUCT = re.compile(r"(?<=长)\*宽|(?<=宽)\*高|(?<=單價|单价)\*")
_WORD = deferred(rf"([{HAN}]+)|[^\s{HAN}—，。、；：！？]+")


class Emphasis(NamedTuple):
    """A pair of marks, by the offsets of its outer and inner edges."""

    start: int
    inner_start: int
    inner_end: int
    end: int
    is_stress: bool
    """It is not where a longer phrase is set in italics or bold."""

    @property
    def marks(self) -> tuple[int, ...]:
        """The offsets of the marks themselves."""
        return (*range(self.start, self.inner_start), *range(self.inner_end, self.end))


def find_emphasis(text: str, start: int, end: int, offset: int = 0) -> tuple[list[Emphasis], list[int]]:
    """Pairs the marks between two indices, and adds `offset` to each. Also returns the indices of those left open."""
    found: list[Emphasis] = []
    opened: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text, start, end):
        if token["blank"]:
            opened.clear()
        elif token["marks"] and len(token[0]) <= 3:
            position = token.start()
            while _can_close(token) and (opener := _opener_of(text[position : token.end()], opened)):
                del opened[opened.index(opener) :]
                edges = (*opener.span(), position, position + len(opener[0]))
                if _is_emphasis(text, *edges):
                    is_stress = is_few_words(text[opener.end() : position])
                    first, inner_start, inner_end, last = (offset + edge for edge in edges)
                    found.append(Emphasis(first, inner_start, inner_end, last, is_stress))
                position = edges[3]
            if position == token.start() and _can_open(token):
                opened.append(token)
    return found, [opener.start() for opener in opened]


def is_few_words(typed: str) -> bool:
    """Tells whether a text is short enough to be stressed."""
    count = 0
    for word in _WORD.finditer(without_markup(typed)):
        count += len(chinese_words(word[1])) if word[1] else LETTER.search(word[0]) is not None
        if count > MAX_STRESSED_WORDS:
            return False
    return count > 0


def chinese_words(run: str) -> list[str]:
    """Cuts a run of Chinese characters into words, in simplified characters."""
    # Their tables load on first use.
    from hwamei.text.mandarin.segment import segment
    from hwamei.text.mandarin.traditional import simplify

    return segment(simplify(run))


def _opener_of(marks: str, opened: list[re.Match[str]]) -> re.Match[str] | None:
    """Three marks may close two pairs at once."""
    fitting = (each for each in reversed(opened) if each[0] == marks or (len(marks) == 3 and each[0] in marks))
    return next(fitting, None)


def _can_open(marks: re.Match[str]) -> bool:
    text, (start, end) = marks.string, marks.span()
    before, after = text[max(start - 2, 0) : start], text[end : end + 1]
    if not after.strip() or _PRODUCT.match(text, start):
        return False
    if marks[0][0] == "_":
        return not re.search(rf"[0-9{LATIN})}}/.=-]\Z", before)
    is_operator = _AFTER_OPERAND.search(before) and (
        after in "0123456789(" or (len(marks[0]) == 1 and before[-1] != " ")
    )
    return not is_operator


def _can_close(marks: re.Match[str]) -> bool:
    text, (start, end) = marks.string, marks.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    is_inside_name = marks[0][0] == "_" and _WORD_PART.match(after)
    return bool(before.strip()) and not is_inside_name and not (before.isdigit() and after.isdigit())


def _is_emphasis(text: str, start: int, inner_start: int, inner_end: int, end: int) -> bool:
    """Single stars inside words are a product or a bleep, unless they set off one end of a word: *un*happy."""
    inside_words = [bool(_WORD_PART.match(text[start - 1 : start])), bool(_WORD_PART.match(text[end : end + 1]))]
    is_part_of_word = not all(inside_words) and text[inner_start:inner_end].isalpha()
    return inner_start - start > 1 or not any(inside_words) or is_part_of_word
