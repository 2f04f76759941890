"""Lists, opens and saves the library's documents."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.documents.editing import OpenDocument
from hwamei.documents.entry import Entry
from hwamei.documents.history import Version
from hwamei.documents.library import Listing, UnknownDocumentError
from hwamei.documents.recordings import is_recording
from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.system import storage
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.library.controllers.exports import Exports
from hwamei.ui.voices.controllers.engines import terms_of
from hwamei.ui.voices.controllers.selection import VoiceSelection

_SAVE_DELAY_MS = 700
_POLL_MS = 1000
_BOOK_SUFFIXES = (".epub", ".fb2", ".pdf", ".html", ".htm", ".xhtml", ".mhtml", ".mht")
_PROSE_SUFFIXES = (".txt", ".md", ".markdown", ".docx")
_BOOK_CHARACTERS = 20_000
"""Prose is a book from this length on, which takes over twenty minutes to hear."""


class Documents(Controller):
    """Holds the list and the open document, which it saves within a second of any change."""

    listed = Signal()
    opening_ended = Signal()
    """Opening a document has succeeded, failed or been cancelled."""
    recording_opened = Signal(object)
    """The Path of a sound or video file whose transcript is now on show."""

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
        self._is_showing = False
        voices.listed.connect(self._poll)
        services.places.changed.connect(self._on_place)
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

    @property
    def opens_in(self) -> Place:
        """The place that the open document belongs to."""
        current = self.text.current
        return place_of(replace(current.entry, opens_in=current.opens_in))

    def start(self) -> None:
        """Opens the last document, and lists the others in the background."""
        places, was_left = self.services.places, bool(self.services.preferences.values.place)
        place = places.current
        try:
            self._show(OpenDocument(self._library, self.services.preferences.values.document))
        except HwameiError as error:
            if not isinstance(error, UnknownDocumentError):
                self._told_problems.add(error.message)
                self.services.notices.report(error)
        if was_left:
            places.go(place)
        self._on_place()
        self._wants_newest = not self.entry.id
        self._poll_timer.start()

    def new(self) -> None:
        self._cancel_opening()
        self._show(self._blank(Place.WRITE), goes_there=True)

    def move_to(self, place: Place) -> None:
        """Shows the open document in Write or in Read, where it opens from now on."""
        self.text.current.opens_in = place.value
        self._remember()
        self.services.places.go(place)

    def select(self, document_id: str) -> None:
        self._cancel_opening()
        if document_id != self.text.current.entry.id:
            self._open(lambda _: document_id)
            self._selecting_id = document_id

    def open_file(self, path: Path) -> None:
        # What was typed a moment ago is the older document, however soon the file is read.
        self.save()
        studio = self.services.studio
        add = studio.transcribing.add if is_recording(path) else self._library.add_file
        start = partial(self._open, lambda job: add(path, job, reuse=True).id, path)
        if is_recording(path) and (model := studio.models.missing_recogniser()):
            needs = Message("Opening a recording downloads, once: {terms}", terms=terms_of(model))
            self.services.notices.ask(needs, Message("Download and open"), start)
        else:
            start()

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
            self._cancel_opening()
            self._show(self._blank(self.opens_in))
            if entry.id:
                deleted = Message("“{name}” was deleted.", name=entry.name)
                self.services.notices.offer(deleted, Message("Undo"), partial(self.restore, entry.id))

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
                self._show(opened, goes_there=path is not None)
            elif path:
                self.services.places.go(self.opens_in)
            if path and opened.recording and opened.entry.id == self.text.current.entry.id:
                self.recording_opened.emit(path)

        def work(job: Job) -> OpenDocument:
            return OpenDocument(self._library, find_id(job))

        def on_end() -> None:
            if path or not job.cancelled:
                self._selecting_id = ""
                self.opening_ended.emit()
            for remark in remarks:  # Only now is the document that they are about on show.
                self.services.notices.warn(remark)

        remarks: list[Message] = []
        self._cancel_opening()
        if path:
            title = Message("Opening the document")
            self.services.activities.start(f"open {path}", title, work, show, on_end, on_notice=remarks.append)
        else:
            job = self._opening = self.services.tasks.start(work, show, on_end=on_end)

    def _cancel_opening(self) -> None:
        self._opening.cancel()
        self._selecting_id, self._wants_newest = "", False

    def _blank(self, place: Place) -> OpenDocument:
        blank = OpenDocument(self._library)
        blank.opens_in = place.value
        return blank

    def _on_place(self) -> None:
        """Returns to the document that was last open in the place which is entered."""
        place = self.services.places.current
        if place.shows_documents and place is not self.opens_in:
            opened = self._blank(place)
            with contextlib.suppress(HwameiError):  # A document that cannot be read is reported by the list.
                last = OpenDocument(self._library, getattr(self.services.preferences.values, f"{place}_document"))
                opened = last if place_of(last.entry) is place else opened
            self._cancel_opening()
            self._show(opened)
            self.services.places.go(self.opens_in)  # Text that cannot be saved stays on show.
        elif place.shows_documents:
            self._take_voice_and_speed()

    def _show(self, opened: OpenDocument, *, goes_there: bool = False) -> None:
        self.services.playback.stop()
        if not self.save():
            return
        self._wants_newest, self._is_showing = False, True
        opened.opens_in = opened.opens_in or place_of(opened.entry).value  # An edit must not move it.
        self.text.show(opened)
        if goes_there or self.services.places.current.shows_documents:
            self.services.places.go(self.opens_in)
            self._take_voice_and_speed()
        self._is_showing = False
        self._on_saved(None)

    def _take_voice_and_speed(self) -> None:
        """Selects the document's own, or else what was last chosen in its place."""
        current, values, place = self.text.current, self.services.preferences.values, self.opens_in
        was_showing, self._is_showing = self._is_showing, True
        voice, speed = (current.voice, current.speed) if current.length else ("", 0)
        self.voices.want(voice, getattr(values, f"{place}_voice"), values.voice)
        current.voice, current.speed = self.voices.wanted_id, speed or getattr(values, f"{place}_speed")
        self.services.preferences.change(speed=current.speed, at_once=False)
        self._is_showing = was_showing
        self._save_soon()

    def _on_change(self) -> None:
        """Gives the document a voice or speed that was chosen for it, and keeps that for its place's next one."""
        current, place = self.text.current, self.opens_in
        if self.services.places.current is place and not self._is_showing:
            for name, chosen in (("voice", self.voices.wanted_id), ("speed", self.services.preferences.values.speed)):
                if chosen != (before := getattr(current, name)):
                    setattr(current, name, chosen)
                    if before:
                        self.services.preferences.change(at_once=False, **{f"{place}_{name}": chosen})
        self._save_soon()

    def _remember(self) -> None:
        if document_id := self.text.current.entry.id:
            names = "document", f"{self.opens_in}_document"
            self.services.preferences.change(at_once=False, **dict.fromkeys(names, document_id))

    def _save_soon(self) -> None:
        current = self.text.current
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
        self._remember()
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
        newest = next((entry for entry in self.all if place_of(entry) is self.opens_in), None)
        if self._wants_newest and newest and not self.text.current.edit_count:
            self.select(newest.id)
        self._wants_newest = False
        self.listed.emit()

    def _follow_other_windows(self) -> None:
        """Shows what another process has made of the open document, at a moment when nothing here is lost by it."""
        current = self.text.current
        seen, edit_count, place = current.entry, current.edit_count, self.opens_in

        def is_at_rest() -> bool:
            is_untouched = current is self.text.current and (current.entry, current.edit_count) == (seen, edit_count)
            return is_untouched and not (current.has_unsaved_text or self.services.machine.audible)

        def load(_: Job) -> OpenDocument:
            try:
                return OpenDocument(self._library, seen.id)
            except UnknownDocumentError:
                return self._blank(place)

        def show(opened: OpenDocument) -> None:
            self._may_be_stale = not is_at_rest()
            if is_at_rest() and opened.entry.revision != seen.revision:
                self._show(opened)

        if self._may_be_stale and is_at_rest() and not self.services.activities.running:
            self._may_be_stale = False
            if seen.id and not any((entry.id, entry.revision) == (seen.id, seen.revision) for entry in self.all):
                # A document that cannot be read is reported by the list.
                self.services.tasks.start(load, show, on_failure=lambda _: None)


def place_of(entry: Entry) -> Place:
    """Returns where a document opens: where the user moved it, or else a book or paper in Read."""
    if entry.opens_in in (Place.WRITE, Place.READ):
        return Place(entry.opens_in)
    suffix = Path(entry.source).suffix.lower()
    is_long_prose = suffix in _PROSE_SUFFIXES and entry.length >= _BOOK_CHARACTERS
    return Place.READ if suffix in _BOOK_SUFFIXES or is_long_prose else Place.WRITE
