"""Shows voices as a grid of cards, each with a button that plays its sample."""

import math

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListWidgetItem, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hwamei.ui import theme
from hwamei.ui.core.wording import voice_character, voice_summary
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets.avatar import paint_avatar
from hwamei.ui.widgets.cards import SUMMARY, VOICE, CardList, draw_line
from hwamei.voices.voice import Voice

_Index = QModelIndex | QPersistentModelIndex
_LEAST_WIDTH_EM = 19
_HEIGHT_EM = 5.6
_GAP = 8
_PADDING = 12
_PLAY_SIDE = 30
_SCROLL_BAR_WIDTH = 12
"""Always left free, so that two galleries have the same columns."""


class Gallery(CardList):
    """A click selects a voice. Its button, Enter, Space or a double click plays it. It may be `most_rows` high."""

    def __init__(
        self, name: str, controllers: VoiceControllers, menu: QMenu, delete: QAction, most_rows: int | None = None
    ) -> None:
        super().__init__(name, menu, delete)
        self._controllers = controllers
        self._most_rows = most_rows
        self._voices: list[Voice] = []
        self.setItemDelegate(_VoiceCard(controllers, self))
        self.setFlow(CardList.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(CardList.ResizeMode.Adjust)
        self.setMinimumHeight(round(_HEIGHT_EM * self.fontInfo().pixelSize()) + _GAP)
        self.itemSelectionChanged.connect(self._on_selected)
        controllers.voices.selection_changed.connect(self._show_selected)
        controllers.sampled.connect(self._repaint)

    def show_voices(self, voices: list[Voice]) -> None:
        if voices != self._voices:
            self._voices = voices
            with QSignalBlocker(self):
                self.clear()
                for voice in voices:
                    item = QListWidgetItem(voice.title, self)
                    item.setData(SUMMARY, " · ".join(filter(None, (voice_summary(voice), voice_character(voice)))))
                    item.setData(VOICE, voice)
            self._fit()
        self._show_selected()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.currentRow() >= 0:
            voice = self._voices[self.currentRow()]
            self._controllers.voices.select(voice)
            self._controllers.toggle_sample(voice)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Plays a sample without selecting its voice, which would make it the voice of new documents."""
        point = event.position().toPoint()
        index = self.indexAt(point)
        is_on_button = index.isValid() and play_box(self.visualRect(index)).contains(point)
        if is_on_button and event.button() == Qt.MouseButton.LeftButton:
            self._controllers.toggle_sample(self._voices[index.row()])
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Keeps a press that slips from selecting."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._controllers.toggle_sample(self._voices[index.row()])

    def _fit(self) -> None:
        em, width = self.fontInfo().pixelSize(), self.width() - _SCROLL_BAR_WIDTH
        columns = max(1, width // (_LEAST_WIDTH_EM * em))
        self.setGridSize(QSize(width // columns, round(_HEIGHT_EM * em) + _GAP))
        if self._most_rows:
            rows = min(max(math.ceil(self.count() / columns), 1), self._most_rows)
            self.setFixedHeight(rows * self.gridSize().height())

    def _repaint(self) -> None:
        self.viewport().update()

    def _show_selected(self) -> None:
        selected, ids = self._controllers.voices.selected, [voice.id for voice in self._voices]
        with QSignalBlocker(self):
            if selected and selected.id in ids:
                self.setCurrentRow(ids.index(selected.id))
            else:
                self.clearSelection()

    def _on_selected(self) -> None:
        for index in self.selectedIndexes():
            self._controllers.voices.select(self._voices[index.row()])


def play_box(cell: QRect) -> QRect:
    """Returns where a card's button is."""
    card = _card_box(cell)
    return QRect(card.right() - _PLAY_SIDE - 6, card.center().y() - _PLAY_SIDE // 2 + 1, _PLAY_SIDE, _PLAY_SIDE)


def _card_box(cell: QRect) -> QRect:
    return cell.adjusted(1, 1, -_GAP, -_GAP)


class _VoiceCard(QStyledItemDelegate):
    def __init__(self, controllers: VoiceControllers, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._controllers = controllers
        self._gallery = gallery
        self._play, self._stop = (theme.icon(name, theme.colours().accent) for name in ("play", "stop"))

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        colours, box, voice, state = theme.colours(), _card_box(option.rect), index.data(VOICE), QStyle.StateFlag
        is_selected, has_focus = option.state & state.State_Selected, option.state & state.State_HasFocus
        is_lit = is_selected or has_focus or option.state & state.State_MouseOver
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.accent if is_lit else colours.border), 2 if has_focus else 1))
        painter.setBrush(QColor(colours.accent_soft if is_selected else colours.surface))
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
        side = round(box.height() * 0.56)
        badge, button = QRect(box.left() + _PADDING, box.center().y() - side // 2, side, side), play_box(option.rect)
        paint_avatar(painter, badge, voice)
        (self._stop if voice.id == self._controllers.sampled_id else self._play).paint(
            painter, button.adjusted(7, 7, -7, -7)
        )
        name, small = QFont(option.font), QFont(option.font)
        name.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(painter.fontInfo().pointSizeF() * 0.88)
        lines = [(name, voice.title, colours.text), (small, voice_summary(voice), colours.muted)]
        lines += [(small, words, colours.muted) for words in filter(None, [voice_character(voice)])]
        step, left = round(box.height() * 0.245), badge.right() + _PADDING
        for number, (font, text, colour) in enumerate(lines):
            top = box.center().y() - step * len(lines) // 2 + number * step
            painter.setFont(font)
            draw_line(painter, QRect(left, top, button.left() - left, step), text, colour)
        painter.restore()
