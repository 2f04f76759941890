"""Space pauses and continues the speech, unless the user is typing."""

import math
import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from hwamei.ui.core.machine import State
from hwamei.ui.read.controllers.read_aloud import ReadAloud

_TYPING_S = 5.0
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class SpaceKey(QObject):
    """Filters key presses for Space. A shortcut would rob the buttons of it, and not get it from the editor."""

    def __init__(
        self, read_aloud: ReadAloud, speak: QAction, editor: QPlainTextEdit | QTextEdit, owner: QWidget
    ) -> None:
        super().__init__(owner)
        self._read_aloud = read_aloud
        self._speak = speak
        self._editor = editor
        self._state = read_aloud.services.machine.state
        self._typed_at_s = -math.inf
        self._has_set_cursor = False
        self._has_written = bool(read_aloud.text.current.edit_count)
        for widget in (owner, editor, editor.viewport()):
            widget.installEventFilter(self)
        read_aloud.services.machine.changed.connect(self._on_state)
        read_aloud.text.replaced.connect(self._on_replaced)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            is_space = event.key() == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.NoModifier
            if is_space and not (watched is self._editor and self._is_typing()):
                if self._read_aloud.text.current.length and not event.isAutoRepeat():
                    self._stop_typing()
                    self._speak.trigger()
                return True
            if watched is self._editor and event.key() not in _MODIFIERS:
                self._use_editor(is_text=bool(event.text()))
        elif isinstance(event, QInputMethodEvent) and (event.preeditString() or event.commitString()):
            self._use_editor(is_text=True)
        elif kind == QEvent.Type.MouseButtonPress and watched is self._editor.viewport():
            self._use_editor(is_text=False)
        return False

    def _is_typing(self) -> bool:
        """Returns whether Space is text. A click during reading is more often to raise the window than to write."""
        state = self._read_aloud.services.machine.state
        if self._editor.isReadOnly():
            return False
        if state in (State.SYNTHESIZING, State.PLAYING):
            return time.monotonic() - self._typed_at_s < _TYPING_S
        # Whoever has written the text may well write on once the speech is over.
        is_writing = state is not State.PAUSED and self._has_written
        return self._has_set_cursor or is_writing or not self._read_aloud.text.current.length

    def _use_editor(self, *, is_text: bool) -> None:
        self._has_set_cursor = True
        if is_text:
            self._typed_at_s, self._has_written = time.monotonic(), True

    def _stop_typing(self) -> None:
        self._typed_at_s, self._has_set_cursor = -math.inf, False

    def _on_replaced(self) -> None:
        self._has_written = False
        self._stop_typing()

    def _on_state(self) -> None:
        """Ends typing when speech is asked for. Its first sound may come in the middle of a typed word."""
        state, before = self._read_aloud.services.machine.state, self._state
        self._state = state
        if state is State.SYNTHESIZING or (before, state) == (State.PAUSED, State.PLAYING):
            self._stop_typing()
