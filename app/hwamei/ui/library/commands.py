"""The commands for documents in the File menu, and the dialogs that they open."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from hwamei.audio.files.formats import RECORDING_SUFFIXES
from hwamei.documents.formats import DOCUMENT_SUFFIXES
from hwamei.ui.core.machine import Event
from hwamei.ui.core.places import Place
from hwamei.ui.core.wording import document_name
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.library.export import ExportDialog
from hwamei.ui.library.history import HistoryDialog
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.bin import BinDialog, BinEntry
from hwamei.ui.widgets.command_set import CommandSet, Rule
from hwamei.ui.widgets.dialog import RenameDialog


class LibraryCommands(CommandSet):
    """Opens, renames, exports, deletes and restores documents."""

    def __init__(self, parent: QObject, window: QWidget, documents: Documents) -> None:
        super().__init__(parent, window)
        self._documents = documents
        self.new = self._add(tr("New text"), documents.new, QKeySequence.StandardKey.New)
        self.open = self._add(tr("Open…"), self._open, QKeySequence.StandardKey.Open)
        self.find_document = self._add(tr("Search documents"), None, "Ctrl+Shift+K")
        self.rename_document = self._add(tr("Rename the document…"), self._rename, "Shift+F2")
        self.save_text = self._add(
            tr("Save the text as a file…"), partial(save_text, window, documents), "Ctrl+Shift+S"
        )
        self.history = self._add(tr("Earlier texts…"), lambda: HistoryDialog(window, documents).open())
        self.delete_document = self._add(tr("Delete the document"), documents.delete)
        self.restore_document = self._add(tr("Restore a deleted document…"), self._open_bin)
        self.export = self._add(tr("Export…"), lambda: ExportDialog(window, documents).open(), "Ctrl+S", "Ctrl+E")
        self.open_in_write = self._add(tr("Open in Write"), partial(documents.move_to, Place.WRITE))
        self.open_in_read = self._add(tr("Open in Read"), partial(documents.move_to, Place.READ))
        keeping = [self.rename_document, self.history, self.delete_document, self.restore_document]
        self.of_document = [[self.open_in_write, self.open_in_read], [self.export, self.save_text], keeping]
        text, services = documents.text, documents.services
        self._apply_rules_on(
            services.machine.changed, services.places.changed, documents.listed, text.edited, text.replaced
        )

    def _rules(self) -> Iterable[Rule]:
        documents, place = self._documents, self._documents.services.places.current
        has_text = place.shows_documents and not documents.text.document.isEmpty()
        is_stored = place.shows_documents and documents.entry.id
        yield [self.export], has_text and documents.services.machine.allows(Event.SPEAK)
        yield [self.save_text], has_text
        yield [self.open_in_write], has_text and place is Place.READ
        yield [self.open_in_read], has_text and place is Place.WRITE
        yield [self.rename_document, self.history, self.delete_document], has_text or is_stored
        yield [self.find_document], place.shows_documents
        yield [self.restore_document], place.shows_documents and documents.deleted

    def _open(self) -> None:
        kinds = files.name_filter(tr("Text, books, subtitles and recordings"), DOCUMENT_SUFFIXES + RECORDING_SUFFIXES)
        files.choose_to_open(self._window, tr("Open a document"), kinds, self._documents.open_file)

    def _open_bin(self) -> None:
        documents, title = self._documents, tr("Restore a deleted document")
        dialog = BinDialog(self._window, title, documents.services.notices, partial(_bin_entries, documents))
        documents.listed.connect(dialog.refresh)
        dialog.open()

    def _rename(self) -> None:
        documents, title = self._documents, tr("Rename the document")
        RenameDialog(self._window, documents.services, title, documents.entry.name, documents.rename).open()


def save_text(window: QWidget, documents: Documents) -> None:
    """Asks for a file, and saves the open text in it."""
    name = f"{files.safe_stem(document_name(documents.entry))}.txt"
    kinds = files.name_filter(tr("Plain text"), [".txt", ".md"])
    files.choose_to_save(window, tr("Save the text"), kinds, name, documents.save_text_as)


def _bin_entries(documents: Documents) -> list[BinEntry]:
    return [
        BinEntry(document_name(entry), partial(documents.restore, entry.id), partial(documents.erase, entry.id))
        for entry in documents.deleted
    ]
