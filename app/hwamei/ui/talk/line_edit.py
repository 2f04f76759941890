"""The box in which a line is typed, which grows with it, and the completions below it."""

from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QInputMethodEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from hwamei.talk.completion import Completion
from hwamei.talk.lines import ends_sentence
from hwamei.ui.talk.controllers.talker import MOST_COMPLETIONS, Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, literal

# Some input methods pass on the Enter that confirmed a candidate, just after the text. No hand is this quick.
_CONFIRMING_MS = 30
_HESITATION_MS = 700
_MOST_ROWS = 6
_MOST_OF_WINDOW = 0.25
_CLOSING_MARKS = frozenset(".,!?;:)")
_GAP = 6


class LineEdit(QPlainTextEdit):
    focus_changed = Signal()

    def __init__(self, talker: Talker) -> None:
        super().__init__(talker.draft)
        self._talker = talker
        self._is_composing = False
        self._offered_for = ""
        self._completed = ""
        """The text just after a completion, whose space gives way to punctuation."""
        self._confirming = QTimer(self, singleShot=True, interval=_CONFIRMING_MS)
        self._hesitating = QTimer(self, singleShot=True, interval=_HESITATION_MS)
        self._hesitating.timeout.connect(self._announce_completion)
        self._recalled: list[str] = []
        """What was typed before Up was pressed, and then the history."""
        self._place = 0
        self.completions = Completions()
        self.completions.chosen.connect(self.complete)
        self.setAccessibleName(tr("What to say"))
        self.setPlaceholderText(tr("Type, then press Enter"))
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.textChanged.connect(self._on_changed)
        self.cursorPositionChanged.connect(self._offer)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        talker.changed.connect(self._describe)
        self._describe()
        self._offer()

    def text(self) -> str:
        return self.toPlainText()

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def send(self) -> None:
        if self.text().strip() and self._talker.say(self.text(), is_private=self._talker.is_draft_pasted):
            self._talker.is_draft_pasted = False
            self.set_text("")

    def complete(self, line: str) -> None:
        """Replaces the text with a completion, as an edit that can be undone."""
        self.selectAll()
        self.insertPlainText(line)
        self._completed = line
        self.setFocus()
        announce(self, line, can_wait=False)

    def show_draft(self) -> None:
        if self.text() != self._talker.draft:
            self.set_text(self._talker.draft)

    def sizeHint(self) -> QSize:
        row_height = self.fontMetrics().lineSpacing()
        most = max(1, min(_MOST_ROWS, int(_MOST_OF_WINDOW * self.window().height() / row_height)))
        rows = min(max(1, round(self.document().size().height())), most)  # A plain text's height is in rows.
        return QSize(1, rows * (row_height + 1) + round(2 * self.document().documentMargin()) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.focus_changed.emit()
        return handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def insertFromMimeData(self, source: QMimeData) -> None:  # noqa: N802
        """Marks the line as private, whether the text came by a key, a menu, the middle button or a drop."""
        self._talker.is_draft_pasted = True
        super().insertFromMimeData(source)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        was_composing, self._is_composing = self._is_composing, bool(event.preeditString())
        if was_composing and not self._is_composing:
            self._confirming.start()
        before = self.text()
        super().inputMethodEvent(event)
        self._offer()
        self._send_finished_sentence(before)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, offered = event.key(), self.completions.current
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not (self._is_composing or self._confirming.isActive()):
                self.send()
        elif self._is_composing or (event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier and not event.text()):
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Up and (self._recalled or self._is_in_first_row()):
            self._recall(1)
        elif key == Qt.Key.Key_Down and self._recalled:
            self._recall(-1)
        elif key == Qt.Key.Key_Down and offered:
            self.completions.turn()
            self._announce_completion()
        elif key == Qt.Key.Key_Right and offered and not event.isAutoRepeat():
            self.complete(offered.line)
        else:
            self._type(event)

    def _type(self, event: QKeyEvent) -> None:
        before, cursor = self.text(), self.textCursor()
        if before == self._completed and before.endswith(" ") and cursor.atEnd() and event.text() in _CLOSING_MARKS:
            cursor.deletePreviousChar()
        super().keyPressEvent(event)
        if event.text().isprintable() and event.text():
            self._send_finished_sentence(before)

    def _is_in_first_row(self) -> bool:
        return not self.textCursor().movePosition(QTextCursor.MoveOperation.Up)

    def _describe(self) -> None:
        """Describes the keys or the pause, which is heard even with a screen reader that ignores announcements."""
        if self._talker.is_paused:
            self.setAccessibleDescription(tr("Talk is paused, because the output was lost. Ctrl+Enter continues."))
        elif not self._talker.is_speaking:
            self.setAccessibleDescription(
                tr("Enter speaks, Esc stops, Up brings a line back, Right completes, Down offers another word.")
            )

    def _recall(self, steps: int) -> None:
        if not self._recalled:
            self._place = 0
        recalled = self._recalled or [self.text(), *self._talker.recalled()]
        self._place = min(self._place + steps, len(recalled) - 1)
        self.set_text(recalled[self._place])
        self._hesitating.stop()
        self._recalled = recalled if self._place else []
        announce(self, self.text(), can_wait=False)

    def _on_changed(self) -> None:
        self._talker.draft = self.text()
        self._recalled, self._completed = [], ""
        self._offer()
        if QAccessible.isActive():
            self._hesitating.start()

    def _offer(self) -> None:
        """Offers completions only at the end of the text, so that elsewhere the arrow keys move as they always do."""
        cursor = self.textCursor()
        is_typing_on = cursor.atEnd() and not (cursor.hasSelection() or self._is_composing)
        typed = self.text() if is_typing_on else ""
        if typed != self._offered_for:
            self._offered_for = typed
            self.completions.offer(self._talker.completions(typed))

    def _announce_completion(self) -> None:
        self._hesitating.stop()
        if (offered := self.completions.current) and self.hasFocus():
            announce(self, offered.label, can_wait=False)

    def _fit(self) -> None:
        if self.sizeHint().height() != self.height():
            self.updateGeometry()
        self.ensureCursorVisible()

    def _send_finished_sentence(self, before: str) -> None:
        """Sends a sentence that was just completed at the end. Going back to mend a word must not send it."""
        text = self.text()
        is_longer = len(text) > len(before) and text.startswith(before) and not self._is_composing
        if self._talker.services.preferences.values.talk_each_sentence and is_longer and ends_sentence(text):
            self.send()


class Completions(QWidget):
    """Offers as many completions as fit. The keyboard stays in the box, where Right takes the marked one."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.offered: list[Completion] = []
        self._marked = 0
        self.buttons: list[QPushButton] = [button(" ", partial(self._choose, n)) for n in range(MOST_COMPLETIONS)]
        for each in self.buttons:
            each.setParent(self)
            each.setProperty("role", "completion")
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setCheckable(True)
            each.hide()

    @property
    def current(self) -> Completion | None:
        return self.offered[self._marked] if self.offered else None

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.buttons[0].sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._marked = 0
        self._arrange()

    def offer(self, offered: list[Completion]) -> None:
        if offered != self.offered:
            self.offered, self._marked = offered, 0
            self._arrange()

    def turn(self) -> None:
        self._marked = (self._marked + 1) % max(1, sum(not each.isHidden() for each in self.buttons))
        self._arrange()

    def _arrange(self) -> None:
        left, height = 0, self.minimumSizeHint().height()
        longest = self.width() * (0.45 if len(self.offered) > 1 else 0.85)
        for index, each in enumerate(self.buttons):
            if index < len(self.offered):
                label = self.offered[index].label
                each.setText(literal(each.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, int(longest))))
                each.setAccessibleName(label)
                each.setChecked(index == self._marked)
                each.setGeometry(left, (self.height() - height) // 2, each.sizeHint().width(), height)
                left += each.width() + _GAP
            each.setVisible(index < len(self.offered) and (not index or left - _GAP <= self.width()))

    def _choose(self, index: int) -> None:
        self.chosen.emit(self.offered[index].line)
