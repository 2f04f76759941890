"""Lists the microphones, and checks before a recording that the chosen one hears anything."""

import contextlib
from functools import partial

from PySide6.QtCore import QTimer, Signal

from hwamei.audio.devices import streams
from hwamei.audio.devices.microphone import Microphone
from hwamei.errors import DeviceError, Message
from hwamei.job import Job
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer

_CHECK_MS = 200
_RETRY_MS = 2000


class SoundCheck(Controller):
    """Holds the microphone open while `set_on` says so, to show its level. Nothing that it hears is kept."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.names: list[str] | None = None
        """Of the microphones, once they have been looked for."""
        self.fault: Message | None = None
        self._microphone: Microphone | None = None
        self._is_on = False
        self._opening = Job()
        self._open_timer = QTimer(self, singleShot=True)
        self._open_timer.timeout.connect(self._open)
        self._check_timer = make_timer(self, _CHECK_MS, self._check, repeats=True)
        services.preferences.watch(self.restart, "microphone")

    @property
    def level(self) -> float:
        return self._microphone.level if self._microphone else 0.0

    def set_on(self, is_on: bool) -> None:
        if is_on != self._is_on:
            self._is_on = is_on
            self.restart()

    def restart(self) -> None:
        """Closes the microphone, looks for new devices, which needs it closed, and opens it again."""
        if microphone := self._let_go():
            microphone.stop()
        if self._is_on:
            self._open_timer.start(0)

    def hand_over(self) -> Microphone:
        """Gives up the microphone to a recording, still open, since a Bluetooth one needs a second to wake."""
        self._is_on = False
        self._set_fault(None)
        return self._let_go() or Microphone(self.services.preferences.values.microphone)

    def _let_go(self) -> Microphone | None:
        self._opening.cancel()
        self._open_timer.stop()
        self._check_timer.stop()
        microphone, self._microphone = self._microphone, None
        return microphone

    def _open(self) -> None:
        microphone = Microphone(self.services.preferences.values.microphone)
        unclaimed = contextlib.ExitStack()
        unclaimed.callback(microphone.stop)

        def claim(found: tuple[list[str], Message | None]) -> None:
            self.names, self.fault = found
            if self.fault:
                self._open_timer.start(_RETRY_MS)
            else:
                unclaimed.pop_all()
                self._microphone = microphone
                self._check_timer.start()
            self.changed.emit()

        self._opening = self.services.tasks.start(partial(_find_and_open, microphone), claim, on_end=unclaimed.close)

    def _check(self) -> None:
        assert self._microphone
        try:
            self._microphone.check()
        except DeviceError as error:
            self._set_fault(error.message)
            if not self._microphone.is_open:
                self.restart()
        else:
            self._set_fault(None)

    def _set_fault(self, fault: Message | None) -> None:
        if fault != self.fault:
            self.fault = fault
            self.changed.emit()


def _find_and_open(microphone: Microphone, job: Job) -> tuple[list[str], Message | None]:
    names = []
    try:
        streams.refresh()
        names = streams.microphones()
        job.check()
        microphone.open()
    except DeviceError as error:
        return names, error.message
    return names, None
