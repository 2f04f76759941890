"""The small Talk window, which stays on top of a meeting program."""

from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow

from hwamei.ui.core.places import Place
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.talk.view import LARGEST_CONTROLS_SCALE, TalkView
from hwamei.ui.translation import tr
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.voices.setup import SetupCard
from hwamei.ui.widgets.controls import button
from hwamei.ui.widgets.layouts import SPACER, column, framed, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList

_SIZE_LINES = QSize(40, 36)
_MOST_OF_SCREEN = 0.9


class TalkWindow(QMainWindow):
    """Shows the Talk view on top. It has no parent, so it stays while the main window is closed or minimised."""

    def __init__(
        self, talker: Talker, models: ModelInstaller, show_main: Callable[[], None], edit_models: Callable[[], None]
    ) -> None:
        super().__init__(None, Qt.WindowType.Window | Qt.WindowType.WindowStaysOnTopHint)
        self._talker = talker
        self._models = models
        self._show_main = show_main
        self._edit_models = edit_models
        QShortcut(QKeySequence("Ctrl+W"), self, self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self, QApplication.closeAllWindows)
        talker.services.preferences.changed.connect(self._on_preferences)
        self.build()
        self._resize_for_text()

    def build(self) -> None:
        """Builds the widgets, at first and after a change of language or theme."""
        if old := self.centralWidget():
            shiboken6.delete(old)
        talker = self._talker
        self.setWindowTitle(tr("Hwamei Talk"))
        self.view = TalkView(talker)
        self.view.enlarged.connect(self._on_enlarged)
        to_main = button(tr("Main window"), self._show_main, "window")
        to_main.setProperty("role", "tool")
        layout = column(
            row(self.view.output, SPACER, to_main),
            SetupCard(self._models, self._edit_models),
            self.view,
            NoticeBar(talker.services.notices, Place.TALK),
            ActivityList(talker.services.activities),
            grow=self.view,
        )
        self._content = framed(layout, margin=12)
        self.setCentralWidget(self._content)
        self._scale_text()
        self.view.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Passes keys to the view, so that they work wherever the focus is."""
        self.view.keyPressEvent(event)

    def _scale_text(self) -> None:
        scale = min(self._talker.services.preferences.values.talk_text_scale, LARGEST_CONTROLS_SCALE)
        points = self.fontInfo().pointSizeF() * scale
        self._content.setStyleSheet(f"* {{ font-size: {points:.1f}pt; }}")

    def _resize_for_text(self) -> None:
        line_pixels = self.fontMetrics().height() * self._talker.services.preferences.values.talk_text_scale
        if not self.isMaximized():
            self.resize((_SIZE_LINES * line_pixels).boundedTo(self.screen().availableSize() * _MOST_OF_SCREEN))

    def _on_preferences(self, names: set[str]) -> None:
        if "talk_text_scale" in names:
            self._scale_text()
            self._resize_for_text()

    def _on_enlarged(self, is_large: bool) -> None:
        self.setWindowState(Qt.WindowState.WindowMaximized if is_large else Qt.WindowState.WindowNoState)
