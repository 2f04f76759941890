"""Builds rows, columns and forms, and shows or removes their parts safely."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QHBoxLayout, QLabel, QLayout, QVBoxLayout, QWidget

from hwamei.ui.widgets.controls import label

SPACER = None
"""Stands in a row or column for the space that is left over."""
LayoutItem = QWidget | QLayout | None


def row(*parts: LayoutItem, spacing: int = 8, grow: LayoutItem = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, grow)
    return layout


def column(*parts: LayoutItem, spacing: int = 8, grow: LayoutItem = None) -> QVBoxLayout:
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
    """Shows or hides a widget, but never opens one that has no parent yet as a window."""
    if widget.parentWidget() or not shown:
        widget.setVisible(shown)


def discard(widget: QWidget) -> None:
    """Deletes a widget, safely even from within one of its own signals."""
    widget.hide()
    widget.deleteLater()


def _fill(layout: QBoxLayout, parts: Iterable[LayoutItem], spacing: int, grow: LayoutItem) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))
