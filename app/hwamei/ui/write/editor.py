"""The editor, which marks the sentence being spoken and keeps it in view."""

import html
import math
import time
from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import QEvent, QMargins, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QDropEvent,
    QFontInfo,
    QGuiApplication,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QTextEdit, QToolTip

from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.library.controllers.editor_text import selected_span
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import button
from hwamei.ui.widgets.files import accept_file, dropped_file
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.readings import WordReading, reading_at, reading_of_selection, shown
from hwamei.ui.write.cue_gutter import CueGutter
from hwamei.ui.write.paragraphs import SpacedLayout
from hwamei.ui.write.reading_menu import add_readings
from hwamei.ui.write.ruby import paint_readings
from hwamei.ui.write.text_marks import TextMarks

_TEXT_SCALE = 1.25
_ZOOM_STEP = 0.1
_ZOOM_LIMITS = (0.6, 3.0)
_CONTEXT_LINES = 2
_PARAGRAPH_GAP_EM = 0.6
_MEASURE_EM = 46
"""A wider window gets margins, since longer lines are hard to read."""
_BUSY_S = 3.0
"""For so long after the user has typed or scrolled, the view is theirs."""


class Editor(QPlainTextEdit):
    file_pasted = Signal(object)
    """The Path of a file that was pasted or dropped."""

    def __init__(self, controllers: WriteControllers) -> None:
        super().__init__()
        self.menu_groups: Sequence[Sequence[QAction]] = ()
        """What the context menu offers below the readings."""
        self._controllers = controllers
        self._cursor_over = controllers.text.cursor_over
        self._used_at_s = -math.inf
        self._has_strayed = False
        self._looking_up = Job()
        self._remark_at_caret = ""
        self.setProperty("role", "editor")
        self.setAccessibleName(tr("Text to speak"))
        self.setPlaceholderText(tr("Type or paste Chinese, English or both, or drop a document here."))
        self.setTabChangesFocus(True)
        self.setMinimumHeight(80)
        self._layout = SpacedLayout(controllers.text.document)
        controllers.text.document.setDocumentLayout(self._layout)
        self.setDocument(controllers.text.document)
        self._apply_text_size()
        self.marks = TextMarks(controllers.directing, self)
        self._layout.remove_with(self.marks)
        self.gutter = CueGutter(controllers, self)
        self.follow = button(tr("Back to the speech"), self._follow, "volume")
        self.follow.setParent(self)
        self.follow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.follow.hide()
        self.verticalScrollBar().actionTriggered.connect(self._stray)
        self.cursorPositionChanged.connect(self._announce_remark)
        controllers.cue_fits.pointed_out.connect(self._show_cue)
        controllers.text.edited.connect(self._place_parts)
        controllers.services.machine.changed.connect(self._on_state)
        controllers.read_aloud.spoken_changed.connect(self._on_spoken)
        controllers.read_aloud.moved.connect(self._on_moved)
        controllers.text.place_changed.connect(self._mark)
        controllers.transcript.changed.connect(self._mark)
        controllers.text.replaced.connect(self._return_to_place)
        self._return_to_place()

    @property
    def selection(self) -> Span | None:
        return selected_span(self.textCursor())

    @property
    def caret(self) -> Span:
        """The selection, which may be empty."""
        return Span(self.textCursor().selectionStart(), self.textCursor().selectionEnd())

    def caret_point(self) -> QPoint:
        """Returns the caret's place on the screen, for a menu."""
        self.ensureCursorVisible()
        return self.viewport().mapToGlobal(self.cursorRect().bottomLeft())

    def show_span(self, span: Span) -> None:
        """Selects a span and scrolls there, away from whatever is being spoken."""
        self._stray()
        self._bring_into_view(span)
        self.setTextCursor(self._cursor_over(span))

    def show_reading(self, span: Span) -> None:
        """Selects the word, and shows how it is read without a menu that would stand in the way of the next."""
        self.show_span(span)
        self.setFocus()
        self._look_up(span.start, self._tell_reading)

    def zoom(self, steps: int) -> None:
        scale = self._controllers.services.preferences.values.text_scale + steps * _ZOOM_STEP
        self._controllers.services.preferences.change(
            text_scale=round(min(max(scale, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1]), 2)
        )
        self._apply_text_size()
        self._place_parts()

    def show_readings(self) -> None:
        """Opens the context menu at the caret."""
        self._open_menu(self.textCursor().position(), self.caret_point())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.show_readings()
            return
        cursor, selection = self.cursorForPosition(event.pos()), self.selection
        if not (selection and selection.start <= cursor.position() <= selection.end):
            self.setTextCursor(cursor)
        # The nearest gap between characters may lie after the one under the pointer.
        if self.cursorRect(cursor).left() > event.pos().x() and not cursor.atBlockStart():
            cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter)
        self._open_menu(cursor.position(), event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (remark := self.marks.remark_at(self.cursorForPosition(event.pos()))):
            QToolTip.showText(event.globalPos(), f"<p>{html.escape(remark)}</p>", self)
            return True
        return super().viewportEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        accept_file(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        if not event.preeditString():
            self.marks.refresh()  # Composing clears a paragraph's styles, even if it is given up.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._used_at_s, line = time.monotonic(), self.verticalScrollBar().value()
        super().keyPressEvent(event)
        if self.verticalScrollBar().value() != line:
            self._stray()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        block, corner = self.firstVisibleBlock(), self.contentOffset()
        with QPainter(self.viewport()) as painter:
            while block.isValid() and corner.y() <= event.rect().bottom():
                paint_readings(painter, block, corner, self.font(), self.caret)
                corner.setY(corner.y() + self.blockBoundingRect(block).height())
                block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_parts()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:  # noqa: N802
        return source.hasText() or dropped_file(source) is not None

    def insertFromMimeData(self, source: QMimeData) -> None:  # noqa: N802
        if path := dropped_file(source):
            self.file_pasted.emit(path)
        elif source.hasText():
            self._controllers.text.paste(self.textCursor(), source.text())
            self.ensureCursorVisible()

    def _look_up(self, position: int, show: Callable[[WordReading | None], None]) -> None:
        controllers, selection = self._controllers, self.selection
        snapshot, voice = controllers.text.snapshot(), controllers.voices.selected

        def look_up(_: Job) -> WordReading | None:
            if selection:
                return reading_of_selection(controllers.services.studio.speech, snapshot, voice, selection)
            return reading_at(controllers.services.studio.speech, snapshot, voice, position)

        def on_found(reading: WordReading | None) -> None:
            if shiboken6.isValid(self):
                show(reading if snapshot is controllers.text.snapshot() else None)

        self._looking_up.cancel()
        # Bad markup must not cost the user the rest of the menu.
        self._looking_up = controllers.services.tasks.start(look_up, on_found, on_failure=lambda _: on_found(None))

    def _open_menu(self, position: int, point: QPoint) -> None:
        def show(reading: WordReading | None) -> None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if reading:
                add_readings(menu, reading, self._controllers, self.window())
            fill_menu(menu, self.menu_groups).popup(point)

        self._look_up(position, show)

    def _tell_reading(self, reading: WordReading | None) -> None:
        if reading:
            told = tr("“{written}” is read {reading}", written=reading.written, reading=shown(reading.current))
            announce(self, told)
            lines = told, tr("F4 goes on. Ctrl+I corrects it.")
            QToolTip.showText(self.caret_point(), f"<nobr>{'<br>'.join(map(html.escape, lines))}</nobr>", self)

    def _announce_remark(self) -> None:
        """Tells a screen reader what the tooltip says, when the caret enters a faulty tag or silent words."""
        before, self._remark_at_caret = self._remark_at_caret, self.marks.remark_at(self.textCursor())
        if self._remark_at_caret not in ("", before):
            announce(self, self._remark_at_caret)

    def _show_cue(self, span: Span) -> None:
        fault = self._controllers.cue_fits.fault_of(self._controllers.text.current.outline.cues.index_at(span.start))
        self._stray()
        self._bring_into_view(span)
        self.setTextCursor(self._cursor_over(Span(span.start, span.start)))
        self.setFocus()
        announce(self, translated(fault.message) if fault else "")

    def _place_parts(self) -> None:
        width = self.gutter.wanted_width
        margin = max(self.width() - width - _MEASURE_EM * self.fontInfo().pixelSize(), 0) // 2
        if (margins := QMargins(margin + width, 0, margin, 0)) != self.viewportMargins():
            self.setViewportMargins(margins)
        view, size = self.viewport().geometry(), self.follow.sizeHint()
        self.gutter.setGeometry(view.left() - width, view.top(), width, view.height())
        self.follow.setGeometry(
            QRect(QPoint(view.center().x() - size.width() // 2, view.bottom() - size.height()), size)
        )

    def _apply_text_size(self) -> None:
        font = self.font()
        base_points = QFontInfo(QGuiApplication.font()).pointSizeF()
        font.setPointSizeF(base_points * _TEXT_SCALE * self._controllers.services.preferences.values.text_scale)
        self.setFont(font)
        self._layout.gap_px = round(_PARAGRAPH_GAP_EM * QFontInfo(font).pixelSize())
        self.document().setDefaultFont(font)

    def _return_to_place(self) -> None:
        place = self._controllers.text.place
        self._place_parts()
        self.setTextCursor(self._cursor_over(Span(place.start, place.start) if place else Span(0, 0)))
        self._mark()
        if place:
            self._bring_into_view(place)

    def _on_moved(self, span: Span) -> None:
        cursor = self._cursor_over(span)
        announce(self, cursor.selectedText())
        cursor.setPosition(span.start)
        self._bring_into_view(span)
        self.setTextCursor(cursor)

    def _on_spoken(self) -> None:
        """Follows the speech. Whoever has scrolled away stays there, until it is in view again or they ask."""
        self._mark()
        spoken, is_busy = self._controllers.read_aloud.spoken, time.monotonic() - self._used_at_s < _BUSY_S
        is_in_view = spoken is not None and self._is_in_view(Span(spoken.start, spoken.start))
        self._has_strayed = self._has_strayed and (is_busy or not is_in_view)
        if spoken and not (is_busy or self._has_strayed):
            self._bring_into_view(spoken)
        self.follow.setVisible(spoken is not None and self._has_strayed and not is_in_view)

    def _stray(self) -> None:
        self._used_at_s, self._has_strayed = time.monotonic(), True

    def _on_state(self) -> None:
        if self._controllers.services.machine.state is State.SYNTHESIZING:
            self._used_at_s, self._has_strayed = -math.inf, False

    def _follow(self) -> None:
        self._used_at_s, self._has_strayed = -math.inf, False
        self._on_spoken()

    def _mark(self) -> None:
        spoken, colours = self._controllers.read_aloud.spoken, theme.colours()
        marks = []
        if span := spoken or self._controllers.text.place:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_over(span)
            mark.format.setBackground(QColor(colours.spoken if spoken else colours.accent_soft))
            marks.append(mark)
        for start, end in self._controllers.transcript.changes:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = self._cursor_over(Span(start, end) if start < end else Span(max(start - 1, 0), max(end, 1)))
            mark.format.setForeground(QColor(colours.accent if start < end else colours.danger))
            mark.format.setFontUnderline(True)
            if start == end:  # What stood after this character is cut out.
                mark.format.setBackground(QColor(colours.danger_soft))
        self.setExtraSelections(marks)

    def _is_in_view(self, span: Span) -> bool:
        start, end = (self._cursor_over(Span(position, position)) for position in span)
        blocks_below = start.blockNumber() - self.firstVisibleBlock().blockNumber()
        # Asking for a rectangle far below the view would lay out all the text in between.
        is_near = 0 <= blocks_below <= self.verticalScrollBar().pageStep()
        return (
            is_near and self.cursorRect(start).top() >= 0 and self.cursorRect(end).bottom() < self.viewport().height()
        )

    def _bring_into_view(self, span: Span) -> None:
        """Scrolls without moving the user's cursor."""
        if self._is_in_view(span):
            return
        start = self._cursor_over(Span(span.start, span.start))
        block, page = start.block(), self.verticalScrollBar().pageStep()
        self.document().documentLayout().blockBoundingRect(block)
        line = block.layout().lineForTextPosition(start.positionInBlock())
        line_number = block.firstLineNumber() + (line.lineNumber() if line.isValid() else 0)
        self.verticalScrollBar().setValue(line_number - min(_CONTEXT_LINES, page // 4))
