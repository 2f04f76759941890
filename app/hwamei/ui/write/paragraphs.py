"""Sets paragraphs apart in a plain text editor, whose own layout ignores margins."""

import shiboken6
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QTextBlock, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout


class SpacedLayout(QPlainTextDocumentLayout):
    """Adds a gap below each paragraph. Like its base, it lays out only what is seen, so a book opens at once."""

    gap_px = 0

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:  # noqa: N802
        box = super().blockBoundingRect(block)
        # An empty line is a gap already.
        return box.adjusted(0, 0, 0, self.gap_px) if block.length() > 1 and not box.isNull() else box

    def remove_with(self, owner: QObject) -> None:
        """Gives the document a plain layout again, without any styling, once `owner` is deleted."""
        document = self.document()
        owner.destroyed.connect(lambda: _restore(document, self))


def _restore(document: QTextDocument, layout: SpacedLayout) -> None:
    if shiboken6.isValid(document) and document.documentLayout() is layout:
        document.setDocumentLayout(QPlainTextDocumentLayout(document))
