"""The text, with the sentence being spoken marked and kept in view."""

import html
import math
import time
from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import QMimeData, QPoint, QRect, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QDropEvent,
    QFontInfo,
    QGuiApplication,
    QKeyEvent,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QTextEdit, QToolTip

from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.shell.navigator import Navigator
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.controls import announce, button, dropped_file, take_file
from hwamei.ui.write.controllers.readings import Reading, reading_at, reading_of_selection, shown
from hwamei.ui.write.cue_gutter import CueGutter
from hwamei.ui.write.reading_menu import add_readings
from hwamei.ui.write.text_marks import TextMarks

_TEXT_SCALE = 1.25
_ZOOM_STEP = 0.1
_ZOOM_LIMITS = (0.6, 3.0)
_CONTEXT_LINES = 2
_BUSY_S = 3.0
"""For so long after the user has typed or scrolled, the view is theirs."""


class Editor(QPlainTextEdit):
    def __init__(self, session: Session, navigator: Navigator) -> None:
        super().__init__()
        self.menu_groups: Sequence[Sequence[QAction]] = ()
        """What the context menu offers below the readings."""
        self._session = session
        self._navigator = navigator
        self._used_at_s = -math.inf
        self._has_strayed = False
        self._looking_up = Job()
        self.setProperty("role", "editor")
        self.setAccessibleName(tr("Text to speak"))
        self.setPlaceholderText(tr("Type or paste Chinese, English or both, or drop a document here."))
        self.setTabChangesFocus(True)
        self.setMinimumHeight(80)
        self.setDocument(session.text.document)
        self._apply_text_size()
        self.marks = TextMarks(session, self)
        self.gutter = CueGutter(session, self)
        self.follow = button(tr("Back to the speech"), self._follow, "volume")
        self.follow.setParent(self)
        self.follow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.follow.hide()
        self.verticalScrollBar().actionTriggered.connect(self._stray)
        session.cue_fits.pointed_out.connect(self._show_cue)
        session.text.edited.connect(self._place_parts)
        session.machine.changed.connect(self._on_state)
        session.read_aloud.spoken_changed.connect(self._on_spoken)
        session.read_aloud.moved.connect(self._on_moved)
        session.text.place_changed.connect(self._mark)
        session.text.replaced.connect(self._return_to_place)
        self._return_to_place()

    @property
    def selection(self) -> Span | None:
        cursor = self.textCursor()
        return Span(cursor.selectionStart(), cursor.selectionEnd()) if cursor.hasSelection() else None

    @property
    def caret(self) -> Span:
        """The selection, which may be empty."""
        return Span(self.textCursor().selectionStart(), self.textCursor().selectionEnd())

    def caret_point(self) -> QPoint:
        """On the screen, for a menu."""
        self.ensureCursorVisible()
        return self.viewport().mapToGlobal(self.cursorRect().bottomLeft())

    def show_span(self, span: Span) -> None:
        """Selects it and goes there, away from whatever is being spoken."""
        self._stray()
        self._bring_into_view(span)
        self.setTextCursor(self._cursor_over(span))

    def show_reading(self, span: Span) -> None:
        """Selects the word, and shows how it is read without a menu that would stand in the way of the next."""
        self.show_span(span)
        self.setFocus()
        self._look_up(span.start, self._tell_reading)

    def zoom(self, steps: int) -> None:
        scale = self._session.preferences.values.text_scale + steps * _ZOOM_STEP
        self._session.preferences.change(text_scale=round(min(max(scale, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1]), 2))
        self._apply_text_size()

    def show_readings(self) -> None:
        """The context menu, for the keyboard."""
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

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        take_file(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._used_at_s, line = time.monotonic(), self.verticalScrollBar().value()
        super().keyPressEvent(event)
        if self.verticalScrollBar().value() != line:
            self._stray()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_parts()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:  # noqa: N802
        return source.hasText() or dropped_file(source) is not None

    def insertFromMimeData(self, source: QMimeData) -> None:  # noqa: N802
        if path := dropped_file(source):
            self._navigator.open_path(path)
        elif source.hasText():
            self._session.text.paste(self.textCursor(), source.text())
            self.ensureCursorVisible()

    def _look_up(self, position: int, show: Callable[[Reading | None], None]) -> None:
        session, selection = self._session, self.selection
        snapshot, voice = session.text.snapshot(), session.voices.selected

        def look_up(_: Job) -> Reading | None:
            if selection:
                return reading_of_selection(session.studio.speech, snapshot, voice, selection)
            return reading_at(session.studio.speech, snapshot, voice, position)

        def on_found(reading: Reading | None) -> None:
            if shiboken6.isValid(self):
                show(reading if snapshot is session.text.snapshot() else None)

        self._looking_up.cancel()
        # Bad markup must not cost the user the rest of the menu.
        self._looking_up = session.tasks.start(look_up, on_found, on_failure=lambda _: on_found(None))

    def _open_menu(self, position: int, point: QPoint) -> None:
        def show(reading: Reading | None) -> None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if reading:
                add_readings(menu, reading, self._session, self._navigator)
            for group in self.menu_groups:
                menu.addSeparator()
                menu.addActions(group)
            menu.popup(point)

        self._look_up(position, show)

    def _tell_reading(self, reading: Reading | None) -> None:
        if reading:
            told = tr("“{written}” is read {reading}", written=reading.written, reading=shown(reading.current))
            announce(self, told)
            lines = told, tr("F4 goes on. Ctrl+I corrects it.")
            QToolTip.showText(self.caret_point(), f"<nobr>{'<br>'.join(map(html.escape, lines))}</nobr>", self)

    def _show_cue(self, span: Span) -> None:
        fault = self._session.cue_fits.fault_of(self._session.text.current.outline.cues.index_at(span.start))
        self._stray()
        self._bring_into_view(span)
        self.setTextCursor(self._cursor_over(Span(span.start, span.start)))
        self.setFocus()
        announce(self, translated(fault.message) if fault else "")

    def _place_parts(self) -> None:
        if (width := self.gutter.wanted_width) != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        view, size = self.viewport().geometry(), self.follow.sizeHint()
        self.gutter.setGeometry(view.left() - width, view.top(), width, view.height())
        self.follow.setGeometry(
            QRect(QPoint(view.center().x() - size.width() // 2, view.bottom() - size.height()), size)
        )

    def _apply_text_size(self) -> None:
        font = self.font()
        base_points = QFontInfo(QGuiApplication.font()).pointSizeF()
        font.setPointSizeF(base_points * _TEXT_SCALE * self._session.preferences.values.text_scale)
        self.setFont(font)
        self.document().setDefaultFont(font)

    def _return_to_place(self) -> None:
        place = self._session.text.place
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
        """Whoever has scrolled away stays there, until the speech is in view again or they ask for it."""
        self._mark()
        spoken, is_busy = self._session.read_aloud.spoken, time.monotonic() - self._used_at_s < _BUSY_S
        is_in_view = spoken is not None and self._is_in_view(Span(spoken.start, spoken.start))
        self._has_strayed = self._has_strayed and (is_busy or not is_in_view)
        if spoken and not (is_busy or self._has_strayed):
            self._bring_into_view(spoken)
        self.follow.setVisible(spoken is not None and self._has_strayed and not is_in_view)

    def _stray(self) -> None:
        self._used_at_s, self._has_strayed = time.monotonic(), True

    def _on_state(self) -> None:
        if self._session.machine.state is State.SYNTHESIZING:
            self._used_at_s, self._has_strayed = -math.inf, False

    def _follow(self) -> None:
        self._used_at_s, self._has_strayed = -math.inf, False
        self._on_spoken()

    def _mark(self) -> None:
        spoken, colours = self._session.read_aloud.spoken, theme.colours()
        marks = []
        if span := spoken or self._session.text.place:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_over(span)
            mark.format.setBackground(QColor(colours.spoken if spoken else colours.accent_soft))
            marks.append(mark)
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

    def _cursor_over(self, span: Span) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(span.start, last))
        cursor.setPosition(min(span.end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor
