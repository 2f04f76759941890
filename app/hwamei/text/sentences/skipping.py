"""Finds the passages that are not spoken: a language model's reasoning, a list of references, a stage direction."""

import re

from hwamei.text.citations import continues_entry, heads_references, is_prose, starts_entry
from hwamei.text.markup import tags_between
from hwamei.text.scripts import LINE_BREAK, LINE_BREAKS
from hwamei.text.sentences.buffer import CONTEXT_LENGTH, TextBuffer
from hwamei.text.sentences.lines import is_heading
from hwamei.text.stage_directions import BRACKETED, CONTEXT_CHARACTERS, UNFINISHED_BRACKETS, is_stage_direction

_REASONING = re.compile(r"(?<!`)<(/?)(think|thinking|thought|reasoning)>")
_NAMES_THE_TAG = re.compile(r" ?(?:(?:and|tags?|blocks?|tokens?)\b|标签|和|与|…|\.\.\.)")
_USUAL_ENTRY, _LONGEST_ENTRY = 300, 1_000
_BLANK_LINE = re.compile(rf"(?>{LINE_BREAK.pattern})[ \t]*(?:{LINE_BREAK.pattern})")
_AFTER_REFERENCES = (
    r"(?i:appendi|acknowledg|supplement|about the author|index\b|(?:figure|fig\.|table) ?[0-9])"
    r"|附\s*[录錄]|致\s*[谢謝]|作者简介|后记|[图表] ?[0-9]"
)
_MOST_STRAY_LINES = 6
_OPENING_BRACKET = re.compile(r"[(（\[【]")


def reasoning_end(buffer: TextBuffer, index: int) -> int | None:
    """Returns the end of the <think> block at `index`, if one begins there, and waits for it."""
    text = buffer.text
    if not (tag := _REASONING.match(text, index)):
        return None
    starts_line = not buffer.line_up_to(index).strip()
    if tag[1]:  # Some servers put the opening tag in the prompt.
        return tag.end() if starts_line else None
    closing = f"</{tag[2]}>"
    if (end := text.find(closing, tag.end())) >= 0:
        return None if _NAMES_THE_TAG.match(text, tag.end()) and end < tag.end() + 20 else end + len(closing)
    buffer.require(len(text))
    # A reply that was cut off may never close its block, whereas prose only mentions the tag.
    is_reply = not buffer.offset and not text[:index].strip("\ufeff \r\n") and not _NAMES_THE_TAG.match(text, tag.end())
    return len(text) if is_reply else None


def past_reasoning(buffer: TextBuffer, index: int) -> int:
    """Moves an index of a whole text out of the <think> block that it lies in."""
    opening = max(buffer.text.rfind(tag, 0, index) for tag in ("<think", "<thought>", "<reasoning>"))
    return max(index, (opening >= 0 and reasoning_end(buffer, opening)) or 0)


def next_stage_direction(buffer: TextBuffer, start: int, end: int) -> re.Match[str] | None:
    """Finds the first stage direction that opens between two indices, and waits for one that may be arriving."""
    text = buffer.text
    for bracket in _OPENING_BRACKET.finditer(text, start, end):
        if UNFINISHED_BRACKETS.match(text, bracket.start()):
            buffer.require(len(text))
        if found := BRACKETED.match(text, bracket.start()):
            buffer.require(found.end() + CONTEXT_CHARACTERS - 1)
            is_in_tag = any(tag.start() < found.start() < tag.end() for tag in tags_between(text, start, end))
            if not is_in_tag and is_stage_direction(found):
                return found
    return None


class ReferenceList:
    """Follows a text line by line, and tells which lines are entries under a heading such as References."""

    def __init__(self) -> None:
        self._spare_lines = 0
        """How many more lines that are no entries the list outlasts, such as a page's footer."""
        self._has_begun = self._runs_on = False

    def entry_end(self, buffer: TextBuffer, index: int, line_breaks: int) -> int | None:
        """Returns the end of the line at `index` if it belongs to an entry. It may wait for more text."""
        text = buffer.text
        if not line_breaks and not self._runs_on:
            return None
        if not self._spare_lines:
            above = text[max(index - CONTEXT_LENGTH, 0) : index].rstrip(f"{LINE_BREAKS} \t\u3000=-")
            if not heads_references(LINE_BREAK.split(above[-80:])[-1]):
                return None
        buffer.require(index + _LONGEST_ENTRY)
        if not self._spare_lines:
            self._spare_lines, self._has_begun, self._runs_on = _MOST_STRAY_LINES // 2, False, False
        ahead = text[index : index + _LONGEST_ENTRY]
        line = LINE_BREAK.split(ahead)[0]
        if is_heading(line) or re.match(_AFTER_REFERENCES, line):
            self._spare_lines, self._runs_on = 0, False
            return None
        # An entry that is wrapped, or broken by a page, may reach its year only some lines on.
        entry = ahead[: max(len(line), _USUAL_ENTRY)]
        is_entry = starts_entry(entry) and not is_prose(_BLANK_LINE.split(entry)[0] if len(line) < 130 else line)
        runs_on = self._runs_on and line_breaks < 2 and not is_prose(line)
        if not (is_entry or runs_on or (self._has_begun and continues_entry(line))):
            self._spare_lines, self._runs_on = self._spare_lines - 1, False
            return None
        self._spare_lines, self._has_begun = _MOST_STRAY_LINES, True
        is_cut = len(line) == _LONGEST_ENTRY
        self._runs_on = is_cut or not re.search(r"(?:[a-z0-9)\]][.．]|[。）]|://\S+)\s*\Z", line[-200:])
        return index + len(line)
