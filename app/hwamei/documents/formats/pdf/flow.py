"""Joins lines into paragraphs, across columns and pages, and makes hyphenated words whole."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from hwamei.documents.formats.pdf.lines import Line, Page, usual_size
from hwamei.text.english.lexicon import look_up
from hwamei.text.markdown import BULLETS
from hwamei.text.scripts import is_wide
from hwamei.text.sentences.titles import is_title

_ENDS_SENTENCE = re.compile(r"[.!?:…。！？：][\"'”’)）」』]*\Z")
_ITEM = re.compile(
    r"(?:[0-9]{1,3}|[a-z])[.)] |[-–*] |\[[0-9]+\] |[(（][0-9一二三四五六七八九十a-z]{1,2}[)）]|\w{1,2}、"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LEADER = re.compile(r"(?: ?[.·]){6,} ?")
_FIRST_WORD = re.compile(r"[!-~‘-”À-ɏ]+|.")


class Flow:
    def __init__(self, pages: list[Page], chapter_starts: set[Line]) -> None:
        self._pages = pages
        self._chapter_starts = chapter_starts
        lines = [line for page in pages for line in page.lines]
        self._body_size = usual_size(lines)
        self._spellings = {word.lower() for line in lines for word in _WORD.findall(line.text)}
        # The step from line to line, in ems, where a sentence plainly runs on.
        steps = Counter(
            round((line.bottom - last.bottom) / line.size, 1)
            for last, line in itertools.pairwise(lines)
            if 0.8 < (line.bottom - last.bottom) / line.size < 3
            and not _ENDS_SENTENCE.search(last.text)
            and _is_full(last, line)
        )
        self._usual_step_em = max(steps, key=steps.__getitem__, default=1.2)

    def paragraphs(self) -> Iterator[tuple[Line, str]]:
        """Yields each paragraph with its first line. Small print at a column's foot waits for the paragraph's end."""
        paragraph: list[Line] = []
        waiting: list[Line] = []
        for lines in self._columns():
            body_end = self._body_end(lines)
            for line in lines[:body_end]:
                if paragraph and not self._continues(paragraph, line):
                    yield from self._written([paragraph, *self._grouped(waiting)])
                    paragraph, waiting = [], []
                paragraph.append(line)
            waiting += lines[body_end:]
        yield from self._written([paragraph, *self._grouped(waiting)])

    def _columns(self) -> Iterator[list[Line]]:
        for page in self._pages:
            yield from (list(lines) for _, lines in itertools.groupby(page.lines, lambda line: line.column))

    def _body_end(self, lines: list[Line]) -> int:
        end = len(lines)
        while end and (not lines[end - 1].is_upright or lines[end - 1].size < 0.93 * self._body_size):
            end -= 1
        is_all_small = not end and lines[0].is_upright
        return len(lines) if is_all_small or self._chapter_starts.intersection(lines[end:]) else end

    def _grouped(self, lines: list[Line]) -> list[list[Line]]:
        groups: list[list[Line]] = []
        for line in lines:
            if not groups or not self._continues(groups[-1], line):
                groups.append([])
            groups[-1].append(line)
        return groups

    def _continues(self, paragraph: list[Line], line: Line) -> bool:
        last = paragraph[-1]
        if line in self._chapter_starts or line.text[0] in BULLETS or not (last.is_upright and line.is_upright):
            return False
        is_under = line.column == last.column and line.top > last.top
        step_em = (line.bottom - last.bottom) / line.size
        if is_under and step_em > 1.25 * self._usual_step_em:
            return False
        if re.search(r"[a-z]-\Z", last.text) and line.text[0].islower():
            return True
        if abs(line.size - last.size) > 0.12 * line.size or last.is_row or _LEADER.search(last.text):
            return False
        if not _ENDS_SENTENCE.search(last.text):
            is_heading = is_title(last.text) and len(paragraph) == 1 and not line.text[0].islower()
            is_half_full = last.right - last.column[0] > 0.5 * (last.column[1] - last.column[0])
            is_next_item = _ITEM.match(line.text) and _ITEM.match(paragraph[0].text)
            runs_on = _is_full(last, line) or (line.text[0].islower() and is_half_full)
            return runs_on and not (is_heading or is_next_item or line.is_row)
        # After a first line, an indent is a hanging one.
        indent = (line.left - line.column[0]) - (last.left - last.column[0] if is_under else 0)
        is_indented = indent > 0.7 * line.size and not (len(paragraph) == 1 and _ITEM.match(last.text))
        return _is_full(last, line) and not (is_indented or _ITEM.match(line.text) or is_title(line.text))

    def _written(self, paragraphs: list[list[Line]]) -> Iterator[tuple[Line, str]]:
        for lines in filter(None, paragraphs):
            parts = [lines[0].text]
            for line in lines[1:]:
                last = parts[-1]
                if re.search(r"\w[-‐]\Z", last):
                    parts[-1] = self._before_break(last, line.text)
                elif not (_takes_no_space(last[-1], line.text[0]) or last.endswith(("—", "/"))):
                    parts.append(" ")
                parts.append(line.text)
            yield lines[0], _LEADER.sub(" ", "".join(parts))

    def _before_break(self, line: str, following: str) -> str:
        """Drops a line's last hyphen, unless the document or the dictionary shows it to be the word's own."""
        head, tail = re.search(r"[^\W\d_]{1,40}(?=.\Z)", line), re.match(r"[^\W\d_]+", following)
        if not head or not tail or (tail[0][0].isupper() and not head[0].isupper()):
            return line
        first, second = head[0].lower(), tail[0].lower()
        if first + second not in self._spellings:
            if f"{first}-{second}" in self._spellings:
                return line
            if not look_up(first + second) and look_up(first) and look_up(second) and len(second) > 1:
                return f"{line} " if second in ("and", "or") and line[head.start() - 1] != "-" else line
        return line[:-1]


def _is_full(line: Line, following: Line) -> bool:
    """Tells whether the next word would not have fitted on the line."""
    word = _FIRST_WORD.match(following.text)
    character_width = (following.right - following.left) / len(following.text)
    needed = (len(word[0]) + 1 if word else 1) * min(character_width, following.size)
    is_ragged = not is_wide(line.text[-1])
    slack = (
        0.12 * (line.column[1] - line.column[0]) if is_ragged and not _ENDS_SENTENCE.search(line.text) else line.size
    )
    return line.right + needed + slack > line.column[1]


def _takes_no_space(before: str, after: str) -> bool:
    return (
        (is_wide(before) or before in "“”")
        and (is_wide(after) or after in "“”")
        and (is_wide(before) or is_wide(after))
    )
