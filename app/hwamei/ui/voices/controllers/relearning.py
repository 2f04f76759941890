"""Shows that a stored voice is being learnt again, as an activity that goes on when the speech is stopped."""

import contextlib

from PySide6.QtCore import QObject, Qt, Signal

from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.studio.enrolment.learning import Learning
from hwamei.studio.enrolment.speakers import Speakers
from hwamei.ui.core.activities import Activities


class Learner(QObject):
    _began = Signal(object, object)

    def __init__(self, speakers: Speakers, activities: Activities) -> None:
        super().__init__(activities)
        self._activities = activities
        self._began.connect(self._show, Qt.ConnectionType.QueuedConnection)
        speakers.watch(self._attend)

    def _attend(self, learning: Learning) -> None:
        # The stages are not shown, since only the title names the voice.
        learning.attend(attending := Job())
        self._began.emit(learning, attending)

    def _show(self, learning: Learning, attending: Job) -> None:
        def wait(job: Job) -> None:
            # A failure is reported by the speech that waits.
            with job.on_cancel(learning.job.cancel), contextlib.suppress(HwameiError):
                learning.wait(attending)

        title = Message("Learning “{name}” from its recording, once", name=learning.voice.name)
        self._activities.start(f"learning {id(learning)}", title, wait)
