"""The dialog for a bin, which restores or erases what was deleted."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from hwamei.system.storage import KEPT_DELETED_DAYS
from hwamei.ui.core.notices import Notices
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, choice, label, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form
from hwamei.ui.widgets.notice_bar import NoticeBar


class BinEntry(NamedTuple):
    title: str
    restore: Callable[[], object]
    erase: Callable[[], object]


class BinDialog(Dialog):
    """Lists what is in a bin. Erasing asks first, and the dialog closes once the bin is empty."""

    def __init__(self, parent: QWidget, title: str, notices: Notices, read: Callable[[], list[BinEntry]]) -> None:
        super().__init__(parent, title, 34)
        self._read = read
        self._listed: list[BinEntry] = []
        self.entries = choice(tr("In the bin"))
        self.confirm = button(tr("Restore"), self._restore, primary=True)
        self.erase = button(tr("Erase for good…"), self._ask_to_erase)
        self.lay_out(
            form((tr("In the bin"), self.entries)),
            label(tr("What you delete is kept for at least {days} days.", days=KEPT_DELETED_DAYS), "muted"),
            NoticeBar(notices, only_new=True),
            self.buttons(self.confirm, self.erase, leave_text=tr("Close")),
        )
        self.refresh()

    def refresh(self) -> None:
        before, self._listed = self._listed, self._read()
        if (titles := [entry.title for entry in self._listed]) != [entry.title for entry in before]:
            set_options(self.entries, enumerate(titles), 0)
        if not titles:
            self.reject()

    def _restore(self) -> None:
        if self._listed:
            self._listed[self.entries.currentIndex()].restore()
        self.accept()

    def _ask_to_erase(self) -> None:
        if not self._listed:
            return
        entry, question = self._listed[self.entries.currentIndex()], Dialog(self, tr("Erase for good"), 26)
        erase = button(tr("Erase"), question.accept)
        question.accepted.connect(entry.erase)
        buttons = question.buttons(None, erase, leave_text=tr("Cancel"))
        question.lay_out(label(entry.title), label(tr("Once it is erased, it cannot be restored."), "muted"), buttons)
        next(other for other in buttons.buttons() if other is not erase).setFocus()
        question.open()
