"""Gives a phrase a recording, from the microphone or from a file."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.audio.clip import Clip
from hwamei.audio.devices import tones
from hwamei.audio.devices.microphone import Microphone
from hwamei.job import Job
from hwamei.settings import Settings
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.talk.controllers import recordings
from hwamei.ui.talk.controllers.memory import SavedPhrases
from hwamei.ui.talk.controllers.phrases import Phrase, with_phrase


class PhraseRecorder(Controller):
    """Saves a recording with its phrase as soon as it is made, so that closing a window loses none."""

    changed = Signal()
    saved = Signal(str)
    """The name of the new recording."""

    def __init__(self, services: Services, phrases: SavedPhrases) -> None:
        super().__init__(services)
        self.microphone: Microphone | None = None
        """Set while it records."""
        self._phrases = phrases
        self._enough = threading.Event()
        services.machine.changed.connect(self._on_state)

    def record(self, phrase: Phrase) -> None:
        self.services.playback.stop()
        if self.microphone or not (self.services.machine.allows(Event.RECORD) and self._has_room_for(phrase)):
            return
        settings, self._enough = self.services.preferences.values, threading.Event()
        self.microphone = Microphone(settings.microphone)
        self.services.machine.send(Event.RECORD)  # Before the work, so that Talk is silent when the microphone opens.
        work = partial(_record, self.microphone, settings, self._enough)
        self.services.tasks.start(work, partial(self._on_recorded, phrase), on_end=self._on_ended)
        self.changed.emit()

    def stop(self) -> None:
        """Ends the recording, which is kept."""
        self._enough.set()

    def take_file(self, phrase: Phrase, path: Path) -> None:
        if self._has_room_for(phrase):
            self._keep(phrase, partial(recordings.from_file, path))

    def _has_room_for(self, phrase: Phrase) -> bool:
        """Says beforehand why the phrase could not be saved, so that nobody records in vain."""
        with self.services.notices.reporting():
            return self._phrases.load() and bool(with_phrase(self._phrases.all, phrase))
        return False

    def _on_state(self) -> None:
        if self.microphone and self.services.machine.state is not State.RECORDING:
            self.stop()

    def _on_recorded(self, phrase: Phrase, clip: Clip) -> None:
        if clip.duration_s:  # Or else it was stopped during the first tone.
            self._keep(phrase, lambda _: clip)

    def _on_ended(self) -> None:
        self.microphone = None
        if self.services.machine.state is State.RECORDING:
            self.services.machine.send(Event.FINISH)
        self.changed.emit()

    def _keep(self, phrase: Phrase, read: Callable[[Job], Clip]) -> None:
        def save(file: tuple[str, bytes]) -> None:
            if self._phrases.save_recording(phrase, *file):
                self.saved.emit(file[0])

        self.services.tasks.start(lambda job: recordings.named(recordings.prepared(read(job))), save)


def _record(microphone: Microphone, settings: Settings, enough: threading.Event, job: Job) -> Clip:
    def is_done() -> bool:
        return enough.is_set() or microphone.duration_s >= recordings.LONGEST_S

    clip = tones.record_after_tone(microphone, settings.speaker, settings.volume, is_done, job)
    tones.play_tone(tones.STOP_HZ, settings.speaker, settings.volume, job)
    return clip.between(0, recordings.LONGEST_S)
