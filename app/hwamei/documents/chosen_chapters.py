"""Chooses which of a document's chapters are spoken. The text stays whole, so markup in the others still applies."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from hwamei.documents.document import Chapter, Document
from hwamei.documents.positions import Span
from hwamei.errors import InputError


def with_only_chapters(document: Document, numbers: Sequence[range]) -> Document:
    """Skips all but the chapters with these numbers, counted from 1. With no numbers, it skips none."""
    count = len(document.chapters)
    if numbers and not count:
        raise InputError("No chapters were found in this text. --chapter-pattern says what their titles look like.")
    if (highest := max((each[-1] for each in numbers), default=0)) > count:
        raise InputError("There is no chapter {number}. The last is chapter {count}.", number=highest, count=count)
    chosen = {number - 1 for each in numbers for number in each}
    return replace(document, chapters=skipping(document.chapters, set(range(count)) - chosen if chosen else ()))


def skipping(chapters: Iterable[Chapter], indices: Collection[int]) -> tuple[Chapter, ...]:
    """Marks these chapters as skipped, and the others as not."""
    return tuple(replace(chapter, is_skipped=index in indices) for index, chapter in enumerate(chapters))


def chosen_passages(document: Document) -> list[Span]:
    """Lists the stretches of the text that are spoken."""
    skipped = (Span(chapter.start, chapter.end) for chapter in document.chapters if chapter.is_skipped)
    return passages_between(skipped, Span(0, len(document.text)))


def passages_between(skipped: Iterable[Span], whole: Span) -> list[Span]:
    """Lists what is left of `whole` without the skipped spans, which are in order."""
    passages, start = [], whole.start
    for gap in (*skipped, Span(whole.end, whole.end)):
        if start < (end := min(gap.start, whole.end)):
            passages.append(Span(start, end))
        start = max(start, gap.end)
    return passages
