"""Lists, opens and saves the library's documents."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.documents.editing import OpenDocument
from hwamei.documents.entry import Entry
from hwamei.documents.history import Version
from hwamei.documents.library import Listing, UnknownDocumentError
from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.system import storage
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.library.controllers.exports import Exports
from hwamei.ui.voices.controllers.selection import VoiceSelection

_SAVE_DELAY_MS = 700
_POLL_MS = 1000


class Documents(Controller):
    """Holds the list and the open document, which it saves within a second of any change."""

    listed = Signal()
    opening_ended = Signal()
    """Opening a document has succeeded, failed or been cancelled."""

    def __init__(self, services: Services, voices: VoiceSelection) -> None:
        super().__init__(services)
        self.text = EditorText(services)
        self.exports = Exports(services)
        self.all: tuple[Entry, ...] = ()
        self.deleted: tuple[Entry, ...] = ()
        self._library = services.studio.documents
        self.voices = voices
        self._listing: Job | None = None
        self._opening = Job()
        self._selecting_id = ""
        self._revision: str | None = None
        self._told_problems: set[Message] = set()
        self._is_failing = self._wants_newest = self._may_be_stale = False
        self._save_timer = make_timer(self, _SAVE_DELAY_MS, self._save_in_background)
        self._poll_timer = make_timer(self, _POLL_MS, self._poll, repeats=True)
        voices.listed.connect(self._poll)
        for signal in (
            self.text.edited,
            self.text.place_changed,
            voices.selection_changed,
            services.preferences.changed,
        ):
            signal.connect(self._on_change)

    @property
    def entry(self) -> Entry:
        """The open document's entry, with any title that it has been given since."""
        opened = self.text.current.entry
        return next((entry for entry in self.all if entry.id == opened.id), opened)

    @property
    def wanted_id(self) -> str:
        """The id of the open document, or of one that is being opened in its place."""
        return self._selecting_id or self.text.current.entry.id

    def start(self) -> None:
        """Opens the last document, and lists the others in the background."""
        try:
            self._show(OpenDocument(self._library, self.services.preferences.values.document))
        except HwameiError as error:
            if not isinstance(error, UnknownDocumentError):
                self._told_problems.add(error.message)
                self.services.notices.report(error)
        self._wants_newest = not self.entry.id
        self._poll_timer.start()

    def new(self) -> None:
        self._cancel_opening()
        self._show(OpenDocument(self._library))

    def select(self, document_id: str) -> None:
        self._cancel_opening()
        if document_id != self.text.current.entry.id:
            self._open(lambda _: document_id)
            self._selecting_id = document_id

    def open_file(self, path: Path) -> None:
        # What was typed a moment ago is the older document, however soon the file is read.
        self.save()
        self._open(lambda job: self._library.add_file(path, job, reuse=True).id, path)

    def read_again(self, *, encoding: str | None = None, language: str | None = None) -> None:
        """Imports the document's file again in another way. The first import stays if it was edited."""
        if not self.save():
            return
        old = self.text.current.entry
        encoding, language = encoding or old.encoding or None, language or next(iter(old.languages), None)

        def read(job: Job) -> str:
            new = self._library.add_file(Path(old.source), job, encoding=encoding, language=language)
            if old.revision == old.origin:
                self._library.delete(old.id)
            return new.id

        self._open(read, Path(old.source))

    def rename(self, title: str) -> bool:
        with self.services.notices.reporting():
            if self.save():
                self._library.rename(self.entry.id, title)
                self._poll()
                return True
        return False

    def save_text_as(self, path: Path) -> None:
        content, done = self.text.snapshot().text.encode(), Message("Saved {path}", path=path)
        self.services.tasks.start(
            lambda _: storage.write_atomically(path, content), lambda _: self.services.notices.tell(done)
        )

    def delete(self) -> None:
        self.services.playback.stop()
        if self._selecting_id or not self.save():
            return
        with self.services.notices.reporting():
            if (entry := self.entry).id:
                self._library.delete(entry.id)
                deleted = Message("“{name}” was deleted.", name=entry.name)
                self.services.notices.offer(deleted, Message("Undo"), partial(self.restore, entry.id))
            self.new()

    def restore(self, document_id: str) -> None:
        def bring_back(_: Job) -> str:
            self._library.restore(document_id)
            return document_id

        self._open(bring_back)

    def erase(self, document_id: str) -> None:
        """Erases a document that is in the bin."""
        self.services.tasks.start(lambda _: self._library.delete(document_id, forever=True), lambda _: self._poll())

    def versions(self) -> list[Version]:
        """Lists the open document's earlier texts, newest first."""
        with self.services.notices.reporting():
            if self.save() and self.entry.id:
                return self._library.versions(self.entry.id)
        return []

    def earlier_text(self, version: Version) -> str:
        with self.services.notices.reporting():
            return self._library.earlier_text(version).text
        return ""

    def restore_text(self, version: Version) -> None:
        with self.services.notices.reporting():
            if self.save():
                self._library.restore_text(self.entry.id, version)
                self._show(OpenDocument(self._library, self.entry.id))

    def save(self) -> bool:
        """Saves at once. Returns False, and says why, if any text is left unsaved."""
        self._save_timer.stop()
        try:
            self._on_saved(self.text.current.saver()())
        except HwameiError as error:
            self.services.notices.report(error)
            self._save_timer.start()
        return not self.text.current.has_unsaved_text

    def close(self) -> None:
        self._poll_timer.stop()
        self.save()
        self._save_timer.stop()

    def _open(self, find_id: Callable[[Job], str], path: Path | None = None) -> None:
        def show(opened: OpenDocument) -> None:
            if opened.entry.id != self.text.current.entry.id:
                self._show(opened)

        def work(job: Job) -> OpenDocument:
            return OpenDocument(self._library, find_id(job))

        def on_end() -> None:
            if path or not job.cancelled:
                self._selecting_id = ""
                self.opening_ended.emit()

        self._cancel_opening()
        if path:
            self.services.activities.start(f"open {path}", Message("Opening the document"), work, show, on_end)
        else:
            job = self._opening = self.services.tasks.start(work, show, on_end=on_end)

    def _cancel_opening(self) -> None:
        self._opening.cancel()
        self._selecting_id, self._wants_newest = "", False

    def _show(self, opened: OpenDocument) -> None:
        self.services.playback.stop()
        if not self.save():
            return
        voice, speed = opened.voice, opened.speed
        self._wants_newest = False
        self.text.show(opened)
        self.voices.want(voice)
        self.services.preferences.change(speed=speed or self.services.preferences.values.speed, at_once=False)
        self._on_change()
        self._on_saved(None)

    def _on_change(self) -> None:
        current = self.text.current
        current.voice, current.speed = self.voices.wanted_id, self.services.preferences.values.speed
        if not (current.is_saved or self._save_timer.isActive()):
            self._save_timer.start()

    def _save_in_background(self) -> None:
        current = self.text.current
        if not current.is_saved and (current.entry.id or current.has_unsaved_text):
            save = current.saver()
            self.services.tasks.start(lambda _: save(), self._on_saved, on_failure=self._on_save_failed)

    def _on_saved(self, notice: Message | None) -> None:
        self._is_failing = False
        if notice:
            self.services.notices.post(Notice(notice, is_problem=True))
        if document_id := self.text.current.entry.id:
            self.services.preferences.change(document=document_id, at_once=False)
        if self._poll_timer.isActive():
            self._poll()

    def _on_save_failed(self, error: Exception) -> None:
        """Reports a full disk once, not at every key, and tries again until it has room."""
        if not self._is_failing:
            self.services.notices.report(error)
        self._is_failing = True
        self._save_timer.start()

    def _poll(self) -> None:
        if self._listing:
            return
        if (revision := self._library.revision()) == self._revision:
            self._follow_other_windows()
            return

        def on_end() -> None:
            self._listing = None

        self._revision = revision
        self._listing = self.services.tasks.start(
            lambda _: (self._library.scan(), self._library.scan(deleted=True)), self._on_listed, on_end=on_end
        )

    def _on_listed(self, listings: tuple[Listing, Listing]) -> None:
        self.all, self.deleted = (listing.entries for listing in listings)
        self._told_problems = self.services.notices.post_problems(listings[0].problems, self._told_problems)
        self._may_be_stale = True
        if self._wants_newest and self.all and not self.text.current.edit_count:
            self.select(self.all[0].id)
        self._wants_newest = False
        self.listed.emit()

    def _follow_other_windows(self) -> None:
        """Shows what another process has made of the open document, at a moment when nothing here is lost by it."""
        current = self.text.current
        seen, edit_count = current.entry, current.edit_count

        def is_at_rest() -> bool:
            is_untouched = current is self.text.current and (current.entry, current.edit_count) == (seen, edit_count)
            return is_untouched and not (current.has_unsaved_text or self.services.machine.audible)

        def load(_: Job) -> OpenDocument:
            try:
                return OpenDocument(self._library, seen.id)
            except UnknownDocumentError:
                return OpenDocument(self._library)

        def show(opened: OpenDocument) -> None:
            self._may_be_stale = not is_at_rest()
            if is_at_rest() and opened.entry.revision != seen.revision:
                self._show(opened)

        if self._may_be_stale and is_at_rest() and not self.services.activities.running:
            self._may_be_stale = False
            if seen.id and not any((entry.id, entry.revision) == (seen.id, seen.revision) for entry in self.all):
                # A document that cannot be read is reported by the list.
                self.services.tasks.start(load, show, on_failure=lambda _: None)
