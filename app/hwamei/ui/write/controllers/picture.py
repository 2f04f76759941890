"""Decodes the picture of the video that is being dubbed, in step with what is heard."""

import contextlib
import queue
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage

from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.ui.core.services import Controller
from hwamei.ui.read.controllers.read_aloud import ReadAloud

_IDLE_S = 0.25
"""After so long with nothing to show, the file is closed, so that it can be moved or replaced."""


class Picture(Controller):
    """Holds the latest picture. Times that come faster than they can be decoded are skipped."""

    changed = Signal()
    _decoded = Signal(object, object)

    def __init__(self, read_aloud: ReadAloud) -> None:
        super().__init__(read_aloud.services)
        self.video: Path | None = None
        self.image = QImage()
        self.problem: Message | None = None
        self._read_aloud = read_aloud
        self._time_s: float | None = None
        self._wanted_s: queue.SimpleQueue[float] = queue.SimpleQueue()
        self._decoding: Job | None = None
        self._decoded.connect(self._on_decoded, Qt.ConnectionType.QueuedConnection)
        read_aloud.advanced.connect(self._follow)

    def set_video(self, video: Path | None) -> None:
        if self._decoding:
            self._decoding.cancel()
        self.video, self.image, self.problem = video, QImage(), None
        self._time_s, self._wanted_s = None, queue.SimpleQueue()
        self.changed.emit()

    def show(self, time_s: float) -> None:
        """Asks for the picture at that time, unless a dub is playing."""
        if self._read_aloud.film_s is None:
            self._want(time_s)

    def _follow(self) -> None:
        if (time_s := self._read_aloud.film_s) is not None:
            self._want(time_s)

    def _want(self, time_s: float) -> None:
        if self.video and not self.problem and time_s != self._time_s:
            self._time_s = time_s
            self._wanted_s.put(time_s)
            self._start()

    def _start(self) -> None:
        if self.video and not (self._decoding or self.problem or self._wanted_s.empty()):
            work = partial(self._decode, self.video, self._wanted_s)
            self._decoding = self.services.tasks.start(work, on_failure=self._on_failed, on_end=self._on_end)

    def _decode(self, video: Path, wanted_s: "queue.SimpleQueue[float]", job: Job) -> None:
        from hwamei.export.stills import stills

        for pixels in stills(video, _latest(wanted_s, job), job):
            height, width, _ = pixels.shape
            self._decoded.emit(job, QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy())

    def _on_decoded(self, job: Job, image: QImage) -> None:
        if not job.cancelled:
            self.image = image
            self.changed.emit()

    def _on_failed(self, error: Exception) -> None:
        if isinstance(error, HwameiError):
            self.problem = error.message
        else:
            self.problem = Message("The picture cannot be shown.")
            self.services.notices.report(error)
        self.changed.emit()

    def _on_end(self) -> None:
        self._decoding = None
        self._start()


def _latest(times_s: "queue.SimpleQueue[float]", job: Job) -> Iterator[float]:
    with contextlib.suppress(queue.Empty):
        while not job.cancelled:
            time_s = times_s.get(timeout=_IDLE_S)
            if times_s.empty():
                yield time_s
