"""Learning a stored voice again, as an activity of its own: it shows, and stopping the speech does not undo it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal

from hwamei.engines.protocol import Enrolment
from hwamei.errors import Cancelled, InputError, Message
from hwamei.job import Job
from hwamei.ui.logic.activities import Activities
from hwamei.voices.voice import Voice

_POLL_S = 0.05


@dataclass
class _Learning:
    key: str
    voice: Voice
    work: Callable[[Job], Enrolment]
    outcome: Enrolment | Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class Learner(QObject):
    _requested = Signal(object)

    def __init__(self, activities: Activities) -> None:
        super().__init__(activities)
        self._activities = activities
        self._lock = threading.Lock()
        self._under_way: dict[str, _Learning] = {}
        self._requested.connect(self._start, Qt.ConnectionType.QueuedConnection)

    def learn(self, voice: Voice, key: str, work: Callable[[Job], Enrolment], job: Job) -> Enrolment:
        """For any thread but the window's. All who ask with one key wait for the same work."""
        with self._lock:
            if not (learning := self._under_way.get(key)):
                learning = self._under_way[key] = _Learning(key, voice, work)
                self._requested.emit(learning)
        while not learning.ended.wait(_POLL_S):
            job.report(Message("Learning the voice"))
        if learning.outcome is None:
            raise InputError(
                "Learning “{name}” was cancelled. It starts again when the voice next speaks.", name=voice.name
            )
        if isinstance(learning.outcome, Exception):
            raise learning.outcome
        return learning.outcome

    def _start(self, learning: _Learning) -> None:
        title = Message("Learning “{name}” from its recording, once", name=learning.voice.name)
        self._activities.start(
            f"learning {learning.key}", title, partial(_run, learning), on_end=partial(self._end, learning)
        )

    def _end(self, learning: _Learning) -> None:
        with self._lock:
            del self._under_way[learning.key]
        learning.ended.set()


def _run(learning: _Learning, job: Job) -> None:
    """A failure is left to those who wait. The stages are not passed on, since only the title names the voice."""
    try:
        learning.outcome = learning.work(job.child(reports=False))
    except Cancelled:
        raise
    except Exception as error:
        learning.outcome = error
