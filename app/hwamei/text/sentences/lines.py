"""Whether a line break is only where the page ran out, or ends a heading, an item or a line of verse."""

import re

from hwamei.text import pauses
from hwamei.text.markdown import HEADING_MARK, ITEM_MARK
from hwamei.text.markup import after_tags, kind_of, tags_between, without_markup
from hwamei.text.scripts import LINE_BREAK, LINE_BREAKS, is_wide
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.sentences.titles import is_title

_LINE_LENGTH = 200
_FULL_COLUMNS = 60
_WIDEST_COLUMNS = 82
_NARROW_COLUMNS = 36
_LINE = re.compile(rf"[^{LINE_BREAKS}]{{0,{_LINE_LENGTH}}}")
_HEADING = re.compile(rf"[\s>]*(?:{HEADING_MARK}|\*\*[^*]+\*\*\s*$)")
_ROW = re.compile(r"\s*(?:\||```|~~~)")
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})\s*$")
_NEW_BLOCK = re.compile(
    rf"[ \t>]*(?:{HEADING_MARK}|{ITEM_MARK}|\||```|~~~|[*_-]{{3}}|\u3000"
    r"|[0-9]{1,3}(?:[.)]\s|[、）]|\.[^\x00-\x7f])|[a-z]\)\s|[(（][0-9一二三四五六七八九十]{1,2}[)）]"
    r"|[一二三四五六七八九十]+、)"
)
_UNFINISHED = re.compile(
    r"(?:[,，、(（“《-]|[的和与在把被从向对及或而]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|that"
    r"|as|is|was"
    r"|are|were|my|his|her|our|their|your|than|into|when|if|Mrs?\.|Ms\.|Dr\.))$"
)
_GAP = re.compile(rf"(?:(?!\[\[|【【|<[a-z/])[^\w{LINE_BREAKS}]){{0,40}}")
_LINES_BELOW = re.compile(
    rf"(?>{LINE_BREAK.pattern})(?P<next>{_LINE.pattern})(?:\s{{1,20}}(?P<after_blank>{_LINE.pattern}))?"
)
_STARTS_PARAGRAPH = re.compile(rf"(?:\A|(?>{LINE_BREAK.pattern})[ \t]*(?>{LINE_BREAK.pattern}))\Z")
_NO_TITLE = re.compile(rf"^(?:{ITEM_MARK}|[a-z>|`\"“「])|[.!?…:;。！？：；，—\"”’」]$|[。！？]")
_SENTENCE_END = re.compile(r"[.!?](?:\W|$)|[。！？]")
_SENTENCE_MARK = re.compile(r"[.!?，。！？]")


def pause_at_line_break(buffer: TextBuffer, index: int) -> float | None:
    """Returns the pause at a line break that no stop comes before, or None if the line runs on."""
    line = _line_before(buffer.text, index)
    if is_heading(line):
        return pauses.HEADING_S
    if _ROW.match(line):
        return pauses.LINE_S
    following = _line_after(buffer, index)
    is_short = _columns(line) < _FULL_COLUMNS and not line.endswith((",", "，", ":", "：", ";", "；"))
    if not following.strip(" \t\u3000\xa0>"):
        return pauses.HEADING_S if is_short else pauses.PARAGRAPH_S
    if _UNDERLINE.match(following):
        return pauses.HEADING_S
    opens_block = _NEW_BLOCK.match(following) or is_title(following.lstrip(" \t>"))
    if opens_block or not _is_wrapped(line, following.strip(" \t>")):
        return pauses.LINE_S
    return None


def pause_after_sentence(buffer: TextBuffer, end: int) -> float:
    """Returns a sentence's pause, judged by what has arrived so that it is not kept waiting."""
    text = buffer.text
    gap_end = _after_gap(text, end)
    if any(kind_of(tag) == "paragraph_end" for tag in tags_between(text, end, gap_end)):
        return pauses.PARAGRAPH_S
    line_break = LINE_BREAK.match(text, gap_end)
    if not line_break:
        return pauses.SENTENCE_S
    if is_heading(_line_before(text, line_break.start())):
        return pauses.HEADING_S
    # Chinese is typed with one line to a paragraph.
    if any(map(is_wide, text[max(end - 3, 0) : end])) or LINE_BREAK.match(text, _after_gap(text, line_break.end())):
        return pauses.PARAGRAPH_S
    return pauses.LINE_S


def continues_line(text: str, index: int) -> bool:
    """Whether the line at `index` looks like the rest of the one above."""
    *_, above, indent = ["", *LINE_BREAK.split(text[max(index - _LINE_LENGTH, 0) : index])]
    is_hanging = indent.startswith(("  ", "\t")) and not above[:1].isspace()
    above = without_markup(above)
    is_full = _FULL_COLUMNS <= len(above) <= _WIDEST_COLUMNS and not any(map(is_wide, above))
    return is_hanging or is_full or text[index : index + 1].islower() or _UNFINISHED.search(above[-12:]) is not None


def is_heading(line: str) -> bool:
    return _HEADING.match(line) is not None or is_title(line.lstrip(" \t>"))


def is_in_heading(buffer: TextBuffer, start: int, end: int) -> bool:
    """Tells whether a sentence is a heading or a chapter's title, or part of one. It judges by what has arrived."""
    text = buffer.text
    opening, line_end = buffer.line_up_to(start), _end_of(_LINE, text, end)
    line = without_markup(opening + text[start:line_end]).strip().lstrip("\ufeff")
    if LINE_BREAK.search(line):
        return False
    if is_heading(line) and not line.startswith("**"):
        return True
    below = _LINES_BELOW.match(text, line_end)
    if not below or _columns(line) >= _FULL_COLUMNS:
        return False
    if _UNDERLINE.match(below["next"]):
        return not line.endswith((".", "。"))
    # Most files' headings come as a short line that stands alone above a paragraph, as do a few cues of subtitles.
    stands_alone = _STARTS_PARAGRAPH.search(text, max(start - len(opening) - 8, 0), start - len(opening))
    if not stands_alone or _NO_TITLE.search(line.strip("*")) or _UNFINISHED.search(line[-12:]):
        return False
    paragraph = without_markup(below["next"] or below["after_blank"] or "").strip()
    is_above_prose = not below["next"].strip() and not paragraph[:1].islower() and _SENTENCE_END.search(paragraph)
    return bool(paragraph) and (is_heading(line) or bool(is_above_prose and _columns(paragraph) > _columns(line)))


def _is_wrapped(line: str, following: str) -> bool:
    if (
        following[:1].islower()
        or following.startswith(tuple("，。、；：！？”）》,."))
        or _UNFINISHED.search(line[-12:])
    ):
        return True
    if line.endswith((":", "：")):
        return False
    columns = _columns(line)
    if columns >= _FULL_COLUMNS:
        return True
    # A wrapped line fills its column, whereas a title is shorter than the text under it and a list has no stops.
    fills_column = columns >= 0.75 * _columns(following)
    is_title_case = line.isascii() and not re.search(r"\b[a-z]{4}", line)
    runs_on = columns >= _NARROW_COLUMNS or (columns >= 10 and _SENTENCE_MARK.search(following) is not None)
    return fills_column and runs_on and not is_title_case


def _line_before(text: str, index: int) -> str:
    return without_markup(LINE_BREAK.split(text[max(index - _LINE_LENGTH, 0) : index])[-1]).strip().lstrip("\ufeff")


def _line_after(buffer: TextBuffer, index: int) -> str:
    start = _end_of(LINE_BREAK, buffer.text, index)
    end = _end_of(_LINE, buffer.text, start)
    buffer.require(end)
    return without_markup(buffer.text[start:end])


def _after_gap(text: str, index: int) -> int:
    """Past the marks and unspoken tags between two sentences."""
    while (end := after_tags(text, gap_end := _end_of(_GAP, text, index))) > gap_end:
        index = end
    return end


def _columns(line: str) -> int:
    return len(" ".join(line.split())) + sum(map(is_wide, line))


def _end_of(pattern: re.Pattern[str], text: str, index: int) -> int:
    found = pattern.match(text, index)
    return found.end() if found else index
