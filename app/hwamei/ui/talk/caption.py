"""Shows the line that is said in large type, for the user and for the person opposite."""

import bisect

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hwamei.ui import theme
from hwamei.ui.core.tasks import make_timer

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_SMALLEST_PIXELS, _LARGEST_PIXELS = 12, 400
_LEAST_SHARE_FOR_ONE_ROW = 0.8
_DRAWING_DELAY_MS = 60
"""Drawing holds Python's lock, which the threads that start the line's sound need first."""
_LINE_SCALE, _ADVICE_SCALE = 2.6, 1.1
"""Of the widget's own font."""


class Caption(QWidget):
    """Shows a line as large as will fit, or a word of advice while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._is_advice = self._is_sounding = self._is_enlarged = False
        self._drawing = make_timer(self, _DRAWING_DELAY_MS, self.update)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 44)

    def sizeHint(self) -> QSize:
        return QSize(1, 4 * self.fontMetrics().height())

    def show_line(self, line: str, advice: str, *, is_sounding: bool, is_enlarged: bool) -> None:
        self.text, self._is_advice = line or advice, not line
        self._is_sounding, self._is_enlarged = is_sounding, is_enlarged
        if self.text != self.accessibleName():
            self.setAccessibleName(self.text)
        if not self._drawing.isActive():
            self._drawing.start()

    def fitting_font(self) -> QFont:
        room = self._room()

        def overflows(pixels: int) -> bool:
            needed = QFontMetrics(self._font(pixels)).boundingRect(room, _CENTRED, self.text)
            return needed.width() > room.width() or needed.height() > room.height()

        usual = round(self.fontInfo().pixelSize() * (_ADVICE_SCALE if self._is_advice else _LINE_SCALE))
        largest = _LARGEST_PIXELS if self._is_enlarged and not self._is_advice else max(usual, _SMALLEST_PIXELS)
        share = room.width() / max(1, QFontMetrics(self._font(largest)).horizontalAdvance(self.text))
        if _LEAST_SHARE_FOR_ONE_ROW < share < 1 and not self._is_advice:  # Or its last word would stand alone.
            largest = max(int(largest * share) - 1, _SMALLEST_PIXELS)
        if not overflows(largest):
            return self._font(largest)
        sizes = range(_SMALLEST_PIXELS, largest + 1)
        return self._font(sizes[max(0, bisect.bisect_left(sizes, True, key=overflows) - 1)])

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setFont(self.fitting_font())
            painter.setPen(colours.muted if self._is_advice else colours.accent if self._is_sounding else colours.text)
            fits = painter.fontMetrics().boundingRect(self._room(), _CENTRED, self.text).height() <= self.height()
            # Of a text that is too long even so, the start is shown.
            from_top = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self._room(), _CENTRED if fits else from_top, self.text)

    def _room(self) -> QRect:
        return self.rect().adjusted(8, 2, -8, -2)

    def _font(self, pixels: int) -> QFont:
        font = self.font()
        font.setPixelSize(pixels)
        font.setWeight(QFont.Weight.Normal if self._is_advice else QFont.Weight.DemiBold)
        return font
