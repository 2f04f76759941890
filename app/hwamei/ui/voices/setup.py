"""The card that says why the selected voice cannot speak, and offers the download that it needs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from hwamei.engines import registry
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, heading, label, relabel
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown


class SetupCard(QFrame):
    def __init__(self, models: ModelInstaller, open_model_settings: Callable[[], None]) -> None:
        super().__init__()
        self._models = models
        self.setProperty("role", "card")
        self.title = heading(scale=1.15)
        self.terms = label()
        self.terms.setMinimumWidth(1)
        self.download = button(tr("Download"), self._download, "export", primary=True)
        self.retry = button(tr("Try again"), partial(models.voices.prepare, afresh=True), primary=True)
        self.elsewhere = button(tr("Mirror or folder…"), open_model_settings)
        buttons = row(self.download, self.retry, self.elsewhere, SPACER)
        layout = column(self.title, self.terms, buttons)
        layout.setContentsMargins(18, 14, 18, 16)
        self.setLayout(layout)
        models.voices.readiness_changed.connect(self._refresh)
        models.services.activities.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        voices, was_hidden = self._models.voices, self.isHidden()
        set_shown(self, bool(voices.missing or voices.fault))
        if self.isHidden():
            return
        first_run = any(model.engine == registry.DEFAULT_ENGINE for model in voices.missing) and not voices.fault
        if first_run:
            self.title.setText(tr("One download, and Hwamei works offline."))
        else:
            self.title.setText(tr("This voice cannot speak") if voices.fault else tr("This voice needs a download"))
        lines = [*filter(None, [voices.fault]), *map(engines.terms_of, voices.missing)]
        self.terms.setText("\n".join(map(translated, lines)))
        wanted = [model for model in voices.missing if not self._models.is_busy(model)]
        relabel(self.download, tr("Download {size}", size=engines.total_size_text(wanted or voices.missing)), "export")
        self.download.setEnabled(bool(wanted))
        self.download.setAccessibleDescription(self.terms.text())
        self.download.setVisible(bool(voices.missing))
        self.elsewhere.setText(tr("Mirror or folder…") if voices.missing else tr("Settings…"))
        self.retry.setVisible(not voices.missing)
        if was_hidden:
            announce(self, f"{self.title.text()} {self.terms.text()}")

    def _download(self) -> None:
        self._models.download(self._models.voices.missing)
