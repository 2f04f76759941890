"""The dialog that fetches and checks the engine with the closest likeness, and compares it with the one in use."""

from PySide6.QtWidgets import QWidget

from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo
from hwamei.studio.synthesis.options import engine_of
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.players import Players
from hwamei.ui.widgets.controls import button, heading, label, relabel
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.voices.voice import Voice


class CloserDialog(Dialog):
    def __init__(self, parent: QWidget, controllers: VoiceControllers, voice: Voice, info: EngineInfo) -> None:
        super().__init__(parent, tr("Try a closer engine"), 38)
        self._models = controllers.models
        self._voices = controllers.voices
        self._voice, self._info = voice, info
        self._closer = engines.on_engine(voice, info)
        self._is_ready = False
        self.facts, self.terms = label(role="muted"), label()
        titles = {"present": registry.engine_info(engine_of(voice)).title, "closer": info.title}
        self.players = Players(controllers, voice, titles, {"present": voice, "closer": self._closer}.__getitem__)
        self.confirm = button("", self._go_on, primary=True)
        self.lay_out(
            heading(info.title),
            label(translated(info.summary)),
            self.facts,
            self.terms,
            self.players,
            NoticeBar(controllers.services.notices, only_new=True),
            ActivityList(controllers.services.activities),
            self.buttons(self.confirm, leave_text=tr("Close")),
        )
        self._models.prepared.connect(self._on_prepared)
        controllers.services.activities.changed.connect(self._refresh)
        controllers.voices.saved.connect(self.accept)
        self._refresh()

    def done(self, result: int) -> None:
        self.players.stop()
        super().done(result)

    def _go_on(self) -> None:
        if self._is_ready:
            voice = self._voices.current(self._voice)
            self._voices.save(voice, engines.on_engine(voice, self._info))
        else:
            self._models.prepare(self._closer)

    def _on_prepared(self, voice: Voice) -> None:
        if voice.id == self._voice.id:
            self._is_ready = True
            self._refresh()
            self.players.take_focus()

    def _refresh(self) -> None:
        studio = self._models.services.studio
        missing = studio.models.missing(self._closer)
        self.facts.setText(" ".join(map(translated, engines.standing_of(studio, self._info))))
        self.terms.setText("\n".join(translated(engines.terms_of(model)) for model in missing))
        for widget, is_shown in (
            (self.facts, self.facts.text()),
            (self.terms, missing),
            (self.players, self._is_ready),
        ):
            widget.setVisible(bool(is_shown))
        if self._is_ready:
            relabel(self.confirm, tr("Use {engine}", engine=self._info.title))
        elif missing:
            relabel(self.confirm, tr("Download {size} and compare", size=engines.total_size_text(missing)))
        else:
            relabel(self.confirm, tr("Compare"))
        self.confirm.setAccessibleDescription(f"{self.facts.text()} {self.terms.text()}")
        self.confirm.setEnabled(not self._models.is_preparing)
