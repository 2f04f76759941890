"""The base of all dialogs, and the small ones that several places open."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from hwamei.ui.core.services import Services
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, line_edit
from hwamei.ui.widgets.layouts import LayoutItem, column, form
from hwamei.ui.widgets.notice_bar import NoticeBar

_FRAME_PX = 40
"""Room for the title bar, whose height is unknown until the window is shown."""


class Dialog(QDialog):
    """A dialog that deletes itself when closed, and grows to fit wrapped lines, which Qt would squeeze."""

    _fitted_height = 0

    def __init__(self, parent: QWidget, title: str, width_in_lines: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        width = max(16, round(1.2 * self.fontInfo().pixelSize())) * width_in_lines
        self.setMinimumWidth(min(width, self.screen().availableSize().width() - 20))
        self.resize(self.minimumWidth(), 1)

    def lay_out(self, *parts: LayoutItem, grow: LayoutItem = None) -> None:
        layout = column(*parts, spacing=12, grow=grow)
        layout.setContentsMargins(20, 18, 20, 16)
        self.setLayout(layout)

    def buttons(
        self, confirm: QPushButton | None = None, *others: QPushButton, leave_text: str = ""
    ) -> QDialogButtonBox:
        """Returns the buttons in the platform's order. With nothing to confirm there is only Close."""
        box = QDialogButtonBox()
        for other in others:
            box.addButton(other, QDialogButtonBox.ButtonRole.ResetRole)
        if confirm:
            box.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
            confirm.setDefault(True)
        leave = button(leave_text or (tr("Cancel") if confirm else tr("Close")), self.reject)
        box.addButton(leave, QDialogButtonBox.ButtonRole.RejectRole)
        return box

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and (layout := self.layout()):
            wraps = layout.hasHeightForWidth()
            self._fit(layout.totalHeightForWidth(self.width()) if wraps else self.sizeHint().height())
        return handled

    def _fit(self, needed: int) -> None:
        """Fits the height when the content changes, so that a size chosen by the user stays. It stays on screen."""
        if needed != self._fitted_height:
            self._fitted_height = needed
            screen = self.screen().availableGeometry()
            self.resize(self.width(), min(needed, screen.height() - _FRAME_PX))
            if self.isVisible() and (below := self.frameGeometry().bottom() - screen.bottom()) > 0:
                self.move(self.x(), max(self.y() - below, screen.top()))


class RenameDialog(Dialog):
    """Asks for a new name. It closes if `rename` returns True, and otherwise waits to be closed."""

    def __init__(
        self, parent: QWidget, services: Services, title: str, name: str, rename: Callable[[str], bool | None]
    ) -> None:
        super().__init__(parent, title, 26)
        self.name = line_edit(tr("Name"), name)
        self.name.selectAll()
        self.confirm = button(tr("Rename"), lambda: self.accept() if rename(self.name.text()) else None, primary=True)
        notices = NoticeBar(services.notices, only_new=True)
        self.lay_out(form((tr("Name"), self.name)), notices, self.buttons(self.confirm))
