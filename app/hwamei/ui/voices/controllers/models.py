"""Installs, checks and removes models, and connects to a speech server."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.engines import registry
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.catalogue import Model
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.voices.controllers.engines import verdict_message
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.voices.voice import Voice

_PREPARING = "preparing an engine"


class ModelInstaller(Controller):
    """Runs each change to a model or to the server's connection as an activity, and then reloads the voices."""

    prepared = Signal(object)
    """The Voice can now speak with the engine that it names."""

    def __init__(self, services: Services, voices: VoiceSelection) -> None:
        super().__init__(services)
        self.voices = voices
        self.server = services.studio.models.remote

    @property
    def is_server_busy(self) -> bool:
        return self.server.info.id in self.services.activities.running

    @property
    def is_preparing(self) -> bool:
        return _PREPARING in self.services.activities.running

    def needed_for_cloning(self, *, with_recogniser: bool = True) -> list[Model]:
        """Lists the models that a new voice needs and that are not on their way."""
        models = self.services.studio.models
        recogniser = models.missing_recogniser() if with_recogniser else None
        return [model for model in (*models.missing(), recogniser) if model and not self.is_busy(model)]

    def prepare(self, voice: Voice) -> None:
        """Fetches the voice's engine, checks it on this computer, and has it learn the voice."""
        studio, info = self.services.studio, registry.engine_info(voice.settings.engine)

        def work(job: Job) -> Voice:
            for model in studio.models.missing(voice):
                studio.models.install(model.id, job)
            studio.speech.warm_up(SpeechOptions(voice), job)
            return voice

        title = Message("Preparing {title}", title=info.title)
        self.services.activities.start(_PREPARING, title, work, self.prepared.emit, self.voices.reload)

    def is_busy(self, model: Model) -> bool:
        return model.id in self.services.activities.running

    def download(self, models: Iterable[Model]) -> None:
        for model in models:
            self.install(model)

    def install(self, model: Model, source: Path | None = None) -> None:
        title = Message("Installing {title}", title=model.title)
        self._start(model, title, lambda job: self.services.studio.models.install(model.id, job, source))

    def verify(self, model: Model) -> None:
        def check(job: Job) -> None:
            # The engine's own check would download the recogniser unasked.
            if self.services.studio.models.missing_recogniser():
                self.services.studio.models.store.verify(model.id, job)
            elif verdict := self.services.studio.models.verify(model.id, job):
                job.notify(verdict_message(registry.engine_info(model.engine), verdict))
                return
            job.notify(Message("The files of {title} are sound.", title=model.title))

        self._start(model, Message("Checking {title}", title=model.title), check)

    def remove(self, model: Model) -> None:
        self._start(
            model,
            Message("Removing {title}", title=model.title),
            lambda _: self.services.studio.models.remove(model.id),
        )

    def connect_server(self, address: str, key: str, model: str) -> None:
        """Connects to a speech server. An empty key keeps the one that is stored for this address."""
        self._start(None, Message("Connecting"), partial(self.server.connect, address, key.strip() or None, model))

    def disconnect_server(self) -> None:
        self._start(None, Message("Disconnecting"), self.server.disconnect)

    def allow_recordings(self, is_allowed: bool) -> None:
        self._start(None, Message("Saving"), lambda _: self.server.allow_recordings(is_allowed))

    def _start(self, model: Model | None, title: Message, work: Callable[[Job], object]) -> None:
        """Starts work on a model, or with None on the server's connection."""
        key, engine_id = (model.id, model.engine) if model else (self.server.info.id,) * 2
        self.services.activities.start(key, title, work, on_end=partial(self.voices.forget_engine, engine_id))
