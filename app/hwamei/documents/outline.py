"""The chapters and subtitle times of an opened document, kept in step with edits to its text."""

import itertools
import re
from dataclasses import dataclass, replace
from typing import TypeVar

from hwamei.documents.document import Chapter, Cue, Document
from hwamei.documents.positions import Edit, Snapshot

_Part = TypeVar("_Part", Chapter, Cue)

# Qt lays a whole paragraph out again at every key, which a book on one line makes unbearable.
LONGEST_LINE = 4_000
_LAST_BREAK = (re.compile(r".*(?:[。！？]+[”’」』]?|[.!?]+[\"”’]? )"), re.compile(r".*[ ，、；]"))


@dataclass(frozen=True)
class Outline:
    """Only the start of each part counts, as a position. It runs to the next, so no text falls outside every part."""

    source: str = ""
    """The path of the file that was opened."""
    chapters: tuple[Chapter, ...] = ()
    cues: tuple[Cue, ...] = ()

    def after(self, edit: Edit) -> "Outline":
        return Outline(self.source, _moved(self.chapters, edit), _moved(self.cues, edit))

    def document(self, snapshot: Snapshot) -> Document:
        return Document(snapshot.text, _covering(self.chapters, snapshot), _covering(self.cues, snapshot))


def for_editing(document: Document, source: str) -> tuple[str, Outline]:
    """The text as the editor will hold it, and where its parts then start."""
    cuts = sorted(
        {0, len(document.text), *(part.start for parts in (document.chapters, document.cues) for part in parts)}
    )
    pieces = [editable(document.text[start:end]) for start, end in itertools.pairwise(cuts)]
    snapshot = Snapshot("".join(pieces))
    offsets = itertools.accumulate(map(len, pieces), initial=0)
    positions = {cut: snapshot.position(offset) for cut, offset in zip(cuts, offsets, strict=True)}
    return snapshot.text, Outline(
        source,
        tuple(replace(chapter, start=positions[chapter.start], end=0) for chapter in document.chapters),
        tuple(replace(cue, start=positions[cue.start], end=0) for cue in document.cues),
    )


def editable(text: str) -> str:
    """Gives every line one line feed, and wraps a line that is too long after a sentence."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "\n".join(line if len(line) <= LONGEST_LINE else _wrapped(line) for line in lines)


def _wrapped(line: str) -> str:
    pieces, start = [], 0
    while len(line) - start > LONGEST_LINE:
        limit = start + LONGEST_LINE
        breaks = (pattern.match(line, start + LONGEST_LINE // 2, limit) for pattern in _LAST_BREAK)
        end = next((found.end() for found in breaks if found), limit)
        pieces.append(line[start:end].removesuffix(" "))
        start = end
    return "\n".join([*pieces, line[start:]])


def _moved(parts: tuple[_Part, ...], edit: Edit) -> tuple[_Part, ...]:
    removed_end = edit.position + edit.removed
    kept = []
    for part, following in itertools.zip_longest(parts, parts[1:]):
        if following and edit.position <= part.start and following.start <= removed_end and edit.removed:
            continue
        if part.start <= edit.position:
            kept.append(part)
        else:
            kept.append(replace(part, start=max(part.start, removed_end) - edit.removed + edit.added))
    return tuple(kept)


def _covering(parts: tuple[_Part, ...], snapshot: Snapshot) -> tuple[_Part, ...]:
    if not parts:
        return ()
    starts = [0, *(snapshot.offset(part.start) for part in parts[1:]), len(snapshot.text)]
    spans = zip(parts, itertools.pairwise(starts), strict=True)
    return tuple(
        replace(part, start=start, end=end) for part, (start, end) in spans if snapshot.text[start:end].strip()
    )
