"""Labels, buttons and layouts with the window's manners: text is never markup, and every control has a name."""

import dataclasses
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import shiboken6
from PySide6.QtCore import QMimeData, QObject, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QDropEvent,
    QFont,
    QKeySequence,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from hwamei.ui import theme

ICON_SIZE = QSize(18, 18)
STRETCH = None
"""Stands in a row or column for the space that is left over."""

Part = QWidget | QLayout | None


@dataclasses.dataclass
class _Hush:
    is_on: bool = False
    held: dict[str, QWidget] = dataclasses.field(default_factory=dict)


_hush = _Hush()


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
    """Relative to the system's font, so that a reader's own size is kept."""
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
    """For a button with an icon."""
    widget.setText(f" {literal(widget.accessibleName())}" if shown else "")


def command(parent: QObject, text: str, run: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> QAction:
    action = QAction(text, parent)
    action.setMenuRole(QAction.MenuRole.NoRole)
    action.setShortcuts([QKeySequence(key) for key in keys])
    if keys:
        action.setToolTip(f"{text} ({key_text(action)})")
    action.triggered.connect(lambda: run())
    return action


def key_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def action_button(action: QAction, text: str, icon: str = "", *, primary: bool = False) -> QPushButton:
    """A button that does what the action does, and is enabled when it is."""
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
    """`options` are pairs of a value and its text."""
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


def row(*parts: Part, spacing: int = 8, grow: Part = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def column(*parts: Part, spacing: int = 8, grow: Part = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def form(*lines: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(16)
    layout.setVerticalSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    for name, field in lines:
        add_line(layout, name, field)
    return layout


def add_line(layout: QFormLayout, name: str, field: QWidget | QLayout) -> None:
    caption = label(name, wraps=False)
    caption.setMinimumHeight(0 if isinstance(field, QLabel) else field.sizeHint().height())
    if isinstance(field, QWidget):
        caption.setBuddy(field)
        if field.accessibleDescription() == name:
            field.setAccessibleDescription("")
    layout.addRow(caption, field)


def framed(layout: QLayout, role: str = "", margin: int = 0) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def set_shown(widget: QWidget, shown: bool) -> None:
    """Safe before the widget has a parent, when showing it would open it as a window."""
    if widget.parentWidget() or not shown:
        widget.setVisible(shown)


def discard(widget: QWidget) -> None:
    """Safe from within one of the widget's own signals."""
    widget.hide()
    widget.deleteLater()


def dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def take_file(event: QDropEvent) -> Path | None:
    """Accepts a dragged file as a copy: a file manager deletes a file that it is told was moved."""
    if path := dropped_file(event.mimeData()):
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return path


def literal(text: str) -> str:
    """For a menu or a button, where an ampersand would mark a shortcut and a tab would start a column."""
    return text.replace("&", "&&").replace("\t", " ")


def announce(widget: QWidget, text: str, *, can_wait: bool = True) -> None:
    """Has a screen reader say the text, but never over the user's own speech: it then waits, or is dropped."""
    if not _hush.is_on:
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))
    elif can_wait:
        _hush.held[text] = widget


def is_hushed() -> bool:
    return _hush.is_on


def hush_announcements(is_on: bool) -> None:
    _hush.is_on = is_on
    while _hush.held and not is_on:
        text = next(iter(_hush.held))
        if shiboken6.isValid(widget := _hush.held.pop(text)):
            announce(widget, text)


def _fill(layout: QBoxLayout, parts: Iterable[Part], spacing: int, grow: Part) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))
