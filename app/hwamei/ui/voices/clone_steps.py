"""The two steps of the clone dialog: reading the script, and reviewing the recording."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QHideEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hwamei.errors import clock_text
from hwamei.studio.cloning.scripts import RECORDING_S, SCRIPT_LANGUAGES
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.core.wording import device_options, language_name
from hwamei.ui.translation import current_language, tr, translated
from hwamei.ui.voices.controllers.cloner import Cloner
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, choice, enlarge, heading, label, relabel, set_options, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.widgets.waveform import LevelMeter, SelectionWaveform, Waveform

_TICK_MS = 50
_LEVEL_RANGE_DB = 60


class RecordStep(QWidget):
    """Shows a script, the microphone's level and Record. Its owner fills in the script."""

    def __init__(self, cloner: Cloner, record: Callable[[str], None], choose_file: Callable[[], None]) -> None:
        super().__init__()
        self._record = record
        self._cloner = cloner
        languages = [(language, language_name(language)) for language in SCRIPT_LANGUAGES]
        self.language = choice(tr("Language of the script"), languages, current_language())
        self.script = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.script.setAccessibleName(tr("Script to read aloud"))
        self.script.setProperty("role", "editor")
        interaction = Qt.TextInteractionFlag
        self.script.setTextInteractionFlags(interaction.TextSelectableByKeyboard | interaction.TextSelectableByMouse)
        enlarge(self.script, 1.45)
        self.script.setFixedHeight(5 * self.script.fontMetrics().lineSpacing() + 34)
        self.waveform = Waveform(tr("Live waveform"), 64)
        self.countdown = label(wraps=False)
        enlarge(self.countdown, 2, QFont.Weight.DemiBold)
        self.countdown.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.countdown.setMinimumWidth(self.countdown.fontMetrics().horizontalAdvance(tr("{seconds} s", seconds=88)))
        self._check = cloner.sound_check
        self._offered: list[tuple[str, str]] = []
        self.microphone = choice(tr("Microphone"))
        self.microphone.activated.connect(self._choose_microphone)
        self.refresh = tool_button(tr("Look for new devices"), "refresh", self._check.restart)
        self.level = LevelMeter(tr("Microphone level"))
        self.fault = label(role="problem")
        self._hint = label(role="muted")
        self.record = button(tr("Record"), self._record_or_stop, "microphone", primary=True)
        self.choose = button(tr("Use a file instead…"), choose_file, "open")
        title = heading(tr("Read this aloud, in your everyday voice"))
        # A fault takes the waveform's place, so that Record does not move from under the pointer.
        self.fault.setMinimumHeight(self.waveform.minimumHeight())
        middle = column(self.waveform, self.fault)
        captions = [label(text, "muted", wraps=False) for text in (tr("Microphone"), tr("Level"))]
        self.setLayout(
            column(
                row(title, self.language, grow=title),
                self._hint,
                self.script,
                row(captions[0], self.microphone, self.refresh, captions[1], self.level, grow=self.microphone),
                row(middle, self.countdown, spacing=14, grow=middle),
                row(self.record, self.choose, SPACER),
                spacing=10,
            )
        )
        self._timer = make_timer(self, _TICK_MS, self._show_microphone, repeats=True)
        cloner.services.machine.changed.connect(self._show_state)
        cloner.changed.connect(self._show_state)
        self._check.changed.connect(self._show_check)
        self._is_shown = False
        self._show_check()
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._is_shown = True
        self._timer.start()
        self._show_state()

    def hideEvent(self, event: QHideEvent) -> None:
        """Closes the microphone, also when the window is minimised."""
        self._is_shown = False
        self._timer.stop()
        self._check.set_on(False)

    def _show_state(self) -> None:
        is_recording = self._cloner.services.machine.state is State.RECORDING
        relabel(self.record, tr("Stop") if is_recording else tr("Record"), "stop" if is_recording else "microphone")
        self.record.setEnabled(self._cloner.services.machine.state is not State.EXTRACTING)
        for widget in (self.choose, self.language, self.microphone, self.refresh):
            widget.setEnabled(not is_recording)
        if self._is_shown:
            # Not while a recording is played: an open microphone makes a Bluetooth headset sound like a telephone.
            self._check.set_on(self._cloner.services.machine.resting and not self._cloner.progress)
        self._show_microphone()

    def _show_check(self) -> None:
        chosen = self._cloner.services.preferences.values.microphone
        if (options := device_options(self._check.names, chosen)) != self._offered:
            self._offered = options
            set_options(self.microphone, options, chosen)
        fault = translated(self._check.fault) if self._check.fault else ""
        if fault and fault != self.fault.text():
            announce(self, fault, can_wait=False)
        self.fault.setText(fault)
        self.waveform.setVisible(not fault)
        self.fault.setVisible(bool(fault))

    def _choose_microphone(self) -> None:
        self._cloner.services.preferences.change(microphone=self.microphone.currentData())

    def _show_microphone(self) -> None:
        microphone = self._cloner.microphone
        duration_s = microphone.duration_s if microphone else 0
        peaks = microphone.waveform() if microphone and duration_s else np.zeros(0, np.float32)
        self.waveform.set_sound(peaks, duration_s, RECORDING_S)
        self.waveform.mark(0, duration_s)
        self.countdown.setText(tr("{seconds} s", seconds=max(0, math.ceil(RECORDING_S - duration_s))))
        level_db = 20 * math.log10(max(microphone.level if microphone else self._check.level, 1e-6))
        self.level.set_share(1 + level_db / _LEVEL_RANGE_DB)
        if not microphone:
            self._hint.setText(tr("Find a quiet room and keep about a hand's width from the microphone."))
        elif not duration_s:
            self._hint.setText(tr("Begin after the tone."))
        elif duration_s < RECORDING_S:
            self._hint.setText(tr("Recording. Press Stop if you finish early."))
        else:
            self._hint.setText(tr("Finish your sentence. The recording stops when you do."))

    def _record_or_stop(self) -> None:
        if self._cloner.services.machine.state is State.RECORDING:
            self._cloner.stop_recording()
        else:
            self._record(self.script.toPlainText())


class ReviewStep(QWidget):
    """Plays the recording, shows advice on it, and lets the user move the excerpt."""

    def __init__(self, cloner: Cloner, record_again: Callable[[], None]) -> None:
        super().__init__()
        self._cloner = cloner
        self.waveform = SelectionWaveform(tr("The part of the recording to use"), 84)
        self.waveform.moved.connect(cloner.move_selection)
        self._span = label(role="muted")
        self.advice = label()
        self.listen = button(tr("Listen"), partial(cloner.services.playback.stop_or, cloner.listen), "play")
        self.record_again = button(tr("Record again"), record_again, "refresh")
        controls = row(self.listen, self.record_again, self._span, grow=self._span)
        self.setLayout(column(heading(tr("Check the recording")), self.waveform, controls, self.advice, spacing=10))
        cloner.changed.connect(self._refresh)
        cloner.services.machine.changed.connect(self._refresh)
        cloner.services.playback.ticked.connect(self._show_head)
        self._refresh()

    def _refresh(self) -> None:
        machine, recording = self._cloner.services.machine, self._cloner.recording
        if not recording:
            return
        self.waveform.set_sound(recording.peaks, recording.duration_s)
        self.waveform.mark(*recording.span_s)
        self.waveform.setEnabled(recording.is_movable and machine.allows(Event.REPLAY))
        start, end = map(clock_text, recording.span_s)
        if recording.is_movable:
            self._span.setText(tr("Using {start} to {end}. Drag to choose another part.", start=start, end=end))
        else:
            self._span.setText(tr("{seconds} s", seconds=round(recording.span_s[1] - recording.span_s[0])))
        self.waveform.setAccessibleDescription(self._span.text())
        relabel(self.listen, tr("Stop") if machine.audible else tr("Listen"), "stop" if machine.audible else "play")
        self.listen.setEnabled(machine.allows(Event.REPLAY) and recording.excerpt is not None)
        self.record_again.setEnabled(machine.allows(Event.REPLAY))
        advice = "\n".join(map(translated, recording.advice))
        advice = advice or (tr("This recording will do well.") if recording.excerpt else tr("Checking…"))
        if advice != self.advice.text():
            self.advice.setText(advice)
            self.listen.setAccessibleDescription(advice)  # For screen readers that take no announcements.
            announce(self, f"{self._span.text()} {advice}")
        self._show_head()

    def _show_head(self) -> None:
        is_playing = self._cloner.services.machine.audible
        self.waveform.set_head(
            self.waveform.marked_s[0] + self._cloner.services.playback.position_s if is_playing else None
        )
