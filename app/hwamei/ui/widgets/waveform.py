"""Sound drawn as bars: plain, with a play head to move, or with a selection to move."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from hwamei.audio.clip import Samples
from hwamei.ui import theme

_BAR_PITCH = 4
_BAR_WIDTH = 2.2
_MARGIN = 6
_QUIETEST_FULL_SCALE = 0.05
_FULL_SHARE = 0.995


class Waveform(QWidget):
    """Shows `duration_s` of sound at the left of a scale that is `scale_s` long."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(120, height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.duration_s = 0.0
        self.marked_s = (0.0, 0.0)
        """The span that is drawn in the accent colour."""
        self._peaks: Samples = np.zeros(0, np.float32)
        self._scale_s = 1.0
        self._head_s: float | None = None

    def set_sound(self, peaks: Samples, duration_s: float, scale_s: float = 0) -> None:
        self._peaks, self.duration_s, self._scale_s = peaks, duration_s, max(duration_s, scale_s, 0.001)
        self.update()

    def mark(self, start_s: float, end_s: float) -> None:
        self.marked_s = start_s, end_s
        self.update()

    def set_head(self, time_s: float | None) -> None:
        self._head_s = time_s
        self.update()

    def time_at(self, x: float) -> float:
        return min(max((x - _MARGIN) / (self.width() - 2 * _MARGIN) * self._scale_s, 0), self.duration_s)

    def x_of(self, time_s: float) -> float:
        return _MARGIN + time_s / self._scale_s * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_background(painter)
            self._paint_bars(painter)
            if self._head_s is not None:
                painter.fillRect(
                    QRectF(self.x_of(self._head_s) - 0.75, 2, 1.5, self.height() - 4), QColor(colours.text)
                )
            if self.hasFocus():
                painter.setPen(QPen(QColor(colours.accent), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _paint_background(self, painter: QPainter) -> None:
        start_x = self.x_of(self.duration_s)
        line = QRectF(start_x, self.height() / 2 - 0.5, self.width() - _MARGIN - start_x, 1)
        painter.fillRect(line, QColor(theme.colours().border))

    def _paint_bars(self, painter: QPainter) -> None:
        count = int((self.x_of(self.duration_s) - _MARGIN) / _BAR_PITCH)
        if not count or not len(self._peaks):
            return
        levels = np.maximum.reduceat(self._peaks, np.arange(count) * len(self._peaks) // count)
        heights = np.maximum(levels / max(levels.max(), _QUIETEST_FULL_SCALE) * (self.height() - 10), 2)
        marked, unmarked = QColor(theme.colours().accent), QColor(theme.colours().disabled)
        left, right = (self.x_of(time_s) for time_s in self.marked_s)
        for index, height in enumerate(heights.tolist()):
            x = _MARGIN + index * _BAR_PITCH
            bar = QRectF(x, (self.height() - height) / 2, _BAR_WIDTH, height)
            painter.fillRect(bar, marked if left <= x < right else unmarked)


class SeekWaveform(Waveform):
    """Shows a play head, which a click or the arrow keys move."""

    sought = Signal(float)

    _STEP_S = 3.0

    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.duration_s:
            self.sought.emit(self.time_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = _direction(event)
        if direction and self.duration_s:
            self.sought.emit(max(0, (self._head_s or 0) + direction * self._STEP_S))
        else:
            super().keyPressEvent(event)


class SelectionWaveform(Waveform):
    """Shows a selection of fixed length, which follows the pointer or the arrow keys."""

    moved = Signal(float)
    """To this start."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._grip_s = 0.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        start_s, end_s = self.marked_s
        time_s = self.time_at(event.position().x())
        self._grip_s = time_s - start_s if start_s <= time_s <= end_s else (end_s - start_s) / 2
        self.moved.emit(time_s - self._grip_s)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self.time_at(event.position().x()) - self._grip_s)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        leap_s = max(10.0, self.duration_s / 50)
        steps_s: dict[int, float] = {
            Qt.Key.Key_PageUp: -leap_s,
            Qt.Key.Key_PageDown: leap_s,
            Qt.Key.Key_Home: -self.duration_s,
            Qt.Key.Key_End: self.duration_s,
        }
        if step_s := steps_s.get(event.key(), _direction(event)):
            self.moved.emit(self.marked_s[0] + step_s)
        else:
            super().keyPressEvent(event)

    def _paint_background(self, painter: QPainter) -> None:
        left, right = (self.x_of(time_s) for time_s in self.marked_s)
        painter.setPen(QPen(QColor(theme.colours().accent), 1))
        painter.setBrush(QColor(theme.colours().accent_soft))
        painter.drawRoundedRect(QRectF(left - 2, 1.5, right - left + 4, self.height() - 3), 4, 4)


def _direction(event: QKeyEvent) -> int:
    return (event.key() == Qt.Key.Key_Right) - (event.key() == Qt.Key.Key_Left)


class LevelMeter(QWidget):
    """Shows the microphone's level. A screen reader would read a progress bar out into the recording."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.share = 0.0
        self.setAccessibleName(name)
        self.setFixedSize(150, 8)

    @property
    def is_full(self) -> bool:
        return self.share > _FULL_SHARE

    def set_share(self, share: float) -> None:
        self.share = min(max(share, 0.0), 1.0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            colours = theme.colours()
            for colour, share in (
                (colours.border, 1.0),
                (colours.danger if self.is_full else colours.accent, self.share),
            ):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, 0, share * self.width(), self.height()), 4, 4)
