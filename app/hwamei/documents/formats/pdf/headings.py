"""Tells a PDF's headings by their type and their numbers, and chooses those that begin its chapters."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from hwamei.documents.formats.pdf.layout import Line, body_size_of
from hwamei.text.sentences.titles import is_title
from hwamei.text.spoken.rule import roman_value

_MAX_LENGTH = 120
_CHINESE_NUMERALS = "一二三四五六七八九十"
_NUMBER = re.compile(
    r"(?:(?P<arabic>[0-9]{1,2})(?:[.．、] ?| |(?=[\u4e00-\u9fff]))|(?P<roman>[IVX]{1,5})\. ?"
    rf"|(?P<chinese>[{_CHINESE_NUMERALS}]{{1,2}})[、 ] ?)(?=[^\W\d_a-z]|[“\"《]|[0-9][A-Z])"
)
_SUBSECTION = re.compile(r"[0-9A-Z]{1,2}(?:[.．][0-9]{1,2})+\.? ?[^\W\d_a-z]|[(（]\w{1,2}[)）]")
_REFERENCES = r"references?(?: and notes| cited)?|bibliography|(?:literature|works) cited|参 ?考 ?文 ?献|參考文獻"
_BACK_MATTER = re.compile(
    rf"(?:[0-9IVX]+\.? ?)?[\[【]?(?:(?P<references>{_REFERENCES})(?: ?[(（]references[)）])?[\]】]?[:：]?"
    r"|(?:appendix|appendices|附 ?录)(?:\b.*| ?\w)?)",
    re.I,
)
_SECTION_NAME = re.compile(
    r"introduction|background|(?:materials and )?methods?|results(?: and discussion)?|discussion|conclusions?"
    r"|related work|引言|前言|结论|结语|结束语",
    re.I,
)


class Paragraph(NamedTuple):
    text: str
    lines: list[Line]


class BodyType:
    """The type that most of a document is set in."""

    def __init__(self, lines: list[Line]) -> None:
        self.size = body_size_of(lines)
        body = [line for line in lines if line.has_size(self.size) and line.width_em > 10]
        fonts = Counter(line.font for line in body)
        self._fonts = {"", *(font for font, count in fonts.items() if count > 0.1 * len(body))}
        self._is_bold = sum(line.is_bold for line in body) > len(body) / 2

    def sets_off(self, line: Line) -> bool:
        """Tells whether a line looks like a heading: larger, bold, numbered in capitals, or in a font of its own."""
        if line.is_floating or not line.is_upright or line.size < 0.7 * self.size:
            return False
        is_numbered = _NUMBER.match(line.text) or _SUBSECTION.match(line.text)
        is_slanted = re.search(r"(?i)ital|obli|-it|cm[tm]i|mono|courier|tt[0-9]", line.font)
        return bool(
            line.size > 1.12 * self.size
            or (line.is_bold and not self._is_bold)
            or (line.text.isupper() and line.text.isascii() and (is_numbered or _SECTION_NAME.fullmatch(line.text)))
            or (line.font not in self._fonts and line.size > 0.85 * self.size and (is_numbered or not is_slanted))
            or is_references(line.text)
        )


def is_references(text: str) -> bool:
    found = _BACK_MATTER.fullmatch(text)
    return bool(found and found["references"] and not text[0].islower() and text.lower() != "reference")


def is_numbered(text: str) -> bool:
    return bool(_NUMBER.match(text) or _SUBSECTION.match(text))


def chapter_headings(paragraphs: list[Paragraph], body: BodyType, outline: dict[Line, str]) -> dict[Line, str]:
    """Returns the first line and the title of each chapter. Title lines such as "Chapter 2" are left to the caller.

    The chapters are the outline's, or else the top level of headings. The references are always a chapter, and so is
    whatever follows them, since a listener may skip them.
    """
    headings = [each for each in paragraphs if _is_heading(each, body)]
    if len(outline) > 1:
        chosen = []
    elif sum(is_title(each.text) for each in paragraphs) > 1:
        return outline
    else:
        chosen = _top_level(headings, paragraphs)
    references = None
    for each in headings:
        if is_references(each.text):
            references = each
        if references and (_BACK_MATTER.fullmatch(each.text) or _is_as_large(each, references)):
            chosen.append(each)
    return {each.lines[0]: each.text for each in chosen} | outline


def _is_heading(paragraph: Paragraph, body: BodyType) -> bool:
    text, lines = paragraph
    is_sentence = re.search(r"[,;，；。=]\Z|[=@]", text) or (text.endswith((".", "．")) and not is_numbered(text))
    has_word = re.search(r"[A-Za-z]{3}|[^\W\d_A-Za-zα-ω] ?[^\W\d_A-Za-zα-ω]", text) and not text[0].islower()
    has_word = has_word or (is_numbered(text) and not text.isascii())
    is_cells = lines[0].is_row and not (is_numbered(text) or is_references(text))
    return bool(
        len(text) <= _MAX_LENGTH and has_word and not (is_sentence or is_cells) and all(map(body.sets_off, lines))
    )


def _top_level(headings: list[Paragraph], paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Returns the headings in one style: that which counts up, or names a paper's usual sections, or is largest."""
    styles: defaultdict[tuple[int, bool, bool], list[Paragraph]] = defaultdict(list)
    for each in headings:
        if not _SUBSECTION.match(each.text):
            styles[_style(each)].append(each)
    places = {each.lines[0]: index for index, each in enumerate(paragraphs)}

    def has_text(heading: Paragraph) -> bool:
        after = places[heading.lines[0]] + 1
        return any(
            len(each.text) > 60 and each.lines[0].size < 1.06 * heading.lines[0].size
            for each in paragraphs[after : after + 3]
        )

    numbered = max((_counting_up(group) for group in _by_numeral(headings)), key=_rank, default=[])
    named = max(styles.values(), key=_named_count, default=[])
    if len(numbered) > 1 and (_named_count(named) < 2 or numbered[0].lines[0].size >= 0.95 * named[0].lines[0].size):
        # Before the first number, the same type may be that of the authors' names.
        first = places[numbered[0].lines[0]]
        font = Counter(each.lines[0].font for each in numbered).most_common(1)[0][0]
        subsections = {_style(each) for each in headings if _SUBSECTION.match(each.text)}
        return numbered + [
            each
            for each in styles[_style(numbered[0])]
            if each.text.lower() == "abstract"
            or (
                places[each.lines[0]] > (places[numbered[-1].lines[0]] if _style(each) in subsections else first)
                and each.lines[0].font == font
                and not is_numbered(each.text)
                and has_text(each)
            )
        ]
    if _named_count(named) > 1:
        return [each for each in named if has_text(each) or _SECTION_NAME.fullmatch(each.text)]
    groups = (list(filter(has_text, styles[style])) for style in sorted(styles, reverse=True))
    return next((group for group in groups if len(group) > 1), [])


def _style(heading: Paragraph) -> tuple[int, bool, bool]:
    line = heading.lines[0]
    return round(2 * line.size), line.is_bold, heading.text.isupper() and heading.text.isascii()


def _is_as_large(heading: Paragraph, other: Paragraph) -> bool:
    line, model = heading.lines[0], other.lines[0]
    return line.size > 0.98 * model.size and (line.is_bold or (line.font == model.font and not model.is_bold))


def _named_count(headings: list[Paragraph]) -> int:
    return len({each.text for each in headings if _SECTION_NAME.fullmatch(_NUMBER.sub("", each.text, 1))})


def _by_numeral(headings: list[Paragraph]) -> list[list[tuple[int, Paragraph]]]:
    """Groups the numbered headings by their kind of numeral and their size, each with its number."""
    groups: defaultdict[tuple[str | None, int], list[tuple[int, Paragraph]]] = defaultdict(list)
    for each in headings:
        if found := _NUMBER.match(each.text):
            if numeral := found["chinese"]:
                number = sum(_CHINESE_NUMERALS.index(digit) + 1 for digit in numeral)
            else:
                number = int(found["arabic"] or roman_value(found["roman"]) or 0)
            groups[found.lastgroup, round(each.lines[0].size)].append((number, each))
    return list(groups.values())


def _counting_up(numbered: list[tuple[int, Paragraph]]) -> list[Paragraph]:
    """Returns the longest series of headings whose numbers rise by small steps."""
    series: dict[int, list[Paragraph]] = {}
    for number, each in numbered:
        longer = [*max((series.get(number - step, []) for step in (1, 2, 3)), key=len), each]
        series[number] = max(series.get(number, []), longer, key=len)
    return max(series.values(), key=len)


def _rank(series: list[Paragraph]) -> tuple[bool, int, int]:
    return len(series) > 1, round(series[0].lines[0].size), len(series)
