"""Plays a voice's recording, its instant voice and its refinements, and puts one of them to use."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from hwamei.engines import registry
from hwamei.ui.core.machine import Event
from hwamei.ui.translation import tr
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets.controls import button, choice, label, relabel
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.voices.voice import Voice


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, controllers: VoiceControllers, voice: Voice) -> None:
        super().__init__(parent, tr("Compare"), 38)
        self._controllers = controllers
        self._voice = voice
        self._engine_id = voice.settings.engine or registry.DEFAULT_ENGINE
        self._playing = ""
        self._titles = {
            "recording": tr("The recording"),
            "instant": tr("Instant voice"),
            "refined": tr("Refined voice"),
        }
        self.players = {
            kind: button(title, partial(self._play_or_stop, kind), "play") for kind, title in self._titles.items()
        }
        self._kept = voice.refinement_history.get(self._engine_id, ())
        self.refinement = self._refinement_choice()
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(tr("What the two voices say"))
        self.text.setPlainText(voice.transcript)
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)
        if voice.refined:
            standing = tr("The refined voice is in use. You can change back and forth at any time.")
        else:
            standing = tr("The instant voice is in use. You can change back and forth at any time.")
        self.instant = button(tr("Use the instant voice"), partial(controllers.voices.use_refined, voice, False))
        self.confirm = button(tr("Use the refined voice"), self._use_refinement, primary=True)
        players = row(*self.players.values())
        for index in range(players.count()):
            players.setStretch(index, 1)
        self.lay_out(
            players,
            *([form((tr("Refinement"), self.refinement))] if len(self._kept) > 1 else []),
            label(self.text.accessibleName()),
            self.text,
            label(standing, "muted"),
            NoticeBar(controllers.services.notices, only_new=True),
            self.buttons(self.confirm, self.instant),
        )
        self.refinement.currentIndexChanged.connect(self._on_refinement_chosen)
        controllers.voices.saved.connect(self.accept)
        controllers.services.machine.changed.connect(self._show_state)
        self._show_state()
        self.players["recording"].setFocus()

    def done(self, result: int) -> None:
        if self._playing:
            self._controllers.services.playback.stop()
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

    def _refined(self) -> Voice:
        """Returns the voice with the refinement that the dialog shows."""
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
        if self._playing == "refined":
            self._controllers.services.playback.stop()

    def _play_or_stop(self, kind: str) -> None:
        was_playing = self._playing == kind
        self._controllers.services.playback.stop()
        if was_playing:
            return
        self._playing, voice = kind, self._refined() if kind == "refined" else replace(self._voice, refined=False)
        if kind == "recording":
            self._controllers.play_recording(voice)
        elif text := self.text.toPlainText().strip():
            self._controllers.reader.speak_aside(text, voice)
        else:
            self._controllers.reader.preview(voice)
        self._show_state()

    def _show_state(self) -> None:
        machine = self._controllers.services.machine
        self._playing = self._playing if machine.audible else ""
        for kind, player in self.players.items():
            relabel(player, *((tr("Stop"), "stop") if kind == self._playing else (self._titles[kind], "play")))
            player.setEnabled(machine.allows(Event.REPLAY if kind == "recording" else Event.SPEAK))
