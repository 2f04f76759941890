"""The small controls of the speech that Write and Read both have."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QMenu, QToolButton

from hwamei.job import Progress
from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import ShortLabel, tool_button
from hwamei.ui.widgets.layouts import set_shown
from hwamei.ui.widgets.slider import NumberSlider, percent_text


class SpeechStatus(ShortLabel):
    """Shows and announces the state machine's state. With `shows_only_waits`, it shows only why nothing is heard."""

    def __init__(self, read_aloud: ReadAloud, *, shows_only_waits: bool = False) -> None:
        super().__init__("muted" if shows_only_waits else "")
        self._read_aloud = read_aloud
        self._unshown = (State.READY, State.PLAYING, State.PAUSED) if shows_only_waits else ()
        self._announced = ""
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for signal in (read_aloud.services.machine.changed, read_aloud.voices.readiness_changed):
            signal.connect(self._show_state)
        read_aloud.services.playback.progressed.connect(self._show_progress)
        self._show_state()

    def _show_state(self) -> None:
        voices = self._read_aloud.voices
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
            }[self._read_aloud.services.machine.state]
        )

    def _show_progress(self, progress: Progress) -> None:
        if self._read_aloud.services.machine.state is State.SYNTHESIZING:
            self._set_status(f"{translated(progress.stage)}…")

    def _set_status(self, text: str) -> None:
        if text != self._announced:
            self._announced = text
            self.setText("" if self._read_aloud.services.machine.state in self._unshown else text)
            announce(self, text, can_wait=False)


class SleepButton(QToolButton):
    """Opens the sleep timer's menu, and shows what is left of the timer."""

    def __init__(self, read_aloud: ReadAloud, menu: QMenu, *, hides_when_off: bool = False) -> None:
        super().__init__()
        self._timer = read_aloud.sleep_timer
        self._hides_when_off = hides_when_off
        self.setAccessibleName(tr("Sleep timer"))
        self.setToolTip(tr("Sleep timer"))
        self.setIconSize(QSize(20, 20))
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._timer.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        timer, style = self._timer, Qt.ToolButtonStyle
        minutes = tr("{minutes} min", minutes=timer.minutes_left) if timer.minutes else ""
        text = tr("This chapter") if timer.ends_with_chapter else minutes
        self.setText(text)
        self.setAccessibleDescription(text)
        self.setIcon(theme.icon("sleep", theme.colours().accent if text else ""))
        self.setToolButtonStyle(style.ToolButtonTextBesideIcon if text else style.ToolButtonIconOnly)
        set_shown(self, bool(text) or not self._hides_when_off)


def menu_button(name: str, icon: str, menu: QMenu) -> QToolButton:
    widget = tool_button(name, icon, lambda: None)
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


class VolumeSlider(NumberSlider):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__(tr("Volume"), (0, 1), preferences.values.volume, percent_text, 20)
        self._preferences = preferences
        self.slider.setMinimumWidth(50)
        self.slider.setMaximumWidth(80)
        self.number.hide()
        self.changed.connect(lambda volume: preferences.change(volume=volume, at_once=False))
        preferences.changed.connect(self._refresh)

    def _refresh(self) -> None:
        with QSignalBlocker(self):
            self.set_value(self._preferences.values.volume)
