"""Obeys media keys and the desktop's player controls."""

import math
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication

from hwamei.settings import SPEED_LIMITS
from hwamei.system.hotkeys.keys import Hotkey
from hwamei.text.prosody import clamped
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText

if TYPE_CHECKING:
    from hwamei.ui.read.controllers.mpris import Mpris


class Reader(Protocol):
    """The part of ReadAloud that is controlled."""

    services: Services
    text: EditorText

    @property
    def can_step(self) -> bool: ...
    def speak_or_pause(self) -> None: ...
    def toggle_pause(self) -> None: ...
    def step(self, steps: int) -> None: ...


class RemoteControl(Controller):
    """Is a player for the desktop while Read has a text, and in Write from the first speech on.

    At other times the keys stay with the user's music, and cannot start a book in the middle of a call. Windows gives
    a key to one program alone, so there they are taken only while a reading goes on or is paused.
    """

    _pressed = Signal(str)

    def __init__(self, read_aloud: Reader) -> None:
        super().__init__(read_aloud.services)
        self._read_aloud = read_aloud
        self._mpris: Mpris | None = None
        self._release_keys: Callable[[], None] | None = None
        self.media_keys: dict[str, Callable[[], None]] = {
            "Media Play": self.play_or_pause,  # Most keyboards have one key for play and pause, under this name.
            "Media Stop": self.stop,
            "Media Previous": partial(self.step, -1),
            "Media Next": partial(self.step, 1),
        }
        self._pressed.connect(self._on_key)
        services = self.services
        services.places.left.connect(self._withdraw)
        self._timer = make_timer(self, 0, self._publish)
        for signal in (services.machine.changed, services.places.changed, read_aloud.text.replaced):
            signal.connect(self._timer.start)
        services.preferences.watch(self._timer.start, "volume", "speed")

    @property
    def status(self) -> str:
        """In the words of MPRIS."""
        statuses = {State.SYNTHESIZING: "Playing", State.PLAYING: "Playing", State.PAUSED: "Paused"}
        return statuses.get(self.services.machine.state, "Stopped")

    @property
    def can_play(self) -> bool:
        return self.services.machine.allows(Event.SPEAK) and self._read_aloud.can_step

    @property
    def volume(self) -> float:
        return float(self.services.preferences.values.volume)

    @property
    def speed(self) -> float:
        return float(self.services.preferences.values.speed)

    def set_volume(self, volume: float) -> None:
        if math.isfinite(volume):
            self.services.preferences.change(volume=clamped(volume, (0.0, 1.0)), at_once=False)

    def set_speed(self, speed: float) -> None:
        if not speed:
            self.pause()
        elif math.isfinite(speed):
            self.services.preferences.change(speed=clamped(speed, SPEED_LIMITS), at_once=False)

    def play(self) -> None:
        if self.status != "Playing":
            self.play_or_pause()

    def pause(self) -> None:
        if self.status == "Playing":
            self._read_aloud.toggle_pause()

    def play_or_pause(self) -> None:
        if self.can_play:
            self._read_aloud.speak_or_pause()

    def stop(self) -> None:
        self.services.playback.stop()

    def step(self, steps: int) -> None:
        if self.can_play:
            self._read_aloud.step(steps)

    def close(self) -> None:
        self._timer.stop()
        self._withdraw()

    def _on_key(self, name: str) -> None:
        self.media_keys[name]()

    def _publish(self) -> None:
        place, has_text = self.services.places.current, self._read_aloud.text.current.length > 0
        is_in_use = place is Place.READ or self._mpris or self.services.machine.audible
        if not (place.shows_documents and has_text and is_in_use):
            self._withdraw()
        elif QGuiApplication.platformName() == "windows":
            self._hold_keys()
        elif self._mpris:
            self._mpris.publish()
        elif sys.platform == "linux" and (address := os.environ.get("DBUS_SESSION_BUS_ADDRESS")):
            from hwamei.ui.read.controllers.mpris import Mpris  # Other systems need not load QtDBus.

            self._mpris = Mpris(self, address, self)

    def _hold_keys(self) -> None:
        if self.status == "Stopped":
            self._withdraw()
        elif sys.platform == "win32" and not self._release_keys:
            from hwamei.system.hotkeys.windows import Hotkeys

            actions = {Hotkey(frozenset(), name): partial(self._pressed.emit, name) for name in self.media_keys}
            self._release_keys = Hotkeys(actions).close

    def _withdraw(self) -> None:
        if self._release_keys:
            self._release_keys()
            self._release_keys = None
        if self._mpris:
            self._mpris.close()
            self._mpris = None
