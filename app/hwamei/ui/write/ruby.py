"""Shows a corrected reading above its word, as ruby. The tag stays in the text, folded away to no width."""

from typing import cast

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextBlock, QTextCharFormat, QTextFormat

from hwamei.documents.positions import Span
from hwamei.ui import theme

_SCALE = 0.6
_TALL_SCALE = 1.55
"""A plain text layout knows no line spacing, but makes room for a larger character."""
_MOST_OVERHANG_EM = 6
_FREE_OVERHANG_EM = 0.1
_READING = QTextFormat.Property.UserProperty + 1


def fits_above(written: str, reading: str, font: QFont) -> bool:
    return _overhang_px(written, reading, font) <= _MOST_OVERHANG_EM * QFontMetricsF(font).horizontalAdvance("M")


def folded_format(font: QFont, width_px: float = 0.0, *, is_tall: bool = False) -> QTextCharFormat:
    """Returns a format whose characters are unseen, and each about `width_px` wide."""
    result = QTextCharFormat()
    result.setForeground(QColor(Qt.GlobalColor.transparent))
    result.setFontStretch(1)  # A selection would show them in its own colour.
    result.setFontPointSize(font.pointSizeF() * _TALL_SCALE if is_tall else 1)
    result.setFontLetterSpacingType(
        QFont.SpacingType.AbsoluteSpacing if width_px else QFont.SpacingType.PercentageSpacing
    )
    result.setFontLetterSpacing(width_px or 1)
    return result


def padding_px(written: str, reading: str, font: QFont) -> float:
    """Returns the room needed on each side of a word, so that its reading meets no neighbour's."""
    return max(_overhang_px(written, reading, font) / 2 + _FREE_OVERHANG_EM * font.pointSizeF(), 0.0)


def base_format(reading: str) -> QTextCharFormat:
    """Returns the format of a word that has `reading` drawn above it."""
    result = QTextCharFormat()
    result.setProperty(_READING, reading)
    return result


def readings_in(block: QTextBlock) -> list[tuple[int, int, str]]:
    """Lists where each word with a reading begins and ends in a paragraph, and that reading."""
    marks = (mark for mark in block.layout().formats() if mark.format.hasProperty(_READING))
    return [(mark.start, mark.start + mark.length, mark.format.stringProperty(_READING)) for mark in marks]


def paint_readings(painter: QPainter, block: QTextBlock, corner: QPointF, font: QFont, selection: Span) -> None:
    """Draws the readings of a paragraph that begins at `corner`."""
    small = _small(font)
    painter.setFont(small)
    for start, end, reading in readings_in(block):
        line = block.layout().lineForTextPosition(start)
        if line.isValid():
            last = min(end, line.textStart() + line.textLength())
            edges = [cast(tuple[float, int], line.cursorToX(index))[0] for index in (start, last)]
            left = max((sum(edges) - QFontMetricsF(small).horizontalAdvance(reading)) / 2, 0)
            top_of_word = line.y() + line.ascent() + QFontMetricsF(font).tightBoundingRect("国l").top()
            is_selected = selection.start <= block.position() + start < selection.end
            painter.setPen(QColor(theme.colours().on_accent if is_selected else theme.colours().accent))
            painter.drawText(corner + QPointF(left, top_of_word - QFontMetricsF(small).descent() - 1), reading)


def _small(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * _SCALE)
    return small


def _overhang_px(written: str, reading: str, font: QFont) -> float:
    return QFontMetricsF(_small(font)).horizontalAdvance(reading) - QFontMetricsF(font).horizontalAdvance(written)
