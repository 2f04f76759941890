"""Records from a microphone, and measures its level."""

from collections.abc import Callable
from typing import Self

import numpy as np

from hwamei.audio.channels import to_mono
from hwamei.audio.clip import Clip, Samples
from hwamei.audio.devices.streams import DeviceStream
from hwamei.errors import DeviceError, Message
from hwamei.job import Job

_LONGEST_RECORDING_S = 120

_POLL_S = 0.03
_LEVEL_WINDOW_S = 0.1
# A Bluetooth headset sends zeros for over a second while it switches its microphone on.
_ZEROS_ALLOWED_S = 2.5


class Microphone:
    """Records from one device, for any thread. A recording stays until the next `start`, even if the device is lost."""

    def __init__(self, device_name: str = "") -> None:
        self._device_name = device_name
        self._stream: DeviceStream | None = None
        self._rate_hz = 48_000
        self._frames: Samples = np.zeros((0, 1), np.float32)
        self._frame_count = 0
        self._is_recording = False
        self._recent: Samples = np.zeros(0, np.float32)
        self._listened_s = 0.0
        self._heard_anything = False
        self._lost = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def duration_s(self) -> float:
        return self._frame_count / self._rate_hz

    @property
    def level(self) -> float:
        """The peak of the last tenth of a second, from 0 to 1."""
        return min(1.0, float(np.abs(self._recent).max(initial=0))) if self._stream else 0.0

    @property
    def is_open(self) -> bool:
        return self._stream is not None

    def open(self) -> DeviceStream:
        """Opens the device for `level` and `check`, without recording. Raises DeviceError."""
        if (stream := self._stream) and not stream.lost:
            return stream
        self._close_stream()
        stream = DeviceStream("input", self._device_name, lambda block, _: self._store(block, rate_hz))
        rate_hz = stream.rate_hz
        self._recent, self._listened_s = self._recent[:0], 0.0
        self._heard_anything = self._lost = False
        stream.start()
        self._stream = stream
        return stream

    def start(self) -> None:
        """Begins a new recording. If the device cannot be opened, it raises DeviceError and keeps the last one."""
        if self._is_recording:
            self._close_stream()
        stream = self.open()
        self._frame_count = 0
        self._frames = np.zeros((_LONGEST_RECORDING_S * stream.rate_hz, stream.channel_count), np.float32)
        self._rate_hz = stream.rate_hz
        self._listened_s, self._heard_anything, self._is_recording = 0.0, False, True

    def stop(self) -> Clip:
        """Closes the device and gives the recording. It never raises."""
        self._close_stream()
        return self.recorded()

    def recorded(self) -> Clip:
        """The recording so far, mono at the device's own rate."""
        return Clip(to_mono(self._frames[: self._frame_count], self._rate_hz).copy(), self._rate_hz)

    def waveform(self, step_s: float = 0.05) -> Samples:
        """The peak of each `step_s` of the recording so far."""
        step = max(1, round(step_s * self._rate_hz))
        frames = self._frames[: self._frame_count // step * step]
        steps = frames.reshape(-1, step * frames.shape[1])
        return np.asarray(np.maximum(steps.max(axis=1), -steps.min(axis=1)), np.float32)

    def check(self) -> None:
        """Raises DeviceError if the device was lost or gives only zeros. Call it now and then while recording."""
        if (stream := self._stream) and stream.lost:
            self._close_stream()
        if self._lost:
            raise DeviceError("The microphone was lost. Reconnect it or choose another, then record again.")
        if self._listened_s >= _ZEROS_ALLOWED_S and not self._heard_anything:
            raise DeviceError(
                "The microphone gives only silence. Unmute it, allow Hwamei to use it in the system's privacy "
                "settings, or choose another."
            )

    def record(self, duration_s: float, job: Job) -> Clip:
        """Records for that long, with progress."""
        duration_s = min(duration_s, _LONGEST_RECORDING_S)

        def is_done() -> bool:
            job.report(Message("Recording"), min(self.duration_s, duration_s), duration_s)
            return self.duration_s >= duration_s

        return self.record_until(is_done, job).between(0, duration_s)

    def record_until(self, is_done: Callable[[], bool], job: Job) -> Clip:
        """Records and closes the device. If that is lost part way, it says so and gives what it has heard."""
        with self:
            try:
                while not is_done():
                    job.sleep(_POLL_S)
                    self.check()
            except DeviceError:
                if not self._heard_anything:
                    raise
                seconds = int(self.duration_s)
                job.notify(Message("The microphone was lost after {seconds} s. That much is kept.", seconds=seconds))
        return self.recorded()

    def _store(self, block: Samples, rate_hz: int) -> int:
        window = round(_LEVEL_WINDOW_S * rate_hz) * block.shape[1]
        self._recent = np.concatenate([self._recent, block.ravel()])[-window:]
        self._heard_anything = self._heard_anything or bool(block.any())
        self._listened_s += len(block) / rate_hz
        if self._is_recording:
            start = self._frame_count
            kept = block[: len(self._frames) - start]
            self._frames[start : start + len(kept)] = kept
            self._frame_count = start + len(kept)
        return len(block)

    def _close_stream(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            self._lost = stream.lost
            stream.close()
        self._is_recording = False
