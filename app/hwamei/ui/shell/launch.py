"""Puts the window on the screen first, and loads the rest of the program behind it."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from hwamei.errors import Message
from hwamei.settings import SettingsFile
from hwamei.system import libraries, paths
from hwamei.ui import theme
from hwamei.ui.core.tasks import Tasks
from hwamei.ui.shell import crash_log
from hwamei.ui.shell.main_window import MainWindow

if TYPE_CHECKING:
    from hwamei.studio.core import Studio
    from hwamei.ui.shell.session import Session
    from hwamei.ui.talk.external_control import ExternalControl

_IMPORT_PATIENCE_S = 0.5


class Launch(QObject):
    def __init__(self, application: QApplication, file: Path | None = None, talk: bool = False) -> None:
        super().__init__(application)
        application.setApplicationName("Hwamei")
        application.setDesktopFileName("hwamei")
        application.setWindowIcon(theme.application_icon())
        home = paths.home_folder()
        self._file = file
        self._talk = talk
        self._external_control: ExternalControl | None = None
        self._session: Session | None = None
        self._window = MainWindow(home, SettingsFile(home).load())
        if not talk:
            self._window.show()
        sys.excepthook = lambda _kind, error, _traceback: self._window.report_crash(error)
        crash_log.record_native_crashes(home)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
        self._tasks = Tasks(self)
        QTimer.singleShot(0, self._load)

    def close(self) -> bool:
        """Closes the session. Returns whether every thread has ended."""
        if self._external_control:
            self._external_control.close()
        is_closed = self._session.close() if self._session else True
        return self._tasks.close(_IMPORT_PATIENCE_S) and is_closed

    def _load(self) -> None:
        self._tasks.start(lambda _: make_studio(), self._begin, on_failure=self._window.report_crash)

    def _begin(self, studio: "Studio") -> None:
        from hwamei.ui.shell.session import Session
        from hwamei.ui.talk.external_control import ExternalControl

        has_font = theme.ensure_chinese_font()
        session = self._session = Session(studio)
        self._window.attach(session)
        self._external_control = ExternalControl(
            session.talker, self._window.show_talk_window, self._window.come_forward
        )
        if self._talk:
            self._window.show_talk_window()
        if not has_font and sys.platform == "linux":
            command = libraries.install_line([libraries.CHINESE_FONT])
            session.services.notices.warn(
                Message("No font here shows Chinese. To install one, run: {command}", command=command)
            )
        QTimer.singleShot(0, session.start)
        if file := self._file:
            QTimer.singleShot(0, lambda: self._window.open_path(file))


def make_studio(home: Path | None = None) -> "Studio":
    """Makes a window's studio, which sends no recording to a speech server until the user allows it."""
    from hwamei.studio.core import Studio

    return Studio(home, asks_before_upload=True)
