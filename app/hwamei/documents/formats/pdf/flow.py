"""Joins lines into paragraphs, across columns and pages, and makes hyphenated words whole."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from hwamei.documents.formats.pdf.floats import CAPTION
from hwamei.documents.formats.pdf.headings import BodyType, Paragraph, is_numbered, is_references
from hwamei.documents.formats.pdf.layout import Line
from hwamei.text.english.lexicon import look_up
from hwamei.text.markdown import BULLETS
from hwamei.text.scripts import is_wide
from hwamei.text.sentences.titles import is_title

_ENDS_SENTENCE = re.compile(r"[.!?:…。．！？：][\"'”’)）」』]*\Z")
_ITEM = re.compile(
    r"(?:[0-9]{1,3}|[a-z])[.)] |[-–*] |\[[0-9]+\] |[(（][0-9一二三四五六七八九十a-z]{1,2}[)）]|\w{1,2}、"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LEADER = re.compile(r"(?: ?[.·]){6,} ?")
_FIRST_WORD = re.compile(r"[!-~‘-”À-ɏ]+|.")
_LONGEST_INTERRUPTION = 2_000
"""In lines."""


class Flow:
    def __init__(self, lines: list[Line], body: BodyType, chapter_starts: set[Line]) -> None:
        self._lines = lines
        self._chapter_starts = chapter_starts
        self._set_off = set(filter(body.sets_off, lines))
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

    def paragraphs(self) -> Iterator[Paragraph]:
        """Yields the paragraphs. A footnote, a caption or a table waits for the end of the one that it interrupts."""
        paragraph: list[Line] = []
        waiting: list[Line] = []
        index = 0
        while index < len(self._lines):
            if paragraph and not self._continues(paragraph, self._lines[index]):
                if resumed := self._resumption(paragraph, index):
                    waiting += self._lines[index:resumed]
                    index = resumed
                else:
                    yield from self._written([paragraph, *self._grouped(waiting)])
                    paragraph, waiting = [], []
            paragraph.append(self._lines[index])
            index += 1
        yield from self._written([paragraph, *self._grouped(waiting)])

    def _resumption(self, paragraph: list[Line], start: int) -> int | None:
        """Returns the index of the line with which a paragraph goes on, after floats, notes or small print."""
        last = paragraph[-1]
        if last.is_floating or last in self._set_off:
            return None
        has_small_print = False
        note: Line | None = None
        for index in range(start, min(start + _LONGEST_INTERRUPTION, len(self._lines))):
            line = self._lines[index]
            if line in self._chapter_starts or (is_references(line.text) and not line.is_floating):
                break
            # A footnote or a table may be in the body's size.
            note = line if line.has_note_mark or line.is_row or (note and line.is_under(note, 0.6)) else None
            if line.is_upright and not line.is_floating:
                if line.size > 0.94 * last.size and not note and len(line.text) > 1:
                    # Small print in the middle of a column is a quotation or a listing, and is read in its place.
                    is_quotation = has_small_print and _is_further_down(last, line)
                    return index if not is_quotation and self._continues(paragraph, line) else None
                has_small_print = True
        return None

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
        if line.is_floating != last.is_floating or (line.is_floating and (line.is_row or CAPTION.match(line.text))):
            return False
        is_under = _is_further_down(last, line)
        step_em = (line.bottom - last.bottom) / line.size
        if is_under and step_em > 1.25 * self._usual_step_em:
            # A sentence may go on below a figure, or below a line that a formula makes taller.
            goes_on = line.text[0].islower() or (not line.text[0].isupper() and line.left < last.left + line.size)
            is_cut = last.width_em > 14 and _is_full(last, line) and not _ENDS_SENTENCE.search(last.text)
            if not (goes_on and is_cut) or last in self._set_off or is_numbered(line.text):
                return False
        if (
            re.search(r"[a-z]-\Z", last.text)
            and line.text[0].islower()
            and line.size > 0.94 * last.size
            and (is_under or not line.is_row)
        ):
            return True
        if not -0.12 < (last.size - line.size) / last.size < (0.12 if is_under and step_em < 2 else 0.06):
            return False
        if last.is_row or _LEADER.search(last.text) or self._parts_heading(paragraph, line):
            return False
        if last in self._set_off and line in self._set_off and is_under and _is_second_line(paragraph, line):
            return True
        if not _ENDS_SENTENCE.search(last.text):
            is_heading = is_title(last.text) and len(paragraph) == 1 and not line.text[0].islower()
            is_half_full = last.right - last.column[0] > 0.5 * (last.column[1] - last.column[0])
            is_next_item = _ITEM.match(line.text) and _ITEM.match(paragraph[0].text)
            runs_on = (
                _is_full(last, line) or _is_justified(paragraph, line) or (line.text[0].islower() and is_half_full)
            )
            return runs_on and not (is_heading or is_next_item or line.is_row)
        # After a first line, an indent is a hanging one.
        indent = (line.left - line.column[0]) - (last.left - last.column[0] if is_under else 0)
        is_indented = indent > 0.7 * line.size and not (len(paragraph) == 1 and _ITEM.match(last.text))
        is_heading = is_title(line.text) or (is_numbered(line.text) and not _is_full(line, line))
        return _is_full(last, line) and not (is_indented or _ITEM.match(line.text) or is_heading)

    def _parts_heading(self, paragraph: list[Line], line: Line) -> bool:
        """Tells whether a heading ends or begins between a paragraph and the next line."""
        last = paragraph[-1]
        if is_references(last.text) or is_references(line.text):
            return True
        if line.text[0].islower():
            return False
        if len(paragraph) <= 3 and self._set_off.issuperset(paragraph):
            is_other_level = is_numbered(line.text) or (
                last.text.isupper() and not line.text.isupper() and last.text.isascii()
            )
            return line not in self._set_off or is_other_level
        is_heading = line in self._set_off and last not in self._set_off
        return is_heading and bool(is_numbered(line.text) or _ENDS_SENTENCE.search(last.text))

    def _written(self, paragraphs: list[list[Line]]) -> Iterator[Paragraph]:
        for lines in filter(None, paragraphs):
            parts = [lines[0].text]
            for line in lines[1:]:
                last = parts[-1]
                if re.search(r"\w[-‐]\Z", last):
                    parts[-1] = self._before_break(last, line.text)
                elif not (_takes_no_space(last[-1], line.text[0]) or _breaks_in_word(last, line.text)):
                    parts.append(" ")
                parts.append(line.text)
            yield Paragraph(_LEADER.sub(" ", "".join(parts)), lines)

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


def _is_further_down(last: Line, line: Line) -> bool:
    return line.column == last.column and line.top > last.top


def _is_second_line(heading: list[Line], line: Line) -> bool:
    """Tells whether a numbered heading runs on to a line in the same type."""
    return is_numbered(heading[0].text) and line.font == heading[-1].font and heading[-1].width_em > 10


def _is_justified(paragraph: list[Line], line: Line) -> bool:
    """Tells whether a paragraph's last line ends where its neighbour does, as in text that is set narrower."""
    last = paragraph[-1]
    return last.width_em > 12 and any(
        abs(other.right - last.right) < last.size / 5 for other in (*paragraph[-2:-1], line)
    )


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


def _breaks_in_word(line: str, following: str) -> bool:
    """Tells whether a line ends at a dash, a slash, or a dot inside a web address."""
    is_in_address = following[0].islower() and re.search(r"(?:://|\bwww)[^ )]*\.\Z", line)
    return line.endswith(("—", "/")) or bool(is_in_address)


def _takes_no_space(before: str, after: str) -> bool:
    return (
        (is_wide(before) or before in "“”")
        and (is_wide(after) or after in "“”")
        and (is_wide(before) or is_wide(after))
    )
