"""The Talk view, which the main window and the small one both show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from hwamei.settings import TALK_SCALE_LIMITS
from hwamei.ui.core.machine import State
from hwamei.ui.talk.boards import Boards, LargeLine
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.talk.line_edit import LineEdit
from hwamei.ui.talk.options import TalkOptionsDialog
from hwamei.ui.talk.phrase_list import PhrasesDialog
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ICON_SIZE, ShortLabel, button, relabel, tool_button
from hwamei.ui.widgets.layouts import column, row
from hwamei.ui.widgets.speed import SpeedControl
from hwamei.ui.widgets.voice_chooser import VoiceChooser

_BASE_SCALE = 1.2
_LINE_SCALE = 1.35
_ZOOM_STEP = 0.25


class TalkView(QWidget):
    enlarged = Signal(bool)
    """The last line is now shown in very large type, or is no longer."""

    def __init__(self, talker: Talker) -> None:
        super().__init__()
        self._talker = talker
        self._system_points = self.fontInfo().pointSizeF()
        self.line = LineEdit(talker)
        self.speak = button(tr("Speak"), self._speak, "play", primary=True)
        self.speak.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.status = ShortLabel("muted")
        self.boards = Boards(talker)
        self.large = LargeLine()
        self.large.hide()
        self.voice = VoiceChooser(
            lambda: (talker.voices.all, talker.voice.current),
            lambda voice: talker.services.preferences.change(talk_voice=voice.id),
            talker.voice.changed,
        )
        self.speed = SpeedControl(talker.services.preferences, "talk_speed")
        self.foot = row(self.voice, self.speed, grow=self.voice)
        self._keys: dict[str, Callable[[], object]] = {
            **dict.fromkeys(("Ctrl++", "Ctrl+=", "Ctrl+Shift++"), partial(self._zoom, 1)),
            **dict.fromkeys(("Ctrl+Return", "Ctrl+Enter"), self._speak),
            "Ctrl+-": partial(self._zoom, -1),
            "Ctrl+H": self._go_to_history,
            "Ctrl+PgDown": partial(self._turn_board, 1),
            "Ctrl+PgUp": partial(self._turn_board, -1),
        }
        tools = [
            self._tool(tr("Stop"), "stop", "Esc", self._stop),
            self._tool(tr("Say the last line again"), "restart", "F12", talker.repeat),
            self._tool(tr("Show the last line in large type"), "large", "F11", self._toggle_large),
            self._tool(tr("Saved phrases…"), "add", "Ctrl+S", self.edit_phrases),
            self._tool(tr("Output and options…"), "sliders", "Ctrl+O", self.edit_options),
        ]
        layout = column(
            row(self.line, self.speak, grow=self.line),
            self.line.completions,
            row(self.status, *tools, spacing=2, grow=self.status),
            self.boards,
            self.large,
            self.foot,
            spacing=4,
            grow=self.boards,
        )
        layout.setStretchFactor(self.large, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.line)
        for signal in (
            talker.changed,
            talker.outputs.listed,
            talker.services.machine.changed,
            talker.services.preferences.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def edit_phrases(self) -> None:
        PhrasesDialog(self.window(), self._talker, self.line.text()).open()

    def edit_options(self) -> None:
        TalkOptionsDialog(self.window(), self._talker).open()

    def showEvent(self, event: QShowEvent) -> None:
        self.line.show_draft()

    def event(self, event: QEvent) -> bool:
        """Claims Talk's keys before the main window, which has other uses for some of them."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._use_of(event):
            event.accept()
            return True
        if event.type() == QEvent.Type.WindowActivate:
            self.line.show_draft()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if use := self._use_of(event):
            if not event.isAutoRepeat():  # A key that is held a little long must not say its phrase twice.
                use()
        elif event.text().strip() and event.text().isprintable() and not self.line.hasFocus():
            self.line.setFocus()
            self.line.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _use_of(self, event: QKeyEvent) -> Callable[[], object] | None:
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(QKeyCombination(held, Qt.Key(event.key()))).toString()
        phrase = next((phrase for phrase in self._talker.phrases.all if phrase.key and phrase.key == keys), None)
        return partial(self._talker.say, phrase.text) if phrase else self._keys.get(keys)

    def _tool(self, name: str, icon: str, keys: str, run: Callable[[], object]) -> QWidget:
        self._keys[keys] = run
        shown = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
        widget = tool_button(name, icon, run)
        widget.setToolTip(f"{name} ({shown})")
        widget.setAccessibleDescription(shown)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard in the line.
        return widget

    def _speak(self) -> None:
        self._talker.resume()
        self.line.send()
        self.line.setFocus()

    def _stop(self) -> None:
        self._talker.stop_all_speech()
        self.line.setFocus()

    def _toggle_large(self) -> None:
        is_large = self.large.isHidden()
        self.line.setFocus()
        self.boards.setVisible(not is_large)
        self.large.setVisible(is_large)
        self.enlarged.emit(is_large)

    def _go_to_history(self) -> None:
        self.boards.setCurrentWidget(self.boards.history)
        self.boards.history.setCurrentRow(0)
        self.boards.history.setFocus()

    def _turn_board(self, steps: int) -> None:
        self.boards.setCurrentIndex((self.boards.currentIndex() + steps) % self.boards.count())

    def _zoom(self, steps: int) -> None:
        least, most = TALK_SCALE_LIMITS
        scale = self._talker.services.preferences.values.talk_text_scale + steps * _ZOOM_STEP
        self._talker.services.preferences.change(talk_text_scale=min(max(scale, least), most))

    def _refresh(self) -> None:
        talker = self._talker
        scale = _BASE_SCALE * self._talker.services.preferences.values.talk_text_scale
        points = self._system_points * scale
        sizes = f"* {{ font-size: {points:.1f}pt; }} QLineEdit {{ font-size: {points * _LINE_SCALE:.1f}pt; }}"
        if sizes != self.styleSheet():
            self.setStyleSheet(sizes)
            for each in self.findChildren(QAbstractButton):
                each.setIconSize(ICON_SIZE * scale)
        relabel(self.speak, tr("Continue") if talker.is_paused else tr("Speak"), "play")
        self.large.show_text(talker.queue[0].text if talker.queue else talker.last_line)
        self.status.setText(self._status())

    def _status(self) -> str:
        talker, settings = self._talker, self._talker.services.preferences.values
        if talker.is_paused:
            return tr("Paused. Lines waiting: {count}", count=len(talker.queue))
        if talker.is_speaking:
            waiting = f"(+{len(talker.queue) - 1}) " if len(talker.queue) > 1 else ""
            return waiting + tr("Saying: {line}", line=talker.queue[0].text)
        if self._talker.services.machine.state is State.RECORDING:
            return tr("Talk waits until the recording ends. Lines waiting: {count}", count=len(talker.queue))
        if not talker.voice.is_ready:
            return tr("The voice is not ready yet. Lines waiting: {count}", count=len(talker.queue))
        output = talker.outputs.title_of(settings.talk_output or settings.speaker) or tr("The system's default")
        return tr("Output: {name}", name=output)
