"""The dialog that restores or erases a deleted document."""

from PySide6.QtWidgets import QWidget

from hwamei.system.storage import KEPT_DELETED_DAYS
from hwamei.ui.core.wording import document_name
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, choice, label
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form


class RestoreDialog(Dialog):
    def __init__(self, parent: QWidget, documents: Documents) -> None:
        super().__init__(parent, tr("Restore a deleted document"), 30)
        self._documents = documents
        self.document = choice(tr("Document"), [(entry.id, document_name(entry)) for entry in documents.deleted])
        self.confirm = button(tr("Restore"), self._restore, primary=True)
        note = label(tr("A deleted document is kept for at least {days} days.", days=KEPT_DELETED_DAYS), "muted")
        self.erase = button(tr("Erase for good"), self._erase)
        self.lay_out(form((tr("Document"), self.document)), note, self.buttons(self.confirm, self.erase))

    def _erase(self) -> None:
        if document_id := self.document.currentData():
            self._documents.erase(document_id)
        self.accept()

    def _restore(self) -> None:
        if document_id := self.document.currentData():
            self._documents.restore(document_id)
        self.accept()
