"""Find and Replace, above the text."""

from bisect import bisect_left

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from hwamei.documents.outline import editable
from hwamei.documents.positions import Snapshot, Span
from hwamei.text.directing import Change
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.read.page_view import PageView
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, label, line_edit, tool_button
from hwamei.ui.widgets.layouts import column, row
from hwamei.ui.write.controllers.finding import Search
from hwamei.ui.write.editor import Editor

_TYPING_DELAY_MS = 150
_LONGEST_TAKEN_SELECTION = 100


class FindBar(QWidget):
    def __init__(self, text: EditorText, editor: Editor | PageView) -> None:
        super().__init__()
        self._text = text
        self._editor = editor
        self._searched: tuple[Snapshot, Search] | None = None
        self._found: list[Span] = []
        self.words = line_edit(tr("Find"), hint=tr("Find"))
        self.replacement = line_edit(tr("Replace with"), hint=tr("Replace with"))
        self.matches_case, self.is_whole_word = QCheckBox(tr("Match case")), QCheckBox(tr("Whole words"))
        self.status = label(role="muted", wraps=False)
        steps = (
            tool_button(tr("Find the previous"), "up", lambda: self.step(-1)),
            tool_button(tr("Find the next"), "down", lambda: self.step(1)),
        )
        leave = tool_button(tr("Close the search"), "close", self._leave)
        self._replacing = QWidget()
        replacing = button(tr("Replace"), self._replace), button(tr("Replace all"), self._replace_all)
        self._replacing.setLayout(row(self.replacement, *replacing, grow=self.replacement))
        finding = row(self.words, self.status, *steps, self.matches_case, self.is_whole_word, leave, grow=self.words)
        self.setLayout(column(finding, self._replacing, spacing=6))
        self._timer = make_timer(self, _TYPING_DELAY_MS, self._on_typed)
        for changed in (self.words.textChanged, self.matches_case.toggled, self.is_whole_word.toggled):
            changed.connect(self._on_change)
        text.edited.connect(self._on_change)
        text.replaced.connect(self._on_change)
        self.hide()

    def open(self, *, is_replacing: bool = False) -> None:
        selected = self._editor.textCursor().selectedText()
        if 0 < len(selected) <= _LONGEST_TAKEN_SELECTION and "\u2029" not in selected:
            self.words.setText(selected)
        self._replacing.setVisible(is_replacing or (self.isVisible() and self._replacing.isVisible()))
        self.show()
        self.words.selectAll()
        self.words.setFocus()

    def step(self, step: int) -> None:
        """Selects the next or the previous match, round the end. With 0, the first from the selection on."""
        if not self.words.text():
            self.open()
        start, end = map(self._text.snapshot().offset, self._editor.caret)
        self._timer.stop()
        if found := self._matches():
            index = bisect_left(found, (end if step > 0 else start,)) - (step < 0)
            self._editor.show_span(self._text.snapshot().span(*found[index % len(found)]))
        self._show_status()
        announce(self, self.status.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.replacement.hasFocus():
            self._replace()
        else:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _matches(self) -> list[Span]:
        search = Search(self.words.text(), self.matches_case.isChecked(), self.is_whole_word.isChecked())
        if self._searched != (self._text.snapshot(), search):
            self._searched, self._found = (self._text.snapshot(), search), search.spans(self._text.snapshot().text)
        return self._found

    def _selected_index(self) -> int | None:
        selected, found = Span(*map(self._text.snapshot().offset, self._editor.caret)), self._matches()
        index = bisect_left(found, selected)
        return index if found[index : index + 1] == [selected] else None

    def _show_status(self) -> None:
        index, count = self._selected_index(), len(self._matches())
        if index is not None:
            self.status.setText(tr("{number} of {count}", number=index + 1, count=count))
        else:
            self.status.setText(tr("Found: {count}", count=count) if self.words.text() else "")

    def _on_change(self) -> None:
        if self.isVisible():
            self._timer.start()

    def _on_typed(self) -> None:
        """Moves the selection to the match, but never while the user is in the text."""
        if self._editor.hasFocus() or not self.words.text():
            self._show_status()
        else:
            self.step(0)

    def _replace(self) -> None:
        if (index := self._selected_index()) is not None:
            start, end = self._found[index]
            words = editable(self.replacement.text())
            self._text.write_all([Change(start, end, words)])
            self._editor.show_span(self._text.snapshot().span(start + len(words), start + len(words)))
        self.step(0)

    def _replace_all(self) -> None:
        found, words = self._matches(), editable(self.replacement.text())
        if self._text.write_all([Change(*span, words) for span in found]):
            self._timer.stop()
            self.status.setText(tr("Replaced: {count}", count=len(found)))
            announce(self, self.status.text())

    def _leave(self) -> None:
        self._editor.setFocus()
        self.hide()
