"""How long work reports progress, passes on notices and is cancelled."""

import contextlib
import threading
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from hwamei.errors import Cancelled, Message

Unit = Literal["bytes", "steps"]


class Priority(IntEnum):
    """Decides who has the models next, when several jobs want them."""

    BACKGROUND = 0
    """Runs only while nothing else does, so that it cannot make speech stutter."""
    NORMAL = 1
    URGENT = 2
    """Speech that someone is waiting to say."""


@dataclass(frozen=True)
class Progress:
    stage: Message
    done: float
    total: float
    """0 when the amount of work is not known."""
    unit: Unit = "steps"


class Job:
    """Carries progress, notices, priority and cancellation down into long work.

    Its callbacks run on the working thread. `cancel` may be called from any thread, or from a signal handler.
    """

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_notice: Callable[[Message], None] | None = None,
        priority: Priority = Priority.NORMAL,
    ) -> None:
        self.priority = priority
        self.cancelled = False
        self._on_progress = on_progress
        self._on_notice = on_notice
        self._on_check: Callable[[], None] | None = None
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], object]] = []
        self._children: weakref.WeakSet[Job] = weakref.WeakSet()
        self._parent: Job | None = None

    def child(
        self,
        *,
        priority: Priority | None = None,
        reports: bool = True,
        on_notice: Callable[[Message], None] | None = None,
        on_check: Callable[[], None] | None = None,
    ) -> "Job":
        """Returns a job that is cancelled with this one, or alone. It inherits whatever is not given here.

        `on_check` runs at each of the child's checks and reports, where its work can safely be held up.
        """
        priority = self.priority if priority is None else priority
        child = Job(self._on_progress if reports else None, on_notice or self.notify, priority)
        # The parent is held so that a cancel further up still finds its way down.
        child._parent, child._on_check = self, on_check
        with self._lock:
            self._children.add(child)
            child.cancelled = self.cancelled
        return child

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            listeners = [*self._listeners, *(child.cancel for child in self._children)]
        for listener in listeners:
            listener()

    @contextlib.contextmanager
    def on_cancel(self, listener: Callable[[], object]) -> Iterator[None]:
        """Calls `listener`, on the cancelling thread, if the job is cancelled before the block ends.

        It must be quick, and harmless if it is called twice or just after the block.
        """
        with self._lock:
            self._listeners.append(listener)
        try:
            if self.cancelled:
                listener()
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)

    def check(self) -> None:
        """Raises Cancelled once `cancel` has been called."""
        if self.cancelled:
            raise Cancelled
        if self._on_check:
            self._on_check()

    def wait(
        self, changed: threading.Condition, is_ready: Callable[[], object], timeout_s: float | None = None
    ) -> None:
        """Like `changed.wait_for`, but raises Cancelled as soon as the job is cancelled."""

        def wake() -> None:
            with changed:
                changed.notify_all()

        with self.on_cancel(wake), changed:
            changed.wait_for(lambda: self.cancelled or is_ready(), timeout_s)
        if self.cancelled:
            raise Cancelled

    def sleep(self, duration_s: float) -> None:
        self.wait(threading.Condition(), lambda: False, duration_s)
        self.check()

    def report(self, stage: Message, done: float = 0, total: float = 0, unit: Unit = "steps") -> None:
        """Tells how far the work has come. Every report is also a check."""
        self.check()
        if self._on_progress:
            self._on_progress(Progress(stage, done, total, unit))

    def notify(self, notice: Message) -> None:
        """Tells the user something that does not stop the work."""
        if self._on_notice:
            self._on_notice(notice)


class CancellableLock:
    """A lock for which a cancelled job stops waiting."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._is_held = False

    @contextlib.contextmanager
    def held(self, job: Job) -> Iterator[None]:
        with self._changed:
            job.wait(self._changed, lambda: not self._is_held)
            self._is_held = True
        try:
            yield
        finally:
            with self._changed:
                self._is_held = False
                self._changed.notify_all()
