"""Shows that a stored voice is being learnt again, as an activity that goes on when the speech is stopped."""

import contextlib

from PySide6.QtCore import Qt, Signal

from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.studio.enrolment.learning import Learning
from hwamei.ui.core.services import Controller, Services


class RelearningMonitor(Controller):
    _began = Signal(object, object)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._began.connect(self._show, Qt.ConnectionType.QueuedConnection)
        services.studio.speech.speakers.watch(self._attend)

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
        self.services.activities.start(f"learning {id(learning)}", title, wait)
