"""Runs long jobs such as downloads and exports beside the state machine, each with its own progress and Cancel."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from hwamei.errors import Message
from hwamei.job import Job, Progress
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.tasks import Tasks

Result = TypeVar("Result")
Value = TypeVar("Value")

_SETTLING_S = 2.0


@dataclass(eq=False)
class Activity:
    """One long job, with its progress and an estimate of the time left."""

    key: str
    title: Message
    progress: Progress
    job: Job = field(default_factory=Job)
    left_s: float | None = None
    _began: tuple[float, float] | None = None
    """When the work first moved, and how much was done by then: resumed work leaps to where it left off."""

    def advance(self, progress: Progress, now_s: float) -> None:
        is_new = progress.total != self.progress.total or progress.done < self.progress.done
        if is_new or not self._began or not self.progress.done:
            self._began = now_s, progress.done
        self.progress = progress
        elapsed_s, done = now_s - self._began[0], progress.done - self._began[1]
        is_known = progress.total > 0 and done > 0 and elapsed_s >= _SETTLING_S
        self.left_s = max(0, progress.total - progress.done) * elapsed_s / done if is_known else None


class Activities(QObject):
    """Starts activities, and lists those that are running. Their notices go to where they were started."""

    changed = Signal()
    """One began or ended."""
    advanced = Signal()

    def __init__(self, tasks: Tasks, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.running: dict[str, Activity] = {}
        self._tasks = tasks
        self._notices = notices

    def start(
        self,
        key: str,
        title: Message,
        work: Callable[[Job], Result],
        on_success: Callable[[Result], object] | None = None,
        on_end: Callable[[], object] | None = None,
        *,
        on_notice: Callable[[Message], object] | None = None,
    ) -> bool:
        """Starts work in the background. Returns False, and does nothing, while another activity has the same key."""
        if key in self.running:
            return False
        activity = self.running[key] = Activity(key, title, Progress(title, 0, 0))

        def advance(progress: Progress) -> None:
            activity.advance(progress, time.monotonic())
            self.advanced.emit()

        def end() -> None:
            del self.running[key]
            if on_end:
                on_end()
            self.changed.emit()

        def at_home(handler: Callable[[Value], object]) -> Callable[[Value], None]:
            def handle(value: Value) -> None:
                with notices.within(scope):
                    handler(value)

            return handle

        notices, scope = self._notices, self._notices.here
        activity.job = self._tasks.start(
            work,
            at_home(on_success) if on_success else None,
            on_failure=at_home(notices.report),
            on_notice=at_home(on_notice or notices.warn),
            on_progress=advance,
            on_end=end,
        )
        self.changed.emit()
        return True
