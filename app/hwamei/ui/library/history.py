"""The dialog that shows a document's earlier texts, and restores one."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, choice, label
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form

_PREVIEW_CHARACTERS = 20_000


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, documents: Documents) -> None:
        super().__init__(parent, tr("Earlier texts"), 36)
        self._documents = documents
        self._versions = documents.versions()
        times = [f"{version.replaced:%Y-%m-%d %H:%M:%S}" for version in self._versions]
        self.version = choice(tr("Replaced"), enumerate(times))
        self.version.currentIndexChanged.connect(self._show_text)
        self.preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setAccessibleName(tr("The earlier text"))
        self.confirm = button(tr("Restore"), self._restore, primary=True)
        if self._versions:
            note = label(tr("The present text is kept here too, so you can change back."), "muted")
            chooser = form((tr("Replaced"), self.version))
            self.lay_out(chooser, self.preview, note, self.buttons(self.confirm), grow=self.preview)
            self._show_text()
        else:
            self.lay_out(label(tr("Nothing has been removed from this document yet.")), self.buttons())

    def _show_text(self) -> None:
        text = self._documents.earlier_text(self._versions[self.version.currentIndex()])
        self.preview.setPlainText(text if len(text) <= _PREVIEW_CHARACTERS else f"{text[:_PREVIEW_CHARACTERS]}…")

    def _restore(self) -> None:
        self._documents.restore_text(self._versions[self.version.currentIndex()])
        self.accept()
