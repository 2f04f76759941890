"""Installing, checking and removing models, each as an activity."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from hwamei.engines import registry
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.catalogue import Model
from hwamei.studio.core import Studio
from hwamei.ui.core.activities import Activities
from hwamei.ui.voices.controllers.engines import verdict_message


class Models(QObject):
    changed = Signal(object)
    """Work on this Model has ended, in whatever way."""

    def __init__(self, studio: Studio, activities: Activities) -> None:
        super().__init__(activities)
        self._studio = studio
        self._activities = activities
        studio.models.remote.asks_first = True

    def is_busy(self, model: Model) -> bool:
        return model.id in self._activities.running

    def download(self, models: Iterable[Model]) -> None:
        for model in models:
            self.install(model)

    def install(self, model: Model, source: Path | None = None) -> None:
        title = Message("Installing {title}", title=model.title)
        self._start(model, title, lambda job: self._studio.models.install(model.id, job, source))

    def verify(self, model: Model) -> None:
        def check(job: Job) -> None:
            # The engine's own check would download the recogniser unasked.
            if self._studio.models.missing_recogniser():
                self._studio.models.store.verify(model.id, job)
            elif verdict := self._studio.models.verify(model.id, job):
                job.notify(verdict_message(registry.engine_info(model.engine), verdict))
                return
            job.notify(Message("The files of {title} are sound.", title=model.title))

        self._start(model, Message("Checking {title}", title=model.title), check)

    def remove(self, model: Model) -> None:
        self._start(
            model, Message("Removing {title}", title=model.title), lambda _: self._studio.models.remove(model.id)
        )

    def _start(self, model: Model, title: Message, work: Callable[[Job], None]) -> None:
        self._activities.start(model.id, title, work, on_end=lambda: self.changed.emit(model))
