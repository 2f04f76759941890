"""Sharing the models between threads."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Iterator

from hwamei.errors import Message
from hwamei.job import Job, Subjob, Unit

_CANCEL_POLL_S = 0.02
# Longer than speech spends between two turns, and far shorter than the sound that a speaker holds when it is full.
_QUIET_S = 0.25


class BackgroundJob(Subjob):
    """Work that shares its turns only when nobody else wants any: turn about would slow speech until it stuttered."""

    def __init__(self, parent: Job, *, reports: bool = True) -> None:
        super().__init__(parent)
        self._reports = reports

    def report(self, stage: Message, done: float = 0, total: float = 0, unit: Unit = "steps") -> None:
        self.check()
        if self._reports:
            self._parent_job.report(stage, done, total, unit)


class UrgentJob(Subjob):
    """Speech that someone is waiting to say. It goes to the head of the line, and others wait until it has rested."""


class Turns:
    """A lock that is granted in the order of asking, and for which a cancelled job stops waiting.

    With a plain lock, the thread that has just let go usually takes it again and starves the others.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: deque[object] = deque()
        self._holder: object = None
        self._last_taken_s = self._last_urgent_s = -math.inf
        self._urgent: set[object] = set()

    @contextlib.contextmanager
    def take(self, job: Job) -> Iterator[None]:
        ticket = object()
        try:
            self._wait_in_line(ticket, job)
            yield
        finally:
            self._last_taken_s = time.monotonic()
            self._leave(ticket)

    @contextlib.contextmanager
    def share(self, job: Job) -> Iterator[Job]:
        """For long work: it lets the others have a turn whenever it checks or reports to the job yielded here."""
        sharing = _SharingJob(self, job)
        try:
            self._wait_in_line(sharing, job)
            yield sharing
        finally:
            self._leave(sharing)

    def give_way(self, job: Job) -> None:
        """For work that takes no turns: it waits while urgent speech is being made."""
        job.check()
        while self._urgent or time.monotonic() - self._last_urgent_s < _QUIET_S:
            job.sleep(_CANCEL_POLL_S)

    def _wait_in_line(self, ticket: object, job: Job) -> None:
        job.check()
        with self._changed:
            while isinstance(job, BackgroundJob) and (self._line or time.monotonic() - self._last_taken_s < _QUIET_S):
                self._changed.wait(_CANCEL_POLL_S)
                job.check()
            if isinstance(job, UrgentJob):
                self._urgent.add(ticket)
            self._line.append(ticket)
            while self._holder is not None or self._next() is not ticket:
                self._changed.wait(_CANCEL_POLL_S)
                job.check()
            self._holder = ticket

    def _next(self) -> object:
        if self._urgent:
            return next(ticket for ticket in self._line if ticket in self._urgent)
        return self._line[0] if time.monotonic() - self._last_urgent_s >= _QUIET_S else None

    def _leave(self, ticket: object) -> None:
        with self._changed:
            if ticket in self._line:
                self._line.remove(ticket)
                if ticket is self._holder:
                    self._holder = None
                if ticket in self._urgent:
                    self._urgent.remove(ticket)
                    self._last_urgent_s = time.monotonic()
                self._changed.notify_all()


class _SharingJob(Job):
    def __init__(self, turns: Turns, job: Job) -> None:
        super().__init__(on_notice=job.notify)
        self._turns = turns
        self._job = job
        self._owner = threading.current_thread()

    @property
    def cancelled(self) -> bool:
        return self._job.cancelled

    def check(self) -> None:
        # A thread that the work has started must not give the turn away, nor join the line after the work has left it.
        if threading.current_thread() is not self._owner:
            self._job.check()
            return
        self._turns._leave(self)
        self._turns._wait_in_line(self, self._job)

    def report(self, stage: Message, done: float = 0, total: float = 0, unit: Unit = "steps") -> None:
        self._job.report(stage, done, total, unit)
        self.check()
