"""Voices: the place where voices are made, tried and kept."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from hwamei.ui.translation import tr
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.voice_list import VoicePanel
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import tool_button
from hwamei.ui.widgets.page import Page


class VoicesPlace(Page):
    def __init__(self, controllers: VoiceControllers, commands: VoiceCommands, stop: QAction) -> None:
        super().__init__(tr("Voices"))
        self.voices = VoicePanel(controllers.voices, commands, fill_menu(QMenu(self), commands.of_voice))
        controls = [
            tool_button(tr("Preview the voice"), "volume", commands.preview),
            tool_button(tr("Adjust the voice…"), "sliders", commands.adjust),
        ]
        self.lay_out(self.voices, self.voices.list, controls)
        self.menus = [(tr("&Voices"), commands.menu_groups), (tr("&Speech"), [[stop]])]
