"""The dialog that edits the pronunciation list. Every change is saved at once."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.pronunciations import Pronunciations
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.table import TextTable
from hwamei.ui.write.reading_dialog import reading_hint


class PronunciationsDialog(Dialog):
    def __init__(self, parent: QWidget, read_aloud: ReadAloud, pronunciations: Pronunciations) -> None:
        super().__init__(parent, tr("Pronunciation list"), 40)
        self._read_aloud = read_aloud
        self._entries: list[tuple[str, str]] = []
        self.written = line_edit(tr("Written"), hint=tr("Written"))
        self.reading = line_edit(tr("Reading"), hint=tr("Reading"))
        self.reading.setAccessibleDescription(reading_hint())
        self.add = button(tr("Add or change"), self._add, primary=True)
        self.add.setDefault(True)
        listen = button(tr("Listen"), self._listen, "volume")
        self.table = TextTable(self.windowTitle(), [tr("Written"), tr("Reading")])
        self.table.setMinimumHeight(200)
        self.table.currentItemChanged.connect(self._on_current)
        self.remove = button(tr("Remove"), self._remove)
        self.lay_out(
            row(self.written, self.reading, listen, self.add),
            label(reading_hint(), "muted"),
            self.table,
            NoticeBar(read_aloud.services.notices, only_new=True),
            self.buttons(
                None,
                self.remove,
                button(tr("Import…"), self._choose_import),
                button(tr("Export…"), self._choose_export),
            ),
            grow=self.table,
        )
        self._show(pronunciations)

    def _show(self, pronunciations: Pronunciations) -> None:
        self._entries = []
        self.table.fill(pronunciations.entries.items())
        self._entries = list(pronunciations.entries.items())
        self.remove.setEnabled(False)

    def _on_current(self) -> None:
        if self._entries and (index := self.table.current_row) is not None:
            self.written.setText(self._entries[index][0])
            self.reading.setText(self._entries[index][1])
            self.remove.setEnabled(True)

    def _change(self, change: Callable[[Pronunciations], Pronunciations]) -> None:
        with self._read_aloud.services.notices.reporting():
            changed = self._read_aloud.services.studio.pronunciations.change(change)
            self.written.clear()
            self.reading.clear()
            self.written.setFocus()
            self._show(changed)

    def _add(self) -> None:
        self._change(lambda listed: listed.with_entry(self.written.text(), self.reading.text()))

    def _remove(self) -> None:
        if (index := self.table.current_row) is not None:
            self._change(lambda listed: listed.without(self._entries[index][0]))

    def _listen(self) -> None:
        self._read_aloud.speak_reading(self.written.text(), self.reading.text())

    def _choose_import(self) -> None:
        files.choose_to_open(self, tr("Import a pronunciation list"), _kinds(), self._import)

    def _import(self, path: Path) -> None:
        notices = self._read_aloud.services.notices
        with notices.reporting():
            self._show(self._read_aloud.services.studio.pronunciations.import_file(path, Job(on_notice=notices.warn)))

    def _choose_export(self) -> None:
        files.choose_to_save(self, tr("Export the pronunciation list"), _kinds(), "pronunciations.csv", self._export)

    def _export(self, path: Path) -> None:
        with self._read_aloud.services.notices.reporting():
            self._read_aloud.services.studio.pronunciations.whole().export(path)
            self._read_aloud.services.notices.tell(Message("Saved {path}", path=path))


def _kinds() -> str:
    return files.name_filter(tr("Pronunciation lists"), [".csv", ".tsv", ".txt"])
