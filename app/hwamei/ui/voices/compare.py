"""Plays a voice's recording, its instant voice and its refinements, and puts one of them to use."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from hwamei.studio.synthesis.options import engine_of
from hwamei.ui.translation import tr
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.players import Players
from hwamei.ui.widgets.controls import button, choice, label
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.voices.voice import Voice


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, controllers: VoiceControllers, voice: Voice) -> None:
        super().__init__(parent, tr("Compare"), 38)
        self._controllers = controllers
        self._voice = voice
        self._engine_id = engine_of(voice)
        titles = {"instant": tr("Instant voice"), "refined": tr("Refined voice")}
        self.players = Players(controllers, voice, titles, self._version)
        self._kept = voice.refinement_history.get(self._engine_id, ())
        self.refinement = self._refinement_choice()
        if voice.refined:
            standing = tr("The refined voice is in use. You can change back and forth at any time.")
        else:
            standing = tr("The instant voice is in use. You can change back and forth at any time.")
        self.instant = button(tr("Use the instant voice"), partial(controllers.voices.use_refined, voice, False))
        self.confirm = button(tr("Use the refined voice"), self._use_refinement, primary=True)
        self.lay_out(
            self.players,
            *([form((tr("Refinement"), self.refinement))] if len(self._kept) > 1 else []),
            label(standing, "muted"),
            NoticeBar(controllers.services.notices, only_new=True),
            self.buttons(self.confirm, self.instant),
        )
        self.refinement.currentIndexChanged.connect(self._on_refinement_chosen)
        controllers.voices.saved.connect(self.accept)
        self.players.take_focus()

    def done(self, result: int) -> None:
        self.players.stop()
        super().done(result)

    def _refinement_choice(self) -> QComboBox:
        titles = []
        for position, stored in enumerate(self._kept):
            count = len(stored.recordings) + 1
            if position == len(self._kept) - 1:
                titles.append(tr("The latest (recordings: {count})", count=count))
            else:
                titles.append(tr("Earlier, number {number} (recordings: {count})", number=position + 1, count=count))
        chosen = self._kept.index(self._voice.refinements[self._engine_id]) if self._kept else None
        return choice(tr("Refinement"), reversed(list(enumerate(titles))), chosen)

    def _version(self, kind: str) -> Voice:
        """Returns the instant voice, or the one with the refinement that the dialog shows."""
        if kind == "instant":
            return replace(self._voice, refined=False)
        if not self._kept:
            return replace(self._voice, refined=True)
        return self._voice.with_refinement(self._engine_id, self._kept[self.refinement.currentData()])

    def _use_refinement(self) -> None:
        if self._kept:
            self._controllers.voices.use_refinement(
                self._voice, self._engine_id, self._kept[self.refinement.currentData()]
            )
        else:
            self._controllers.voices.use_refined(self._voice, True)

    def _on_refinement_chosen(self) -> None:
        if self.players.playing == "refined":
            self.players.stop()
