"""Plays sound from a worker thread, and keeps the state machine in step with it."""

import contextlib
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from hwamei.audio.clip import Clip
from hwamei.audio.devices.player import Player
from hwamei.job import Job
from hwamei.studio.speech.playback import play
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.ui.core.machine import Event, Machine, State
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.tasks import Tasks, make_timer

_TICK_MS = 33


class SoundSource(Protocol):
    """Gives the sound to be played. Both methods run on a worker thread."""

    def rate_hz(self, job: Job) -> int: ...

    def chunks(self, job: Job) -> Generator[Chunk, None, None]: ...


class ClipSource:
    """Gives a stored clip as a sound source."""

    def __init__(self, load: Callable[[], Clip]) -> None:
        self._load = load

    def rate_hz(self, job: Job) -> int:
        return self._load().rate_hz

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        clip = self._load()
        yield Chunk(clip.samples, clip.rate_hz, 0, 0, 0)


@dataclass
class PlaybackDriver:
    """Plays one source, for reading or for Talk. Cancelling the job silences it at once."""

    source: SoundSource
    open_player: Callable[[int], Player]
    player: Player | None = None
    """Set by the worker once the device is open."""

    def play(self, job: Job) -> None:
        with self.open_player(self.source.rate_hz(job)) as player, job.on_cancel(player.stop):
            self.player = player
            with contextlib.closing(self.source.chunks(job)) as chunks:
                play(chunks, player, job)


class Playback(QObject):
    """Plays a reading or a recording on the main speaker, with pause, volume and position."""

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
        self._driver: PlaybackDriver | None = None
        self._job = Job()
        self._timer = make_timer(self, _TICK_MS, self._tick, repeats=True)

    @property
    def source(self) -> SoundSource | None:
        return self._driver.source if self._driver else None

    @property
    def position_s(self) -> float:
        return self._player.position_s if self._player else 0.0

    @property
    def _player(self) -> Player | None:
        return self._driver.player if self._driver else None

    def start(self, event: Event, source: SoundSource) -> bool:
        """Plays the source in place of whatever is playing. Returns False if the state does not allow it."""
        if not self._machine.allows(event):
            return False
        self._silence()
        settings = self._preferences.values
        driver = self._driver = PlaybackDriver(
            source, partial(Player, device_name=settings.speaker, volume=settings.volume)
        )
        self._machine.send(event)  # First, so that Talk is silent by the time this sounds.
        self._job = self._tasks.start(
            driver.play, self._on_completed, on_failure=self._on_failed, on_progress=self.progressed.emit
        )
        self._timer.start()
        return True

    def stop_or(self, play: Callable[[], object]) -> None:
        """Stops what is playing, or else calls `play`, as one button does for both."""
        (self.stop if self._machine.audible else play)()

    def replay(self, load: Callable[[], Clip]) -> None:
        """Plays a recording, which `load` reads on a worker thread."""
        self.start(Event.REPLAY, ClipSource(load))

    def stop(self) -> None:
        if self._driver:
            self.ticked.emit()
            self._silence()
            self._machine.send(Event.FINISH)

    def toggle_pause(self) -> None:
        if self._player and self._machine.allows(Event.PAUSE):
            self._player.pause()
            self._machine.send(Event.PAUSE)
        elif self._player and self._machine.allows(Event.RESUME):
            with self._notices.reporting():
                self._player.resume()
                self._machine.send(Event.RESUME)

    def _silence(self) -> None:
        self._driver = None
        self._timer.stop()
        self._job.cancel()

    def _tick(self) -> None:
        if self._player:
            self._player.volume = self._preferences.values.volume
        if self._machine.state is State.SYNTHESIZING and self.position_s > 0:
            self._machine.send(Event.SOUND)
        self.ticked.emit()

    def _on_completed(self, _: None) -> None:
        self.ticked.emit()
        self.completed.emit()
        self._silence()
        self._machine.send(Event.FINISH)

    def _on_failed(self, error: Exception) -> None:
        self.stop()
        self._notices.report(error)
