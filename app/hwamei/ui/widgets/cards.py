"""A list whose rows have a badge, a name and a summary, and the box that searches it."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QFontInfo, QKeySequence, QPainter, QPen, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hwamei.ui import theme
from hwamei.ui.widgets.avatar import paint_avatar

SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole
VOICE = Qt.ItemDataRole.UserRole
"""It makes the badge that voice's avatar."""
PROGRESS = Qt.ItemDataRole.UserRole + 1
"""From 0 to 1. It makes the badge a ring."""
ICON = Qt.ItemDataRole.UserRole + 2
"""What is drawn in the ring."""

_DEGREE = 16


class CardList(QListWidget):
    def __init__(self, name: str, menu: QMenu, delete: QAction) -> None:
        super().__init__()
        self.setProperty("role", "cards")
        self.setAccessibleName(name)
        self.setItemDelegate(CardDelegate(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda point: menu.popup(self.viewport().mapToGlobal(point)))
        shortcut = QShortcut(QKeySequence.StandardKey.Delete, self, context=Qt.ShortcutContext.WidgetShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(delete.trigger)


def search_box(name: str, choose_first: Callable[[], None], command: QAction) -> QLineEdit:
    """Makes a search box for a list. The command puts the cursor in it, and Enter chooses the first match."""
    box = _SearchBox(placeholderText=name)
    box.setAccessibleName(name)
    box.addAction(theme.icon("search", theme.colours().muted), QLineEdit.ActionPosition.LeadingPosition)
    box.returnPressed.connect(choose_first)
    command.triggered.connect(box.take_focus)
    return box


class _SearchBox(QLineEdit):
    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()


class CardDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, round(2.5 * QFontInfo(option.font).pixelSize()) + 18)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, box = theme.colours(), option.rect.adjusted(1, 1, -3, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(QColor(colours.accent), 1) if has_focus else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(colours.accent_soft if is_selected else colours.hover))
            painter.drawRoundedRect(QRectF(box), 8, 8)
        side = box.height() - 16
        badge, name = QRect(box.left() + 8, box.top() + 8, side, side), index.data()
        if voice := index.data(VOICE):
            paint_avatar(painter, badge, voice)
        else:
            for colour, share in ((colours.border, 1), (colours.accent, index.data(PROGRESS))):
                painter.setPen(QPen(QColor(colour), 3, c=Qt.PenCapStyle.FlatCap))
                painter.drawArc(badge.adjusted(1, 1, -1, -1), 90 * _DEGREE, round(-360 * _DEGREE * share))
            index.data(ICON).paint(painter, badge.adjusted(side // 4, side // 4, -(side // 4), -(side // 4)))
        line = QRect(badge.right() + 10, box.top() + 8, box.right() - badge.right() - 14, side // 2)
        draw_line(painter, line, name, colours.text)
        small = QFont(option.font)
        small.setPointSizeF(painter.fontInfo().pointSizeF() * 0.88)
        painter.setFont(small)
        draw_line(painter, line.translated(0, side // 2 + 1), index.data(SUMMARY), colours.muted)
        painter.restore()


def draw_line(painter: QPainter, line: QRect, text: str, colour: str) -> None:
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)
