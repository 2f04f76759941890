"""How long work reports progress, passes on notices and is cancelled."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hwamei.errors import Cancelled, Message

Unit = Literal["bytes", "steps"]


@dataclass(frozen=True)
class Progress:
    stage: Message
    done: float
    total: float
    """0 when the amount of work is not known."""
    unit: Unit = "steps"


class Job:
    """Handed down into long work. Callbacks run on the working thread; `cancel` may be called from any thread."""

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_notice: Callable[[Message], None] | None = None,
    ) -> None:
        self._on_progress = on_progress
        self._on_notice = on_notice
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        """Raises Cancelled once `cancel` has been called."""
        if self.cancelled:
            raise Cancelled

    def sleep(self, duration_s: float) -> None:
        self._cancelled.wait(duration_s)
        self.check()

    def report(self, stage: Message, done: float = 0, total: float = 0, unit: Unit = "steps") -> None:
        """Every report is also a point at which the work can be cancelled."""
        self.check()
        if self._on_progress:
            self._on_progress(Progress(stage, done, total, unit))

    def notify(self, notice: Message) -> None:
        """Tells the user something that does not stop the work."""
        if self._on_notice:
            self._on_notice(notice)


class Subjob(Job):
    """Ends with its parent, and can also be cancelled alone."""

    def __init__(self, parent: Job) -> None:
        super().__init__(on_notice=parent.notify)
        self._parent_job = parent

    @property
    def cancelled(self) -> bool:
        return super().cancelled or self._parent_job.cancelled
