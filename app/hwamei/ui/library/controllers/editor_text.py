"""Keeps the editor's text and the open document in step."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from hwamei.documents.document import MAX_CHARACTERS, Cue, too_long
from hwamei.documents.editing import OpenDocument
from hwamei.documents.outline import Outline, Parts, editable
from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.text.directing import Change
from hwamei.ui.core.services import Controller, Services

_REMEMBERED_STEPS = 2_000


class EditorText(Controller):
    """Owns the QTextDocument, applies its edits to the open document, and undoes places with the text."""

    edited = Signal(object)
    """An Edit. It is empty if only the times of cues have changed."""
    place_changed = Signal()
    replaced = Signal()
    """Another document has taken the place of the text."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.document = QTextDocument(self)
        self.document.setDocumentLayout(QPlainTextDocumentLayout(self.document))
        self.current = OpenDocument(services.studio.documents)
        self._history: dict[int, tuple[Outline, Span | None, tuple[Span, ...], tuple[Span, ...]]] = {}
        """What Undo and Redo bring back with the text, by the number of steps that can then be undone."""
        self._undo_steps = 0
        self._is_new_step = self._is_writing = False
        self.document.undoCommandAdded.connect(self._on_new_step)
        self.document.contentsChange.connect(self._on_change)

    @property
    def place(self) -> Span | None:
        """The sentence being spoken, or the one at which listening stopped."""
        return self.current.place

    def snapshot(self) -> Snapshot:
        return self.current.snapshot()

    def show(self, current: OpenDocument) -> None:
        self.current, self._is_writing = current, True
        self.document.setPlainText(current.snapshot().text)
        self._history, self._undo_steps, self._is_new_step, self._is_writing = {}, 0, False, False
        self.replaced.emit()
        self.place_changed.emit()

    def set_place(self, place: Span | None, *, is_finished: bool = False) -> None:
        if (place, is_finished) != (self.current.place, self.current.is_finished):
            self.current.place, self.current.is_finished = place, is_finished
            self.place_changed.emit()

    def write(self, span: Span, text: str) -> None:
        self.cursor_over(span).insertText(text)

    def write_all(self, changes: Sequence[Change]) -> bool:
        """Makes the changes as one step for Undo. Returns whether anything was written."""
        snapshot, current = self.snapshot(), self.current
        placed = [(snapshot.span(start, end), text) for start, end, text in changes if text != snapshot.text[start:end]]
        if current.length + sum(len(text) - span.end + span.start for span, text in placed) > MAX_CHARACTERS:
            self.services.notices.report(too_long())
            return False
        if placed:
            self._write(placed)
        return bool(placed)

    def write_cues(self, cues: Parts[Cue], span: Span, text: str) -> None:
        """Replaces a span, which may be empty, and gives the resulting text other cues, as one step for Undo."""
        self._write([(span, text)], cues)

    def _write(self, placed: Sequence[tuple[Span, str]], cues: Parts[Cue] | None = None) -> None:
        current = self.current
        self._history[self._undo_steps] = current.outline, current.place, current.earlier_places, current.bookmarks
        edit = current.replace_many(placed)
        if cues:
            current.set_outline(replace(current.outline, cues=cues))
        cursor, self._is_writing = self.cursor_over(Span(edit.position, edit.position)), True
        cursor.beginEditBlock()
        for span, text in reversed(placed):
            cursor.setPosition(span.start)
            cursor.setPosition(span.end, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(text)
        if not (edit.removed or edit.added):  # Qt keeps a step only for a change of text.
            cursor.insertText(" ")
            cursor.deletePreviousChar()
        cursor.endEditBlock()
        self._undo_steps, self._is_new_step, self._is_writing = self.document.availableUndoSteps(), False, False
        self.place_changed.emit()
        self.edited.emit(edit)

    def paste(self, cursor: QTextCursor, text: str) -> None:
        with self.services.notices.reporting():
            if len(text) + self.current.length - (cursor.selectionEnd() - cursor.selectionStart()) > MAX_CHARACTERS:
                raise too_long()
            cursor.insertText(editable(text))

    def cursor_over(self, span: Span) -> QTextCursor:
        """Returns a cursor that selects the span, or as much of it as the text has."""
        cursor, last = QTextCursor(self.document), self.document.characterCount() - 1
        cursor.setPosition(min(span.start, last))
        cursor.setPosition(min(span.end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _on_new_step(self) -> None:
        self._is_new_step = True

    def _on_change(self, position: int, removed: int, _added: int) -> None:
        if self._is_writing:
            return
        current, steps = self.current, self.document.availableUndoSteps()
        # Qt's counts may take in the end of the last paragraph, which is no character.
        span = Span(position, min(position + removed, current.length))
        end = span.end + self.document.characterCount() - 1 - current.length
        typed = self.cursor_over(Span(position, end)).selectedText().replace("\u2029", "\n").replace("\u2028", "\n")
        before = current.outline, current.place, current.earlier_places, current.bookmarks
        edit = current.replace(span, typed)
        if steps != self._undo_steps:
            self._history[self._undo_steps] = before
            if not self._is_new_step and steps in self._history:
                outline, place, earlier_places, bookmarks = self._history[steps]
                if edit or outline.cues.items != current.outline.cues.items:
                    current.set_outline(outline)
                    edit = edit or Edit(position, 0, 0)
                current.bookmarks = max(bookmarks, current.bookmarks, key=len)
                current.earlier_places = max(current.earlier_places, earlier_places, key=len)
                current.place = current.place if current.place and current.place.end > current.place.start else place
            if len(self._history) > _REMEMBERED_STEPS:
                del self._history[min(self._history)]
        self._undo_steps, self._is_new_step = steps, False
        if current.place != before[1]:
            self.place_changed.emit()
        if edit:
            self.edited.emit(edit)


def selected_span(cursor: QTextCursor) -> Span | None:
    return Span(cursor.selectionStart(), cursor.selectionEnd()) if cursor.hasSelection() else None
