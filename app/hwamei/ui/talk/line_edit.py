"""The field in which a line is typed, with its completions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from hwamei.talk.lines import ends_sentence
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, literal
from hwamei.ui.widgets.layouts import row

# Some input methods pass on the Enter that confirmed a candidate, just after the text. No hand is this quick.
_CONFIRMING_MS = 30


class LineEdit(QLineEdit):
    def __init__(self, talker: Talker) -> None:
        super().__init__(talker.draft)
        self._talker = talker
        self._is_composing = False
        self._is_typing = False
        self._confirming = QTimer(self, singleShot=True, interval=_CONFIRMING_MS)
        self._recalled: list[str] = []
        """What was typed before Up was pressed, and then the history."""
        self._place = 0
        self.completions = Completions(self)
        self.setProperty("role", "line")
        self.setAccessibleName(tr("What to say"))
        self.setPlaceholderText(tr("Type, then press Enter"))
        self.setMaxLength(2**31 - 1)  # A long paste is refused with a message, not cut.
        self.textChanged.connect(self._on_changed)
        self.textEdited.connect(self._on_edited)
        talker.changed.connect(self._describe)
        self._describe()

    def send(self) -> None:
        if self.text().strip() and self._talker.say(self.text(), is_private=self._talker.is_draft_pasted):
            self._recalled, self._talker.is_draft_pasted = [], False
            self.setText("")

    def complete(self, line: str) -> None:
        """Replaces the text with a completion, as an edit that can be undone."""
        self.selectAll()
        self._type(partial(self.insert, line))
        self.setFocus()

    def show_draft(self) -> None:
        if self.text() != self._talker.draft:
            self.setText(self._talker.draft)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        was_composing, self._is_composing = self._is_composing, bool(event.preeditString())
        if was_composing and not self._is_composing:
            self._confirming.start()
        before = self.text()
        self._type(partial(super().inputMethodEvent, event))
        self._send_finished_sentence(before)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, offered = event.key(), self.completions.offered
        is_at_end = self.cursorPosition() == len(self.text().encode("utf-16-le", "surrogatepass")) // 2
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                event.ignore()  # It is the view's.
            elif not (self._is_composing or self._confirming.isActive()):
                self.send()
        elif self._is_composing or key == Qt.Key.Key_Insert or event.matches(QKeySequence.StandardKey.Paste):
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Up:
            self._recall(1)
        elif key == Qt.Key.Key_Down and self._recalled:
            self._recall(-1)
        elif key == Qt.Key.Key_Down:
            self.completions.rotate()
        elif key == Qt.Key.Key_Right and offered and is_at_end and not self.hasSelectedText():
            self.complete(offered[0])
        else:
            before = self.text()
            self._type(partial(super().keyPressEvent, event))
            if event.text().isprintable() and event.text():
                self._send_finished_sentence(before)

    def _describe(self) -> None:
        """Describes the keys or the pause, which is heard even with a screen reader that ignores announcements."""
        if self._talker.is_paused:
            self.setAccessibleDescription(tr("Talk is paused, because the output was lost. Ctrl+Enter continues."))
        elif not self._talker.is_speaking:
            self.setAccessibleDescription(tr("Enter speaks, Esc stops, Up brings a line back, Right completes."))

    def _recall(self, steps: int) -> None:
        if not self._recalled:
            self._recalled, self._place = [self.text(), *self._talker.recalled()], 0
        self._place = min(self._place + steps, len(self._recalled) - 1)
        self.setText(self._recalled[self._place])
        announce(self, self.text(), can_wait=False)
        if not self._place:
            self._recalled = []

    def _on_changed(self, text: str) -> None:
        self._talker.draft = text
        self.completions.offer(self._talker.completions(text))

    def _type(self, edit: Callable[[], None]) -> None:
        """Makes an edit that is known to be typing. Any other, by a key, a menu or the mouse, counts as pasting."""
        self._is_typing = True
        edit()
        self._is_typing = False

    def _on_edited(self) -> None:
        self._recalled = []
        self._talker.is_draft_pasted |= not self._is_typing

    def _send_finished_sentence(self, before: str) -> None:
        """Sends a sentence that was just completed at the end. Going back to mend a word must not send it."""
        text = self.text()
        is_longer = len(text) > len(before) and text.startswith(before) and not self._is_composing
        if self._talker.services.preferences.values.talk_each_sentence and is_longer and ends_sentence(text):
            self.send()


class Completions(QWidget):
    """Offers completions as buttons. The keyboard stays in the field, where Right accepts one and Down turns."""

    def __init__(self, field: LineEdit) -> None:
        super().__init__()
        self.offered: list[str] = []
        self._field = field
        self._buttons: list[QPushButton] = [button(" ", partial(self._choose, index)) for index in range(3)]
        for each in self._buttons:
            each.setProperty("role", "completion")
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            each.hide()
        self.setLayout(row(*self._buttons, spacing=6))

    def minimumSizeHint(self) -> QSize:
        """Keeps a row's height even when empty, or the phrases below would jump about."""
        return QSize(1, self._buttons[0].sizeHint().height())

    def offer(self, lines: list[str]) -> None:
        self.offered = lines
        for index, each in enumerate(self._buttons):
            each.setVisible(index < len(lines))
            if index < len(lines):
                sign = "" if index else "→ "
                room = self.width() // len(lines) - self.fontMetrics().horizontalAdvance(sign) - 24
                each.setText(
                    sign + literal(each.fontMetrics().elidedText(lines[index], Qt.TextElideMode.ElideLeft, room))
                )
                each.setAccessibleName(lines[index])

    def rotate(self) -> None:
        if self.offered:
            self.offer([*self.offered[1:], self.offered[0]])
            announce(self._field, self.offered[0], can_wait=False)

    def _choose(self, index: int) -> None:
        self._field.complete(self.offered[index])
