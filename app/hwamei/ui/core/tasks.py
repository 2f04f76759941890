"""Runs work on QThreads. Work never touches a widget, and its results arrive on the window's thread."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from hwamei.errors import Cancelled, Message
from hwamei.job import Job, Progress

Result = TypeVar("Result")

_PROGRESS_INTERVAL_MS = 50


class Task(QThread):
    """Runs one piece of work. Once cancelled it reports nothing but `ended`.

    The outcome and `ended` come in one turn of the event loop, so no key press finds finished work still running.
    """

    succeeded = Signal(object)
    failed = Signal(object)
    noticed = Signal(object)
    progressed = Signal(object)
    ended = Signal()
    _posted = Signal(str, object)

    def __init__(self, work: Callable[[Job], object], parent: QObject) -> None:
        super().__init__(parent)
        self._work: Callable[[Job], object] | None = work
        self._outcome: tuple[str, object] | None = None
        # Only the latest report is shown, so that quick work cannot flood the window.
        self._unshown: deque[Progress] = deque(maxlen=1)
        self.job = Job(self._unshown.append, partial(self._post, "noticed"))
        make_timer(self, _PROGRESS_INTERVAL_MS, self._show_progress, repeats=True).start()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.finished.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def run(self) -> None:
        work, self._work = self._work, None
        assert work is not None
        try:
            self._outcome = "succeeded", work(self.job)
        except Cancelled:
            pass
        except Exception as error:
            self._outcome = "failed", error

    def _end(self) -> None:
        # An error's traceback holds this task, and a cycle would keep the work's memory.
        outcome, self._outcome = self._outcome, None
        if outcome:
            self._deliver(*outcome)
        self._unshown.clear()
        self.ended.emit()

    def _show_progress(self) -> None:
        if self._unshown and not (self._outcome or self.job.cancelled):
            self.progressed.emit(self._unshown.pop())

    def _post(self, signal_name: str, value: object) -> None:
        self._posted.emit(signal_name, value)

    def _deliver(self, signal_name: str, value: object) -> None:
        if not self.job.cancelled:
            getattr(self, signal_name).emit(value)


class Tasks(QObject):
    """Starts tasks and keeps them alive until they end. Its signals carry what a task has no handler of its own for."""

    failed = Signal(object)
    noticed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[Job, Task] = {}
        self._closed = False

    @property
    def count(self) -> int:
        return len(self._running)

    def start(
        self,
        work: Callable[[Job], Result],
        on_success: Callable[[Result], object] | None = None,
        *,
        on_failure: Callable[[Exception], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        on_notice: Callable[[Message], object] | None = None,
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Runs work on a new thread, and returns the job by which it is cancelled."""
        task = Task(work, self)
        handlers: list[tuple[Any, Any]] = [
            (task.succeeded, on_success),
            (task.failed, on_failure or self.failed),
            (task.progressed, on_progress),
            (task.noticed, on_notice or self.noticed),
            (task.ended, partial(self._release, task.job)),
            (task.ended, on_end),
        ]
        for signal, handler in handlers:
            if handler:
                signal.connect(handler)
        if self._closed:
            task.job.cancel()
        else:
            self._running[task.job] = task
            task.start()
        return task.job

    def close(self, patience_s: float) -> bool:
        """Cancels everything. Returns whether every thread ended in time."""
        self._closed = True
        for job in self._running:
            job.cancel()
        deadline_s = time.monotonic() + patience_s
        return all(task.wait(max(0, round((deadline_s - time.monotonic()) * 1000))) for task in self._running.values())

    def _release(self, job: Job) -> None:
        task = self._running.pop(job)
        task.wait()
        task.deleteLater()


def make_timer(parent: QObject, interval_ms: int, call: Callable[[], object], *, repeats: bool = False) -> QTimer:
    """Returns a timer that has not been started."""
    timer = QTimer(parent, singleShot=not repeats, interval=interval_ms)
    timer.timeout.connect(call)
    return timer
