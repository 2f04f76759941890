"""The main window. It can be shown empty before the rest is imported, so this module's imports stay light."""

from pathlib import Path
from typing import TYPE_CHECKING

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMainWindow

from hwamei.errors import HwameiError, Message
from hwamei.settings import Settings
from hwamei.ui import theme
from hwamei.ui.core.notices import Scope
from hwamei.ui.core.places import Place
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.shell import crash_log
from hwamei.ui.translation import set_language, tr
from hwamei.ui.widgets.announcements import hush_announcements
from hwamei.ui.widgets.files import accept_file
from hwamei.ui.widgets.focus import rescue_focus

if TYPE_CHECKING:
    from hwamei.ui.shell.session import Session
    from hwamei.ui.talk.window import TalkWindow

_PREFERRED_SIZE = QSize(1100, 720)
_FRAME_ALLOWANCE = QSize(0, 40)


class MainWindow(QMainWindow):
    def __init__(self, home: Path, settings: Settings) -> None:
        super().__init__()
        self._home = home
        self._session: Session | None = None
        self._has_warned_of_loss = False
        self.talk_window: TalkWindow | None = None
        _dress(settings)
        self.setWindowTitle(tr("Hwamei"))
        self.resize(_PREFERRED_SIZE.boundedTo(self.screen().availableSize() - _FRAME_ALLOWANCE))
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(theme.application_icon().pixmap(96))
        self.setCentralWidget(picture)
        self._rebuild_timer = make_timer(self, 0, self._build)

    def attach(self, session: "Session") -> None:
        self._session = session
        session.talker.changed.connect(self._hush)
        session.services.machine.changed.connect(self._hush)
        session.write_controllers.transcript.voice_wanted.connect(self._clone)
        self.setAcceptDrops(True)
        session.services.preferences.watch(self._rebuild_timer.start, "interface_language", "theme")
        session.services.notices.is_talking = self._is_talking
        session.services.notices.crashed.connect(self.report_crash)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._on_system_theme)
        self._build()

    def open_path(self, path: Path) -> None:
        """Opens a file by its kind: as a voice, or as a document. In Voices and Talk a recording is one to clone."""
        from hwamei.documents.recordings import is_recording
        from hwamei.voices.archive import SUFFIX

        assert self._session
        if path.suffix.lower() == SUFFIX:
            self._session.services.places.go(Place.VOICES)
            self._session.voices.import_file(path)
        elif is_recording(path) and not self._session.services.places.current.shows_documents:
            self._clone(path)
        else:
            self._session.documents.open_file(path)

    def come_forward(self) -> None:
        _bring_forward(self)

    def show_talk_window(self) -> None:
        from hwamei.ui.talk.window import TalkWindow

        assert self._session
        with self._session.services.notices.within(Scope(Place.TALK)):
            self._session.talker.open()
        if not self.talk_window:
            models = self._session.voice_controllers.models
            self.talk_window = TalkWindow(self._session.talker, models, self.come_forward, self._edit_models)
        _bring_forward(self.talk_window)
        self.talk_window.view.setFocus()

    def report_crash(self, error: BaseException) -> None:
        if isinstance(error, HwameiError) and self._session:
            self._session.services.notices.report(error)
            return
        crash_log.record(self._home, error)
        from hwamei.ui.shell.reports import CrashDialog

        # A fault in a timer or a repaint would otherwise open dialogs without end.
        if not any(dialog.isVisible() for dialog in self.findChildren(CrashDialog)):
            CrashDialog(self, crash_log.log_path(self._home), crash_log.describe(error)).open()

    def focusNextPrevChild(self, is_forward: bool) -> bool:  # noqa: N802
        home = self.workspace.page.main_control if self._session and shiboken6.isValid(self.workspace.page) else None
        return rescue_focus(home) or super().focusNextPrevChild(is_forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_file(event):
            self.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._session and not self._session.documents.save() and not self._has_warned_of_loss:
            self._has_warned_of_loss = True
            warning = Message("The text is not saved. Save it as a file elsewhere, or close again to lose it.")
            save = self._save_text
            self._session.services.notices.offer(warning, Message("Save the text"), save, is_problem=True)
            event.ignore()
            return
        if self._session and self.talk_window and self.talk_window.isVisible():
            self._session.stop()  # The program goes on, and nothing would be left to stop this with.
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        super().closeEvent(event)

    def _build(self) -> None:
        """Builds the widgets, at first and after a change of language or theme."""
        from hwamei.ui.settings.dialog import SettingsDialog
        from hwamei.ui.shell.workspace import Workspace

        assert self._session
        # A document lays its text out for one editor only, so the old one has to go first.
        if old := self.centralWidget():
            shiboken6.delete(old)
        _dress(self._session.services.preferences.values)
        self.setWindowTitle(tr("Hwamei"))
        self.workspace = Workspace(self, self._session)
        self.workspace.commands.talk_window_requested.connect(self.show_talk_window)
        self.workspace.commands.file_offered.connect(self.open_path)
        self.setCentralWidget(self.workspace)
        self.workspace.focus_page()
        self.workspace.show()
        if self.talk_window:
            self.talk_window.build()
        for dialog in self.findChildren(SettingsDialog):
            if dialog.isVisible():
                dialog.build()

    def _clone(self, recording: Path) -> None:
        assert self._session
        self.workspace.commands.voices.open_cloning()
        self._session.voice_controllers.cloner.import_file(recording)

    def _is_talking(self) -> bool:
        """Returns whether lines are being said, or the small window is open and this one is not in use."""
        assert self._session
        if self._session.talker.queue:
            return True
        if not (self.talk_window and shiboken6.isValid(self.talk_window) and self.talk_window.isVisible()):
            return False
        return not (shiboken6.isValid(self) and QApplication.activeWindow() in (self, *self.findChildren(QDialog)))

    def _save_text(self) -> None:
        from hwamei.ui.library.commands import save_text

        assert self._session
        save_text(self, self._session.documents)

    def _edit_models(self) -> None:
        self.come_forward()
        self.workspace.commands.edit_models()

    def _hush(self) -> None:
        assert self._session
        hush_announcements(self._session.is_user_speaking)

    def _on_system_theme(self) -> None:
        if self._session and not self._session.services.preferences.values.theme:
            self._rebuild_timer.start()


def _bring_forward(window: QMainWindow) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def _dress(settings: Settings) -> None:
    set_language(settings.interface_language)
    theme.set_theme(settings.theme)
