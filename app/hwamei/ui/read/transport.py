"""The transport bar: the waveform of the speech, the playback buttons, speed and volume."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QToolButton

from hwamei.job import Progress
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.core.wording import clock_text
from hwamei.ui.read.book_progress import BookProgress
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import ShortLabel, action_button, label, relabel, sign, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.widgets.slider import NumberSlider, percent_text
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
        settings, change = read_aloud.services.preferences.values, read_aloud.services.preferences.change
        self.setProperty("role", "card")
        self.progress = BookProgress(read_aloud, commands)
        self.waveform = SeekWaveform(tr("Position in the speech"), 40)
        self.waveform.sought.connect(read_aloud.seek)
        self._clock = label(role="muted", wraps=False)
        self.status = ShortLabel()
        self.status.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("Making the voice…")) + 8)
        for words in (self.status, self._clock):
            words.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speak = action_button(commands.speak, tr("Speak"), "play", primary=True)
        widest = max(map(self.fontMetrics().horizontalAdvance, (tr("Continue"), tr("Selection"))))
        self.speak.setMinimumWidth(widest + 64)
        self.sleep = tool_button(tr("Sleep timer"), "sleep", lambda: None)
        self.sleep.setMenu(commands.sleep)
        self.sleep.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.stop = tool_button(tr("Stop"), "stop", stop)
        self.speed = SpeedControl(read_aloud.services.preferences)
        self.volume = NumberSlider(tr("Volume"), (0, 1), settings.volume, percent_text, 20)
        self.volume.changed.connect(lambda volume: change(volume=volume, at_once=False))
        self.volume.slider.setMinimumWidth(50)
        self.volume.slider.setMaximumWidth(96)
        buttons = row(
            self.speak,
            self.stop,
            tool_button(tr("Speak from the start"), "restart", commands.from_start),
            tool_button(tr("Previous sentence"), "previous", commands.previous),
            tool_button(tr("Next sentence"), "next", commands.next),
            spacing=3,
        )
        self.volume.number.hide()
        loudspeaker = sign("volume", theme.colours().muted)
        controls = row(buttons, SPACER, self.speed, loudspeaker, self.volume)
        layout = column(
            self.progress,
            row(self.waveform, column(self.status, self._clock, spacing=0), self.sleep, grow=self.waveform),
            controls,
            spacing=6,
        )
        layout.setContentsMargins(12, 8, 12, 10)
        self.setLayout(layout)
        self.setTabOrder(self.volume.slider, self.sleep)
        for signal in (read_aloud.services.machine.changed, read_aloud.voices.readiness_changed):
            signal.connect(self._show_state)
        for signal in (read_aloud.services.machine.changed, read_aloud.text.place_changed, editor.selectionChanged):
            signal.connect(self._label_button)
        read_aloud.sleep_timer.changed.connect(self._show_sleep)
        read_aloud.services.playback.progressed.connect(self._show_progress)
        read_aloud.advanced.connect(self._show_timeline)
        self._label_button()
        self._show_state()
        self._show_sleep()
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

    def _show_sleep(self) -> None:
        timer, style = self._read_aloud.sleep_timer, Qt.ToolButtonStyle
        minutes = tr("{minutes} min", minutes=timer.minutes_left) if timer.minutes else ""
        text = tr("This chapter") if timer.ends_with_chapter else minutes
        self.sleep.setText(text)
        self.sleep.setAccessibleDescription(text)
        self.sleep.setIcon(theme.icon("sleep", theme.colours().accent if text else ""))
        self.sleep.setToolButtonStyle(style.ToolButtonTextBesideIcon if text else style.ToolButtonIconOnly)

    def _show_state(self) -> None:
        state, voices = self._read_aloud.services.machine.state, self._read_aloud.voices
        idle = tr("No voice is ready") if voices.selected else tr("Starting…")
        self._set_status(
            {
                State.IDLE: f"{translated(voices.loading.stage)}…" if voices.loading else idle,
                State.READY: tr("Ready"),
                State.RECORDING: tr("Recording"),
                State.EXTRACTING: tr("Making the voice…"),
                State.SYNTHESIZING: tr("Preparing…"),
                State.PLAYING: tr("Playing"),
                State.PAUSED: tr("Paused"),
            }[state]
        )

    def _show_progress(self, progress: Progress) -> None:
        if self._read_aloud.services.machine.state is State.SYNTHESIZING:
            self._set_status(f"{translated(progress.stage)}…")

    def _set_status(self, text: str) -> None:
        if text != self.status.text():
            self.status.setText(text)
            announce(self, text, can_wait=False)

    def _show_timeline(self) -> None:
        timeline, head_s = self._read_aloud.timeline, self._read_aloud.head_s
        duration_s = timeline.duration_s
        if (duration_s, head_s) == self._drawn:
            return
        self._drawn = duration_s, head_s
        # A scale that followed every new block would make the bars jitter.
        steps = math.ceil(math.log(max(duration_s / _SHORTEST_SCALE_S, 1), _SCALE_STEP))
        self.waveform.set_sound(timeline.peaks(), duration_s, _SHORTEST_SCALE_S * _SCALE_STEP**steps)
        self.waveform.mark(0, head_s or 0)
        self.waveform.set_head(head_s)
        self._clock.setVisible(bool(duration_s))
        self._clock.setText(f"{clock_text(head_s or 0)} / {clock_text(duration_s)}")
