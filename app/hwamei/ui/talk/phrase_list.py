"""The dialog that changes, imports and exports the saved phrases. Every change is saved at once."""

from PySide6.QtWidgets import QWidget

from hwamei.ui.talk.controllers.phrases import KEYS, Phrase, grouped
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, choice, line_edit, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import SPACER, form, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.table import TextTable


class PhrasesDialog(Dialog):
    def __init__(self, parent: QWidget, talker: Talker, typed: str = "") -> None:
        super().__init__(parent, tr("Saved phrases"), 40)
        self._phrases = talker.phrases
        self._listed: list[Phrase] = []
        self.text = line_edit(tr("Phrase"), typed)
        self.group = choice(tr("Group"))
        self.group.setEditable(True)
        self.group.setInsertPolicy(self.group.InsertPolicy.NoInsert)
        self.key = choice(tr("Shortcut"), [("", tr("No key")), *((key, key) for key in KEYS)])
        self.add = button(tr("Add"), self._add, primary=True)
        self.add.setDefault(True)
        self.change = button(tr("Change"), self._change)
        self.remove = button(tr("Remove"), self._remove)
        self.table = TextTable(self.windowTitle(), [tr("Phrase"), tr("Group"), tr("Shortcut")])
        self.table.setMinimumHeight(200)
        self.table.currentItemChanged.connect(self._on_current)
        self.lay_out(
            form((tr("Phrase"), self.text), (tr("Group"), self.group), (tr("Shortcut"), self.key)),
            row(SPACER, self.add, self.change, self.remove),
            self.table,
            NoticeBar(talker.services.notices, only_new=True),
            self.buttons(None, button(tr("Import…"), self._import), button(tr("Export…"), self._export)),
            grow=self.table,
        )
        self._phrases.changed.connect(self._show)
        self._show()

    def _chosen(self) -> Phrase | None:
        index = self.table.current_row
        return self._listed[index] if self._listed and index is not None else None

    def _written(self) -> Phrase:
        return Phrase(self.text.text(), self.group.currentText(), self.key.currentData())

    def _show(self) -> None:
        groups, self._listed = grouped(self._phrases.all), []
        listed = [phrase for members in groups.values() for phrase in members]
        self.table.fill((phrase.text, phrase.group, phrase.key) for phrase in listed)
        self._listed = listed
        set_options(self.group, [(name, name) for name in groups], self.group.currentText().strip())
        self._on_current()

    def _on_current(self) -> None:
        if phrase := self._chosen():
            self.text.setText(phrase.text)
            self.group.setCurrentText(phrase.group)
            self.key.setCurrentIndex(self.key.findData(phrase.key))
        self.change.setEnabled(phrase is not None)
        self.remove.setEnabled(phrase is not None)

    def _add(self) -> None:
        self._start_afresh(self._phrases.save(self._written()))

    def _change(self) -> None:
        self._start_afresh(self._phrases.save(self._written(), self._chosen()))

    def _remove(self) -> None:
        if phrase := self._chosen():
            self._start_afresh(self._phrases.remove(phrase))

    def _start_afresh(self, is_done: bool) -> None:
        self.text.setFocus()
        if is_done:
            self.text.clear()
            self.key.setCurrentIndex(0)

    def _import(self) -> None:
        files.choose_to_open(self, tr("Import phrases"), _kinds(), self._phrases.import_file)

    def _export(self) -> None:
        files.choose_to_save(self, tr("Export the phrases"), _kinds(), "phrases.txt", self._phrases.export)


def _kinds() -> str:
    return files.name_filter(tr("Plain text"), [".txt"])
