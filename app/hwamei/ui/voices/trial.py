"""The card at the foot of Voices: the selected voice, what can be done with it, and a line to try it with."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QToolButton

from hwamei.ui.core.machine import Event
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import ShortLabel, action_button, button, enlarge, line_edit, relabel, tool_button
from hwamei.ui.widgets.layouts import column, row, set_shown

_AVATAR_SIDE = 30


class TrialCard(QFrame):
    def __init__(self, controllers: VoiceControllers, commands: VoiceCommands, voice_menu: QMenu) -> None:
        super().__init__()
        self._controllers = controllers
        self.setProperty("role", "card")
        self._avatar, self._name, self.status = QLabel(), ShortLabel(), ShortLabel("muted")
        enlarge(self._name, 1.1, QFont.Weight.DemiBold)
        self.improve = button(tr("Make it closer"), lambda: None, "sparkle")
        self.improve.setMenu(fill_menu(QMenu(self), [commands.improving]))
        adjust = action_button(commands.adjust, tr("Adjust…"), "sliders")
        for widget in (self.improve, adjust):
            widget.setProperty("role", "tool")
        more = tool_button(tr("More for this voice"), "more", lambda: None)
        more.setMenu(voice_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.line = line_edit(tr("A line to try the voice with"), controllers.trial_text)
        self.line.setPlaceholderText(tr("Type anything, in Chinese or English"))
        self.line.setProperty("role", "line")
        enlarge(self.line, 1.2)
        self.line.textChanged.connect(self._keep_text)
        self.line.returnPressed.connect(controllers.speak_trial)
        self.speak = button(tr("Speak"), self._speak_or_stop, "play", primary=True)
        self.speak.setMinimumSize(8 * self.fontInfo().pixelSize(), self.line.sizeHint().height())
        head = row(self._avatar, self._name, self.status, self.improve, adjust, more, grow=self.status)
        layout = column(head, row(self.line, self.speak, grow=self.line), spacing=10)
        layout.setContentsMargins(14, 10, 14, 14)
        self.setLayout(layout)
        voices = controllers.voices
        for signal in (voices.selection_changed, voices.readiness_changed, controllers.services.machine.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _keep_text(self, text: str) -> None:
        self._controllers.trial_text = text

    def _speak_or_stop(self) -> None:
        self._controllers.services.playback.stop_or(self._controllers.speak_trial)
        self.line.setFocus()

    def _refresh(self) -> None:
        voices, machine = self._controllers.voices, self._controllers.services.machine
        if voice := voices.selected:
            self._avatar.setPixmap(avatar_icon(voice, _AVATAR_SIDE).pixmap(_AVATAR_SIDE))
            self._name.setText(f"{voice.title} ")
        set_shown(self.improve, voice is not None and voice.kind == "recorded")
        self.status.setText(f"{translated(voices.loading.stage)}…" if voices.loading else "")
        relabel(self.speak, *((tr("Stop"), "stop") if machine.audible else (tr("Speak"), "play")))
        self.speak.setEnabled(machine.allows(Event.SPEAK))
