"""The Talk view, which the main window and the small one both show."""

import itertools
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QPushButton, QWidget

from hwamei.settings import TALK_SCALE_LIMITS
from hwamei.ui.core.machine import State
from hwamei.ui.talk.boards import Boards
from hwamei.ui.talk.caption import Caption
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.talk.line_edit import LineEdit
from hwamei.ui.talk.options import TalkOptionsDialog
from hwamei.ui.talk.phrase_list import PhrasesDialog
from hwamei.ui.talk.sound_controls import SoundControls
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ICON_SIZE, ShortLabel, button, relabel
from hwamei.ui.widgets.layouts import SPACER, column, row

_TEXT_SCALE = 1.2
_LINE_SCALE = 1.35
LARGEST_CONTROLS_SCALE = 1.5
"""Labelled buttons stop growing here, or they would push the text off a laptop's screen."""
_ZOOM_STEP = 0.25
_WIDEST_LINES = 46
_OUTPUT_NAME_CHARACTERS = 28


class TalkView(QWidget):
    enlarged = Signal(bool)
    """The last line is now shown in very large type, or is no longer."""

    def __init__(self, talker: Talker) -> None:
        super().__init__()
        self._talker = talker
        self._system_points = self.fontInfo().pointSizeF()
        self._is_enlarged = False
        self._keys: dict[str, Callable[[], object]] = {
            **dict.fromkeys(("Ctrl++", "Ctrl+=", "Ctrl+Shift++"), partial(self._zoom, 1)),
            **dict.fromkeys(("Ctrl+Return", "Ctrl+Enter"), self._speak),
            "Ctrl+-": partial(self._zoom, -1),
            "Ctrl+H": self._go_to_history,
            "Ctrl+PgDown": partial(self._turn_board, 1),
            "Ctrl+PgUp": partial(self._turn_board, -1),
        }
        self.caption = Caption()
        self.status = ShortLabel("muted")
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.line = LineEdit(talker)
        self.line.installEventFilter(self)
        self.speak = button(tr("Say it"), self._speak, "play", primary=True)
        self._box = _Box(self.line, self.speak)
        self.stop = self._tool(tr("Stop"), "stop", "Esc", self._stop)
        self.again = self._tool(tr("Say again"), "restart", "F12", talker.repeat)
        self.enlarge = self._tool(tr("Show large"), "large", "F11", self._toggle_large)
        self.boards = Boards(talker, self._tool(tr("Edit phrases…"), "add", "Ctrl+S", self.edit_phrases))
        self.sound = SoundControls(talker)
        self.output = self._tool(tr("Output and options…"), "sliders", "Ctrl+O", self.edit_options)
        """For whoever shows the view to put in its heading."""
        tools = row(SPACER, self.stop, self.again, self.enlarge, SPACER, spacing=6)
        layout = column(self.caption, self.status, tools, self._box, self.boards, self.sound, grow=self.caption)
        self.setLayout(layout)
        self.setFocusProxy(self.line)
        # Tab enters the view at the line, so it would never come to buttons that are before that.
        for before, after in itertools.pairwise((self.speak, self.stop, self.again, self.enlarge)):
            self.setTabOrder(before, after)
        for signal in (
            talker.changed,
            talker.outputs.listed,
            talker.services.machine.changed,
            talker.services.preferences.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def edit_phrases(self) -> None:
        PhrasesDialog(self.window(), self._talker, self.line.text(), self.boards.group).open()

    def edit_options(self) -> None:
        TalkOptionsDialog(self.window(), self._talker).open()

    def showEvent(self, event: QShowEvent) -> None:
        self.line.show_draft()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre()
        self.boards.updateGeometry()

    def event(self, event: QEvent) -> bool:
        """Claims Talk's keys before the main window, which has other uses for some of them."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._use_of(event):
            event.accept()
            return True
        if event.type() == QEvent.Type.WindowActivate:
            self.line.show_draft()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Takes Talk's keys before the box, which would type the digit of Alt+1."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._use_of(event):
            self.keyPressEvent(event)
            return True
        return False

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
        return partial(self._talker.say_phrase, phrase) if phrase else self._keys.get(keys)

    def _tool(self, name: str, icon: str, keys: str, run: Callable[[], object]) -> QPushButton:
        self._keys[keys] = run
        shown = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
        widget = button(name, run, icon)
        widget.setProperty("role", "tool")
        widget.setToolTip(shown)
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
        self._is_enlarged = not self._is_enlarged
        self.line.setFocus()
        for part in (self.boards, self.sound):
            part.setVisible(not self._is_enlarged)
        relabel(self.enlarge, tr("Show the phrases") if self._is_enlarged else tr("Show large"), "large")
        self._centre()
        self._refresh()
        self.enlarged.emit(self._is_enlarged)

    def _go_to_history(self) -> None:
        if self._is_enlarged:
            self._toggle_large()
        self.boards.setCurrentWidget(self.boards.history)
        self.boards.history.setCurrentRow(0)
        self.boards.history.setFocus()

    def _turn_board(self, steps: int) -> None:
        self.boards.setCurrentIndex((self.boards.currentIndex() + steps) % self.boards.count())

    def _zoom(self, steps: int) -> None:
        least, most = TALK_SCALE_LIMITS
        scale = self._talker.services.preferences.values.talk_text_scale + steps * _ZOOM_STEP
        self._talker.services.preferences.change(talk_text_scale=min(max(scale, least), most))

    def _centre(self) -> None:
        """Keeps the view to a width that the eye takes in, in the middle of a wide window."""
        spare = 0 if self._is_enlarged else max(0, self.width() - _WIDEST_LINES * self.caption.fontInfo().pixelSize())
        self.setContentsMargins(spare // 2, 0, spare // 2, 0)

    def _refresh(self) -> None:
        talker = self._talker
        self._scale_text()
        relabel(self.speak, tr("Continue") if talker.is_paused else tr("Say it"), "play")
        relabel(self.output, tr("Output: {name}", name=self._output_name()), "sliders")
        self.stop.setEnabled(bool(talker.queue) or talker.services.machine.audible)
        self.again.setEnabled(bool(talker.last_line))
        # What came from the clipboard does not stay on the screen unasked.
        last = "" if talker.is_last_private and not self._is_enlarged else talker.last_line
        line = talker.queue[0].text if talker.queue else last
        self.caption.show_line(line, self._advice(), is_sounding=talker.is_speaking, is_enlarged=self._is_enlarged)
        self.status.setText(self._status())

    def _scale_text(self) -> None:
        scale = self._talker.services.preferences.values.talk_text_scale
        points, controls_scale = self._system_points * _TEXT_SCALE * scale, min(scale, LARGEST_CONTROLS_SCALE)
        controls_points = self._system_points * controls_scale
        sheet = f"""
            * {{ font-size: {controls_points:.1f}pt; }}
            Caption, PhraseGrid, PhraseButton, HistoryList, Completions QPushButton {{ font-size: {points:.1f}pt; }}
            LineEdit {{ font-size: {points * _LINE_SCALE:.1f}pt; }}
            QFrame[role="talk-box"] > QPushButton {{ font-size: {controls_points * _TEXT_SCALE:.1f}pt; }}
        """
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
            for each in self.findChildren(QAbstractButton):
                each.setIconSize(ICON_SIZE * controls_scale)
            self._centre()

    def _output_name(self) -> str:
        settings, outputs = self._talker.services.preferences.values, self._talker.outputs
        usual = next((output.title for output in outputs.all or () if output.is_default), tr("The system's default"))
        name = outputs.title_of(settings.talk_output or settings.speaker) or usual
        return name if len(name) <= _OUTPUT_NAME_CHARACTERS else f"{name[: _OUTPUT_NAME_CHARACTERS - 1]}…"

    def _advice(self) -> str:
        talker = self._talker
        if talker.voices.missing and not talker.voice.is_ready:
            return tr("Download the voice first, and then you can talk.")
        advice = tr("What you type is said aloud, and shown here.")
        if talker.voices.all and all(voice.kind == "builtin" for voice in talker.voices.all):
            return f"{advice}\n{tr('To speak in your own voice, record it in Voices.')}"
        return advice

    def _status(self) -> str:
        talker, count = self._talker, len(self._talker.queue)
        if talker.is_paused:
            return tr("Paused. Lines waiting: {count}", count=count)
        if talker.services.machine.state is State.RECORDING:
            return tr("Talk waits until the recording ends. Lines waiting: {count}", count=count)
        if count and not talker.is_speaking:
            return tr("The voice is not ready yet. Lines waiting: {count}", count=count)
        if talker.outputs.all == []:
            return tr("No speaker is connected. Connect one to be heard.")
        if not talker.services.preferences.values.talk_volume:
            return tr("The volume is at zero. Raise it to be heard.")
        if count > 1:
            return tr("Speaking. Lines waiting: {count}", count=count - 1)
        return tr("Saying it") if count else ""


class _Box(QFrame):
    """Frames the line, its completions and the button as one field."""

    def __init__(self, line: LineEdit, speak: QPushButton) -> None:
        super().__init__()
        self._line = line
        self.setProperty("role", "talk-box")
        layout = column(line, row(line.completions, speak, grow=line.completions), spacing=4)
        layout.setContentsMargins(10, 6, 8, 8)
        self.setLayout(layout)
        line.focus_changed.connect(self._show_focus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._line.setFocus()

    def _show_focus(self) -> None:
        self.setProperty("focused", self._line.hasFocus())
        self.style().polish(self)
        self.update()
