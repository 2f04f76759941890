"""Turns a stretch of text into the paragraphs and headings of a page, without its markup."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from hwamei.documents.positions import Span
from hwamei.text import markdown
from hwamei.text.emphasis import Emphasis, find_emphasis
from hwamei.text.markup import INLINE_KINDS, kind_of, tags_between
from hwamei.text.scripts import LETTER, is_wide
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.lines import continues_line, is_heading, is_in_heading, pause_at_line_break

_LONGEST_TITLE = 120
_LINE = re.compile(r"\S.*")
_STOP = re.compile(r"[.!?…。！？][\"'”’」』）)*_]*\s*\Z")
_RULE = re.compile(r"(?:[*_=-] ?){3,}\s*")
_TABLE_RULE = re.compile(r"\|[\s|:-]*")
_ITEM = re.compile(markdown.ITEM_MARK)
_MARKDOWN = re.compile(
    rf"{markdown.CODE_SPAN}|(?P<blank>_{{3,}})|(?P<entity>&#?\w{{1,10}};)|(?P<html>{markdown.HTML})|{markdown.SILENT}"
)


class Style(Enum):
    TITLE = auto()
    """A chapter's."""
    HEADING = auto()
    BODY = auto()
    INDENTED = auto()
    """Body text whose first line was typed with an indent, as Chinese is."""
    ITEM = auto()
    QUOTE = auto()
    BREAK = auto()


@dataclass
class Paragraph:
    style: Style
    characters: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    """Where each character stands in the whole text."""
    emphases: list[Emphasis] = field(default_factory=list)

    def add(self, shown: str, offset: int) -> None:
        """Adds characters that stand for something else at that offset."""
        self.characters += shown
        self.offsets += [offset] * len(shown)


def paragraphs(text: str, span: Span, chapter_starts: Collection[int] = ()) -> Iterator[Paragraph]:
    """Yields the paragraphs of the whole lines in `span`. Lines that were wrapped to fit a page are joined."""
    buffer, previous_end = TextBuffer(text), span.start
    chapter_lines = {line.start() for start in chapter_starts if (line := _LINE.search(text, start, span.end))}
    for start, end in _unwrapped_lines(buffer, span, chapter_lines):
        is_underline = text[previous_end:start] == "\n" and text[start] in "=-"
        previous_end = end
        if _RULE.fullmatch(text, start, end):
            if not is_underline:
                yield Paragraph(Style.BREAK, list("· · ·"), [start] * 5)
        elif not _TABLE_RULE.fullmatch(text, start, end):
            paragraph = _without_markup(text, start, end, _style(buffer, start, end, start in chapter_lines))
            if paragraph.characters:
                yield paragraph


def _unwrapped_lines(buffer: TextBuffer, span: Span, chapter_lines: set[int]) -> Iterator[Span]:
    held: Span | None = None
    for line in _LINE.finditer(buffer.text, *span):
        if held and line.start() not in chapter_lines and _runs_on(buffer, held, line, held.start in chapter_lines):
            held = Span(held.start, line.end())
            continue
        if held:
            yield held
        held = Span(*line.span())
    if held:
        yield held


def _runs_on(buffer: TextBuffer, held: Span, line: re.Match[str], opens_chapter: bool) -> bool:
    text = buffer.text
    if text.count("\n", held.end, line.start()) > 1 or pause_at_line_break(buffer, held.end) is not None:
        return False
    is_wrapped_so_far = text.find("\n", *held) >= 0
    if not _STOP.search(text, max(held.start, held.end - 8), held.end):
        return is_wrapped_so_far or not opens_chapter or line[0][0].islower()
    return continues_line(text, line.start()) and (is_wrapped_so_far or not _STOP.search(line[0][-8:]))


def _style(buffer: TextBuffer, start: int, end: int, opens_chapter: bool) -> Style:
    line = buffer.text[start:end]
    if len(line) <= _LONGEST_TITLE and LETTER.search(line):
        if opens_chapter and (is_heading(line) or not line.rstrip().endswith((".", "。", "”", '"'))):
            return Style.TITLE
        if is_heading(line) or is_in_heading(buffer, start, end):
            return Style.HEADING
    if _ITEM.match(line):
        return Style.ITEM
    if line[0] == ">":
        return Style.QUOTE
    return Style.INDENTED if buffer.text[start - 1 : start] == "\u3000" else Style.BODY


def _without_markup(text: str, start: int, end: int, style: Style) -> Paragraph:
    paragraph = Paragraph(style, emphases=find_emphasis(text, start, end)[0])
    shown = list(text[start:end].replace("|", "\u2003") if text[start] == "|" else text[start:end])

    def replace(first: int, last: int, by: str = "") -> None:
        if start <= first < last:
            shown[first - start : last - start] = [by, *[""] * (last - first - 1)]

    for mark in _MARKDOWN.finditer(text, text.rfind("\n", 0, start) + 1, end):
        first, last = max(mark.start(), start), mark.end()
        if mark["code"]:
            replace(first, mark.start("code"))
            replace(mark.end("code"), last)
        elif mark["entity"]:
            replace(first, last, markdown.unescape(mark[0]))
        elif not mark["blank"]:
            replace(first, last, " " if mark["html"] and not markdown.INLINE_HTML.match(mark[0]) else "")
    for tag in tags_between(text, start, end):
        parts_words = tag["ssml"] and kind_of(tag) not in INLINE_KINDS
        replace(*tag.span(), tag["written"] or (" " if parts_words else ""))
    for emphasis in paragraph.emphases:
        replace(emphasis.start, emphasis.inner_start)
        replace(emphasis.inner_end, emphasis.end)
    has_gap = False
    for offset, piece in enumerate(shown, start):
        if piece in (" ", "\n", "\t"):
            has_gap = has_gap or piece != "\n" or not is_wide(text[offset - 1])
        elif piece and (paragraph.characters or not piece.isspace()):
            if not paragraph.characters:
                paragraph.add("•\t" if style is Style.ITEM else "", start)
            elif has_gap:
                paragraph.add(" ", max(offset - 1, paragraph.offsets[-1]))
            paragraph.add(piece, offset)
            has_gap = False
    return paragraph
