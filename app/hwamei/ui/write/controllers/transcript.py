"""Follows what the open transcript changes in its recording, and where that recording is."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.documents import recordings
from hwamei.documents.changes import Comparison, changes_of
from hwamei.documents.document import Recording
from hwamei.documents.editing import OpenDocument
from hwamei.documents.positions import Edit, Span
from hwamei.errors import Message
from hwamei.export.request import ExportRequest
from hwamei.job import Job
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.documents import Documents
from hwamei.voices.voice import Voice

_COMPARE_DELAY_MS = 200


class Transcript(Controller):
    """Compares the text with its recording after every edit, and corrects what was misheard."""

    changed = Signal()
    relinked = Signal()
    """The recording has been found in another place."""
    voice_wanted = Signal(object)
    """The Path of a recording to clone."""

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents.services)
        self.changes: list[Span] = []
        """The positions of what will be said anew. A deletion is empty."""
        self.is_missing = False
        self._documents, self._text = documents, documents.text
        self._comparing, self._searching = Job(), Job()
        self._awaiting_voice: OpenDocument | None = None
        self._timer = make_timer(self, _COMPARE_DELAY_MS, self._compare)
        self._text.edited.connect(self._on_edit)
        self._text.replaced.connect(self._on_replaced)
        documents.recording_opened.connect(self._on_opened)

    @property
    def recording(self) -> Recording | None:
        return self._text.current.recording

    def set_keeps_sound(self, keeps_sound: bool) -> None:
        if self.recording:
            self._store(self._text.current, replace(self.recording, keeps_sound=keeps_sound))

    def correct(self, at: Span) -> None:
        """Takes the changes at the caret, or in the selection, for what the recording does say."""
        current = self._text.current
        if not (before := current.recording):
            return
        start, end = map(current.snapshot().offset, at)
        comparison = Comparison(current.as_document())
        words = comparison.corrected(
            each for each in comparison.changes(markup=False) if each.start <= end and start <= each.end
        )
        if words == before.words or not words:
            self.services.notices.tell(Message("Type the right words first, and leave the cursor in them."))
        elif self._store(current, replace(before, words=words)):
            undo = partial(self._restore_words, current, before)
            self.services.notices.offer(Message("The text is corrected, and the sound stays."), Message("Undo"), undo)

    def find_at(self, path: Path) -> None:
        """Links the document to its recording in another place, unless that is another file."""
        with self.services.notices.reporting():
            if recording := self.recording:
                recordings.check_same_file(recording, path)
                self._on_found(self._text.current, path)

    def save_subtitles(self, path: Path) -> None:
        if recording := self.recording:
            request = ExportRequest(path, source=recording.path)
            self._documents.exports.start(self._text.current.as_document(), request, frozenset([path]))

    def make_voice(self) -> None:
        if self.recording:
            self._awaiting_voice = self._text.current
            self.voice_wanted.emit(self.recording.path)

    def take_voice(self, voice: Voice) -> None:
        """Gives a new voice to the document from whose recording one was asked for."""
        awaiting, self._awaiting_voice = self._awaiting_voice, None
        if awaiting is self._text.current:
            awaiting.voice = voice.id
            given = Message("“{voice}” is now the voice of “{name}”.", voice=voice.title, name=awaiting.entry.name)
            self.services.notices.ask(given, Message("Back to the text"), partial(self.services.places.go, Place.WRITE))

    def _restore_words(self, opened: OpenDocument, before: Recording) -> None:
        if opened.recording:
            self._store(opened, replace(opened.recording, words=before.words))

    def _store(self, opened: OpenDocument, recording: Recording) -> bool:
        with self.services.notices.reporting():
            self.services.studio.documents.set_recording(opened.entry.id, recording)
            opened.recording = recording
            self.services.playback.stop()
            self._compare()
            self.changed.emit()
            return True
        return False

    def _on_opened(self, path: Path) -> None:
        self.find_at(path)
        if not ((voice := self._documents.voices.selected) and voice.kind == "recorded"):
            hint = Message("Retype what should be said differently. That needs the speaker's voice.")
            self.services.notices.ask(hint, Message("Make a voice from it"), self.make_voice)

    def _on_replaced(self) -> None:
        self.changes, self.is_missing = [], False
        self._searching.cancel()
        if recording := self.recording:
            on_found = partial(self._on_found, self._text.current)
            self._searching = self.services.tasks.start(lambda _: recordings.find_file(recording), on_found)
        self._compare()
        self.changed.emit()

    def _on_found(self, opened: OpenDocument, path: Path | None) -> None:
        self._searching.cancel()
        self.is_missing = path is None
        if path and opened.recording and path.absolute() != opened.recording.path:
            self._store(opened, replace(opened.recording, path=path.absolute()))
            self.relinked.emit()
        self.changed.emit()

    def _on_edit(self, edit: Edit) -> None:
        if self.recording:
            self.changes = [moved for span in self.changes if (moved := edit.moved(span))]
            self._comparing.cancel()
            self._timer.start()

    def _compare(self) -> None:
        def show(changes: list[Span]) -> None:
            self.changes = changes
            self.changed.emit()

        self._comparing.cancel()
        if self.recording:
            snapshot, document = self._text.snapshot(), self._text.current.as_document()
            self._comparing = self.services.tasks.start(
                lambda _: [snapshot.span(change.start, change.end) for change in changes_of(document)], show
            )
