"""Keeps Python's cycle collector on the window's thread."""

import gc

from PySide6.QtCore import QObject

from hwamei.ui.core.tasks import make_timer

_INTERVAL_MS = 250


class GarbageCollector(QObject):
    """Collects cycles on a timer. Python would use any thread, and Qt's objects must be freed on their own."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = make_timer(self, _INTERVAL_MS, self._collect, repeats=True)

    def start(self) -> None:
        gc.disable()
        # A collection holds up the speaker's thread, and a walk through all that is loaded can outlast its buffer.
        gc.freeze()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.unfreeze()
        gc.enable()

    def _collect(self) -> None:
        """Collects what is due by Python's thresholds: an older generation only when the younger ones are."""
        due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if generations := [*due, False].index(False):
            gc.collect(generations - 1)
