"""A part of a dialog that stays folded away until it is asked for, and scrolls where the screen is too low for it."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from hwamei.ui import theme
from hwamei.ui.widgets.controls import button
from hwamei.ui.widgets.layouts import SPACER, column, row


class Disclosure(QWidget):
    def __init__(self, title: str, content: QWidget, *, is_open: bool = False) -> None:
        super().__init__()
        self._content = _Scroller(content)
        self.switch = button(title, self._refresh, "right")
        self.switch.setProperty("role", "tool")
        self.switch.setCheckable(True)
        self.switch.setChecked(is_open)
        self.setLayout(column(row(self.switch, SPACER), self._content, spacing=4))
        self._refresh()

    def _refresh(self) -> None:
        self.switch.setIcon(theme.icon("down" if self.switch.isChecked() else "right"))
        self._content.setVisible(self.switch.isChecked())


class _Scroller(QScrollArea):
    """Asks for the whole height of its content, but makes do with less."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def sizeHint(self) -> QSize:
        content = self.widget()
        assert content
        return QSize(0, max(content.heightForWidth(self.width()), content.minimumSizeHint().height()))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().event(event)
