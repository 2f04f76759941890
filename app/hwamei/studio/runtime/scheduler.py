"""Shares the processor between the threads that run models."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator

from hwamei.job import Job, Priority

# Longer than speech spends between two blocks, and far shorter than the sound that a speaker holds when it is full.
_QUIET_S = 0.25


class Scheduler:
    """Grants one slot at a time: by priority, and then in the order of asking.

    Speech asks anew for each block, so a job also waits until those of higher priority have been quiet for a moment.
    """

    def __init__(self, quiet_s: float = _QUIET_S) -> None:
        self._quiet_s = quiet_s
        self._changed = threading.Condition()
        self._requests: dict[object, Priority] = {}
        self._holder: object = None
        self._last_left_s = dict.fromkeys(Priority, -math.inf)

    @property
    def request_count(self) -> int:
        """How many hold the slot or wait for it."""
        return len(self._requests)

    @contextlib.contextmanager
    def slot(self, job: Job) -> Iterator[None]:
        """Holds the slot for one short step."""
        ticket = object()
        try:
            self._acquire(ticket, job)
            yield
        finally:
            self._release(ticket)

    @contextlib.contextmanager
    def shared_slot(self, job: Job) -> Iterator[Job]:
        """Holds the slot for long work, and lets the others have it at each check or report of the yielded job."""
        ticket, owner = object(), threading.current_thread()

        def let_others_run() -> None:
            # A thread that the work has started must not give the slot away, nor ask for it after the work has ended.
            if threading.current_thread() is owner and self._holder is ticket:
                self._release(ticket)
                self._acquire(ticket, job)

        try:
            self._acquire(ticket, job)
            yield job.child(on_check=let_others_run)
        finally:
            self._release(ticket)

    def give_way(self, job: Job) -> None:
        """Holds up work on a spare core, which needs no slot, while a job of higher priority is running."""
        self._wait(job, lambda: True)

    def _acquire(self, ticket: object, job: Job) -> None:
        def is_next() -> bool:
            first = max(self._requests, key=self._requests.__getitem__)
            return self._holder is None and first is ticket

        with self._changed:
            self._requests[ticket] = job.priority
            self._wait(job, is_next)
            self._holder = ticket

    def _release(self, ticket: object) -> None:
        with self._changed:
            if ticket in self._requests:
                self._last_left_s[self._requests.pop(ticket)] = time.monotonic()
                if ticket is self._holder:
                    self._holder = None
                self._changed.notify_all()

    def _wait(self, job: Job, is_ready: Callable[[], bool]) -> None:
        higher = [priority for priority in Priority if priority > job.priority]
        with self._changed:
            while True:
                job.wait(self._changed, lambda: is_ready() and not any(p in higher for p in self._requests.values()))
                last_left_s = max((self._last_left_s[priority] for priority in higher), default=-math.inf)
                if (left_s := last_left_s + self._quiet_s - time.monotonic()) <= 0:
                    return
                job.wait(self._changed, lambda: False, left_s)
