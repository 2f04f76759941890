"""The sidebar of documents. In a narrow window it is drawn over the text for a moment."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from hwamei.ui.core.preferences import Preferences
from hwamei.ui.widgets.layouts import column

_WIDTH_EM = 16
_LEAST_WIDTH = 208
_LEAST_MAIN_WIDTH_EM = 46
_MARGINS = (12, 12, 10, 14)
_SHADE = QColor(0, 0, 0, 90)


class Sidebar(QFrame):
    """Holds a list at the side of `owner`, and keeps its room with the left margin of the owner's layout."""

    drawn_over = Signal()
    """Without the focus, which it should be given."""
    focus_released = Signal()

    def __init__(self, owner: QWidget, preferences: Preferences, content: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._preferences = preferences
        self._is_offered = False
        self._is_drawn_over = False
        self._shade = _Shade(owner)
        self._shade.pressed.connect(self.withdraw)
        self.setProperty("role", "sidebar")
        layout = column(content)
        layout.setContentsMargins(*_MARGINS)
        self.setLayout(layout)
        self.setFixedWidth(max(_LEAST_WIDTH, _WIDTH_EM * self.fontInfo().pixelSize()) + _MARGINS[0] + _MARGINS[2])
        owner.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus)

    def set_offered(self, is_offered: bool) -> None:
        self._is_offered = is_offered
        self._arrange()

    def toggle(self) -> None:
        self._set_open(self.isHidden())

    def reveal(self) -> None:
        self._set_open(True)

    def withdraw(self) -> None:
        """Closes the sidebar if it is drawn over the text."""
        if self._is_drawn_over:
            self._set_open(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.withdraw()
        super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return False

    def _has_room(self) -> bool:
        needed = max(self._owner.minimumSizeHint().width(), _LEAST_MAIN_WIDTH_EM * self.fontInfo().pixelSize())
        return self._owner.width() >= self.width() + needed

    def _holds_focus(self) -> bool:
        return self.isAncestorOf(self.window().focusWidget() or self._owner)

    def _set_open(self, is_open: bool) -> None:
        if self._has_room():
            self._preferences.change(sidebar_collapsed=not is_open)
        else:
            self._is_drawn_over = is_open
        self._arrange()
        if self._is_drawn_over and not self._holds_focus():
            self.drawn_over.emit()

    def _arrange(self) -> None:
        has_room, layout = self._has_room(), self._owner.layout()
        assert layout
        is_docked = self._is_offered and has_room and not self._preferences.values.sidebar_collapsed
        self._is_drawn_over &= self._is_offered and not has_room
        layout.setContentsMargins(self.width() if is_docked else 0, 0, 0, 0)
        if self._holds_focus() and not (is_docked or self._is_drawn_over):
            self.focus_released.emit()
        self.resize(self.width(), self._owner.height())
        self._shade.setGeometry(self._owner.rect().adjusted(self.width(), 0, 0, 0))
        for widget, is_shown in ((self._shade, self._is_drawn_over), (self, is_docked or self._is_drawn_over)):
            widget.setVisible(is_shown)
            widget.raise_()

    def _on_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._owner.isAncestorOf(focused) and not self.isAncestorOf(focused):
            self.withdraw()


class _Shade(QWidget):
    pressed = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _SHADE)
