"""Makes labels, buttons and fields. Their text is never markup, and every control has a name."""

import sys
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QPushButton, QToolButton, QWidget

from hwamei.ui import theme

ICON_SIZE = QSize(18, 18)


def label(text: str = "", role: str = "", *, wraps: bool = True) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wraps)
    widget.setProperty("role", role)
    return widget


class ShortLabel(QLabel):
    """One line, cut short where there is no room for it."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), self.alignment(), text)


def sign(icon: str, colour: str) -> QLabel:
    widget = QLabel()
    widget.setPixmap(theme.icon(icon, colour).pixmap(ICON_SIZE, widget.devicePixelRatio()))
    return widget


def heading(text: str = "", scale: float = 1.25) -> QLabel:
    widget = label(text)
    enlarge(widget, scale, QFont.Weight.DemiBold)
    return widget


def enlarge(widget: QWidget, scale: float, weight: QFont.Weight = QFont.Weight.Normal) -> None:
    """Scales a widget's font relative to the system's, so that a reader's own size is kept."""
    font = widget.font()
    font.setPointSizeF(widget.fontInfo().pointSizeF() * scale)
    font.setWeight(weight)
    widget.setFont(font)


def button(text: str, on_click: Callable[[], object], icon: str = "", *, primary: bool = False) -> QPushButton:
    widget = QPushButton()
    widget.setProperty("role", "primary" if primary else "")
    widget.setAutoDefault(False)
    widget.setIconSize(ICON_SIZE)
    relabel(widget, text, icon)
    widget.clicked.connect(lambda: on_click())
    return widget


def relabel(widget: QPushButton, text: str, icon: str = "") -> None:
    if widget.accessibleName() == text:
        return
    widget.setAccessibleName(text)
    widget.setText(f" {literal(text)}" if icon else literal(text))
    if icon:
        inks = {"primary": theme.colours().on_accent, "link": theme.colours().accent}
        widget.setIcon(theme.icon(icon, inks.get(widget.property("role"), "")))


def show_caption(widget: QPushButton, shown: bool) -> None:
    """Shows or hides the text of a button with an icon."""
    widget.setText(f" {literal(widget.accessibleName())}" if shown else "")


def action_button(action: QAction, text: str, icon: str = "", *, primary: bool = False) -> QPushButton:
    """Makes a button that does what the action does, and is enabled when it is."""
    widget = button(text, action.trigger, icon, primary=primary)
    widget.setToolTip(action.toolTip())
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click, Space must not press it again.
    widget.setEnabled(action.isEnabled())
    action.enabledChanged.connect(widget.setEnabled)
    return widget


def tool_button(name: str, icon: str, on_click: Callable[[], object] | QAction) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(theme.icon(icon))
    widget.setIconSize(QSize(20, 20))
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    if isinstance(on_click, QAction):
        widget.setToolTip(on_click.toolTip())
        widget.setEnabled(on_click.isEnabled())
        on_click.enabledChanged.connect(widget.setEnabled)
        widget.clicked.connect(on_click.trigger)
    else:
        widget.clicked.connect(lambda: on_click())
    return widget


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    widget = QLineEdit(text)
    widget.setAccessibleName(name)
    widget.setPlaceholderText(hint)
    return widget


def choice(name: str, options: Iterable[tuple[object, str]] = (), current: object = None) -> QComboBox:
    """Makes a drop-down list. `options` are pairs of a value and its text."""
    widget = QComboBox()
    widget.setAccessibleName(name)
    if sys.platform == "linux":
        widget.setAccessibleDescription(name)  # There Qt gives the chosen text in place of the name.
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(10)
    set_options(widget, options, current)
    return widget


def set_options(widget: QComboBox, options: Iterable[tuple[object, str]], current: object) -> None:
    widget.clear()
    for value, text in options:
        widget.addItem(text, value)
    widget.setCurrentIndex(max(0, widget.findData(current)))


def literal(text: str) -> str:
    """Escapes text for a menu or a button, where an ampersand marks a shortcut and a tab starts a column."""
    return text.replace("&", "&&").replace("\t", " ")
