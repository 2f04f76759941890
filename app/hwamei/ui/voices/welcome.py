"""The first start's invitation to record, with the size and licence of what is fetched meanwhile."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QLabel, QWidget

from hwamei.ui import theme
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, enlarge, heading, label, relabel
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown

_PICTURE_SIDE = 104


class Welcome(QWidget):
    def __init__(
        self, controllers: VoiceControllers, commands: VoiceCommands, open_model_settings: Callable[[], None]
    ) -> None:
        super().__init__()
        self._controllers = controllers
        self._commands = commands
        picture = QLabel()
        picture.setPixmap(theme.application_icon().pixmap(_PICTURE_SIDE))
        title = heading(tr("Hear anything in your own voice"), 2.1)
        promise = label(tr("Read aloud for 14 seconds. Your recording stays on this computer."), "muted")
        enlarge(promise, 1.15)
        self.record = button(tr("Record 14 seconds"), self._record, "microphone", primary=True)
        self.record.setProperty("size_class", "large")
        self.record.setAutoDefault(True)  # Enter presses it.
        enlarge(self.record, 1.25, QFont.Weight.DemiBold)
        self.terms = label(role="muted")
        self.from_file = button(tr("Use a recording that I have"), partial(files.choose_recording, self, self._import))
        self.browse = button(tr("Use a built-in voice"), controllers.end_welcome)
        self.elsewhere = button(tr("Mirror or folder…"), open_model_settings)
        for link in (self.from_file, self.browse, self.elsewhere):
            link.setProperty("role", "link")
        for centred in (picture, title, promise, self.terms):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._promise = f"{title.text()}. {promise.text()}"
        action = row(SPACER, self.record, SPACER)
        action.setContentsMargins(0, 14, 0, 4)
        others = row(SPACER, self.from_file, self.browse, self.elsewhere, SPACER, spacing=14)
        self.setLayout(column(SPACER, picture, title, promise, action, self.terms, SPACER, others, spacing=12))
        controllers.voices.readiness_changed.connect(self._refresh)
        controllers.services.activities.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        needed = self._controllers.models.needed_for_cloning()
        first = tr("While you record, Hwamei downloads {size}, once:", size=engines.total_size_text(needed))
        self.terms.setText("\n".join([first, *(translated(engines.terms_of(model)) for model in needed)]))
        relabel(self.record, tr("Download and record") if needed else tr("Record 14 seconds"), "microphone")
        self.record.setAccessibleDescription(f"{self._promise} {self.terms.text()}" if needed else self._promise)
        for widget in (self.terms, self.elsewhere):
            set_shown(widget, bool(needed))

    def _record(self) -> None:
        models = self._controllers.models
        models.download(models.needed_for_cloning())
        self._commands.open_cloning()

    def _import(self, path: Path) -> None:
        """Fetches nothing yet: the dialog shows the terms again, beside the button that agrees to them."""
        self._commands.open_cloning()
        self._controllers.cloner.import_file(path)
