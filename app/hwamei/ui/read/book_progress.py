"""Shows how far listening has come in a long text and in its chapter, and the way back from a jump."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QPushButton, QSlider, QWidget

from hwamei.ui import theme
from hwamei.ui.core.wording import duration_text, heard_text, share_text
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ICON_SIZE, ShortLabel, action_button, label, relabel
from hwamei.ui.widgets.layouts import column, row, set_shown

_CHAPTER_CHARACTERS = 44
_STEPS = 1000
_INSET = 7
_TRACK_HEIGHT = 4
_NARROWEST_CHAPTER = 6
"""On average, in pixels. Gaps any closer would leave no bar."""


class ChapterLink(QPushButton):
    """Names the chapter being listened to, and opens the list of chapters."""

    def __init__(self, read_aloud: ReadAloud, commands: ReadCommands) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self.setProperty("role", "link")
        self.setIconSize(ICON_SIZE)
        self.setMinimumWidth(1)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(commands.chapters.toolTip())
        self.setAccessibleDescription(tr("Chapters"))
        self.clicked.connect(commands.chapters.trigger)
        read_aloud.progress.changed.connect(self._refresh)
        self._refresh()

    def show_chapter(self, index: int) -> None:
        metrics, title = self.fontMetrics(), self._read_aloud.contents.chapters[index].title
        width_px = _CHAPTER_CHARACTERS * metrics.averageCharWidth()
        relabel(self, metrics.elidedText(title, Qt.TextElideMode.ElideRight, width_px), "chapters")

    def _refresh(self) -> None:
        if (index := self._read_aloud.progress.chapter_index) is not None:
            self.show_chapter(index)
        set_shown(self, index is not None)


class BookProgress(QWidget):
    def __init__(self, read_aloud: ReadAloud, commands: ReadCommands, status: QWidget) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self.bar = _BookBar(read_aloud)
        self.bar.valueChanged.connect(self._leap)
        self.bar.sliderMoved.connect(self._show_target)
        self.bar.sliderReleased.connect(self._show_heard)
        self.chapters = ChapterLink(read_aloud, commands)
        self.chapter, self.whole = ShortLabel("muted"), label(role="muted", wraps=False)
        self.back = action_button(commands.go_back, "")
        self.back.setProperty("role", "link")
        self.whole.setMinimumHeight(self.back.sizeHint().height())
        words = row(self.chapters, self.chapter, status, self.back, self.whole, spacing=10, grow=self.chapter)
        words.setContentsMargins(0, 0, _INSET - 2, 0)
        self.setLayout(column(self.bar, words, spacing=0))
        for signal in (read_aloud.progress.changed, read_aloud.earlier_places.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        progress, earlier = self._read_aloud.progress, self._read_aloud.earlier_places.all
        length = self._read_aloud.text.current.length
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
        left_s = None if index is None or whole.share >= 1 else progress.of_chapter(index).left_s
        self.chapter.setText("" if left_s is None else tr("{time} left in the chapter", time=duration_text(left_s)))
        self.whole.setText(heard_text(*whole))
        self.bar.setAccessibleDescription(self.whole.text())

    def _position(self, step: int) -> int:
        return self._read_aloud.text.current.length * step // _STEPS

    def _show_target(self, step: int) -> None:
        chapters = self._read_aloud.text.current.outline.chapters
        if len(chapters) > 1:
            self.chapters.show_chapter(chapters.index_at(self._position(step)))
        self.chapter.clear()
        self.whole.setText(share_text(step / _STEPS))

    def _leap(self, step: int) -> None:
        self._read_aloud.leap(self._position(step))


class _BookBar(QSlider):
    """Draws the progress bar, with gaps at chapters, ticks at bookmarks and a ring at each place to go back to."""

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
        paper = QColor(colours.surface)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(_INSET, middle)
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, length in ((colours.border, width), (colours.accent, heard)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, -_TRACK_HEIGHT / 2, length, _TRACK_HEIGHT), 2, 2)
            for start, end in self._read_aloud.contents.skipped_spans():
                for edge in (-_TRACK_HEIGHT, 0.5):  # A skipped chapter is a thin line.
                    painter.fillRect(QRectF(start * scale, edge, (end - start) * scale, _TRACK_HEIGHT - 0.5), paper)
            for x in gaps.tolist():
                painter.fillRect(QRectF(round(x) - 1, -_TRACK_HEIGHT, 2, 2 * _TRACK_HEIGHT), paper)
            for bookmark in current.bookmarks:
                painter.drawRoundedRect(QRectF(bookmark.start * scale - 1, -6, 2, 12), 1, 1)
            painter.setPen(QPen(QColor(colours.accent), 1.5))
            painter.setBrush(paper)
            for place in self._read_aloud.earlier_places.all:
                painter.drawEllipse(QPointF(place.start * scale, 0), 3.5, 3.5)
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.accent), 2))
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(QPointF(heard, 0), 4.5, 4.5)
