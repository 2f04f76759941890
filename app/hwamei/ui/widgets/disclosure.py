"""A part of a dialog that stays folded away until it is asked for."""

from PySide6.QtWidgets import QWidget

from hwamei.ui import theme
from hwamei.ui.widgets.controls import button
from hwamei.ui.widgets.layouts import SPACER, column, row


class Disclosure(QWidget):
    def __init__(self, title: str, content: QWidget, *, is_open: bool = False) -> None:
        super().__init__()
        self._content = content
        self.switch = button(title, self._refresh, "right")
        self.switch.setProperty("role", "tool")
        self.switch.setCheckable(True)
        self.switch.setChecked(is_open)
        self.setLayout(column(row(self.switch, SPACER), content, spacing=4))
        self._refresh()

    def _refresh(self) -> None:
        self.switch.setIcon(theme.icon("down" if self.switch.isChecked() else "right"))
        self._content.setVisible(self.switch.isChecked())
