"""Gathers every place's commands into the menus, and adds those that belong to no place."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenuBar, QWidget

from hwamei.ui.core.machine import Event
from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.settings.dialog import SettingsDialog
from hwamei.ui.shell.reports import AboutDialog, GuideDialog
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.widgets.command_set import CommandSet, Rule, fill_menu, key_text
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.editor import Editor
from hwamei.ui.write.pronunciations import PronunciationsDialog


class Commands(CommandSet):
    """Holds all commands of the main window. While it shows Talk, those for the text are disabled."""

    talk_view_requested = Signal(bool)
    talk_window_requested = Signal()

    def __init__(self, parent: QObject, window: QWidget, session: Session, editor: Editor, is_talking: bool) -> None:
        super().__init__(parent, window)
        self._session = session
        self.read = ReadCommands(self, window, session.read_aloud, editor)
        self.stop = self._add(tr("Stop"), self._stop, "Esc")
        switch = partial(self.talk_view_requested.emit, not is_talking)
        self.talk = self._add(tr("Back to the text") if is_talking else tr("Talk"), switch, "Ctrl+T")
        self.talk_window = self._add(tr("Talk in a small window"), self.talk_window_requested.emit, "Ctrl+Shift+T")
        self.library = LibraryCommands(self, window, session.documents)
        self.settings = self._add(tr("Settings…"), self.edit_settings, "Ctrl+,")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = self._add(tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        self.write = WriteCommands(self, window, session.write_controllers, editor)
        self.pronunciations = self._add(tr("Pronunciation list…"), self._edit_pronunciations, "Ctrl+L")
        self.voices = VoiceCommands(self, window, session.voice_controllers, shows_voice=not is_talking)
        self.sidebar = self._add(tr("Show or hide the sidebar"), None, "Ctrl+B")
        self.guide = self._add(tr("Shortcuts and markup"), lambda: GuideDialog(window, self._shortcuts()).open(), "F1")
        self.about = self._add(tr("About Hwamei"), lambda: AboutDialog(window).open())
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        for of_the_text in (self.read, self.library, self.write, self.sidebar):
            of_the_text.setEnabled(not is_talking)
        self._apply_rules_on(session.services.machine.changed, session.talker.changed)

    def menu_bar(self) -> QMenuBar:
        read, write, bar = self.read, self.write, QMenuBar()
        editing = [[write.undo, write.redo], write.clipboard, write.finding, [write.reading, self.pronunciations]]
        for title, groups in (
            (tr("&File"), [*self.library.menu_groups, [self.settings], [self.quit]]),
            (tr("&Edit"), editing),
            (tr("Vie&w"), [[self.sidebar], [write.larger, write.smaller], [self.talk, self.talk_window]]),
            (tr("&Speech"), [read.speaking, [self.stop, read.sleep.menuAction()], *read.moving]),
            (tr("&Direct"), write.directing_groups),
            (tr("&Voices"), self.voices.menu_groups),
            (tr("&Help"), [[self.guide, self.about]]),
        ):
            fill_menu(bar.addMenu(title), groups)
        return bar

    def edit_settings(self, *, models_first: bool = False) -> None:
        models = self._session.voice_controllers.models
        SettingsDialog(self._window, models, self._session.serving, models_first=models_first).open()

    def _edit_pronunciations(self) -> None:
        services = self._session.services
        with services.notices.reporting():
            PronunciationsDialog(self._window, self._session.read_aloud, services.studio.pronunciations.whole()).open()

    def _rules(self) -> Iterable[Rule]:
        yield [self.stop], self._session.services.machine.allows(Event.FINISH) or self._session.talker.queue

    def _stop(self) -> None:
        if self._session.talker.queue:
            self._session.talker.stop_all_speech()
        else:
            self._session.stop()

    def _shortcuts(self) -> list[tuple[str, str]]:
        actions = (action for action in self.findChildren(QAction) if not action.shortcut().isEmpty())
        space = tr("Pause or continue, when not typing"), tr("Space")
        return [space, *((action.text().removesuffix("…"), key_text(action)) for action in actions)]
