"""A read-only page that scrolls through a text of any length, by setting only the part near the view in type."""

import contextlib
from collections.abc import Iterator

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QFontInfo, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTextEdit

from hwamei.documents.positions import Snapshot, Span
from hwamei.text.scripts import HAN_CHARACTER
from hwamei.ui.read.controllers.contents import Contents
from hwamei.ui.read.controllers.typesetting import Paragraph, paragraphs
from hwamei.ui.read.sheet import Sheet, Typography

_TEXT_SCALE = 1.45
_MEASURE_EM = 36
"""About 70 letters, or 36 Chinese characters, to a line."""
_LEAST_MARGIN_PX = 34
_BOOK_FACES = ["Charter", "Iowan Old Style", "Georgia", "Noto Serif", "DejaVu Serif"]
_SAMPLE_CHARACTERS = 2_000
_PAGES_IN_REACH = 2.5
_LEAST_REACH = 1_500
_WIDENINGS = (1, 4, 16, 64)
"""For a stretch that is mostly markup or blank lines."""


class Paper(QTextEdit):
    """Shows the open document. Its `caret` and `selection` are in the document's positions, not in its own."""

    def __init__(self, contents: Contents) -> None:
        super().__init__()
        self._contents = contents
        self._snapshot = Snapshot("")
        self._span = Span(0, 0)
        """The offsets that are set in type."""
        self._anchor = 0, 0.0
        """An offset, and how far below the top of the view its line lies."""
        self._is_adjusting = False
        self.setReadOnly(True)
        flag = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flag.TextSelectableByMouse | flag.TextSelectableByKeyboard)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.setCursorWidth(0)
        self.setProperty("role", "paper")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._typography = self._chosen_typography()
        self._sheet = Sheet(self.document(), (), self._typography, ())
        self.verticalScrollBar().valueChanged.connect(self._on_scrolled)

    @property
    def caret(self) -> Span:
        """The selection, which may be empty."""
        return self._snapshot.span(*self._caret_offsets())

    @property
    def selection(self) -> Span | None:
        return self.caret if self.textCursor().hasSelection() else None

    def set_caret(self, span: Span) -> None:
        """Selects a span of the document, and turns to it."""
        offsets = self._offsets(span)
        if not self._is_in_view(offsets.start):
            self._turn_to(offsets.start, self.viewport().height() / 5)
        self._put_caret(offsets)

    def caret_point(self) -> QPoint:
        """Returns the caret's place on the screen, for a menu."""
        self.ensureCursorVisible()
        return self.viewport().mapToGlobal(self.cursorRect().bottomLeft())

    def position_in_view(self, preferred: Span | None) -> int:
        """Returns the start of that span if any of it is in view, or else the caret if that is, or the top line."""
        for span in filter(None, (preferred, self.caret)):
            if any(map(self._is_in_view, self._offsets(span))):
                return span.start
        return self._snapshot.position(self._sheet.offset(self.cursorForPosition(QPoint(0, 0)).position()))

    def position_at(self, point: QPoint) -> int | None:
        """Returns the document's position of the character under a point of the viewport, if there is one."""
        spot = QPointF(point.x(), point.y() + self.verticalScrollBar().value())
        nearest = self.cursorForPosition(point).position()
        for offset in map(self._sheet.offset, (nearest, max(nearest - 1, 0))):
            slack_px = self._typography.em_px / 3  # The gap between two lines counts too.
            boxes = self._sheet.boxes(Span(offset, offset + 1))
            if any(box.adjusted(0, -slack_px, 0, slack_px).contains(spot) for box in boxes):
                return self._snapshot.position(offset)
        return None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        if event.matches(keys.MoveToStartOfDocument) or event.matches(keys.MoveToEndOfDocument):
            end = self._contents.text.current.length * event.matches(keys.MoveToEndOfDocument)
            self.set_caret(Span(end, end))
        elif event.matches(keys.SelectAll) and self._span != (0, len(self._snapshot.text)):
            return  # It would look like all of the text, and be only a few pages.
        else:
            super().keyPressEvent(event)
        if event.isAccepted():
            self.setCursorWidth(1)  # Until the keys are used, a caret would make the page look like an editor.

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.setCursorWidth(1)
        super().focusInEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._adjusting():
            super().resizeEvent(event)
        self._fit_margins()
        self._turn_to(*self._anchor)

    def _offsets(self, span: Span) -> Span:
        return Span(*map(self._snapshot.offset, span))

    def _caret_offsets(self) -> Span:
        cursor = self.textCursor()
        return Span(*map(self._sheet.offset, (cursor.selectionStart(), cursor.selectionEnd())))

    def _put_caret(self, offsets: Span) -> None:
        """Moves the caret without scrolling."""
        with self._adjusting():
            scrolled_px = self.verticalScrollBar().value()
            self.setTextCursor(self._sheet.cursor_over(offsets))
            self.verticalScrollBar().setValue(scrolled_px)

    def _depth_px(self, offset: int) -> float | None:
        """Returns how far below the top of the view an offset lies, unless it is too far away to be set in type."""
        is_set = self._span.start <= offset <= self._span.end
        return self._sheet.top(offset) - self.verticalScrollBar().value() if is_set else None

    def _is_in_view(self, offset: int, spare_lines: int = 1) -> bool:
        depth_px, line_px = self._depth_px(offset), self._typography.em_px * self._typography.line_spacing
        return depth_px is not None and 0 <= depth_px <= max(self.viewport().height() - spare_lines * line_px, line_px)

    def _turn_to(self, offset: int, depth_px: float, *, afresh: bool = False) -> None:
        """Scrolls until the offset's line lies that far below the top of the view."""
        self._anchor = offset, depth_px
        with self._adjusting():
            if is_set := not afresh and self._depth_px(offset) is not None:
                self._scroll_to_anchor()
            if not is_set or self._is_near_an_edge():
                self._set_in_type(offset)
                self._scroll_to_anchor()

    def _scroll_to_anchor(self) -> None:
        bar, (offset, depth_px) = self.verticalScrollBar(), self._anchor
        # Qt would learn the height only a moment later.
        bar.setMaximum(max(0, round(self.document().size().height()) - self.viewport().height()))
        bar.setValue(round(self._sheet.top(offset) - depth_px))

    def _is_near_an_edge(self) -> bool:
        bar, margin_px = self.verticalScrollBar(), self.viewport().height() // 2
        is_near_top = bar.value() < margin_px and self._span.start > 0
        return is_near_top or (bar.maximum() - bar.value() < margin_px and self._span.end < len(self._snapshot.text))

    def _on_scrolled(self) -> None:
        if self._is_adjusting:
            return
        offset = self._sheet.offset(self.cursorForPosition(QPoint(0, 0)).position())
        self._anchor = offset, self._sheet.top(offset) - self.verticalScrollBar().value()
        is_dragging = self.textCursor().hasSelection() and QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        if self._is_near_an_edge() and not is_dragging:
            self._turn_to(*self._anchor, afresh=True)

    def _set_in_type(self, offset: int) -> None:
        cursor = self.textCursor()
        kept = Span(self._sheet.offset(cursor.anchor()), self._sheet.offset(cursor.position()))
        self._snapshot = self._contents.text.snapshot()
        self._typography = self._chosen_typography()
        self._span, shown = self._paragraphs_around(min(offset, len(self._snapshot.text)))
        skipped = map(self._offsets, self._contents.skipped_spans())
        near = [span for span in skipped if span.end > self._span.start and span.start < self._span.end]
        self._sheet = Sheet(self.document(), shown, self._typography, near)
        self._fit_margins()
        self._put_caret(kept if self._span.start <= kept.end <= self._span.end else Span(offset, offset))

    def _paragraphs_around(self, offset: int) -> tuple[Span, list[Paragraph]]:
        text, typography = self._snapshot.text, self._typography
        line_count = self.viewport().height() / (typography.em_px * typography.line_spacing)
        line_characters = _MEASURE_EM * (1 if self._is_chinese() else 2.2)
        reach = max(round(_PAGES_IN_REACH * line_count * line_characters), _LEAST_REACH)
        for widening in _WIDENINGS:
            end = text.find("\n", offset + reach * widening)
            span = Span(text.rfind("\n", 0, max(offset - reach * widening, 0)) + 1, len(text) if end < 0 else end)
            starts = map(self._snapshot.offset, self._contents.chapter_starts_in(self._snapshot.span(*span)))
            shown = list(paragraphs(text, span, list(starts)))
            before = sum(at < offset for paragraph in shown for at in paragraph.offsets)
            after = sum(len(paragraph.offsets) for paragraph in shown) - before
            if (before > 0.7 * reach or not span.start) and (after > 0.7 * reach or span.end == len(text)):
                break
        return span, shown

    def _is_chinese(self) -> bool:
        return len(HAN_CHARACTER.findall(sample := self._snapshot.text[:_SAMPLE_CHARACTERS])) > len(sample) / 10

    def _chosen_typography(self) -> Typography:
        settings, font = self._contents.services.preferences.values, QGuiApplication.font()
        font.setPointSizeF(QFontInfo(font).pointSizeF() * _TEXT_SCALE * settings.read_text_scale)
        if not self._is_chinese():  # A Latin face would give Chinese its narrow quotation marks.
            font.setFamilies([*_BOOK_FACES, font.family()])
        return Typography(font, settings.read_line_spacing + 0.15 * self._is_chinese())

    def _fit_margins(self) -> None:
        frame, em_px = self.document().rootFrame(), self._typography.em_px
        side_px = max((self.viewport().width() - _MEASURE_EM * em_px) // 2, _LEAST_MARGIN_PX)
        margins = frame.frameFormat()
        if (margins.leftMargin(), margins.topMargin()) != (side_px, 2 * em_px):
            margins.setLeftMargin(side_px)
            margins.setRightMargin(side_px)
            margins.setTopMargin(2 * em_px)
            margins.setBottomMargin(4 * em_px)
            with self._adjusting():
                frame.setFrameFormat(margins)

    @contextlib.contextmanager
    def _adjusting(self) -> Iterator[None]:
        """Marks scrolling as the page's own, and not the user's."""
        was_adjusting, self._is_adjusting = self._is_adjusting, True
        try:
            yield
        finally:
            self._is_adjusting = was_adjusting
