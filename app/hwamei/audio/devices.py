"""Finding and opening microphones and speakers. PortAudio is loaded on first use, since it may be missing."""

import contextlib
import re
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Literal

from hwamei import system_libraries
from hwamei.audio.clip import Samples
from hwamei.errors import DeviceError

Direction = Literal["input", "output"]
BlockHandler = Callable[[Samples, float], None]
"""Gets a block with one column per channel, and for output the `time.perf_counter` at which it will be heard."""

# The callback needs the interpreter's lock, which an import can hold for 0.2 s. A shorter buffer then runs dry.
_BUFFER_S = 0.3
_BLOCK_S = 0.025
_STALL_S = 4.0
_ALSA_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")

# PortAudio is not thread-safe, and starting it afresh frees every open stream.
_lock = threading.RLock()
_open_streams: set["DeviceStream"] = set()


def microphones() -> list[str]:
    """Raises DeviceError if PortAudio is missing."""
    return list(_devices("input"))


def speakers() -> list[str]:
    """Raises DeviceError if PortAudio is missing."""
    return list(_devices("output"))


def refresh() -> None:
    """Looks for devices that were plugged in or out. It does nothing while one is recording or playing."""
    with _lock:
        sounddevice = _sounddevice()
        if not _open_streams:
            with contextlib.suppress(sounddevice.PortAudioError):
                sounddevice._terminate()
            with contextlib.suppress(sounddevice.PortAudioError):
                sounddevice._initialize()


class DeviceStream:
    """An open device, at its own rate. `handle_block` runs on the device's thread and must only copy."""

    def __init__(self, direction: Direction, name: str, handle_block: BlockHandler, rate_hz: int | None = None) -> None:
        self._handle_block = handle_block
        self._direction = direction
        self._running = False
        self._ended = False
        self._stalled_s = 0.0
        self._checked_at_s = time.perf_counter()
        with _lock:
            try:
                self._stream = self._open(name, rate_hz)
            except DeviceError:
                # PortAudio's list of devices is as old as its start.
                refresh()
                self._stream = self._open(name, rate_hz)
            _open_streams.add(self)
            self.rate_hz = round(self._stream.samplerate)
            self.channel_count = int(self._stream.channels)
            self.latency_s = float(self._stream.latency)

    @property
    def lost(self) -> bool:
        """A device that goes away raises nothing: its stream ends unasked, or just stops calling back."""
        now_s = time.perf_counter()
        # Counted in small steps, so that a suspended or starved process does not blame the device.
        self._stalled_s += min(now_s - self._checked_at_s, 0.2)
        self._checked_at_s = now_s
        return self._running and (self._ended or self._stalled_s > _STALL_S)

    def start(self) -> None:
        with _lock:
            self._ended, self._stalled_s = False, 0.0
            try:
                self._stream.start()
            except _sounddevice().PortAudioError as error:
                self.close()
                raise _cannot_open(self._direction) from error
            self._running = True

    def halt(self) -> None:
        """Stops at once and drops what the device has buffered."""
        with _lock:
            self._running = False
            if self in _open_streams:
                self._stream.abort(ignore_errors=True)

    def close(self) -> None:
        with _lock:
            self.halt()
            if self in _open_streams:
                self._stream.close(ignore_errors=True)
                _open_streams.remove(self)

    def _open(self, name: str, rate_hz: int | None) -> Any:
        sounddevice = _sounddevice()
        device = _find(self._direction, name)
        rate_hz = rate_hz or round(device["default_samplerate"])
        stream_type = sounddevice.InputStream if self._direction == "input" else sounddevice.OutputStream
        try:
            return stream_type(
                device=device["index"],
                samplerate=rate_hz,
                # In mono, some systems use the left side only: one ear, or the wrong socket of an interface.
                channels=min(2, device[f"max_{self._direction}_channels"]),
                dtype="float32",
                latency=_BUFFER_S,
                blocksize=round(_BLOCK_S * rate_hz),
                callback=self._on_block,
                finished_callback=self._on_ended,
            )
        except sounddevice.PortAudioError as error:
            raise _cannot_open(self._direction) from error

    def _on_block(self, block: Samples, _frame_count: int, times: Any, _status: object) -> None:
        self._stalled_s = 0.0
        delay_s = times.outputBufferDacTime - times.currentTime
        # Some drivers leave these times at zero.
        is_plausible = times.outputBufferDacTime > 0 and 0 <= delay_s < 2
        self._handle_block(block, time.perf_counter() + (delay_s if is_plausible else self.latency_s))

    def _on_ended(self) -> None:
        self._ended = True


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        if sys.platform != "linux":
            raise DeviceError("The PortAudio library does not load. Install Hwamei again.") from error
        raise DeviceError(
            "Recording and playing need the PortAudio library. To install it, run: {command}",
            command=system_libraries.install_line([system_libraries.LIBRARIES["libportaudio.so.2"]]),
        ) from error
    except Exception as error:  # PortAudioError, whose class cannot be had from a module that failed to import.
        raise DeviceError(
            "The sound system did not start: {reason}. Restart it and try again.", reason=error
        ) from error
    return sounddevice


def _devices(direction: Direction) -> dict[str, Any]:
    """By name. Windows lists each device once per driver model, so those of the default model come first and alone."""
    with _lock:
        sounddevice = _sounddevice()
        try:
            usable = [device for device in sounddevice.query_devices() if device[f"max_{direction}_channels"] > 0]
            preferred = [device for device in usable if device["hostapi"] == sounddevice.default.hostapi]
        except sounddevice.PortAudioError:
            return {}
    by_name: dict[str, Any] = {}
    for device in preferred or usable:
        # Card numbers change with the order of plugging in, which a remembered name has to survive.
        name = _ALSA_CARD_NUMBER.sub("", device["name"])
        twins = (f"{name} ({number})" for number in range(2, len(usable) + 2))
        by_name[name if name not in by_name else next(twin for twin in twins if twin not in by_name)] = device
    return by_name


def _find(direction: Direction, name: str) -> Any:
    devices = _devices(direction)
    if name in devices:
        return devices[name]
    if name and devices:
        raise DeviceError("The sound device {name} is not connected. Plug it in or choose another.", name=name)
    if not devices and direction == "input":
        raise DeviceError("No microphone was found. Connect one and try again, or use a recorded file.")
    if not devices:
        raise DeviceError("No speaker was found. Connect one and try again, or save the speech to a file.")
    default_index = _sounddevice().default.device[direction]
    return min(devices.values(), key=lambda device: device["index"] != default_index)


def _cannot_open(direction: Direction) -> DeviceError:
    # PortAudio's own words mislead: a stopped sound server is an "illegal combination of I/O devices".
    if direction == "input":
        return DeviceError("The microphone cannot be opened. Check that it is connected, allowed and not in use.")
    return DeviceError("The speaker cannot be opened. Check that it is connected and not in use, or choose another.")
