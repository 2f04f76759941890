"""Finds the gap at the cursor that a pause can go into, and how long it is without one."""

import re

from hwamei.text import pauses
from hwamei.text.directing import Change
from hwamei.text.markdown import HEADING_MARK, ITEM_MARK, starts_line
from hwamei.text.markup import MAX_TAG_LENGTH, TAG, has_words, kind_of, pause_seconds, pause_tag_after, written_tag
from hwamei.text.scripts import HAN_CHARACTER, LATIN, LINE_BREAK
from hwamei.text.sentences.directions import spans_between

_REST_OF_WORD = re.compile(rf"(?<=[0-9{LATIN}])(?:[0-9{LATIN}%]|['’.,:-](?=[0-9{LATIN}]))*")
_CLOSING_MARKS = re.compile(r"(?<=\S)(?:[.,;:!?…，。、；：！？”’」』）)》]|[*_\"]+(?![\w*]))*")
_BLOCK_MARKS = re.compile(rf"(?:>[ \t]?)*(?:{HEADING_MARK}|{ITEM_MARK})?[ \t\u3000]*")
_CLAUSE_END = re.compile(r"[,;:，、；：—][”’*_]*\Z")
_NEAR_CHARACTERS = 2 * MAX_TAG_LENGTH


class Gap:
    """The place between two words at a cursor. Inside a word or before punctuation, it is the one just after."""

    def __init__(self, text: str, cursor: int) -> None:
        first = max(cursor - _NEAR_CHARACTERS, 0)
        self._origin, self._near = first, text[first : cursor + _NEAR_CHARACTERS]
        self._index = _gap_at(self._near, cursor - first)
        ending_here = (tag for tag in TAG.finditer(self._near, 0, self._index) if tag.end() == self._index)
        own = next((tag for tag in ending_here if kind_of(tag) == "pause"), None)
        self._tag = own or pause_tag_after(self._near, self._index)
        if self._tag and LINE_BREAK.search(self._near, self._index, self._tag.start()):
            self._tag = None

    @property
    def pause_s(self) -> float | None:
        """The length of the pause that is written there, if one is. Raises InputError if it is unusable."""
        return self._tag and pause_seconds(self._tag)

    @property
    def natural_s(self) -> float:
        """About how long the voice pauses there by itself, at normal speed."""
        start, end = self._tag.span() if self._tag else (self._index, self._index)
        text = self._near[:start] + self._near[end:]
        index = len(text[:start].rstrip(" \t\n\u3000#>-"))
        for span in spans_between(text, max(index - 1, 0), index):
            if span.has_words and not has_words(text, index, max(span.end, index)):
                return span.pause_after_s / span.directions[-1][1].speed
        return pauses.CLAUSE_S if _CLAUSE_END.search(text, max(index - 4, 0), index) else 0.0

    def with_pause(self, pause_s: float | None) -> list[Change]:
        """Sets the pause. None is the natural one."""
        in_chinese = HAN_CHARACTER.search(self._near, max(self._index - 40, 0), self._index + 40) is not None
        unit = "秒" if in_chinese else "s"
        written = "" if pause_s is None else written_tag("pause", f"{pause_s:g}{unit}", in_chinese=in_chinese)
        start, end = self._tag.span() if self._tag else (self._index, self._index)
        return [Change(self._origin + start, self._origin + end, written)]


def _gap_at(text: str, index: int) -> int:
    index = next((tag.end() for tag in TAG.finditer(text) if tag.start() < index < tag.end()), index)
    # Markdown knows a heading or an item by what begins its line.
    line_start = text.rfind("\n", 0, index) + 1
    if (marks := _BLOCK_MARKS.match(text, line_start)) and starts_line(text, line_start) and index <= marks.end():
        return marks.end()
    for pattern in (_REST_OF_WORD, _CLOSING_MARKS):
        index = found.end() if (found := pattern.match(text, index)) else index
    return len(text[:index].rstrip(" \t"))
