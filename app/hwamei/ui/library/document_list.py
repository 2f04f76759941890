"""Lists the documents, each with how much of it has been heard."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidgetItem, QMenu, QWidget

from hwamei.documents.entry import Entry
from hwamei.ui import theme
from hwamei.ui.core.places import Place
from hwamei.ui.core.wording import document_name, share_text
from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.library.controllers.documents import Documents, place_of
from hwamei.ui.translation import tr
from hwamei.ui.widgets.cards import ICON, PROGRESS, SUMMARY, CardList, search_box
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import label, tool_button
from hwamei.ui.widgets.layouts import column, row, set_shown


class DocumentPanel(QWidget):
    def __init__(self, documents: Documents, commands: LibraryCommands) -> None:
        super().__init__()
        self._documents = documents
        self._shown: list[str] = []
        self._entries: list[Entry | None] = []
        muted = theme.colours().muted
        self._icons = {Place.WRITE: theme.icon("write", muted), Place.READ: theme.icon("book", muted)}
        menu = fill_menu(QMenu(self), commands.of_document)
        self.list = CardList(tr("Documents"), menu, commands.delete_document)
        self.search = search_box(tr("Search documents"), self._choose_first, commands.find_document)
        self.search.textChanged.connect(self._fill)
        self.list.currentRowChanged.connect(self._on_row)
        adding = tool_button(tr("New text"), "add", commands.new), tool_button(tr("Open…"), "open", commands.open)
        top = row(self.search, *adding, spacing=0, grow=self.search)
        self.search.setPlaceholderText(tr("Search"))
        self._hint = label(role="muted")
        self._hint.setContentsMargins(8, 4, 8, 0)
        self.setLayout(column(top, self._hint, self.list, grow=self.list))
        documents.listed.connect(self._fill)
        documents.text.replaced.connect(self._show_open)
        documents.opening_ended.connect(self._show_open)
        self._fill()

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        entries = [e for e in self._documents.all if all(word in f"{e.name} {e.author}".casefold() for word in words)]
        shown = [entry.id for entry in entries]
        self._hint.setText(
            tr("No document matches the search.")
            if words
            else tr("What you type or open is kept here, with your place.")
        )
        set_shown(self._hint, not shown)
        with QSignalBlocker(self.list):
            # The rows stay while only their progress changes, and so does what the user has scrolled to.
            if shown != self._shown:
                self._shown = shown
                self.list.clear()
                self.list.addItems([""] * len(shown))
                self._entries = [None] * len(shown)
            for index, entry in enumerate(entries):
                if entry is not self._entries[index]:
                    self._entries[index] = entry
                    _describe(self.list.item(index), entry)
                    self.list.item(index).setData(ICON, self._icons[place_of(entry)])
        self._show_open()

    def _choose_first(self) -> None:
        self.list.setCurrentRow(0)
        self.list.setFocus()

    def _show_open(self) -> None:
        wanted = self._documents.wanted_id
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(self._shown.index(wanted) if wanted in self._shown else -1)

    def _on_row(self, index: int) -> None:
        if index >= 0:
            self._documents.select(self._shown[index])


def _describe(item: QListWidgetItem, entry: Entry) -> None:
    if entry.is_finished:
        heard = tr("Finished")
    else:
        heard = tr("{share} heard", share=share_text(entry.progress)) if entry.place else tr("Not started")
    item.setText(document_name(entry))
    item.setData(SUMMARY, " · ".join(filter(None, (heard, entry.author))))
    item.setData(PROGRESS, entry.progress)
