"""Buffers text that is either all there or still arriving."""

import re
from collections.abc import Iterable

from hwamei.text.markup import UNFINISHED_TAG, tag_at
from hwamei.text.scripts import LINE_BREAK

CONTEXT_LENGTH = 400
"""How far any decision looks back."""


class Incomplete(Exception):  # noqa: N818
    """The answer depends on text that has not arrived yet."""


class TextBuffer:
    """A window on the input. Indices count characters of `text`, which begins at `offset` of the whole."""

    def __init__(self, text: str | Iterable[str]) -> None:
        self.text = text if isinstance(text, str) else ""
        self.offset = 0
        self.is_complete = isinstance(text, str)
        self._pieces = iter(() if isinstance(text, str) else text)

    def require(self, index: int) -> None:
        """Raises Incomplete if the character at `index` may yet arrive."""
        if index >= len(self.text) and not self.is_complete:
            raise Incomplete

    def tag_at(self, index: int) -> re.Match[str] | None:
        """Returns the tag that begins at `index`. Raises Incomplete if one may still be arriving there."""
        if not self.is_complete and UNFINISHED_TAG.match(self.text, index):
            raise Incomplete
        return tag_at(self.text, index)

    def past_tags(self, index: int) -> int:
        """Returns the index of the first character from `index` on that is in no unspoken tag, and waits for it."""
        while (tag := self.tag_at(index)) and not tag["written"]:
            index = tag.end()
        self.require(index)
        return index

    def line_up_to(self, index: int) -> str:
        return LINE_BREAK.split(self.text[max(index - CONTEXT_LENGTH, 0) : index])[-1]

    def extend(self, position: int) -> int:
        """Waits for the next piece and forgets what lies well before `position`. Returns its new index."""
        piece = next(self._pieces, None)
        if piece is None:
            self.is_complete = True
            return position
        forgotten = min(max(position - CONTEXT_LENGTH, 0), len(self.text))
        self.text = self.text[forgotten:] + piece
        self.offset += forgotten
        return position - forgotten
