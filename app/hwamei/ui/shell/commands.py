"""The commands that belong to the whole window, and its menu bar."""

import sys
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QWidget

from hwamei.ui.core.machine import Event
from hwamei.ui.core.places import Place
from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.settings.dialog import SettingsDialog
from hwamei.ui.shell.reports import AboutDialog, GuideDialog
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.widgets.command_set import CommandSet, Rule, fill_menu, key_text
from hwamei.ui.widgets.page import Page
from hwamei.ui.write.pronunciations import PronunciationsDialog

_PLACE_MODIFIER = "Meta" if sys.platform == "darwin" else "Alt"
"""Ctrl with a digit says a phrase in Talk, and on macOS Alt with a digit types a character."""


class Commands(CommandSet):
    """Holds the commands that outlive a page. Each page brings its own."""

    talk_window_requested = Signal()
    file_offered = Signal(object)
    """The Path of a file that was pasted or dropped into a page."""

    def __init__(self, parent: QObject, window: QWidget, session: Session) -> None:
        super().__init__(parent, window)
        self._session = session
        self._places = places = session.services.places
        names = {Place.VOICES: tr("Voices"), Place.WRITE: tr("Write"), Place.READ: tr("Read"), Place.TALK: tr("Talk")}
        self.go = {
            place: self._add(name, partial(places.go, place), f"{_PLACE_MODIFIER}+{number}")
            for number, (place, name) in enumerate(names.items(), 1)
        }
        self.stop = self._add(tr("Stop"), self._stop, "Esc")
        self.talk = self._add(tr("To Talk and back"), self._toggle_talk, "Ctrl+T")
        self.talk_window = self._add(tr("Talk in a small window"), self.talk_window_requested.emit, "Ctrl+Shift+T")
        self.library = LibraryCommands(self, window, session.documents)
        self.voices = VoiceCommands(self, window, session.voice_controllers)
        self.pronunciations = self._add(tr("Pronunciation list…"), self._edit_pronunciations, "Ctrl+L")
        self.settings = self._add(tr("Settings…"), self.edit_settings, "Ctrl+,")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = self._add(tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        self.sidebar = self._add(tr("Show or hide the documents"), None, "Ctrl+B")
        self.guide = self._add(tr("Shortcuts and markup"), lambda: GuideDialog(window, self._shortcuts()).open(), "F1")
        self.install = self._add(tr("Install Hwamei"), session.installing.install)
        self.install.setVisible(bool(session.installing.version))
        self.about = self._add(tr("About Hwamei"), lambda: AboutDialog(window).open())
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        self._apply_rules_on(session.services.machine.changed, session.talker.changed, places.changed)

    def fill_menu_bar(self, bar: QMenuBar, page: Page) -> None:
        for old in bar.findChildren(QMenu):
            old.clear()
            old.deleteLater()
        bar.clear()
        library, shows_documents = self.library, self._places.current.shows_documents
        of_documents = [[library.find_document], *library.of_document] if shows_documents else []
        making = [library.new, library.open, self.voices.clone]
        seeing = [*([self.sidebar] if shows_documents else []), *page.view_commands]
        for title, groups in (
            (tr("&File"), [making, *of_documents, [self.pronunciations, self.settings], [self.quit]]),
            *page.menus,
            (tr("Vie&w"), filter(None, [list(self.go.values()), [self.talk, self.talk_window], seeing])),
            (tr("&Help"), [[self.guide, self.install, self.about]]),
        ):
            fill_menu(bar.addMenu(title), groups)

    def edit_settings(self, *, models_first: bool = False) -> None:
        models = self._session.voice_controllers.models
        SettingsDialog(self._window, models, self._session.serving, models_first=models_first).open()

    def edit_models(self) -> None:
        self.edit_settings(models_first=True)

    def _toggle_talk(self) -> None:
        self._places.go(self._places.previous if self._places.current is Place.TALK else Place.TALK)

    def _edit_pronunciations(self) -> None:
        services = self._session.services
        with services.notices.reporting():
            PronunciationsDialog(self._window, self._session.read_aloud, services.studio.pronunciations.whole()).open()

    def _rules(self) -> Iterable[Rule]:
        yield [self.stop], self._session.services.machine.allows(Event.FINISH) or self._session.talker.queue
        yield [self.sidebar], self._places.current.shows_documents

    def _stop(self) -> None:
        if self._session.talker.queue:
            self._session.talker.stop_all_speech()
        else:
            self._session.stop()

    def _shortcuts(self) -> list[tuple[str, str]]:
        """Lists the keys of this place's menus."""
        menus = (menu for bar in self._window.findChildren(QMenuBar) for menu in bar.findChildren(QMenu))
        actions = dict.fromkeys(action for menu in menus for action in menu.actions())
        keys = [(action.text().removesuffix("…"), key_text(action)) for action in actions if key_text(action)]
        space = tr("Pause or continue, when not typing"), tr("Space")
        return [space, *keys] if self._places.current.shows_documents else keys
