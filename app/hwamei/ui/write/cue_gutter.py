"""The margin that shows each cue's number and times, and how much too long or late it is. A click speaks it."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QToolTip, QWidget

from hwamei.documents.positions import Span
from hwamei.errors import clock_text
from hwamei.ui import theme
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.controls import enlarge
from hwamei.ui.write.controllers.group import WriteControllers

_PADDING = 6


class CueGutter(QWidget):
    def __init__(self, controllers: WriteControllers, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._controllers = controllers
        self._editor = editor
        self.setAccessibleName(tr("Cues"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        enlarge(self, 0.85)
        editor.updateRequest.connect(self._redraw)
        editor.cursorPositionChanged.connect(self._redraw)
        controllers.cue_fits.changed.connect(self._redraw)
        controllers.text.edited.connect(self._redraw)

    @property
    def wanted_width(self) -> int:
        if not (cues := self._controllers.text.current.outline.cues.items):
            return 0
        widest = f"{cues[-1].number}   {_time_text(cues[-1].end_s)}"
        return self.fontMetrics().horizontalAdvance("0" * len(widest)) + 3 * _PADDING

    def boxes(self) -> Iterator[tuple[int, QRect]]:
        """Yields the index and the box of each cue in view."""
        editor, cues = self._editor, self._controllers.text.current.outline.cues
        corners = QPoint(0, 0), editor.viewport().rect().bottomRight()
        first, last = (cues.index_at(editor.cursorForPosition(corner).position()) for corner in corners)
        cursor, last_position = QTextCursor(editor.document()), editor.document().characterCount() - 1
        for index in range(first, min(last + 1, len(cues))):
            cursor.setPosition(min(int(cues.starts[index]), last_position))
            height = 2 * self.fontMetrics().height() + _PADDING
            yield index, QRect(0, editor.cursorRect(cursor).top(), self.width() - 2 * _PADDING, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, cues = theme.colours(), self._controllers.text.current.outline.cues
        at_caret = cues.index_at(self._editor.textCursor().selectionStart())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, box in self.boxes():
                cue, fault = cues.items[index], self._controllers.cue_fits.fault_of(index)
                below, ink, paper = _time_text(cue.end_s), colours.muted, colours.window
                if fault and fault.overrun_s:
                    below = tr("+{seconds} s", seconds=f"{max(fault.overrun_s, 0.1):.1f}")
                    ink, paper = colours.danger, colours.danger_soft
                elif fault:
                    below, ink = tr("{seconds} s late", seconds=f"{max(fault.late_s, 0.1):.1f}"), colours.text
                painter.setPen(QColor(colours.accent if index == at_caret else paper))
                painter.setBrush(QColor(paper))
                painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
                inside = box.adjusted(_PADDING, _PADDING // 2, -_PADDING, 0)
                painter.setPen(QColor(ink if fault else colours.text))
                painter.drawText(inside, Qt.AlignmentFlag.AlignLeft, str(cue.number))
                painter.setPen(QColor(ink))
                painter.drawText(inside, Qt.AlignmentFlag.AlignRight, f"{_time_text(cue.start_s)}\n{below}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._cue_at(event.position().toPoint())) is not None:
            span = self._controllers.cue_fits.span_of(index)
            self._editor.setTextCursor(self._controllers.text.cursor_over(Span(span.start, span.start)))
            self._controllers.read_aloud.speak(span)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            index = self._cue_at(event.pos())
            fault = None if index is None else self._controllers.cue_fits.fault_of(index)
            QToolTip.showText(event.globalPos(), translated(fault.message) if fault else tr("Speak this cue"), self)
            return True
        return super().event(event)

    def _cue_at(self, point: QPoint) -> int | None:
        return next((index for index, box in self.boxes() if box.contains(point)), None)

    def _redraw(self) -> None:
        self.update()


def _time_text(time_s: float) -> str:
    seconds, tenths = divmod(round(time_s * 10), 10)
    return f"{clock_text(seconds)}.{tenths}"
