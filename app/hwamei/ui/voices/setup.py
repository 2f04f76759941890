"""The card that says why the selected voice cannot speak, and offers the download that it needs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame

from hwamei.engines import registry
from hwamei.models.catalogue import Model
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, heading, label, literal, relabel
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown


class SetupCard(QFrame):
    def __init__(self, models: ModelInstaller, open_model_settings: Callable[[], None]) -> None:
        super().__init__()
        self._models = models
        self._extra: list[Model] = []
        self.setProperty("role", "card")
        self.title = heading(scale=1.15)
        self.terms = label()
        self.terms.setMinimumWidth(1)
        self.closer = QCheckBox()
        self.closer.hide()
        self.closer.toggled.connect(self._refresh)
        self.offer = label(role="muted")
        self.download = button(tr("Download"), self._download, "export", primary=True)
        self.retry = button(tr("Try again"), partial(models.voices.prepare, afresh=True), primary=True)
        self.elsewhere = button(tr("Mirror or folder…"), open_model_settings)
        buttons = row(self.download, self.retry, self.elsewhere, SPACER)
        layout = column(self.title, self.terms, self.closer, self.offer, buttons)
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
            self.title.setText(tr("Welcome. One download, and Hwamei works offline."))
        else:
            self.title.setText(tr("This voice cannot speak") if voices.fault else tr("This voice needs a download"))
        self._offer_closer_engine(first_run)
        lines = [*filter(None, [voices.fault]), *map(engines.terms_of, self._wanted())]
        self.terms.setText("\n".join(map(translated, lines)))
        wanted = [model for model in self._wanted() if not self._models.is_busy(model)]
        relabel(self.download, tr("Download {size}", size=engines.total_size_text(wanted or self._wanted())), "export")
        self.download.setEnabled(bool(wanted))
        self.download.setAccessibleDescription(self.terms.text())
        self.download.setVisible(bool(voices.missing))
        self.elsewhere.setText(tr("Mirror or folder…") if voices.missing else tr("Settings…"))
        self.retry.setVisible(not voices.missing)
        if was_hidden:
            announce(self, f"{self.title.text()} {self.terms.text()}")

    def _offer_closer_engine(self, first_run: bool) -> None:
        studio, missing = self._models.services.studio, self._models.voices.missing
        closer = engines.closer_engine() if first_run else None
        self._extra = (
            [model for model in studio.models.missing(engine=closer.id) if model not in missing] if closer else []
        )
        if closer and self._extra:
            size = engines.total_size_text(self._extra)
            wish = tr("Also download {engine}, for the closest likeness ({size})", engine=closer.title, size=size)
            self.offer.setText(" ".join(map(translated, engines.standing_of(studio, closer))))
            self.closer.setText(literal(wish))
            self.closer.setAccessibleDescription(self.offer.text())
        self.offer.setVisible(bool(self._extra and self.offer.text()) and self.closer.isChecked())
        self.closer.setVisible(bool(self._extra))

    def _wanted(self) -> list[Model]:
        return self._models.voices.missing + (self._extra if self.closer.isChecked() else [])

    def _download(self) -> None:
        self._models.download(self._wanted())
