"""Makes a voice from the microphone or a file."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Signal

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.devices import tones
from hwamei.audio.devices.microphone import Microphone
from hwamei.errors import InputError, Message
from hwamei.job import Job, Progress
from hwamei.settings import Settings
from hwamei.studio.cloning.scripts import RECORDING_S
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.voices.controllers.sound_check import SoundCheck
from hwamei.voices.voice import Voice

Result = TypeVar("Result")

OVERTIME_S = 6.0
"""How much longer the recording may run for someone who is still reading."""

_PAUSE_S = 0.6
_QUIET_SHARE = 0.12
_SETTLE_MS = 200


@dataclass(frozen=True, eq=False)
class ReviewedRecording:
    """A recording with the excerpt that is chosen for cloning, and advice on its quality."""

    source: Path | Clip
    script: str | None
    duration_s: float
    peaks: Samples
    span_s: tuple[float, float]
    excerpt: Clip | None = None
    """The sound of `span_s`. None while it is being read, or if it cannot make a voice."""
    advice: tuple[Message, ...] = ()

    @property
    def is_movable(self) -> bool:
        return self.duration_s - (self.span_s[1] - self.span_s[0]) > 1


class Cloner(Controller):
    """Records or imports a recording, has it reviewed, and makes a voice of it."""

    changed = Signal()
    created = Signal(object)
    """The new Voice."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.recording: ReviewedRecording | None = None
        """It stays until a better one comes or a voice is made of it."""
        self.microphone: Microphone | None = None
        self.sound_check = SoundCheck(services)
        self.progress: Progress | None = None
        """The progress of reading a recording or making the voice."""
        self._job = self._judging = Job()
        self._enough = threading.Event()
        self._settle_timer = make_timer(self, _SETTLE_MS, self._judge_selection)

    def record(self, script: str) -> None:
        def review(clip: Clip) -> None:
            self._start(Message("Reading the recording"), lambda job: _reviewed(clip, script, job), self._on_reviewed)

        self.record_for(review)

    def record_for(self, on_recorded: Callable[[Clip], None]) -> None:
        self.services.playback.stop()
        if not self.services.machine.allows(Event.RECORD):
            return
        self.cancel()
        settings, enough = self.services.preferences.values, threading.Event()
        self._enough = enough
        microphone = self.microphone = self.sound_check.hand_over()

        def on_ended(clip: Clip) -> None:
            self.services.tasks.start(partial(tones.play_tone, tones.STOP_HZ, settings.speaker, settings.volume))
            if clip.duration_s:  # Or else it was stopped during the first tone.
                on_recorded(clip)

        self._start(None, partial(_record, microphone, settings, enough), on_ended)
        self.services.machine.send(Event.RECORD)

    def stop_recording(self) -> None:
        self._enough.set()

    def import_file(self, path: Path) -> None:
        self.services.playback.stop()
        if self.services.machine.resting:
            self.cancel()
            self._start(Message("Reading the recording"), lambda job: _reviewed(path, None, job), self._on_reviewed)

    def move_selection(self, start_s: float) -> None:
        self.services.playback.stop()
        if not (self.recording and self.recording.is_movable and self.services.machine.resting):
            return
        length_s = self.recording.span_s[1] - self.recording.span_s[0]
        start_s = max(0.0, min(start_s, self.recording.duration_s - length_s))
        self.recording = replace(self.recording, span_s=(start_s, start_s + length_s), excerpt=None, advice=())
        self._judging.cancel()
        self._settle_timer.start()
        self.changed.emit()

    def listen(self) -> None:
        if self.recording and (excerpt := self.recording.excerpt):
            self.services.playback.replay(lambda: excerpt)

    def create(self, name: str, *, consent: bool, fetch_recogniser: bool) -> None:
        self.services.playback.stop()
        recording = self.recording
        if not (consent and recording and recording.excerpt and self.services.machine.allows(Event.EXTRACT)):
            return
        self.cancel()

        def clone(job: Job) -> Voice:
            return self.services.studio.cloning.clone(
                recording.source,
                name,
                script=recording.script,
                span_s=recording.span_s,
                fetch_recogniser=fetch_recogniser,
                job=job,
            )

        self._start(Message("Learning the voice"), clone, self._on_created)
        self.services.machine.send(Event.EXTRACT)

    def cancel(self) -> None:
        self._job.cancel()
        self._finish()

    def close(self) -> None:
        self.cancel()
        self.sound_check.set_on(False)

    def _start(self, stage: Message | None, work: Callable[[Job], Result], then: Callable[[Result], None]) -> None:
        def succeed(result: Result) -> None:
            self._finish()
            then(result)

        self.progress = Progress(stage, 0, 0) if stage else None
        self._job = self.services.tasks.start(
            work, succeed, on_failure=self._on_failed, on_progress=self._on_progress, on_notice=self._on_notice
        )
        self.changed.emit()

    def _finish(self) -> None:
        self.progress = self.microphone = None
        if self.services.machine.state in (State.RECORDING, State.EXTRACTING):
            self.services.machine.send(Event.FINISH)
        self.changed.emit()

    def _judge_selection(self) -> None:
        if recording := self.recording:
            self._judging = self.services.tasks.start(
                lambda job: _judged(recording, job, may_fail=False), self._on_reviewed
            )

    def _on_reviewed(self, recording: ReviewedRecording) -> None:
        self._settle_timer.stop()
        self._judging.cancel()
        self.recording = recording
        self.changed.emit()

    def _on_created(self, voice: Voice) -> None:
        self.recording = None
        self.changed.emit()
        self.created.emit(voice)

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _on_notice(self, notice: Message) -> None:
        if not (self.recording and notice in self.recording.advice):
            self.services.notices.warn(notice)

    def _on_failed(self, error: Exception) -> None:
        self._finish()
        self.services.notices.report(error)


def _record(microphone: Microphone, settings: Settings, enough: threading.Event, job: Job) -> Clip:
    def is_done() -> bool:
        return enough.is_set() or _is_finished(microphone)

    return tones.record_after_tone(microphone, settings.speaker, settings.volume, is_done, job)


def _is_finished(microphone: Microphone) -> bool:
    """Returns True at the first pause after the countdown, so that a slow reader is not cut off inside a word."""
    if microphone.duration_s < RECORDING_S:
        return False
    peaks = microphone.waveform(_PAUSE_S / 10)
    return microphone.duration_s >= RECORDING_S + OVERTIME_S or bool(peaks[-10:].max() <= _QUIET_SHARE * peaks.max())


def _reviewed(source: Path | Clip, script: str | None, job: Job) -> ReviewedRecording:
    from hwamei.audio.recording.excerpt import SHORTEST_EXCERPT_S, read_excerpt, survey

    found = survey(source, job)
    if found.duration_s < SHORTEST_EXCERPT_S:
        read_excerpt(source, None, job)  # Refuses it as too short, and not as a bad selection.
    span_s = (0.0, found.duration_s) if script else found.best_s
    return _judged(ReviewedRecording(source, script, found.duration_s, found.peaks, span_s), job, may_fail=True)


def _judged(recording: ReviewedRecording, job: Job, *, may_fail: bool) -> ReviewedRecording:
    from hwamei.audio.recording.assess import assess
    from hwamei.audio.recording.excerpt import read_excerpt

    try:
        excerpt = read_excerpt(recording.source, recording.span_s, job)
    except InputError as error:
        if may_fail:
            raise
        return replace(recording, advice=(error.message,))
    return replace(recording, excerpt=excerpt, advice=assess(excerpt).advice)
