"""Keeps a document's chapters and subtitle times in step with edits to its text."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hwamei.documents.document import Chapter, Cue, Document
from hwamei.documents.positions import Edit, ScatteredEdit, Snapshot, Span

_Part = TypeVar("_Part", Chapter, Cue)

# Qt lays a whole paragraph out again at every key, which a book on one line makes unbearable.
LONGEST_LINE = 4_000
_LAST_BREAK = (re.compile(r".*(?:[。！？]+[”’」』]?|[.!?]+[\"”’]? )"), re.compile(r".*[ ，、；]"))
_NOT_SPACE = re.compile(r"\S")
# The editor would turn the first five into a line break by itself, and may swallow a byte order mark.
_AS_EDITED = {**dict.fromkeys(["\r\n", "\r", "\u2028", "\u2029", "\ufdd0", "\ufdd1"], "\n"), "\ufeff": "", "\ufffe": ""}


@dataclass(frozen=True, eq=False)
class Parts(Generic[_Part]):
    """A text's chapters or cues. Each runs to the start of the next, so no text falls outside every part."""

    items: tuple[_Part, ...]
    starts: NDArray[np.int32]
    """Positions. The items' own offsets are out of date."""

    def __len__(self) -> int:
        return len(self.items)

    def index_at(self, position: int) -> int:
        return max(0, int(np.searchsorted(self.starts, position, "right")) - 1)

    def span(self, index: int, text_length: int) -> Span:
        return Span(int(self.starts[index]), int(self.starts[index + 1]) if index + 1 < len(self) else text_length)

    def after(self, edit: Edit) -> "Parts[_Part]":
        if isinstance(edit, ScatteredEdit):
            return Parts(self.items, edit.moved_positions(self.starts))
        items, starts, removed_end = self.items, self.starts, edit.position + edit.removed
        is_gone = (starts[:-1] >= edit.position) & (starts[1:] <= removed_end)
        if edit.removed and is_gone.any():
            is_kept = np.append(~is_gone, True)
            items, starts = tuple(itertools.compress(items, is_kept)), starts[is_kept]
        moved = np.maximum(starts, removed_end) - edit.removed + edit.added
        return Parts(items, np.where(starts <= edit.position, starts, moved))

    def covering(self, snapshot: Snapshot) -> tuple[_Part, ...]:
        starts = [0, *map(snapshot.offset, self.starts[1:].tolist()), len(snapshot.text)]
        spans = zip(self.items, itertools.pairwise(starts), strict=False)
        return tuple(
            replace(item, start=start, end=end)
            for item, (start, end) in spans
            if _NOT_SPACE.search(snapshot.text, start, end)
        )


@dataclass(frozen=True, eq=False)
class Outline:
    chapters: Parts[Chapter]
    cues: Parts[Cue]

    @staticmethod
    def of(document: Document, snapshot: Snapshot) -> "Outline":
        def placed(items: Sequence[_Part]) -> Parts[_Part]:
            return Parts(tuple(items), np.array([snapshot.position(item.start) for item in items], np.int32))

        return Outline(placed(document.chapters), placed(document.cues))

    def after(self, edit: Edit) -> "Outline":
        return Outline(self.chapters.after(edit), self.cues.after(edit))

    def document(self, snapshot: Snapshot) -> Document:
        return Document(snapshot.text, self.chapters.covering(snapshot), self.cues.covering(snapshot))


NO_OUTLINE = Outline.of(Document(""), Snapshot(""))


def for_editing(document: Document, place: Span | None) -> tuple[Document, Span | None]:
    """Returns the text as the editor will hold it, with the parts' starts and the place moved to match."""
    if editable(document.text) == document.text:
        return document, place
    starts = (part.start for parts in (document.chapters, document.cues) for part in parts)
    cuts = sorted({0, len(document.text), *starts, *(place or ())})
    pieces = [editable(document.text[start:end]) for start, end in itertools.pairwise(cuts)]
    moved = dict(zip(cuts, itertools.accumulate(map(len, pieces), initial=0), strict=True))
    chapters = tuple(replace(chapter, start=moved[chapter.start]) for chapter in document.chapters)
    cues = tuple(replace(cue, start=moved[cue.start]) for cue in document.cues)
    return Document("".join(pieces), chapters, cues), place and Span(moved[place.start], moved[place.end])


def editable(text: str) -> str:
    """Gives every line one line feed, and wraps a line that is too long after a sentence."""
    for character, edited in _AS_EDITED.items():
        text = text.replace(character, edited)
    lines = text.split("\n")
    return text if max(map(len, lines)) <= LONGEST_LINE else "\n".join(map(_wrapped, lines))


def _wrapped(line: str) -> str:
    pieces, start = [], 0
    while len(line) - start > LONGEST_LINE:
        limit = start + LONGEST_LINE
        breaks = (pattern.match(line, start + LONGEST_LINE // 2, limit) for pattern in _LAST_BREAK)
        end = next((found.end() for found in breaks if found), limit)
        pieces.append(line[start:end].removesuffix(" "))
        start = end
    return "\n".join([*pieces, line[start:]])
