"""From the microphone or a file to a take, and from the take to a voice."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.devices import tones
from hwamei.audio.devices.microphone import Microphone
from hwamei.errors import DeviceError, InputError, Message
from hwamei.job import Job, Progress
from hwamei.settings import Settings
from hwamei.studio.cloning.scripts import RECORDING_S
from hwamei.studio.core import Studio
from hwamei.ui.core.machine import Event, Machine, State
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.playback import Playback, Recording
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.tasks import Tasks
from hwamei.ui.voices.controllers.sound_check import SoundCheck
from hwamei.voices.voice import Voice

Result = TypeVar("Result")

OVERTIME_S = 6.0
"""How much longer the recording may run for someone who is still reading."""

_POLL_S = 0.03
_PAUSE_S = 0.6
_QUIET_SHARE = 0.12
_SETTLE_MS = 200


@dataclass(frozen=True, eq=False)
class Take:
    source: Path | Clip
    script: str | None
    duration_s: float
    peaks: Samples
    span_s: tuple[float, float]
    stretch: Clip | None = None
    """The sound of `span_s`. None while it is being read, or if it cannot make a voice."""
    advice: tuple[Message, ...] = ()

    @property
    def is_movable(self) -> bool:
        return self.duration_s - (self.span_s[1] - self.span_s[0]) > 1


class Cloner(QObject):
    changed = Signal()
    created = Signal(object, object)
    """The new Voice, and its file if that has more speech than was used."""

    def __init__(
        self,
        studio: Studio,
        machine: Machine,
        tasks: Tasks,
        notices: Notices,
        preferences: Preferences,
        playback: Playback,
    ) -> None:
        super().__init__(machine)
        self.take: Take | None = None
        """It stays until a better one comes or a voice is made of it."""
        self.microphone: Microphone | None = None
        self.sound_check = SoundCheck(tasks, preferences, self)
        self.progress: Progress | None = None
        """Of reading a recording or making the voice."""
        self._studio = studio
        self._machine = machine
        self._tasks = tasks
        self._notices = notices
        self._preferences = preferences
        self._playback = playback
        self._job = self._judging = Job()
        self._enough = threading.Event()
        self._settle_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle_timer.timeout.connect(self._judge_selection)

    def record(self, script: str) -> None:
        def review(clip: Clip) -> None:
            self._start(Message("Reading the recording"), lambda job: _reviewed(clip, script, job), self._on_taken)

        self.record_for(review)

    def record_for(self, on_recorded: Callable[[Clip], None]) -> None:
        self._playback.stop()
        if not self._machine.allows(Event.RECORD):
            return
        self.cancel()
        settings, enough = self._preferences.values, threading.Event()
        self._enough = enough
        microphone = self.microphone = self.sound_check.hand_over()

        def on_ended(clip: Clip) -> None:
            self._tasks.start(partial(tones.play_tone, tones.STOP_HZ, settings.speaker, settings.volume))
            if clip.duration_s:  # Or else it was stopped during the first tone.
                on_recorded(clip)

        self._start(None, partial(_record, microphone, settings, enough), on_ended)
        self._machine.send(Event.RECORD)

    def stop_recording(self) -> None:
        self._enough.set()

    def import_file(self, path: Path) -> None:
        self._playback.stop()
        if self._machine.resting:
            self.cancel()
            self._start(Message("Reading the recording"), lambda job: _reviewed(path, None, job), self._on_taken)

    def move_selection(self, start_s: float) -> None:
        self._playback.stop()
        if not (self.take and self.take.is_movable and self._machine.resting):
            return
        length_s = self.take.span_s[1] - self.take.span_s[0]
        start_s = max(0.0, min(start_s, self.take.duration_s - length_s))
        self.take = replace(self.take, span_s=(start_s, start_s + length_s), stretch=None, advice=())
        self._judging.cancel()
        self._settle_timer.start()
        self.changed.emit()

    def listen(self) -> None:
        if self.take and (stretch := self.take.stretch):
            self._playback.start(Event.REPLAY, Recording(lambda: stretch))

    def create(self, name: str, *, consent: bool, fetch_recogniser: bool) -> None:
        self._playback.stop()
        take = self.take
        if not (consent and take and take.stretch and self._machine.allows(Event.EXTRACT)):
            return
        self.cancel()

        def clone(job: Job) -> Voice:
            return self._studio.cloning.clone(
                take.source, name, script=take.script, span_s=take.span_s, fetch_recogniser=fetch_recogniser, job=job
            )

        self._start(Message("Learning the voice"), clone, partial(self._on_created, take))
        self._machine.send(Event.EXTRACT)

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
        self._job = self._tasks.start(
            work, succeed, on_failure=self._on_failed, on_progress=self._on_progress, on_notice=self._on_notice
        )
        self.changed.emit()

    def _finish(self) -> None:
        self.progress = self.microphone = None
        if self._machine.state in (State.RECORDING, State.EXTRACTING):
            self._machine.send(Event.FINISH)
        self.changed.emit()

    def _judge_selection(self) -> None:
        if take := self.take:
            self._judging = self._tasks.start(lambda job: _judged(take, job, may_fail=False), self._on_taken)

    def _on_taken(self, take: Take) -> None:
        self._settle_timer.stop()
        self._judging.cancel()
        self.take = take
        self.changed.emit()

    def _on_created(self, take: Take, voice: Voice) -> None:
        self.take = None
        self.changed.emit()
        self.created.emit(voice, take.source if take.is_movable and isinstance(take.source, Path) else None)

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _on_notice(self, notice: Message) -> None:
        if not (self.take and notice in self.take.advice):
            self._notices.tell(notice)

    def _on_failed(self, error: Exception) -> None:
        self._finish()
        self._notices.report(error)


def _record(microphone: Microphone, settings: Settings, enough: threading.Event, job: Job) -> Clip:
    try:
        microphone.open()  # First, so that the tone means that it is listening.
        tones.play_tone(tones.START_HZ, settings.speaker, settings.volume, job)
        if not enough.is_set():
            microphone.start()
        while not (enough.is_set() or _is_finished(microphone)):
            job.sleep(_POLL_S)
            microphone.check()
    except DeviceError:
        if not microphone.recorded().samples.any():
            raise
        seconds = int(microphone.duration_s)
        job.notify(Message("The microphone was lost after {seconds} s. That much is kept.", seconds=seconds))
    finally:
        take = microphone.stop()
    return tones.after_start_tone(take)


def _is_finished(microphone: Microphone) -> bool:
    """At the first pause after the countdown, so that a slow reader is not cut off inside a word."""
    if microphone.duration_s < RECORDING_S:
        return False
    peaks = microphone.waveform(_PAUSE_S / 10)
    return microphone.duration_s >= RECORDING_S + OVERTIME_S or bool(peaks[-10:].max() <= _QUIET_SHARE * peaks.max())


def _reviewed(source: Path | Clip, script: str | None, job: Job) -> Take:
    from hwamei.audio.recording.excerpt import SHORTEST_EXCERPT_S, read_excerpt, survey

    found = survey(source, job)
    if found.duration_s < SHORTEST_EXCERPT_S:
        read_excerpt(source, None, job)  # Refuses it as too short, and not as a bad selection.
    span_s = (0.0, found.duration_s) if script else found.best_s
    return _judged(Take(source, script, found.duration_s, found.peaks, span_s), job, may_fail=True)


def _judged(take: Take, job: Job, *, may_fail: bool) -> Take:
    from hwamei.audio.recording.assess import assess
    from hwamei.audio.recording.excerpt import read_excerpt

    try:
        stretch = read_excerpt(take.source, take.span_s, job)
    except InputError as error:
        if may_fail:
            raise
        return replace(take, advice=(error.message,))
    return replace(take, stretch=stretch, advice=assess(stretch).advice)
