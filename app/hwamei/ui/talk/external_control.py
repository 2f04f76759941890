"""Controls Talk from any program: by a command, a global key or the tray icon."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from hwamei.audio.devices import routing
from hwamei.errors import HwameiError, Message
from hwamei.talk.inbox import Command, Inbox, send
from hwamei.ui import theme
from hwamei.ui.talk.controllers.global_keys import SETTINGS, GlobalKeys
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr


class ExternalControl(QObject):
    """Obeys commands from the start, and the tray icon and global keys once Talk has been opened."""

    _received = Signal(str, str)

    def __init__(self, talker: Talker, show_talk: Callable[[], None], show_main: Callable[[], None]) -> None:
        super().__init__(talker)
        self.tray: QSystemTrayIcon | None = None
        self._talker = talker
        self._show_talk = show_talk
        self._show_main = show_main
        self._is_open = False
        self._menu = QMenu()
        self._menu.aboutToShow.connect(self._fill_menu)
        self._keys = GlobalKeys(self._on_key)
        self._received.connect(self._obey)
        talker.opened.connect(self._on_opened)
        talker.paused.connect(self._on_paused)
        talker.services.preferences.changed.connect(self._on_preferences)
        self._inbox: Inbox | None = None
        try:
            self._inbox = Inbox(talker.services.studio.home, self._received.emit)
        except OSError as error:
            self._inbox_fault = Message(
                "The commands of “hwamei talk” cannot reach this window: {reason}.", reason=error.strerror or error
            )
        if routing.has_own_microphone():
            talker.services.tasks.start(lambda _: routing.remove_microphone(), self._on_leftovers_removed)

    def close(self) -> None:
        self._keys.close()
        if self._inbox:
            self._inbox.close()
        if self.tray:
            self.tray.hide()

    def _obey(self, command: Command, text: str = "") -> None:
        if command == "clipboard" and not text:  # On Wayland the command brings it along.
            text = QGuiApplication.clipboard().text()
        if command == "show":
            self._show_talk()
        elif command == "stop":
            self._talker.stop_all_speech()
        elif not self._talker.say(text, is_private=command == "clipboard"):
            self._show_talk()  # It has the reason.

    def _on_key(self, command: Command) -> None:
        """Passes a global key to the window in which Talk was last opened, since only one window can hold it."""
        if not self._inbox or self._inbox.is_first or not send(self._talker.services.studio.home, command):
            self._received.emit(command, "")

    def _on_leftovers_removed(self, _: None) -> None:
        if self._is_open:
            self._talker.outputs.look()

    def _on_opened(self) -> None:
        if self._inbox:
            self._inbox.go_first()
        if not self._is_open or self._talker.global_keys_fault:  # Whoever had the keys may have let them go.
            self._apply_keys()
        if self._is_open:
            return
        self._is_open = True
        if not self._inbox:
            self._talker.services.notices.warn(self._inbox_fault)
        self._fill_menu()
        self.tray = QSystemTrayIcon(theme.application_icon(), self)
        self.tray.setToolTip("Hwamei")
        self.tray.setContextMenu(self._menu)
        self.tray.activated.connect(self._on_tray)
        if QSystemTrayIcon.isSystemTrayAvailable():
            self.tray.show()

    def _on_paused(self) -> None:
        """Shows Talk to someone in another program, who would not see that they are not heard."""
        if not QApplication.activeWindow():
            self._show_talk()

    def _on_preferences(self, names: set[str]) -> None:
        if self._is_open and names & {"global_keys", *SETTINGS.values()} and (error := self._apply_keys()):
            self._talker.services.notices.report(error)

    def _apply_keys(self) -> HwameiError | None:
        """Starts the global keys. If they cannot work, the options say why: Talk does its job without them."""
        self._talker.global_keys_fault = None
        try:
            self._keys.apply(self._talker.services.preferences.values)
        except HwameiError as error:
            self._talker.global_keys_fault = error.message
            return error
        return None

    def _fill_menu(self) -> None:
        self._menu.clear()
        self._menu.addAction(tr("Show Talk"), self._show_talk)
        self._menu.addAction(tr("Speak the clipboard"), lambda: self._obey("clipboard"))
        self._menu.addAction(tr("Stop"), lambda: self._obey("stop"))
        self._menu.addSeparator()
        self._menu.addAction(tr("Main window"), self._show_main)
        self._menu.addAction(tr("Quit"), QApplication.closeAllWindows)

    def _on_tray(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._show_talk()
