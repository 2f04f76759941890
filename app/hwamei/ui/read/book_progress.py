"""Shows how far listening has come in a long text and in its chapter, and the way back from a jump."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from hwamei.ui import theme
from hwamei.ui.core.wording import heard_text, share_text
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ShortLabel, action_button, relabel
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown

_LONG_CHARACTERS = 600
"""The waveform shows all of a shorter text."""
_STEPS = 1000
_INSET = 7
_TRACK_HEIGHT = 4
_NARROWEST_CHAPTER = 6
"""On average, in pixels. Gaps any closer would leave no bar."""


class BookProgress(QWidget):
    def __init__(self, read_aloud: ReadAloud, commands: ReadCommands) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self.bar = _BookBar(read_aloud)
        self.bar.valueChanged.connect(self._leap)
        self.bar.sliderMoved.connect(self._show_target)
        self.bar.sliderReleased.connect(self._show_heard)
        self.chapter, self.whole = ShortLabel("muted"), ShortLabel("muted")
        self.back = action_button(commands.go_back, "")
        self.back.setProperty("role", "link")
        self.chapter.setMinimumHeight(self.back.sizeHint().height())
        words = row(self.chapter, SPACER, self.back, self.whole, spacing=12)
        words.setContentsMargins(_INSET - 2, 0, _INSET - 2, 0)
        self.setLayout(column(words, self.bar, spacing=0))
        read_aloud.progress.changed.connect(self._refresh)
        read_aloud.earlier_places.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        progress, earlier = self._read_aloud.progress, self._read_aloud.earlier_places.all
        index, length = progress.chapter_index, self._read_aloud.text.current.length
        set_shown(self, index is not None or length >= _LONG_CHARACTERS or bool(earlier))
        set_shown(self.back, bool(earlier))
        if earlier:
            relabel(self.back, tr("Back to {share}", share=share_text(earlier[-1].start / max(length, 1))), "back")
        self.bar.update()
        if not self.bar.isSliderDown():
            self._show_heard()
            with QSignalBlocker(self.bar):
                self.bar.setValue(round(progress.of_whole().share * _STEPS))

    def _show_heard(self) -> None:
        progress = self._read_aloud.progress
        index, whole = progress.chapter_index, progress.of_whole()
        if index is None:
            self.chapter.clear()
            self.whole.setText(heard_text(*whole))
        else:
            self.chapter.setText(tr("Chapter: {progress}", progress=heard_text(*progress.of_chapter(index))))
            self.whole.setText(tr("Book: {progress}", progress=heard_text(*whole)))
        self.bar.setAccessibleDescription(f"{self.chapter.text()} {self.whole.text()}".strip())

    def _position(self, step: int) -> int:
        return self._read_aloud.text.current.length * step // _STEPS

    def _show_target(self, step: int) -> None:
        chapters = self._read_aloud.text.current.outline.chapters
        if len(chapters) > 1:
            self.chapter.setText(chapters.items[chapters.index_at(self._position(step))].title)
        self.whole.setText(share_text(step / _STEPS))

    def _leap(self, step: int) -> None:
        self._read_aloud.leap(self._position(step))


class _BookBar(QSlider):
    """Draws the progress bar, with a gap at each chapter and a ring at each place to go back to."""

    def __init__(self, read_aloud: ReadAloud) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(_STEPS)
        self.setSingleStep(_STEPS // 100)
        self.setPageStep(_STEPS // 10)
        self._read_aloud = read_aloud
        self.setProperty("role", "book")
        self.setAccessibleName(tr("Position in the text"))
        self.setTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(event.button() == Qt.MouseButton.LeftButton)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderPosition(round(_STEPS * (event.position().x() - _INSET) / (self.width() - 2 * _INSET)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling that strays from the text must not leap."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, current = theme.colours(), self._read_aloud.text.current
        width, middle = self.width() - 2 * _INSET, self.height() / 2
        scale, heard = width / max(current.length, 1), width * self.sliderPosition() / _STEPS
        starts = current.outline.chapters.starts[1:]
        gaps = starts * scale if len(starts) * _NARROWEST_CHAPTER < width else np.zeros(0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(_INSET, middle)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, length in ((colours.border, width), (colours.accent, heard)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, -_TRACK_HEIGHT / 2, length, _TRACK_HEIGHT), 2, 2)
            for x in gaps.tolist():
                painter.fillRect(QRectF(round(x) - 1, -_TRACK_HEIGHT, 2, 2 * _TRACK_HEIGHT), QColor(colours.surface))
            painter.setPen(QPen(QColor(colours.accent), 1.5))
            painter.setBrush(QColor(colours.surface))
            for place in self._read_aloud.earlier_places.all:
                painter.drawEllipse(QPointF(place.start * scale, 0), 3.5, 3.5)
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.accent), 2))
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(QPointF(heard, 0), 4.5, 4.5)
