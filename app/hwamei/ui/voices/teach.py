"""The dialog that records further scripts for a voice, and lists the recordings that it has."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from hwamei.errors import Message, clock_text
from hwamei.job import Job
from hwamei.studio.cloning.scripts import RECORDING_S, next_script
from hwamei.studio.synthesis.rendering import excerpt
from hwamei.ui.core.machine import Event, State
from hwamei.ui.translation import tr
from hwamei.ui.voices.clone_steps import RecordStep
from hwamei.ui.voices.controllers.cloner import OVERTIME_S
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets import files
from hwamei.ui.widgets.announcements import announce
from hwamei.ui.widgets.controls import button, choice, label, relabel, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.files import accept_file
from hwamei.ui.widgets.focus import rescue_focus
from hwamei.ui.widgets.layouts import SPACER, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.voices.recording import MAX_SPEECH_S
from hwamei.voices.voice import FurtherRecording, Voice


class TeachDialog(Dialog):
    """Adds recordings to a voice. Each is stored as it ends, so closing the dialog loses nothing."""

    def __init__(self, parent: QWidget, controllers: VoiceControllers, voice: Voice) -> None:
        super().__init__(parent, tr("Teach it more"), 44)
        self._controllers = controllers
        self._voice = voice
        self._choosing = Job()
        self._is_full = False
        self.setAcceptDrops(True)
        self.record_step = RecordStep(
            controllers.cloner, self._record, partial(files.choose_recording, self, self._add)
        )
        self.record_step.language.setCurrentIndex(max(0, self.record_step.language.findData(voice.language)))
        self.record_step.language.currentIndexChanged.connect(self._choose_script)
        self.record_step.script.setPlaceholderText(tr("Choosing a script…"))
        self.held = label(role="muted")
        self.recordings = choice(tr("Further recordings"))
        self.listen = button(tr("Listen"), partial(controllers.services.playback.stop_or, self._listen), "play")
        self.remove = button(tr("Remove"), self._remove)
        self.confirm = button(tr("Refine the voice"), self._refine, primary=True)
        self.lay_out(
            self.record_step,
            self.held,
            row(self.recordings, self.listen, self.remove, grow=self.recordings),
            SPACER,
            NoticeBar(controllers.services.notices, only_new=True),
            ActivityList(controllers.services.activities),
            self.buttons(self.confirm, leave_text=tr("Close")),
        )
        controllers.voices.listed.connect(self._on_listed)
        controllers.services.machine.changed.connect(self._show_state)
        controllers.services.activities.changed.connect(self._show_state)
        self._show_recordings()
        self.record_step.record.setFocus()

    def done(self, result: int) -> None:
        self._choosing.cancel()
        if self._controllers.services.machine.state is State.RECORDING:
            self._controllers.cloner.stop_recording()
        self._controllers.services.playback.stop()
        super().done(result)

    def focusNextPrevChild(self, is_forward: bool) -> bool:  # noqa: N802
        return rescue_focus(self.record_step.script) or super().focusNextPrevChild(is_forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_file(event):
            self._add(path)

    def _on_listed(self) -> None:
        before, self._voice = self._voice, self._controllers.voices.current(self._voice)
        if self._voice != before and self.isVisible():
            self._show_recordings()

    def _show_recordings(self) -> None:
        further = self._voice.further_recordings
        titles = [
            f"{number} · {clock_text(item.duration_s)} · {excerpt(item.transcript)}".removesuffix(" · ")
            for number, item in enumerate(further, 2)
        ]
        set_options(self.recordings, enumerate(titles), len(further) - 1)
        self.recordings.setPlaceholderText(tr("No further recordings yet"))
        self._choose_script()

    def _choose_script(self) -> None:
        voice, language, library = (
            self._voice,
            self.record_step.language.currentData(),
            self._controllers.services.studio.voices,
        )
        self._choosing.cancel()
        self._choosing = self._controllers.services.tasks.start(
            lambda _: (next_script(voice, language), library.recording(voice.id).duration_s), self._on_chosen
        )
        self._show_state()

    def _on_chosen(self, found: tuple[str | None, float]) -> None:
        script, first_s = found
        held_s = first_s + sum(item.duration_s for item in self._voice.further_recordings)
        self.held.setText(
            tr(
                "The voice has {held} of speech, and can hold {limit}. Scripts bring the sounds that it lacks.",
                held=clock_text(held_s),
                limit=clock_text(MAX_SPEECH_S),
            )
        )
        self._is_full = held_s + RECORDING_S + OVERTIME_S > MAX_SPEECH_S
        if self._controllers.services.machine.state is not State.RECORDING:
            self.record_step.script.setPlaceholderText(tr("You have read every script. Say anything that you like."))
            self.record_step.script.setPlainText(script or "")
            announce(self, self.held.text())

    def _show_state(self) -> None:
        machine, refiner = self._controllers.services.machine, self._controllers.refiner
        is_free = machine.allows(Event.REPLAY) and not refiner.is_storing
        relabel(self.listen, tr("Stop") if machine.audible else tr("Listen"), "stop" if machine.audible else "play")
        for widget in (self.recordings, self.listen, self.remove):
            widget.setEnabled(is_free and bool(self._voice.further_recordings))
        self.confirm.setEnabled(is_free and not refiner.is_refining)

    def _record(self, script: str) -> None:
        if self._is_full:
            self._controllers.services.notices.tell(
                Message("The voice has no room for another recording. Remove one first.")
            )
        else:
            self._controllers.cloner.record_for(partial(self._controllers.refiner.teach, self._voice, script=script))

    def _add(self, path: Path) -> None:
        self._controllers.refiner.teach(self._voice, path)

    def _chosen(self) -> FurtherRecording:
        return self._voice.further_recordings[self.recordings.currentIndex()]

    def _listen(self) -> None:
        services = self._controllers.services
        services.playback.replay(partial(services.studio.voices.further_recording, self._voice.id, self._chosen()))

    def _remove(self) -> None:
        self._controllers.services.playback.stop()
        self._controllers.voices.remove_recording(self._voice, self._chosen())

    def _refine(self) -> None:
        self._controllers.refiner.refine(self._voice)
        self.accept()
