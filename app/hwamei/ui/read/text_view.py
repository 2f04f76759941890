"""Shows the open document without letting it be edited, and follows the speech."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from hwamei.documents.positions import Span
from hwamei.ui import theme
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import enlarge

_TEXT_SCALE = 1.25


class TextView(QPlainTextEdit):
    def __init__(self, read_aloud: ReadAloud) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self.setProperty("role", "editor")
        self.setAccessibleName(tr("Text to speak"))
        self.setPlaceholderText(tr("Open or drop a book or a paper to listen to it."))
        self.setTabChangesFocus(True)
        self.setDocument(read_aloud.text.document)
        flag = Qt.TextInteractionFlag
        self.setReadOnly(True)
        self.setTextInteractionFlags(flag.TextSelectableByMouse | flag.TextSelectableByKeyboard)
        enlarge(self, _TEXT_SCALE * read_aloud.services.preferences.values.read_text_scale)
        self.document().setDefaultFont(self.font())
        for signal in (read_aloud.spoken_changed, read_aloud.text.place_changed):
            signal.connect(self._mark)
        read_aloud.moved.connect(self._on_moved)
        self._mark()

    def _on_moved(self, span: Span) -> None:
        announce(self, self._read_aloud.text.cursor_over(span).selectedText())

    def _mark(self) -> None:
        spoken, text, marks = self._read_aloud.spoken, self._read_aloud.text, []
        if span := spoken or text.place:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = text.cursor_over(span)
            mark.format.setBackground(QColor(theme.colours().spoken if spoken else theme.colours().accent_soft))
            marks.append(mark)
            if not self.textCursor().hasSelection():
                self.setTextCursor(text.cursor_over(Span(span.start, span.start)))
        self.setExtraSelections(marks)
