"""Sets a stretch of a long text in type, and converts between its positions and the whole text's offsets."""

import itertools
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextDocument

from hwamei.documents.positions import Span
from hwamei.ui import theme
from hwamei.ui.read.controllers.typesetting import Paragraph, Style

_HEADING_SCALES = {Style.TITLE: 1.6, Style.HEADING: 1.15}
_GAPS_EM = {Style.TITLE: (2.4, 1.0), Style.HEADING: (1.3, 0.4), Style.ITEM: (0, 0.4)}
"""Above and below a paragraph."""
_USUAL_GAPS_EM = (0, 0.75)
_INDENT_EM = 1.4


@dataclass(frozen=True)
class Typography:
    font: QFont
    line_spacing: float
    """As a multiple of the type size."""

    @property
    def em_px(self) -> int:
        return QFontInfo(self.font).pixelSize()


class Sheet:
    """Fills a QTextDocument with paragraphs. Those in the `skipped` spans are pale."""

    def __init__(
        self, document: QTextDocument, paragraphs: Sequence[Paragraph], typography: Typography, skipped: Sequence[Span]
    ) -> None:
        self._document = document
        self._offsets: list[int] = []
        """Of each position in the document."""
        cursor, em_px = QTextCursor(document), typography.em_px
        blocks = {style: _block_format(style, em_px, typography.line_spacing) for style in Style}
        option = document.defaultTextOption()
        option.setTabStopDistance(_INDENT_EM * em_px)
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        document.setDefaultTextOption(option)
        document.setDefaultFont(typography.font)
        for index, paragraph in enumerate(paragraphs):
            (cursor.insertBlock if index else cursor.setBlockFormat)(blocks[paragraph.style])
            is_skipped = any(start <= paragraph.offsets[0] < end for start, end in skipped)
            self._write(cursor, paragraph, _character_format(paragraph.style, typography.font, is_skipped))
        cursor.endEditBlock()
        self._offsets = self._offsets or [0]

    def position(self, offset: int) -> int:
        """Returns the position of the first character that is shown from that offset on."""
        return min(bisect_left(self._offsets, offset), len(self._offsets) - 1)

    def offset(self, position: int) -> int:
        return self._offsets[min(position, len(self._offsets) - 1)]

    def cursor_over(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self._document)
        cursor.setPosition(self.position(span.start))
        cursor.setPosition(self.position(span.end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def boxes(self, span: Span) -> list[QRectF]:
        """Returns a rectangle for each line that the offsets cover, in the document's coordinates."""
        first, last = map(self.position, span)
        block, boxes = self._document.findBlock(first), []
        while block.isValid() and block.position() < last:
            self._document.documentLayout().blockBoundingRect(block)  # Lays it out.
            layout = block.layout()
            for line in map(layout.lineAt, range(layout.lineCount())):
                start = max(first - block.position(), line.textStart())
                end = min(last - block.position(), line.textStart() + line.textLength())
                if start < end:
                    left, right = (line.cursorToX(index)[0] for index in (start, end))  # type: ignore[index]
                    box = QRectF(left, line.y(), right - left, line.height()).normalized()
                    boxes.append(box.translated(layout.position()))
            block = block.next()
        return boxes

    def top(self, offset: int) -> float:
        """Returns the top of the line that shows an offset."""
        position = self.position(offset)
        block = self._document.findBlock(position)
        self._document.documentLayout().blockBoundingRect(block)
        line = block.layout().lineForTextPosition(position - block.position())
        return block.layout().position().y() + (line.y() if line.isValid() else 0)

    def _write(self, cursor: QTextCursor, paragraph: Paragraph, plain: QTextCharFormat) -> None:
        offsets = paragraph.offsets
        edges = (bisect_left(offsets, edge) for each in paragraph.emphases for edge in (each.start, each.end))
        for start, end in itertools.pairwise(sorted({0, len(offsets), *edges})):
            words, look = "".join(paragraph.characters[start:end]), QTextCharFormat(plain)
            for emphasis in paragraph.emphases:
                if emphasis.start <= offsets[start] < emphasis.end:
                    mark_count = emphasis.inner_start - emphasis.start
                    look.setFontItalic(look.fontItalic() or mark_count != 2)
                    look.setFontWeight(QFont.Weight.Bold if mark_count > 1 else look.fontWeight())
            cursor.insertText(words, look)
        for character, offset in zip(paragraph.characters, offsets, strict=True):
            self._offsets += (offset, offset) if character > "\uffff" else (offset,)
        self._offsets.append(offsets[-1] + 1)


def _block_format(style: Style, em_px: int, line_spacing: float) -> QTextBlockFormat:
    block, (above_em, below_em) = QTextBlockFormat(), _GAPS_EM.get(style, _USUAL_GAPS_EM)
    # A fixed height keeps the lines even where Chinese and Latin fonts meet.
    line_em = 1.3 * _HEADING_SCALES[style] if style in _HEADING_SCALES else line_spacing + 0.1
    block.setLineHeight(round(line_em * em_px), QTextBlockFormat.LineHeightTypes.FixedHeight.value)
    block.setTopMargin(above_em * em_px)
    block.setBottomMargin(below_em * em_px)
    block.setHeadingLevel({Style.TITLE: 1, Style.HEADING: 2}.get(style, 0))
    block.setLeftMargin(_INDENT_EM * em_px * (style in (Style.ITEM, Style.QUOTE)))
    block.setTextIndent({Style.INDENTED: 2, Style.ITEM: -_INDENT_EM}.get(style, 0) * em_px)
    block.setAlignment(Qt.AlignmentFlag.AlignHCenter if style is Style.BREAK else Qt.AlignmentFlag.AlignLeft)
    return block


def _character_format(style: Style, font: QFont, is_skipped: bool) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFontWeight(QFont.Weight.DemiBold if style in _HEADING_SCALES else QFont.Weight.Normal)
    look.setFontPointSize(font.pointSizeF() * _HEADING_SCALES.get(style, 1))
    if is_skipped or style in (Style.QUOTE, Style.BREAK):
        look.setForeground(QColor(theme.colours().muted))
    return look
