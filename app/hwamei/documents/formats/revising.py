"""Replaces spans of a document's text, and moves its chapters to match."""

import bisect
import itertools
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hwamei.documents.document import Chapter, Document

_NOT_SPACE = re.compile(r"\S")


class Replacement(NamedTuple):
    start: int
    end: int
    text: str = ""


def revised(document: Document, replacements: Iterable[Replacement]) -> Document:
    """Applies replacements that do not overlap. A chapter that is left with no text is dropped."""
    if not (ordered := sorted(replacements)):
        return document
    kept_starts = [0, *(each.end for each in ordered)]
    pieces = (document.text[start : each.start] + each.text for start, each in zip(kept_starts, ordered, strict=False))
    text = "".join(pieces) + document.text[kept_starts[-1] :]
    if not document.text.endswith("\n"):
        text = text.rstrip("\n")
    shifts = [0, *itertools.accumulate(len(each.text) - (each.end - each.start) for each in ordered)]

    def moved(offset: int) -> int:
        passed = bisect.bisect_right(kept_starts, offset) - 1
        return (min(offset, ordered[passed].start) if passed < len(ordered) else offset) + shifts[passed]

    kept = [each for each in document.chapters if _NOT_SPACE.search(text, moved(each.start), moved(each.end))]
    bounds = itertools.pairwise([0, *(moved(chapter.start) for chapter in kept[1:]), len(text)])
    chapters = tuple(Chapter(chapter.title, *span) for chapter, span in zip(kept, bounds, strict=False))
    return replace(document, text=text, chapters=chapters)
