"""Dialogs that ask for one line."""

from PySide6.QtWidgets import QCheckBox, QWidget

from hwamei.system.storage import KEPT_DELETED_DAYS
from hwamei.ui.core.wording import document_name
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, choice, form, label, line_edit
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.write.controllers.readings import Reading


def reading_hint() -> str:
    return tr("Give pinyin such as hang2, another spelling such as tomahto, or phonemes between slashes.")


class RenameDialog(Dialog):
    """Whoever opens it acts on `confirm`, and closes it once the name is stored."""

    def __init__(self, parent: QWidget, session: Session, title: str, name: str) -> None:
        super().__init__(parent, title, 26)
        self.name = line_edit(tr("Name"), name)
        self.name.selectAll()
        self.confirm = button(tr("Rename"), lambda: None, primary=True)
        notices = NoticeBar(session.notices, only_new=True)
        self.lay_out(form((tr("Name"), self.name)), notices, self.buttons(self.confirm))


class RestoreDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Restore a deleted document"), 30)
        self._documents = session.documents
        self.document = choice(
            tr("Document"), [(entry.id, document_name(entry)) for entry in session.documents.deleted]
        )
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


class ReadingDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, reading: Reading) -> None:
        super().__init__(parent, tr("Correct the reading"), 30)
        self._session = session
        self._reading = reading
        self.text = line_edit(tr("Reading"), reading.current)
        self.text.setAccessibleDescription(reading_hint())
        self.text.selectAll()
        self.always = QCheckBox(tr("Always: add it to the pronunciation list"))
        self.confirm = button(tr("Use this reading"), self._use, primary=True)
        listen = button(
            tr("Listen"), lambda: session.read_aloud.speak_reading(reading.written, self.text.text()), "volume"
        )
        self.lay_out(
            form((tr("Written"), label(reading.written)), (tr("Reading"), self.text)),
            label(reading_hint(), "muted"),
            self.always,
            NoticeBar(session.notices, only_new=True),
            self.buttons(self.confirm, listen),
        )

    def _use(self) -> None:
        session, reading, wanted = self._session, self._reading, self.text.text()
        if not self.always.isChecked():
            is_done = session.force_reading(reading, wanted)
        elif (is_done := session.add_pronunciation(reading.written, wanted)) and reading.is_forced:
            session.force_reading(reading, None)
        if is_done:
            self.accept()
