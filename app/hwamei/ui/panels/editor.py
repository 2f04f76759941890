"""The text, with the sentence being spoken marked and kept in view."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QDropEvent,
    QFontInfo,
    QGuiApplication,
    QKeyEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QTextEdit

from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.ui import theme
from hwamei.ui.logic.editing.readings import Reading, reading_at, reading_of_selection
from hwamei.ui.logic.session import Session
from hwamei.ui.navigator import Navigator
from hwamei.ui.panels.reading_menu import add_readings
from hwamei.ui.translation import tr
from hwamei.ui.widgets.basics import announce, dropped_file, take_file

_TEXT_SCALE = 1.25
_ZOOM_STEP = 0.1
_ZOOM_LIMITS = (0.6, 3.0)
_CONTEXT_LINES = 2
_TYPING_S = 3.0


class Editor(QPlainTextEdit):
    def __init__(self, session: Session, navigator: Navigator) -> None:
        super().__init__()
        self.menu_groups: Sequence[Sequence[QAction]] = ()
        """What the context menu offers below the readings."""
        self._session = session
        self._navigator = navigator
        self._typed_at_s = -_TYPING_S
        self._looking_up = Job()
        self.setProperty("role", "editor")
        self.setAccessibleName(tr("Text to speak"))
        self.setPlaceholderText(tr("Type or paste Chinese, English or both, or drop a document here."))
        self.setTabChangesFocus(True)
        self.setMinimumHeight(80)
        self.setDocument(session.text.document)
        self._apply_text_size()
        session.read_aloud.spoken_changed.connect(self._on_spoken)
        session.read_aloud.moved.connect(self._on_moved)
        session.text.place_changed.connect(self._mark)
        session.text.replaced.connect(self._return_to_place)
        self._return_to_place()

    @property
    def selection(self) -> Span | None:
        cursor = self.textCursor()
        return Span(cursor.selectionStart(), cursor.selectionEnd()) if cursor.hasSelection() else None

    def zoom(self, steps: int) -> None:
        scale = self._session.preferences.values.text_scale + steps * _ZOOM_STEP
        self._session.preferences.change(text_scale=round(min(max(scale, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1]), 2))
        self._apply_text_size()

    def show_readings(self) -> None:
        """The context menu, for the keyboard."""
        self._open_menu(self.textCursor().position(), self.viewport().mapToGlobal(self.cursorRect().bottomLeft()))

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
        self._typed_at_s = time.monotonic()
        super().keyPressEvent(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:  # noqa: N802
        return source.hasText() or dropped_file(source) is not None

    def insertFromMimeData(self, source: QMimeData) -> None:  # noqa: N802
        if path := dropped_file(source):
            self._navigator.open_path(path)
        elif source.hasText():
            self._session.text.paste(self.textCursor(), source.text())
            self.ensureCursorVisible()

    def _open_menu(self, position: int, point: QPoint) -> None:
        session, selection = self._session, self.selection
        snapshot, voice = session.text.snapshot(), session.voices.selected
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def look_up(_: Job) -> Reading | None:
            if selection:
                return reading_of_selection(session.studio.speech, snapshot, voice, selection)
            return reading_at(session.studio.speech, snapshot, voice, position)

        def show(reading: Reading | None) -> None:
            if reading and snapshot is session.text.snapshot():
                add_readings(menu, reading, session, self._navigator)
            for group in self.menu_groups:
                menu.addSeparator()
                menu.addActions(group)
            menu.popup(point)

        self._looking_up.cancel()
        # Bad markup must not cost the user the rest of the menu.
        self._looking_up = session.tasks.start(look_up, show, on_failure=lambda _: show(None))
        menu.destroyed.connect(self._looking_up.cancel)

    def _apply_text_size(self) -> None:
        font = self.font()
        base_points = QFontInfo(QGuiApplication.font()).pointSizeF()
        font.setPointSizeF(base_points * _TEXT_SCALE * self._session.preferences.values.text_scale)
        self.setFont(font)
        self.document().setDefaultFont(font)

    def _return_to_place(self) -> None:
        place = self._session.text.place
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
        self._mark()
        if (spoken := self._session.read_aloud.spoken) and time.monotonic() - self._typed_at_s > _TYPING_S:
            self._bring_into_view(spoken)

    def _mark(self) -> None:
        spoken, colours = self._session.read_aloud.spoken, theme.colours()
        marks = []
        if span := spoken or self._session.text.place:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_over(span)
            mark.format.setBackground(QColor(colours.spoken if spoken else colours.accent_soft))
            marks.append(mark)
        self.setExtraSelections(marks)

    def _bring_into_view(self, span: Span) -> None:
        """Scrolls without moving the user's cursor."""
        start, end = (self._cursor_over(Span(position, position)) for position in span)
        block, page = start.block(), self.verticalScrollBar().pageStep()
        # Asking for a rectangle far below the view would lay out all the text in between.
        is_near = 0 <= block.blockNumber() - self.firstVisibleBlock().blockNumber() <= page
        if is_near and self.cursorRect(start).top() >= 0 and self.cursorRect(end).bottom() < self.viewport().height():
            return
        self.document().documentLayout().blockBoundingRect(block)
        line = block.layout().lineForTextPosition(start.positionInBlock())
        line_number = block.firstLineNumber() + (line.lineNumber() if line.isValid() else 0)
        self.verticalScrollBar().setValue(line_number - min(_CONTEXT_LINES, page // 4))

    def _cursor_over(self, span: Span) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(min(span.start, last))
        cursor.setPosition(min(span.end, last), QTextCursor.MoveMode.KeepAnchor)
        return cursor
