"""Knows where the open document's chapters and body begin and which chapters are chosen, and changes them."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from hwamei.documents.chosen_chapters import passages_between, skipping
from hwamei.documents.document import Chapter, Document
from hwamei.documents.front_matter import body_start
from hwamei.documents.outline import Outline
from hwamei.documents.positions import Snapshot, Span
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.library.controllers.editor_text import EditorText

_LONGEST_TITLE = 200


class Contents(Controller):
    changed = Signal()
    """The chapters are others now, or others are chosen."""

    def __init__(self, services: Services, text: EditorText) -> None:
        super().__init__(services)
        self.text = text
        self._body: tuple[Outline | None, int] = None, 0
        """Where the body begins, and the outline that this holds for. Every edit makes another outline."""

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        """Their offsets are out of date after an edit. `chapter_span` gives their positions."""
        return self.text.current.outline.chapters.items

    def chapter_span(self, index: int) -> Span:
        return self.text.current.outline.chapters.span(index, self.text.current.length)

    def chapter_starts_in(self, span: Span) -> list[int]:
        starts = self.text.current.outline.chapters.starts
        return list(map(int, starts[(starts >= span.start) & (starts < span.end)]))

    def skipped_spans(self, except_at: int = -1) -> list[Span]:
        """Lists the stretches that are not chosen. A reading that the user starts in one hears that chapter out."""
        spared = self.text.current.outline.chapters.index_at(except_at) if except_at >= 0 else -1
        spans: list[Span] = []
        for index, chapter in enumerate(self.chapters):
            if chapter.is_skipped and index != spared:
                start, end = self.chapter_span(index)
                spans.append(Span(spans.pop().start if spans and spans[-1].end == start else start, end))
        return spans

    def chosen_after(self, index: int, step: int) -> int | None:
        """Returns the next chosen chapter in the direction of `step`, which is 1 or -1."""
        others = range(index + step, len(self.chapters) if step > 0 else -1, step)
        return next((other for other in others if not self.chapters[other].is_skipped), None)

    def first_position(self, *, past_front_matter: bool = True) -> int:
        """Returns where listening begins: in the first chosen chapter, and in Read where the book's body does."""
        is_reading = past_front_matter and self.services.places.current is Place.READ
        return self.chosen_from(self._body_start() if is_reading else 0)

    def chosen_from(self, position: int) -> int:
        """Returns the first position from this one on that is in a chosen chapter, going round the end."""
        skipped, end = self.skipped_spans(), self.text.current.length
        passages = passages_between(skipped, Span(position, end)) or passages_between(skipped, Span(0, position))
        return passages[0].start if passages else 0

    def skip(self, indices: Collection[int]) -> None:
        """Leaves these chapters out of listening and of exports, and takes the others in."""
        if (chapters := skipping(self.chapters, indices)) != self.chapters:
            outline = self.text.current.outline
            self.text.current.set_outline(replace(outline, chapters=replace(outline.chapters, items=chapters)))
            self._announce_change()

    def line_at(self, position: int) -> str:
        """Returns the line at a position if it could be a chapter's title."""
        line = self.text.document.findBlock(position).text().strip()
        return line if len(line) <= _LONGEST_TITLE else ""

    def split_like(self, position: int) -> None:
        """Finds the chapters afresh, at the lines that look like the one at that position."""
        before, snapshot, line = self.text.current.as_document(), self.text.snapshot(), self.line_at(position)

        def work(_: Job) -> Document:
            from hwamei.documents.formats.chapters import with_chapters_like  # Its patterns are slow to compile.

            return with_chapters_like(before, [line])

        def on_found(document: Document) -> None:
            if self._take_chapters(document, snapshot):
                found = Message("Chapters found: {count}.", count=len(document.chapters))
                self.services.notices.offer(found, Message("Undo"), partial(self._take_chapters, before, snapshot))

        self.services.tasks.start(work, on_found)

    def _body_start(self) -> int:
        if self._body[0] is not (outline := self.text.current.outline):
            self._body = outline, self.text.snapshot().position(body_start(self.text.current.as_document()))
        return self._body[1]

    def _take_chapters(self, document: Document, snapshot: Snapshot) -> bool:
        current = self.text.current
        if snapshot is not current.snapshot():
            return False
        current.set_outline(Outline.of(document, snapshot))
        self._announce_change()
        return True

    def _announce_change(self) -> None:
        self.changed.emit()
        self.text.place_changed.emit()  # The place is in another chapter now, and this has the document saved.
