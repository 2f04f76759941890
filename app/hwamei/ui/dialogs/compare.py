"""The recording, the instant voice and the refined one, side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hwamei.ui.dialogs.base import Dialog
from hwamei.ui.logic.machine import Event
from hwamei.ui.logic.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.basics import button, label, relabel, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.voices.voice import Voice


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, voice: Voice) -> None:
        super().__init__(parent, tr("Compare"), 38)
        self._session = session
        self._voice = voice
        self._playing = ""
        self._titles = {
            "recording": tr("The recording"),
            "instant": tr("Instant voice"),
            "refined": tr("Refined voice"),
        }
        self.players = {
            kind: button(title, partial(self._play_or_stop, kind), "play") for kind, title in self._titles.items()
        }
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(tr("What the two voices say"))
        self.text.setPlainText(voice.transcript)
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)
        if voice.refined:
            standing = tr("The refined voice is in use. You can change back and forth at any time.")
        else:
            standing = tr("The instant voice is in use. You can change back and forth at any time.")
        self.instant = button(tr("Use the instant voice"), partial(session.voices.use_refined, voice, False))
        self.confirm = button(
            tr("Use the refined voice"), partial(session.voices.use_refined, voice, True), primary=True
        )
        players = row(*self.players.values())
        for index in range(players.count()):
            players.setStretch(index, 1)
        self.lay_out(
            players,
            label(self.text.accessibleName()),
            self.text,
            label(standing, "muted"),
            NoticeBar(session.notices, only_new=True),
            self.buttons(self.confirm, self.instant),
        )
        session.voices.saved.connect(self.accept)
        session.machine.changed.connect(self._show_state)
        self._show_state()
        self.players["recording"].setFocus()

    def done(self, result: int) -> None:
        if self._playing:
            self._session.playback.stop()
        super().done(result)

    def _play_or_stop(self, kind: str) -> None:
        was_playing = self._playing == kind
        self._session.playback.stop()
        if was_playing:
            return
        self._playing, voice = kind, replace(self._voice, refined=kind == "refined")
        if kind == "recording":
            self._session.play_recording(voice)
        elif text := self.text.toPlainText().strip():
            self._session.read_aloud.speak_aside(text, voice)
        else:
            self._session.read_aloud.preview(voice)
        self._show_state()

    def _show_state(self) -> None:
        machine = self._session.machine
        self._playing = self._playing if machine.audible else ""
        for kind, player in self.players.items():
            relabel(player, *((tr("Stop"), "stop") if kind == self._playing else (self._titles[kind], "play")))
            player.setEnabled(machine.allows(Event.REPLAY if kind == "recording" else Event.SPEAK))
