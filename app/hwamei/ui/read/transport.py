"""Write's transport bar: the waveform of the speech, the playback buttons, speed and volume."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from hwamei.errors import clock_text
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.speech_controls import SleepButton, SpeechStatus, VolumeSlider
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import action_button, label, relabel, sign, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.widgets.speed import SpeedControl
from hwamei.ui.widgets.waveform import SeekWaveform

_SHORTEST_SCALE_S = 8.0
_SCALE_STEP = 1.3


class Transport(QFrame):
    def __init__(self, read_aloud: ReadAloud, commands: ReadCommands, editor: QPlainTextEdit, stop: QAction) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self._editor = editor
        self._drawn: tuple[float, float | None] | None = None
        self.setProperty("role", "card")
        self.waveform = SeekWaveform(tr("Position in the speech"), 40)
        self.waveform.sought.connect(read_aloud.seek)
        self._clock = label(role="muted", wraps=False)
        self.status = SpeechStatus(read_aloud)
        self.status.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("Making the voice…")) + 8)
        self._clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speak = action_button(commands.speak, tr("Speak"), "play", primary=True)
        widest = max(map(self.fontMetrics().horizontalAdvance, (tr("Continue"), tr("Selection"))))
        self.speak.setMinimumWidth(widest + 64)
        self.sleep = SleepButton(read_aloud, commands.sleep, hides_when_off=True)
        self.stop = tool_button(tr("Stop"), "stop", stop)
        self.speed = SpeedControl(read_aloud.services.preferences)
        self.volume = VolumeSlider(read_aloud.services.preferences)
        buttons = row(
            self.speak,
            self.stop,
            tool_button(tr("Speak from the start"), "restart", commands.from_start),
            tool_button(tr("Previous sentence"), "previous", commands.previous),
            tool_button(tr("Next sentence"), "next", commands.next),
            spacing=3,
        )
        loudspeaker = sign("volume", theme.colours().muted)
        controls = row(buttons, SPACER, self.speed, loudspeaker, self.volume)
        layout = column(
            row(self.waveform, column(self.status, self._clock, spacing=0), self.sleep, grow=self.waveform),
            controls,
            spacing=6,
        )
        layout.setContentsMargins(12, 8, 12, 10)
        self.setLayout(layout)
        self.setTabOrder(self.volume.slider, self.sleep)
        for signal in (read_aloud.services.machine.changed, read_aloud.text.place_changed, editor.selectionChanged):
            signal.connect(self._label_button)
        read_aloud.advanced.connect(self._show_timeline)
        self._label_button()
        self._show_timeline()

    def _label_button(self) -> None:
        """Labels the main button with what a press will do."""
        state = self._read_aloud.services.machine.state
        if state in (State.PLAYING, State.SYNTHESIZING):
            relabel(self.speak, tr("Pause"), "pause")
        elif state is State.PAUSED or self._read_aloud.text.place:
            relabel(self.speak, tr("Continue"), "play")
        else:
            relabel(self.speak, tr("Selection") if self._editor.textCursor().hasSelection() else tr("Speak"), "play")

    def _show_timeline(self) -> None:
        timeline, head_s = self._read_aloud.timeline, self._read_aloud.head_s
        duration_s = timeline.duration_s
        self._show_clock()
        if (duration_s, head_s) == self._drawn:
            return
        self._drawn = duration_s, head_s
        # A scale that followed every new block would make the bars jitter.
        steps = math.ceil(math.log(max(duration_s / _SHORTEST_SCALE_S, 1), _SCALE_STEP))
        self.waveform.set_sound(timeline.peaks(), duration_s, _SHORTEST_SCALE_S * _SCALE_STEP**steps)
        self.waveform.mark(0, head_s or 0)
        self.waveform.set_head(head_s)

    def _show_clock(self) -> None:
        """Shows the time in the speech that has been made, or for a dub the time in its film."""
        time_s, length_s = self._read_aloud.head_s or 0, self._read_aloud.timeline.duration_s
        if cues := self._read_aloud.text.current.outline.cues.items:
            film_s = self._read_aloud.film_s
            time_s, length_s = (0, 0) if film_s is None else (film_s, max(cues[-1].end_s, film_s))
        self._clock.setVisible(bool(length_s))
        self._clock.setText(f"{clock_text(time_s)} / {clock_text(length_s)}")
