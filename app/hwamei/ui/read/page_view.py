"""The page that is read aloud: it marks the sentence and the word being spoken, and a click reads from there."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from hwamei.documents.positions import Span
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.paper import Paper
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import button

_SPARE_LINES = 3
"""The page turns when the speech comes this close to its foot."""
_RIBBON = ((0, 0), (10, 0), (10, 15), (5, 11), (0, 15))
_RIBBON_GAP_PX = 22
_FADE_PX = 16
_WHEEL_NOTCH = 120


class PageView(Paper):
    zoomed = Signal(float)
    """The wheel was turned by so many notches with Ctrl held."""

    def __init__(self, read_aloud: ReadAloud) -> None:
        super().__init__(read_aloud.contents)
        self.menu_groups: list[Sequence[QAction]] = []
        """What the context menu offers for the caret, above the bookmark."""
        self._read_aloud = read_aloud
        self._has_strayed = self._is_click = False
        self.setAccessibleName(tr("Text to speak"))
        self.setAccessibleDescription(tr("Enter reads from the cursor. Space pauses."))
        self.setMinimumHeight(80)
        self.viewport().setMouseTracking(True)
        self.follow = button(tr("Back to the speech"), self._resume_following, "volume")
        self.follow.setParent(self)
        self.follow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.follow.hide()
        text = read_aloud.text
        text.replaced.connect(self._open)
        text.edited.connect(self._set_again)
        read_aloud.contents.changed.connect(self._set_again)
        read_aloud.services.preferences.changed.connect(self._on_preferences)
        read_aloud.services.machine.changed.connect(self._on_state)
        read_aloud.moved.connect(self._on_moved)
        read_aloud.spoken_changed.connect(self._on_sentence)
        read_aloud.word_changed.connect(self._on_word)
        for signal in (text.place_changed, read_aloud.bookmarks.changed):
            signal.connect(self._repaint)
        self._open()

    def shown_text(self, span: Span | None) -> str:
        """Returns a span of the document as the page has it, if it is near the view."""
        return self._sheet.cursor_over(self._offsets(span)).selectedText() if span else ""

    def show_span(self, span: Span) -> None:
        """Selects a span and turns there, away from whatever is being spoken."""
        self.set_caret(span)
        self._stray()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, read_aloud = theme.colours(), self._read_aloud
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent_soft))
            self._paint_boxes(painter, read_aloud.spoken or read_aloud.text.place)
            painter.setBrush(QColor(colours.spoken))
            if colours.spoken == colours.accent_soft:
                painter.setPen(QColor(colours.accent))
            self._paint_boxes(painter, read_aloud.word)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            left = self.document().rootFrame().frameFormat().leftMargin() - _RIBBON_GAP_PX
            for bookmark in map(self._offsets, read_aloud.bookmarks.all):
                if self._span.start <= bookmark.start <= self._span.end:
                    top = self._sheet.top(bookmark.start) + self._typography.em_px * 0.6 - 7
                    painter.drawPolygon([QPointF(left + x, top + y) for x, y in _RIBBON])
        super().paintEvent(event)
        self._fade_edges()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A click that only puts a selection away starts nothing.
        self._is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        self.setCursorWidth(0)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_over_text = self.position_at(event.position().toPoint()) is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_over_text else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = self.position_at(event.position().toPoint())
        if self._is_click and position is not None and not self.textCursor().hasSelection():
            self._read_aloud.speak_from(position)
        self._is_click = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._read_aloud.speak_from(self.caret.start)
            return
        anchor = self._anchor
        super().keyPressEvent(event)
        if self._anchor != anchor:
            self._stray()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(event.angleDelta().y() / _WHEEL_NOTCH)
        else:
            super().wheelEvent(event)
            self._stray()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        size = self.follow.sizeHint()
        self.follow.setGeometry(
            QRect(QPoint((self.width() - size.width()) // 2, self.height() - size.height() - 10), size)
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.globalPos()
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            point = self.caret_point()
        elif not self.selection:
            position = self.position_at(event.pos())
            self.setTextCursor(self.cursorForPosition(event.pos()))
            if position is not None:
                self.set_caret(Span(position, position))
        position, menu = self.caret.start, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        bookmark = QAction(
            tr("Remove the bookmark") if self._read_aloud.bookmarks.at(position) else tr("Add a bookmark"), menu
        )
        bookmark.triggered.connect(lambda: self._read_aloud.bookmarks.toggle(position))
        copy = QAction(tr("Copy"), menu, enabled=self.textCursor().hasSelection())
        copy.triggered.connect(self.copy)
        fill_menu(menu, [*self.menu_groups, [bookmark, copy]]).popup(point)

    def _paint_boxes(self, painter: QPainter, span: Span | None) -> None:
        for box in self._sheet.boxes(self._offsets(span)) if span else ():
            painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 4, 4)

    def _fade_edges(self) -> None:
        """Lets a line that is cut off at the top or the foot fade into the paper."""
        height_px, paper = self.viewport().height(), QColor(theme.colours().surface)
        clear = QColor(paper.red(), paper.green(), paper.blue(), 0)
        with QPainter(self.viewport()) as painter:
            for edge, depth_px in ((0, _FADE_PX), (height_px, -_FADE_PX)):
                gradient = QLinearGradient(0, edge, 0, edge + depth_px)
                gradient.setStops([(0, paper), (1, clear)])
                painter.fillRect(0, min(edge, edge + depth_px), self.viewport().width(), _FADE_PX, gradient)

    def _repaint(self) -> None:
        self.viewport().update()

    def _open(self) -> None:
        text = self._read_aloud.text
        offset = text.snapshot().offset(text.place.start if text.place else self._contents.first_position())
        self._has_strayed = False
        self._turn_to(offset, self._typography.em_px * (6 if text.place else 2), afresh=True)
        self._put_caret(Span(offset, offset))

    def _set_again(self) -> None:
        self._turn_to(*self._anchor, afresh=True)

    def _on_preferences(self, names: set[str]) -> None:
        if names & {"read_text_scale", "read_line_spacing"}:
            self._set_again()
            self._follow(self._read_aloud.spoken)

    def _on_state(self) -> None:
        if self._read_aloud.services.machine.state is State.SYNTHESIZING:
            self._has_strayed = False

    def _on_moved(self, span: Span) -> None:
        self._has_strayed = False
        self._follow(span)
        self._put_caret(Span(*[self._snapshot.offset(span.start)] * 2))
        announce(self, self.shown_text(span))

    def _on_sentence(self) -> None:
        """Follows the speech. Whoever has scrolled away stays there, until it is in view again or they ask."""
        spoken = self._read_aloud.spoken
        if spoken and self._is_in_view(self._snapshot.offset(spoken.start), _SPARE_LINES):
            self._has_strayed = False
        self._follow(spoken)
        self._offer_to_follow()
        self._repaint()

    def _on_word(self) -> None:
        word = self._read_aloud.word
        if word and not self._is_in_view(self._snapshot.offset(word.start)):
            self._follow(word)
        self._repaint()

    def _follow(self, span: Span | None) -> None:
        if not span or self._has_strayed:
            return
        start, end = self._offsets(span)
        if not (self._is_in_view(start) and self._is_in_view(end, _SPARE_LINES)):
            self._turn_to(start, min(self.viewport().height() / 6, 4 * self._typography.em_px))
            if not self.selection:
                self._put_caret(Span(start, start))

    def _stray(self) -> None:
        self._has_strayed = True
        self._offer_to_follow()

    def _offer_to_follow(self) -> None:
        spoken = self._read_aloud.spoken
        self.follow.setVisible(
            spoken is not None and not self._is_in_view(self._snapshot.offset(spoken.start)) and self._has_strayed
        )

    def _resume_following(self) -> None:
        self._has_strayed = False
        self._on_sentence()
