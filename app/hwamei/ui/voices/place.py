"""Voices: the place where voices are made, tried and kept."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from hwamei.ui.translation import tr
from hwamei.ui.voices.collection import Collection
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.setup import SetupCard
from hwamei.ui.voices.trial import TrialCard
from hwamei.ui.voices.welcome import Welcome
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import action_button
from hwamei.ui.widgets.layouts import column, framed
from hwamei.ui.widgets.page import Page


class VoicesPlace(Page):
    """Shows a newcomer the invitation to record, and from then on the voices."""

    def __init__(
        self, controllers: VoiceControllers, commands: VoiceCommands, stop: QAction, edit_models: Callable[[], None]
    ) -> None:
        super().__init__(tr("Voices"))
        self._controllers = controllers
        voice_menu = fill_menu(QMenu(self), commands.of_voice)
        self.welcome = Welcome(controllers, commands, edit_models)
        self.setup = SetupCard(controllers.models, edit_models)
        self.voices = Collection(controllers, commands, voice_menu)
        self.trial = TrialCard(controllers, commands, voice_menu)
        making = [
            action_button(commands.design, tr("Design a voice…"), "design"),
            action_button(commands.clone, tr("Record a voice…"), "microphone"),
        ]
        library = framed(column(self.setup, self.voices, spacing=12, grow=self.voices))
        self._after_welcome = [self.title, *making, library, self.trial]
        self.lay_out(column(self.welcome, library), self.trial.line, making, self.trial)
        self.menus = [(tr("&Voices"), commands.menu_groups), (tr("&Speech"), [[stop]])]
        controllers.services.preferences.changed.connect(self._on_preferences)
        controllers.cloner.created.connect(self._focus_line)
        self._show_stage()

    def _show_stage(self) -> None:
        is_welcomed = self._controllers.services.preferences.values.is_welcomed
        self.main_control = self.trial.line if is_welcomed else self.welcome.record
        self.welcome.setVisible(not is_welcomed)  # First, or the window would grow to hold both.
        for widget in self._after_welcome:
            widget.setVisible(is_welcomed)

    def _on_preferences(self, names: set[str]) -> None:
        if "is_welcomed" in names:
            self._show_stage()
            self._focus_line()

    def _focus_line(self) -> None:
        self.trial.line.setFocus()
