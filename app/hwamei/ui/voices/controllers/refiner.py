"""Adds recordings to a voice, and refines it in the background."""

from collections import deque
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.audio.clip import Clip
from hwamei.errors import Message, StorageError
from hwamei.job import Job
from hwamei.models.catalogue import Model
from hwamei.studio.cloning.refining import Outcome, lacks_words, refinable
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.voices.controllers.engines import terms_of
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.voices.voice import Voice

_REFINING, _STORING = "refining", "storing a recording"


@dataclass
class _PendingRecording:
    voice: Voice
    source: Path | Clip
    script: str
    fault: Message | None = None
    """Why a new recording could not be written. It stays in memory until it can."""


class BackgroundRefiner(Controller):
    """Stores further recordings in order, and runs one refinement at a time as an activity."""

    comparison_requested = Signal(object)
    """The user wants to hear this Voice before and after."""

    def __init__(self, services: Services, voices: VoiceSelection) -> None:
        super().__init__(services)
        self._voices = voices
        self._refining_id = ""
        self._pending: deque[_PendingRecording] = deque()
        voices.listed.connect(self._on_listed)

    @property
    def is_refining(self) -> bool:
        return _REFINING in self.services.activities.running

    @property
    def is_storing(self) -> bool:
        return _STORING in self.services.activities.running

    def announce(self, voice: Voice) -> None:
        """Says that a new clone is ready, and offers to refine it."""
        message = Message("Your voice is ready. Type something, or refine it to bring it closer.")
        self.services.notices.offer(message, Message("Refine"), partial(self.refine, voice))

    def refine(self, voice: Voice, *, may_download: bool = False) -> None:
        voice = self._voices.current(voice)
        if self.is_refining:
            self.services.notices.tell(Message("A voice is being refined already. Wait for it, or cancel it."))
            return
        with self.services.notices.reporting():
            refinable(voice)
            if not may_download and (missing := self._missing_models(voice)):
                self._offer_download(voice, missing)
                return
            self._refining_id = voice.id
            title = Message("Refining “{name}”", name=voice.name)
            work = partial(self._refine, voice, may_download)
            self.services.activities.start(_REFINING, title, work, self._on_refined, self._voices.reload)

    def teach(self, voice: Voice, source: Path | Clip, script: str = "") -> None:
        self._pending.append(_PendingRecording(voice, source, script))
        self._store_next()

    def _missing_models(self, voice: Voice) -> list[Model]:
        recogniser = self.services.studio.models.missing_recogniser() if lacks_words(voice) else None
        return [*self.services.studio.models.missing(voice), *([recogniser] if recogniser else [])]

    def _offer_download(self, voice: Voice, missing: list[Model]) -> None:
        """Offers the missing models with their size and licence. The studio would download them unasked."""
        terms = Message("Refining needs a download.")
        for model in missing:
            terms = Message("{first} {second}", first=terms, second=terms_of(model))
        accept = partial(self.refine, voice, may_download=True)
        self.services.notices.ask(terms, Message("Download and refine"), accept)

    def _refine(self, voice: Voice, may_download: bool, job: Job) -> Outcome:
        return self.services.studio.cloning.refine(voice, fetch_recogniser=may_download, job=job)

    def _on_refined(self, outcome: Outcome) -> None:
        if outcome.is_better:
            compare = partial(self.comparison_requested.emit, outcome.voice)
            message = Message("“{name}” is refined.", name=outcome.voice.name)
            self.services.notices.offer(message, Message("Compare…"), compare)

    def _on_listed(self) -> None:
        if self.is_refining and not any(voice.id == self._refining_id for voice in self._voices.all):
            self.services.activities.running[_REFINING].job.cancel()

    def _store_next(self) -> None:
        if self._pending:
            work = partial(self._store, self._pending[0])
            self.services.activities.start(_STORING, Message("Adding the recording"), work, on_end=self._on_stored)

    def _store(self, pending: _PendingRecording, job: Job) -> None:
        pending.fault = None
        if isinstance(pending.source, Path):
            self.services.studio.cloning.teach(pending.voice, [pending.source], job=job)
            return
        try:
            # A new recording exists nowhere else, so closing the window does not cancel this.
            lasting = Job(on_notice=job.notify)
            self.services.studio.cloning.teach(pending.voice, [pending.source], script=pending.script, job=lasting)
        except StorageError as error:
            pending.fault = error.message

    def _on_stored(self) -> None:
        self._voices.reload()
        if fault := self._pending[0].fault:
            message = Message("The recording is not saved yet. {reason}", reason=fault)
            self.services.notices.offer(message, Message("Try again"), self._store_next, is_problem=True)
        else:
            self._pending.popleft()
            self._store_next()
