"""The foot of Read: how far listening has come, and the controls of the speech."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from hwamei.ui import theme
from hwamei.ui.core.machine import State
from hwamei.ui.read.book_progress import BookProgress
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.page_commands import PageCommands
from hwamei.ui.read.speech_controls import SleepButton, SpeechStatus, VolumeSlider, menu_button
from hwamei.ui.translation import tr
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import action_button, sign, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.widgets.speed import SpeedControl

_PLAY_PX = 44


class PlayerBar(QWidget):
    def __init__(self, read_aloud: ReadAloud, commands: ReadCommands, page_commands: PageCommands) -> None:
        super().__init__()
        self._read_aloud = read_aloud
        self.status = SpeechStatus(read_aloud, shows_only_waits=True)
        self.progress = BookProgress(read_aloud, commands, self.status)
        self.speak = action_button(commands.speak, "", primary=True)
        self.speak.setFixedSize(_PLAY_PX, _PLAY_PX)
        self.speak.setIconSize(QSize(24, 24))
        self.speak.setProperty("round", True)
        previous = tool_button(tr("Previous sentence"), "previous", commands.previous)
        following = tool_button(tr("Next sentence"), "next", commands.next)
        self.sleep = SleepButton(read_aloud, commands.sleep)
        choices = fill_menu(QMenu(self), [page_commands.of_hearing, [commands.chapters]])
        self.options = menu_button(tr("What is read, and how"), "sliders", choices)
        self.volume = VolumeSlider(read_aloud.services.preferences)
        self.speed = SpeedControl(read_aloud.services.preferences)
        for control in (previous, following):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click, Space must not press it again.

        controls = QGridLayout()
        controls.setHorizontalSpacing(20)
        loudspeaker = sign("volume", theme.colours().muted)
        controls.addLayout(
            row(self.options, self.sleep, row(loudspeaker, self.volume, spacing=4), SPACER, spacing=4), 0, 0
        )
        controls.addLayout(row(previous, self.speak, following), 0, 1)
        controls.addWidget(self.speed, 0, 2, Qt.AlignmentFlag.AlignRight)
        for side in (0, 2):
            controls.setColumnStretch(side, 1)
        self.setLayout(column(self.progress, controls, spacing=4))
        for signal in (read_aloud.services.machine.changed, read_aloud.text.place_changed):
            signal.connect(self._label_button)
        self._label_button()

    def _label_button(self) -> None:
        """Names the main button by what a press will do."""
        state = self._read_aloud.services.machine.state
        is_playing = state in (State.PLAYING, State.SYNTHESIZING)
        resumes = state is State.PAUSED or self._read_aloud.text.place
        name = tr("Pause") if is_playing else tr("Continue") if resumes else tr("Speak")
        if name != self.speak.accessibleName():
            self.speak.setAccessibleName(name)
            self.speak.setIcon(theme.icon("pause" if is_playing else "play", theme.colours().on_accent))
