"""Finding and opening microphones and speakers. PortAudio is loaded on first use, since it may be missing."""

import contextlib
import logging
import re
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.devices.pulse_stream import PULSE_PREFIX, PulseStream
from hwamei.audio.devices.ring_stream import RingStream
from hwamei.errors import DeviceError
from hwamei.system import libraries

Direction = Literal["input", "output"]
BlockHandler = Callable[[Samples, float], int]
"""Gets a block with one column per channel and, for output, the `time.perf_counter` at which it will be heard.

It returns how many frames it took or filled. Output may fill fewer than there is room for.
"""

# An import can hold the interpreter's lock for 0.2 s, so a buffer must last longer, and no callback is in Python.
_BUFFER_S = 0.3
_BUFFER_STARTS_FULL = sys.platform != "linux"
_BLOCK_S = 0.025
PERIOD_S = 0.01
"""How often sound is moved to or from a device."""
LOW_WATER_S = 0.12
"""A speaker that holds less than this is given silence. New sound has to wait behind that, so it is kept short."""
_CLOCK_PULL = 0.02
_PULSE_RATE_HZ = 48_000
_STALL_S = 4.0
_ALSA_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")
_SELF_UPDATING_DEFAULT = "default"
"""ALSA's name for wherever the sound server plays or listens now."""

_log = logging.getLogger(__name__)

# PortAudio is not thread-safe, and starting it afresh frees every open stream.
_lock = threading.RLock()
_open_streams: set["DeviceStream"] = set()


def microphones() -> list[str]:
    """Lists the microphones by name. Raises DeviceError if PortAudio is missing."""
    return list(_devices("input"))


def speakers() -> list[str]:
    """Lists the speakers by name. Raises DeviceError if PortAudio is missing."""
    return list(_devices("output"))


def default_speaker() -> str:
    """Returns the name of the speaker that the system prefers now, or an empty text if there is none."""
    with _lock:
        _refresh_default("output")
        default_index = _sounddevice().default.device["output"]
        return next((name for name, device in _devices("output").items() if device["index"] == default_index), "")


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
    """An open device, at its own rate. `handle_block` runs on the stream's own thread and must only copy."""

    def __init__(self, direction: Direction, name: str, handle_block: BlockHandler, rate_hz: int | None = None) -> None:
        self._handle_block = handle_block
        self._direction = direction
        self._pump: threading.Thread | None = None
        self._halted = threading.Event()
        self.lost = False
        """A device that goes away may raise an error, or just stop taking and giving sound."""
        with _lock:
            if not name:
                _refresh_default(direction)
            try:
                self._stream = self._open(name, rate_hz)
            except DeviceError:
                refresh()
                self._stream = self._open(name, rate_hz)
            _open_streams.add(self)
            self.rate_hz = round(self._stream.samplerate)
            self.channel_count = int(self._stream.channels)
        self._delay_s = self._stream.delay_s if isinstance(self._stream, RingStream) else 0.0
        self.latency_s = float(self._stream.latency) + self._delay_s
        self._capacity_frames = round(self._stream.latency * self.rate_hz)
        self._has_sounded = False
        self._runs_dry_at_s = 0.0

    def start(self) -> None:
        with _lock:
            try:
                self._stream.start()
            except _sounddevice().PortAudioError as error:
                self.close()
                raise _cannot_open(self._direction) from error
            self.lost, self._runs_dry_at_s = False, 0.0
            self._halted.clear()
            self._pump = threading.Thread(target=self._run, name="hwamei-sound", daemon=True)
            self._pump.start()

    def halt(self) -> None:
        """Stops at once and drops what the device has buffered."""
        with _lock:
            self._halted.set()
            if self._pump:
                self._pump.join()
                self._pump = None
            if self in _open_streams:
                self._stream.abort(ignore_errors=True)

    def close(self) -> None:
        with _lock:
            self.halt()
            if self in _open_streams:
                self._stream.close(ignore_errors=True)
                _open_streams.remove(self)

    def _open(self, name: str, rate_hz: int | None) -> Any:
        if self._direction == "output" and name.startswith(PULSE_PREFIX):
            try:
                return PulseStream(name.removeprefix(PULSE_PREFIX), rate_hz or _PULSE_RATE_HZ, _BUFFER_S, _BLOCK_S)
            except OSError as error:
                raise _cannot_open(self._direction) from error
        sounddevice = _sounddevice()
        device = _find(self._direction, name)
        rate_hz = rate_hz or round(device["default_samplerate"])
        if self._direction == "input":
            # sounddevice's own way of making an array is deprecated in NumPy 2.5.
            stream_type = sounddevice.RawInputStream
        else:
            stream_type = RingStream if _BUFFER_STARTS_FULL else sounddevice.OutputStream
        try:
            return stream_type(
                device=device["index"],
                samplerate=rate_hz,
                # In mono, some systems use the left side only: one ear, or the wrong socket of an interface.
                channels=min(2, device[f"max_{self._direction}_channels"]),
                latency=_BUFFER_S,
                blocksize=round(_BLOCK_S * rate_hz),
            )
        except sounddevice.PortAudioError as error:
            raise _cannot_open(self._direction) from error

    def _run(self) -> None:
        """Moves no more than the device is ready for, so it never waits inside PortAudio and can always be halted."""
        move = self._read if self._direction == "input" else self._write
        # Counted in rounds and not by the clock, so that a suspended or starved process does not blame the device.
        idle_rounds = 0
        try:
            while idle_rounds * PERIOD_S < _STALL_S:
                idle_rounds = 0 if move() else idle_rounds + 1
                if self._halted.wait(PERIOD_S):
                    return
        except Exception:
            # Whatever ends this thread must count as a loss, or its owner would wait for ever.
            _log.info("A sound device failed.", exc_info=True)
        self.lost = True

    def _read(self) -> bool:
        if ready_frames := self._stream.read_available:
            samples = np.frombuffer(self._stream.read(ready_frames)[0], np.float32)
            self._handle_block(samples.reshape(-1, self.channel_count), 0.0)
        return bool(ready_frames)

    def _write(self) -> bool:
        room_frames, now_s = self._stream.write_available, time.perf_counter()
        self._capacity_frames = max(self._capacity_frames, room_frames)
        # What a device holds is reckoned by the clock: its room changes in coarse steps, and is overstated at first.
        held_s = self._runs_dry_at_s - now_s
        if held_s <= 0:
            held_s = (self._capacity_frames - room_frames) / self.rate_hz
        block = np.zeros((room_frames, self.channel_count), np.float32)
        count = self._handle_block(block, now_s + held_s + self._delay_s)
        self._has_sounded = self._has_sounded or count > 0
        if not self._has_sounded:
            return True
        # A device that runs dry may keep back its last period, or repeat it.
        count = max(count, min(room_frames, round((LOW_WATER_S - held_s) * self.rate_hz)))
        if count:
            self._stream.write(block[:count])
            held_s += count / self.rate_hz
            if count == room_frames:
                # The device's clock drifts from the computer's. Whenever it is full, the truth is known.
                full_s = self._capacity_frames / self.rate_hz
                held_s = max(full_s, held_s + _CLOCK_PULL * (full_s - held_s))
            self._runs_dry_at_s = now_s + held_s
        return count > 0


def _refresh_default(direction: Direction) -> None:
    # PortAudio's list of devices, and its idea of the default one, are as old as its start.
    if _SELF_UPDATING_DEFAULT not in _devices(direction):
        refresh()


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        if sys.platform != "linux":
            raise DeviceError("The PortAudio library does not load. Install Hwamei again.") from error
        raise DeviceError(
            "Recording and playing need the PortAudio library. To install it, run: {command}",
            command=libraries.install_line([libraries.LIBRARIES["libportaudio.so.2"]]),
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
