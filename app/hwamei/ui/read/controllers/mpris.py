"""Offers reading aloud to a Linux desktop's player controls, by the MPRIS protocol on the session bus.

Every program of the session can read what is published, and lock screens show it. So it names no document.
"""

import os
from typing import Protocol

from PySide6.QtCore import ClassInfo, Property, QMetaType, QObject, Slot
from PySide6.QtDBus import QDBusAbstractAdaptor, QDBusArgument, QDBusConnection, QDBusMessage, QDBusObjectPath

from hwamei.settings import SPEED_LIMITS
from hwamei.ui.translation import tr

_PATH = "/org/mpris/MediaPlayer2"
_ROOT = "org.mpris.MediaPlayer2"
_PLAYER = f"{_ROOT}.Player"
_CHANGING = ("PlaybackStatus", "Volume", "Rate", "CanPlay", "CanGoNext", "CanGoPrevious")


class Controls(Protocol):
    """What the desktop can see and do."""

    @property
    def status(self) -> str: ...
    @property
    def can_play(self) -> bool: ...
    @property
    def volume(self) -> float: ...
    @property
    def speed(self) -> float: ...
    def set_volume(self, volume: float) -> None: ...
    def set_speed(self, speed: float) -> None: ...
    def play(self) -> None: ...
    def pause(self) -> None: ...
    def play_or_pause(self) -> None: ...
    def stop(self) -> None: ...
    def step(self, steps: int) -> None: ...


class Mpris(QObject):
    """Is on the bus at `address` from its making until `close`."""

    def __init__(self, control: Controls, address: str, parent: QObject) -> None:
        super().__init__(parent)
        _Application(self)
        self._player = _Player(self, control)
        self._published = self._properties()
        self._bus = QDBusConnection.connectToBus(address, f"mpris-{id(self)}")
        self._bus.registerObject(_PATH, self)
        if not self._bus.registerService(f"{_ROOT}.hwamei"):  # Another window has that name.
            self._bus.registerService(f"{_ROOT}.hwamei.instance{os.getpid()}")

    def publish(self) -> None:
        """Tells the desktop what has changed."""
        before, self._published = self._published, self._properties()
        if changes := {name: value for name, value in self._published.items() if value != before[name]}:
            no_names = QDBusArgument()  # An empty list would have the wrong type.
            no_names.beginArray(QMetaType(QMetaType.Type.QString))
            no_names.endArray()
            signal = QDBusMessage.createSignal(_PATH, "org.freedesktop.DBus.Properties", "PropertiesChanged")
            signal.setArguments([_PLAYER, changes, no_names])
            self._bus.send(signal)

    def close(self) -> None:
        self._bus.unregisterObject(_PATH)
        for name in ("hwamei", f"hwamei.instance{os.getpid()}"):
            self._bus.unregisterService(f"{_ROOT}.{name}")
        QDBusConnection.disconnectFromBus(self._bus.name())
        self.deleteLater()

    def _properties(self) -> dict[str, object]:
        return {name: getattr(self._player, name) for name in _CHANGING}


def _constant(kind: type | str, value: object) -> Property:
    return Property(kind, lambda _: value)  # type: ignore[arg-type]


@ClassInfo({"D-Bus Interface": _ROOT})  # type: ignore[call-arg, operator]
class _Application(QDBusAbstractAdaptor):
    Identity = Property(str, lambda _: tr("Hwamei"))
    DesktopEntry = _constant(str, "hwamei")
    CanQuit, CanRaise, HasTrackList = (_constant(bool, False) for _ in range(3))
    SupportedUriSchemes, SupportedMimeTypes = (_constant("QStringList", []) for _ in range(2))

    @Slot()
    def Raise(self) -> None:  # noqa: N802
        """Does nothing, as the protocol asks where CanRaise is false."""

    @Slot()
    def Quit(self) -> None:  # noqa: N802
        """Does nothing, as the protocol asks where CanQuit is false."""


@ClassInfo({"D-Bus Interface": _PLAYER})  # type: ignore[call-arg, operator]
class _Player(QDBusAbstractAdaptor):
    """A sentence counts as a track. A book's length is only an estimate, so there is no seeking by time."""

    def __init__(self, parent: QObject, control: Controls) -> None:
        super().__init__(parent)
        self.control = control

    PlaybackStatus = Property(str, lambda self: self.control.status)
    Metadata = Property(
        "QVariantMap",  # type: ignore[arg-type]
        lambda _: {"mpris:trackid": QDBusObjectPath("/app/hwamei/reading"), "xesam:title": tr("Reading aloud")},
    )
    Volume = Property(float, lambda self: self.control.volume, lambda self, value: self.control.set_volume(value))
    Rate = Property(float, lambda self: self.control.speed, lambda self, value: self.control.set_speed(value))
    MinimumRate, MaximumRate = (_constant(float, limit) for limit in SPEED_LIMITS)
    Position = _constant("qlonglong", 0)
    CanPlay, CanGoNext, CanGoPrevious = (Property(bool, lambda self: self.control.can_play) for _ in range(3))
    CanPause, CanControl, CanSeek = (_constant(bool, value) for value in (True, True, False))

    @Slot()
    def Play(self) -> None:  # noqa: N802
        self.control.play()

    @Slot()
    def Pause(self) -> None:  # noqa: N802
        self.control.pause()

    @Slot()
    def PlayPause(self) -> None:  # noqa: N802
        self.control.play_or_pause()

    @Slot()
    def Stop(self) -> None:  # noqa: N802
        self.control.stop()

    @Slot()
    def Next(self) -> None:  # noqa: N802
        self.control.step(1)

    @Slot()
    def Previous(self) -> None:  # noqa: N802
        self.control.step(-1)

    @Slot("qlonglong")
    def Seek(self, _offset_us: int) -> None:  # noqa: N802
        """Does nothing, as the protocol asks where CanSeek is false."""

    @Slot(QDBusObjectPath, "qlonglong")
    def SetPosition(self, _track: QDBusObjectPath, _position_us: int) -> None:  # noqa: N802
        """Does nothing, as the protocol asks where CanSeek is false."""
