"""Learns a stored voice again, once, however many callers need it at the same time."""

import contextlib
import threading
from collections.abc import Callable

from hwamei.engines.protocol import Enrolment
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job, Progress
from hwamei.voices.voice import Voice


class Learning(threading.Thread):
    """Makes one enrolment. It goes on for as long as anybody waits for it, and reports to all who do."""

    def __init__(self, voice: Voice, learn: Callable[[Job], Enrolment], job: Job) -> None:
        super().__init__(name="hwamei-learning", daemon=True)
        self.voice = voice
        self.job = Job(self._report, job.notify, job.priority)
        self._learn = learn
        self._changed = threading.Condition()
        self._waiters = [job]
        self._outcome: Enrolment | Exception | None = None

    def run(self) -> None:
        try:
            outcome: Enrolment | Exception = self._learn(self.job)
        except Exception as error:
            outcome = error
        with self._changed:
            self._outcome = outcome
            self._changed.notify_all()

    def attend(self, job: Job) -> bool:
        """Counts `job` among those who wait. Returns False if the work has ended or been given up."""
        with self._changed:
            if is_under_way := self._outcome is None and not self.job.cancelled:
                self._waiters.append(job)
            return is_under_way

    def wait(self, job: Job) -> Enrolment:
        """Gives the enrolment to a job that attends. The last one to be cancelled ends the work."""
        try:
            job.wait(self._changed, lambda: self._outcome is not None)
        finally:
            with self._changed:
                self._waiters.remove(job)
                if is_abandoned := not self._waiters:
                    self.job.cancel()
            if is_abandoned:
                self.join()
        if isinstance(self._outcome, Cancelled):
            raise InputError(
                "Learning “{name}” was cancelled. It starts again when the voice next speaks.", name=self.voice.name
            )
        if isinstance(self._outcome, Exception):
            raise self._outcome
        assert self._outcome is not None
        return self._outcome

    def _report(self, progress: Progress) -> None:
        for waiter in list(self._waiters):
            with contextlib.suppress(Cancelled):
                waiter.report(progress.stage, progress.done, progress.total, progress.unit)
