"""The text being worked on and the place in it. Both are saved within a second of any change."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from hwamei.documents.document import MAX_CHARACTERS, Document
from hwamei.documents.outline import Outline, editable, for_editing
from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.ui.logic.editing.draft_files import DraftFiles
from hwamei.ui.logic.notices import Notices
from hwamei.ui.logic.tasks import Tasks

_SAVE_DELAY_MS = 700


class Draft(QObject):
    edited = Signal(object)
    """An Edit."""
    place_changed = Signal()
    replaced = Signal()
    """Another document has taken the place of the text."""

    def __init__(self, home: Path, tasks: Tasks, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.document = QTextDocument(self)
        self.document.setDocumentLayout(QPlainTextDocumentLayout(self.document))
        self.outline = Outline()
        self.place: Span | None = None
        """The sentence being spoken, or the one at which listening stopped."""
        self._home = home
        self._tasks = tasks
        self._notices = notices
        self._files = DraftFiles(home)
        self._lock = QLockFile(str(home / "draft.lock"))
        self._is_kept = self._is_failing = False
        self._snapshot: Snapshot | None = None
        self._length = 0
        self._changes = self._text_changed_at = self._saved_changes = 0
        self._opening = Job()
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_DELAY_MS)
        self._timer.timeout.connect(self._save_in_background)
        self.document.contentsChange.connect(self._on_change)

    def restore(self) -> None:
        """Only one window at a time keeps the draft, or each would overwrite the other's."""
        with contextlib.suppress(OSError):
            self._home.mkdir(parents=True, exist_ok=True)
        self._lock.setStaleLockTime(0)
        if not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError:
            self._notices.tell(Message("Hwamei is open in another window too, so the text here will not be kept."))
            return
        self._is_kept = True
        with self._notices.reporting():
            text, outline = self._files.load_draft()
            self.document.setPlainText(text)
            self.outline = outline
            place = self._files.load_place()
            self.set_place(place if place and 0 <= place.start <= place.end <= self._length else None)
            self._saved_changes = self._changes
            self.replaced.emit()

    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or Snapshot(self.document.toPlainText())
        return self._snapshot

    def as_document(self) -> Document:
        return self.outline.document(self.snapshot())

    def set_place(self, place: Span | None) -> None:
        if place != self.place:
            self.place = place
            self._save_soon()
            self.place_changed.emit()

    def open(self, path: Path) -> None:
        def read(_: Job) -> tuple[str, Outline]:
            from hwamei.documents.formats import read_document

            return for_editing(read_document(path), str(path.absolute()))

        self._opening.cancel()
        self._opening = self._tasks.start(read, lambda opened: self.replace(*opened))

    def replace(self, text: str, outline: Outline | None = None) -> None:
        """One step, which Undo takes back."""
        self.write(Span(0, self._length), text)
        self.outline = outline or Outline()
        self.set_place(None)
        self.replaced.emit()

    def write(self, span: Span, text: str) -> None:
        cursor = QTextCursor(self.document)
        cursor.setPosition(span.start)
        cursor.setPosition(span.end, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text)

    def paste(self, cursor: QTextCursor, text: str) -> None:
        with self._notices.reporting():
            if len(text) + self._length - (cursor.selectionEnd() - cursor.selectionStart()) > MAX_CHARACTERS:
                raise InputError(
                    "The text is longer than {limit} characters. Split it into smaller files.",
                    limit=f"{MAX_CHARACTERS:,}",
                )
            cursor.insertText(editable(text))

    def close(self) -> None:
        self._timer.stop()
        with self._notices.reporting():
            self._saver()()
        self._is_kept = False
        self._lock.unlock()

    def _on_change(self, position: int, removed: int, added: int) -> None:
        edit = Edit(position, removed, added)
        old_length, self._length = self._length, self.document.characterCount() - 1
        self._snapshot = None
        self._save_soon()
        self._text_changed_at = self._changes
        if position == 0 and removed >= old_length:
            self.outline = Outline()
            self.set_place(None)
        else:
            self.outline = self.outline.after(edit)
            if self.place:
                self.set_place(edit.moved(self.place) or Span(position, position))
        self.edited.emit(edit)

    def _save_soon(self) -> None:
        self._changes += 1
        if not self._timer.isActive():
            self._timer.start()

    def _save_in_background(self) -> None:
        save, changes = self._saver(), self._changes

        def note_success(_: None) -> None:
            self._saved_changes, self._is_failing = changes, False

        self._tasks.start(lambda _: save(), note_success, on_failure=self._on_save_failed)

    def _on_save_failed(self, error: Exception) -> None:
        """A full disk is reported once, not at every key."""
        if not self._is_failing:
            self._notices.report(error)
        self._is_failing = True

    def _saver(self) -> Callable[[], None]:
        """Takes what is unsaved now, and returns a function that writes it from any thread."""
        steps = []
        if self._is_kept and self._text_changed_at > self._saved_changes:
            # Unlike the plain text, the raw text keeps no-break spaces.
            text = self.document.toRawText().replace("\u2029", "\n")
            steps.append(partial(self._files.save_draft, self._changes, text, self.outline))
        if self._is_kept and self._changes > self._saved_changes:
            steps.append(partial(self._files.save_place, self._changes, self.place))

        def save() -> None:
            for step in steps:
                step()

        return save
