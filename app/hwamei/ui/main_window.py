"""The main window. It holds the workspace, and builds it again when the language or the theme changes."""

import shiboken6
from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow

from hwamei.errors import HwameiError
from hwamei.ui import crash_log, theme
from hwamei.ui.dialogs.reports import CrashDialog
from hwamei.ui.dialogs.settings import SettingsDialog
from hwamei.ui.logic.session import Session
from hwamei.ui.navigator import Navigator
from hwamei.ui.panels.workspace import Workspace
from hwamei.ui.translation import set_language
from hwamei.ui.widgets.basics import dropped_file

_PREFERRED_SIZE = QSize(1100, 720)
_FRAME_ALLOWANCE = QSize(0, 40)


class MainWindow(QMainWindow):
    workspace: Workspace

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.navigator = Navigator(session, self)
        self.setWindowTitle("Hwamei")
        self.setAcceptDrops(True)
        self.resize(_PREFERRED_SIZE.boundedTo(self.screen().availableSize() - _FRAME_ALLOWANCE))
        self._rebuild_timer = QTimer(self, singleShot=True, interval=0)
        self._rebuild_timer.timeout.connect(self._rebuild)
        self._build()
        session.preferences.changed.connect(self._on_preferences)
        session.notices.crashed.connect(self._on_crash)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_system_theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.navigator.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.stop()
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        super().closeEvent(event)

    def _build(self) -> None:
        settings = self.session.preferences.values
        set_language(settings.interface_language)
        theme.set_theme(settings.theme)
        self.workspace = Workspace(self.session, self.navigator)
        self.setCentralWidget(self.workspace)
        self.setMenuBar(self.workspace.commands.menu_bar())
        self.workspace.editor.setFocus()

    def _rebuild(self) -> None:
        open_settings = [dialog for dialog in self.findChildren(SettingsDialog) if dialog.isVisible()]
        # A document lays its text out for one editor only, so the old one has to go first.
        shiboken6.delete(self.workspace)
        self._build()
        for dialog in open_settings:
            dialog.build()

    def _on_preferences(self, names: set[str]) -> None:
        if names & {"interface_language", "theme"}:
            self._rebuild_timer.start()

    def _on_system_theme(self) -> None:
        if not self.session.preferences.values.theme:
            self._rebuild_timer.start()

    def _on_crash(self, error: BaseException) -> None:
        if isinstance(error, HwameiError):
            self.session.notices.report(error)
            return
        crash_log.record(self.session.studio.home, error)
        # A fault in a timer or a repaint would otherwise open dialogs without end.
        if not any(dialog.isVisible() for dialog in self.findChildren(CrashDialog)):
            CrashDialog(self, crash_log.log_path(self.session.studio.home), crash_log.describe(error)).open()
