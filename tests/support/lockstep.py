"""Moves the window's timers, workers and sound on in steps, so that what happens does not depend on the machine."""

import contextlib
import math
import sys
import threading

import pytest
import shiboken6
from PySide6.QtCore import QTimer

from hwamei.audio.devices.player import Player
from hwamei.job import Job
from support.window import let_pass, wait

_STEP_MS = 50
_TICKS_IN_A_STEP = 4


class _HeldTimer(QTimer):
    is_held = False

    def timerEvent(self, event):
        if not (self.is_held and self.interval()):
            super().timerEvent(event)


class Lockstep:
    def __init__(self, devices):
        self._devices = devices
        self._count = 0
        self._stepped = threading.Condition()
        self._waits = {}

    @contextlib.contextmanager
    def holding(self, app):
        """Inside the block time passes only by `step`. Nothing may be running when it begins."""
        self._app, self._threads_before, plain_wait = app, python_threads(), Job.wait

        def noted_wait(job, changed, is_ready, timeout_s=None):
            if timeout_s is None:
                self._waits[threading.get_ident()] = changed, lambda: job.cancelled or is_ready()
            try:
                plain_wait(job, changed, is_ready, timeout_s)
            finally:
                self._waits.pop(threading.get_ident(), None)

        def sleep(job, _duration_s):
            job.wait(self._stepped, lambda count=self._count: self._count != count)

        self._devices.clock.stop()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(_HeldTimer, "is_held", True)
            patch.setattr(Job, "wait", noted_wait)
            patch.setattr(Job, "sleep", sleep)
            patch.setattr(Player, "_wait", lambda player, job: (job.sleep(0), player.check(job)))
            patch.setattr(app.studio.speech._pool.scheduler, "_quiet_s", 0)
            yield
            self._come_to_rest()
        self._devices.clock.start()
        self._wake_sleepers()

    def step(self):
        self._come_to_rest()
        for _ in range(_TICKS_IN_A_STEP):
            self._devices.tick()
        self._wake_sleepers()
        self._come_to_rest()
        for timer in [*self._app.session.findChildren(_HeldTimer), *self._app.window.findChildren(_HeldTimer)]:
            if shiboken6.isValid(timer) and timer.isActive() and self._is_due(timer):
                if timer.isSingleShot():
                    timer.stop()
                timer.timeout.emit()
        self._come_to_rest()

    def _is_due(self, timer):
        return self._count % max(1, math.ceil(timer.interval() / _STEP_MS)) == 0

    def _wake_sleepers(self):
        with self._stepped:
            self._count += 1
            self._stepped.notify_all()

    def _come_to_rest(self):
        # Twice, since a worker's result may start a timer of no length, and that another worker.
        wait(lambda: all(let_pass() or self._is_at_rest() for _ in range(2)))

    def _is_at_rest(self):
        """Whether every worker waits for something that only a step or the user can bring about."""
        waits = dict(self._waits)
        if len(waits) < self._app.services.tasks.count + len(python_threads() - self._threads_before):
            return False
        for ident, (changed, is_over) in waits.items():
            with changed:
                if self._waits.get(ident) is not waits[ident] or is_over():
                    return False
        return waits == self._waits


def python_threads():
    """Leaves out the stand-ins that Python keeps for Qt's threads."""
    return {thread for thread in threading.enumerate() if not thread.name.startswith("Dummy")}


@pytest.fixture
def lockstep(fake_devices, monkeypatch):
    """Ask for it before the window, whose timers it replaces."""
    for name, module in list(sys.modules.items()):
        if name.startswith("hwamei.ui.") and hasattr(module, "QTimer"):
            monkeypatch.setattr(module, "QTimer", _HeldTimer)
    return Lockstep(fake_devices)
