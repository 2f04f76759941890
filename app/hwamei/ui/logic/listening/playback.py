"""Sound going to the speaker, and the states that go with it."""

import contextlib
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from hwamei.audio.clip import Clip
from hwamei.audio.player import Player
from hwamei.job import Job, Progress
from hwamei.studio.speech.chunk import Chunk
from hwamei.studio.speech.playback import play
from hwamei.ui.logic.machine import Event, Machine, State
from hwamei.ui.logic.notices import Notices
from hwamei.ui.logic.preferences import Preferences
from hwamei.ui.logic.tasks import Tasks

_TICK_MS = 33


class Source(Protocol):
    """Both methods run on a worker thread."""

    def rate_hz(self, job: Job) -> int: ...

    def chunks(self, job: Job) -> Generator[Chunk, None, None]: ...


class Recording:
    """A source that needs no model."""

    def __init__(self, load: Callable[[], Clip]) -> None:
        self._load = load

    def rate_hz(self, job: Job) -> int:
        return self._load().rate_hz

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        clip = self._load()
        yield Chunk(clip.samples, clip.rate_hz, 0, 0, 0)


@dataclass
class _Run:
    source: Source
    job: Job = field(default_factory=Job)
    player: Player | None = None
    """Set by the worker once the device is open."""


class Playback(QObject):
    ticked = Signal()
    completed = Signal()
    """The source was heard to its end."""
    progressed = Signal(object)
    """A Progress, when the source needs more than a moment before its first sound."""

    def __init__(
        self, machine: Machine, tasks: Tasks, preferences: Preferences, notices: Notices, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._machine = machine
        self._tasks = tasks
        self._preferences = preferences
        self._notices = notices
        self._run: _Run | None = None
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def source(self) -> Source | None:
        return self._run.source if self._run else None

    @property
    def position_s(self) -> float:
        return self._run.player.position_s if self._run and self._run.player else 0.0

    def start(self, event: Event, source: Source) -> bool:
        """Takes the place of whatever is playing."""
        if not self._machine.allows(event):
            return False
        self._silence()
        run = self._run = _Run(source)
        settings = self._preferences.values

        def work(job: Job) -> None:
            with Player(source.rate_hz(job), settings.speaker) as player:
                player.volume = settings.volume
                run.player = player
                with contextlib.closing(source.chunks(job)) as chunks:
                    play(chunks, player, job)

        self._machine.send(event)  # First, so that Talk is silent by the time this sounds.
        run.job = self._tasks.start(work, self._on_completed, on_failure=self._on_failed, on_progress=self._on_progress)
        self._timer.start()
        return True

    def stop(self) -> None:
        if self._run:
            self.ticked.emit()
            self._silence()
            self._machine.send(Event.FINISH)

    def toggle_pause(self) -> None:
        if not (self._run and self._run.player):
            return
        if self._machine.allows(Event.PAUSE):
            self._run.player.pause()
            self._machine.send(Event.PAUSE)
        elif self._machine.allows(Event.RESUME):
            with self._notices.reporting():
                self._run.player.resume()
                self._machine.send(Event.RESUME)

    def _silence(self) -> None:
        run, self._run = self._run, None
        self._timer.stop()
        if run:
            run.job.cancel()
            if run.player:
                run.player.stop()

    def _tick(self) -> None:
        if self._run and self._run.player:
            self._run.player.volume = self._preferences.values.volume
        if self._machine.state is State.SYNTHESIZING and self.position_s > 0:
            self._machine.send(Event.SOUND)
        self.ticked.emit()

    def _on_progress(self, progress: Progress) -> None:
        self.progressed.emit(progress)

    def _on_completed(self, _: None) -> None:
        self.ticked.emit()
        self.completed.emit()
        self._silence()
        self._machine.send(Event.FINISH)

    def _on_failed(self, error: Exception) -> None:
        self.stop()
        self._notices.report(error)
