"""Opens the dialogs. None of them blocks: each reports through a callback."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hwamei.documents.formats import DOCUMENT_SUFFIXES
from hwamei.documents.positions import Span
from hwamei.studio.cloning.refining import refinable
from hwamei.ui.core.wording import document_name
from hwamei.ui.library.export import ExportDialog
from hwamei.ui.library.history import HistoryDialog
from hwamei.ui.read.chapters import ChaptersDialog
from hwamei.ui.settings.dialog import SettingsDialog
from hwamei.ui.shell.reports import AboutDialog, GuideDialog
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.voices.adjust import VoiceDialog
from hwamei.ui.voices.clone import CloneDialog
from hwamei.ui.voices.compare import CompareDialog
from hwamei.ui.voices.teach import TeachDialog
from hwamei.ui.widgets import files
from hwamei.ui.write.controllers.readings import Reading
from hwamei.ui.write.prompts import ReadingDialog, RenameDialog, RestoreDialog
from hwamei.ui.write.pronunciations import PronunciationsDialog
from hwamei.voices.archive import SUFFIX as VOICE_SUFFIX
from hwamei.voices.voice import Voice


class Navigator(QObject):
    talk_view_requested = Signal(bool)
    talk_window_requested = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._window = window
        session.refiner.comparison_requested.connect(self.compare_voice)

    def open_document(self) -> None:
        kinds = files.name_filter(tr("Text, books and subtitles"), DOCUMENT_SUFFIXES)
        files.choose_to_open(self._window, tr("Open a document"), kinds, self._session.documents.open_file)

    def open_path(self, path: Path) -> None:
        """Does what suits a dropped file."""
        suffix = path.suffix.lower()
        if suffix == VOICE_SUFFIX:
            self._session.voices.import_file(path)
        elif suffix in files.RECORDING_SUFFIXES:
            self.clone_voice()
            self._session.cloner.import_file(path)
        else:
            self.talk_view_requested.emit(False)
            self._session.documents.open_file(path)

    def rename_document(self) -> None:
        documents = self._session.documents
        dialog = RenameDialog(self._window, self._session, tr("Rename the document"), documents.entry.name)
        dialog.confirm.clicked.connect(lambda: dialog.accept() if documents.rename(dialog.name.text()) else None)
        dialog.open()

    def restore_document(self) -> None:
        RestoreDialog(self._window, self._session).open()

    def show_history(self) -> None:
        HistoryDialog(self._window, self._session).open()

    def show_chapters(self) -> None:
        ChaptersDialog(self._window, self._session).open()

    def save_text(self) -> None:
        documents, kinds = self._session.documents, files.name_filter(tr("Plain text"), [".txt", ".md"])
        suggestion = files.documents_folder() / f"{files.safe_stem(document_name(documents.entry))}.txt"
        files.choose_to_save(self._window, tr("Save the text"), kinds, suggestion, documents.save_text_as)

    def export_speech(self, span: Span | None = None) -> None:
        ExportDialog(self._window, self._session, span).open()

    def clone_voice(self) -> None:
        self._session.playback.stop()
        CloneDialog(self._window, self._session).open()

    def design_voice(self) -> None:
        VoiceDialog(self._window, self._session, None).open()

    def adjust_voice(self, voice: Voice) -> None:
        VoiceDialog(self._window, self._session, self._session.voices.current(voice)).open()

    def teach_voice(self, voice: Voice) -> None:
        self._session.playback.stop()
        with self._session.notices.reporting():
            refinable(voice)  # Nobody should read scripts in vain.
            TeachDialog(self._window, self._session, voice).open()

    def compare_voice(self, voice: Voice) -> None:
        current = self._session.voices.current(voice)
        # The list may not yet have caught up with a refinement that has just ended.
        CompareDialog(self._window, self._session, current if current.refinements else voice).open()

    def rename_voice(self, voice: Voice) -> None:
        voices, dialog = (
            self._session.voices,
            RenameDialog(self._window, self._session, tr("Rename the voice"), voice.name),
        )
        dialog.confirm.clicked.connect(lambda: voices.rename(voice, dialog.name.text()))
        voices.saved.connect(dialog.accept)
        dialog.open()

    def import_voice(self) -> None:
        kinds = files.name_filter(tr("Hwamei voices"), [VOICE_SUFFIX])
        files.choose_to_open(self._window, tr("Import a voice"), kinds, self._session.voices.import_file)

    def export_voice(self, voice: Voice) -> None:
        kinds = files.name_filter(tr("Hwamei voices"), [VOICE_SUFFIX])
        suggestion = files.documents_folder() / f"{files.safe_stem(voice.name)}{VOICE_SUFFIX}"
        export = partial(self._session.voices.export, voice)
        files.choose_to_save(self._window, tr("Export the voice"), kinds, suggestion, export)

    def type_reading(self, reading: Reading) -> None:
        ReadingDialog(self._window, self._session, reading).open()

    def edit_pronunciations(self) -> None:
        with self._session.notices.reporting():
            PronunciationsDialog(self._window, self._session, self._session.studio.pronunciations.whole()).open()

    def edit_settings(self, *, models_first: bool = False) -> None:
        SettingsDialog(self._window, self._session, models_first=models_first).open()

    def show_guide(self, shortcuts: Sequence[tuple[str, str]]) -> None:
        GuideDialog(self._window, shortcuts).open()

    def show_about(self) -> None:
        AboutDialog(self._window).open()
