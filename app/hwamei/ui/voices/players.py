"""A row of buttons for comparing by ear: a voice's recording, and versions of the voice that say the same text."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hwamei.ui.core.machine import Event
from hwamei.ui.translation import tr
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets.controls import button, label, relabel
from hwamei.ui.widgets.layouts import column, row
from hwamei.voices.voice import Voice

_RECORDING = "recording"


class Players(QWidget):
    """Has a button for the recording, and one for each key of `titles`, whose voice `version` gives."""

    def __init__(
        self, controllers: VoiceControllers, voice: Voice, titles: Mapping[str, str], version: Callable[[str], Voice]
    ) -> None:
        super().__init__()
        self._controllers = controllers
        self._voice = voice
        self._version = version
        self._titles = {_RECORDING: tr("The recording"), **titles}
        self.playing = ""
        self.buttons = {
            key: button(title, partial(self._play_or_stop, key), "play") for key, title in self._titles.items()
        }
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(tr("What the two voices say"))
        self.text.setPlainText(voice.transcript)
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)
        buttons = row(*self.buttons.values())
        for index in range(buttons.count()):
            buttons.setStretch(index, 1)
        self.setLayout(column(buttons, label(self.text.accessibleName()), self.text, spacing=12))
        controllers.services.machine.changed.connect(self._show_state)
        self._show_state()

    def take_focus(self) -> None:
        self.buttons[_RECORDING].setFocus()

    def stop(self) -> None:
        if self.playing:
            self._controllers.services.playback.stop()

    def _play_or_stop(self, key: str) -> None:
        was_playing = self.playing == key
        self._controllers.services.playback.stop()
        if was_playing:
            return
        self.playing = key
        if key == _RECORDING:
            self._controllers.play_recording(self._voice)
        elif text := self.text.toPlainText().strip():
            self._controllers.reader.speak_aside(text, self._version(key))
        else:
            self._controllers.reader.preview(self._version(key))
        self._show_state()

    def _show_state(self) -> None:
        machine = self._controllers.services.machine
        self.playing = self.playing if machine.audible else ""
        for key, player in self.buttons.items():
            relabel(player, *((tr("Stop"), "stop") if key == self.playing else (self._titles[key], "play")))
            player.setEnabled(machine.allows(Event.REPLAY if key == _RECORDING else Event.SPEAK))
