"""Playing speech while it is still being made."""

import threading
import time
from collections import deque
from typing import NamedTuple, Self

import numpy as np
import soxr

from hwamei.audio.clip import Samples
from hwamei.audio.devices.streams import PERIOD_S, DeviceStream
from hwamei.errors import Cancelled, DeviceError
from hwamei.job import Job

# Closing a stream drops what the device still holds, and drivers understate how much that is.
_TAIL_S = 0.15


class _Delivery(NamedTuple):
    """A run of frames that the device was given."""

    heard_at_s: float
    first_frame: int
    frame_count: int


class Player:
    """Plays one queue of samples, and cannot be used again after `finish` or `stop`.

    One thread calls `put` and `finish`; any thread may use the rest. When the queue is empty, silence is played
    and the position stands still.
    """

    def __init__(self, rate_hz: int, device_name: str = "", *, queue_s: float = 30.0, volume: float = 1.0) -> None:
        self.rate_hz = rate_hz
        self._queue_s = queue_s
        self.volume = volume
        """A factor on the samples, from 0 to 1."""
        self._device_name = device_name
        self._control = threading.RLock()
        self._stream: DeviceStream | None = None
        self._resampler: soxr.ResampleStream | None = None
        self._device_rate_hz = 0
        self._paused = False
        self._stopped = False
        # Frames at the device's rate. `put` alone advances `_written` and `_fill` alone `_delivered`, so the
        # device's thread needs no lock. Frames stay in the ring until they were heard, for a pause to go back to.
        self._ring = np.zeros(0, np.float32)
        self._written = self._delivered = self._heard = 0
        self._deliveries: deque[_Delivery] = deque(maxlen=256)

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def position_s(self) -> float:
        """How much of what was put has been heard. It keeps its value after a stop or the loss of the device."""
        return self._heard_frames() / self._device_rate_hz if self._device_rate_hz else 0.0

    @property
    def buffered_s(self) -> float:
        """How long the sound in the queue and in the device will last."""
        return (self._written - self._heard_frames()) / self._device_rate_hz if self._device_rate_hz else 0.0

    def open(self) -> None:
        """Opens the device ahead of the first `put`, which gives Bluetooth headphones time to wake."""
        with self._control:
            if self._stream or self._stopped:
                return
            stream = DeviceStream("output", self._device_name, self._fill, self._device_rate_hz or None)
            if not self._device_rate_hz:
                self._ring = np.zeros(round((self._queue_s + stream.latency_s) * stream.rate_hz), np.float32)
                self._device_rate_hz = stream.rate_hz
                if stream.rate_hz != self.rate_hz:
                    self._resampler = soxr.ResampleStream(self.rate_hz, stream.rate_hz, 1)
            stream.start()
            self._stream = stream

    def put(self, samples: Samples, job: Job | None = None) -> None:
        """Queues samples, and waits while the queue is full. Raises what `check` raises."""
        if not self._device_rate_hz:
            self.open()
        self.check(job)
        samples = np.nan_to_num(np.asarray(samples, np.float32), posinf=0, neginf=0)
        self._enqueue(self._resampler.resample_chunk(samples) if self._resampler else samples, job)

    def finish(self, job: Job | None = None) -> None:
        """Waits until everything has been heard, then closes the device. Raises what `check` raises."""
        if self._resampler:
            self._enqueue(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True), job)
        while self._heard_frames() < self._written:
            self._wait(job)
        tail_end_s = time.perf_counter() + _TAIL_S
        while self._written and time.perf_counter() < tail_end_s:
            self._wait(job)
        self.stop()

    def check(self, job: Job | None = None) -> None:
        """Raises Cancelled after `stop`, or stops and raises it if `job` is cancelled; DeviceError on device loss."""
        if job and job.cancelled:
            self.stop()
        with self._control:
            if self._stopped:
                raise Cancelled
            # A device lost during a pause gets its second chance in `resume`.
            if self._stream and not self._paused and self._stream.lost:
                self._close_stream()
            if self._device_rate_hz and not self._stream and not self._paused:
                raise DeviceError("The speaker was lost. Reconnect it or choose another, then play again.")

    def stop(self) -> None:
        """Silences the speaker at once and closes it."""
        with self._control:
            self._stopped = True
            self._close_stream()

    def pause(self) -> None:
        with self._control:
            if self._paused:
                return
            self._paused = True
            if not self._stream:
                return
            self._halt(self._stream)
            try:
                # The device stays open, so that it is awake when the speech goes on.
                self._stream.start()
            except DeviceError:
                self._stream = None

    def resume(self) -> None:
        """Goes on from the last sound heard. Raises DeviceError, and stays paused, if the speaker has gone."""
        with self._control:
            if self._stream and self._stream.lost:
                self._close_stream()
            if self._device_rate_hz:
                self.open()
            self._paused = False

    def _enqueue(self, frames: Samples, job: Job | None) -> None:
        while len(frames):
            start = self._written % len(self._ring)
            room = len(self._ring) - (self._written - self._heard_frames())
            count = min(len(frames), room, len(self._ring) - start)
            self._ring[start : start + count] = np.clip(frames[:count], -1, 1)
            self._written += count
            frames = frames[count:]
            if len(frames) and count == room:
                self._wait(job)

    def _wait(self, job: Job | None) -> None:
        time.sleep(PERIOD_S)
        self.check(job)

    def _fill(self, block: Samples, heard_at_s: float) -> int:
        first = self._delivered
        count = 0 if self._paused else min(len(block), self._written - first)
        if count:
            frames = self._ring.take(np.arange(first, first + count), mode="wrap")
            block[:count] = frames[:, np.newaxis] * min(max(self.volume, 0.0), 1.0)
            self._deliveries.append(_Delivery(heard_at_s, first, count))
            self._delivered = first + count
        return count

    def _heard_frames(self) -> int:
        now_s = time.perf_counter()
        with self._control:
            for delivery in reversed(self._deliveries.copy()):
                if delivery.heard_at_s <= now_s:
                    elapsed = round((now_s - delivery.heard_at_s) * self._device_rate_hz)
                    self._heard = max(self._heard, delivery.first_frame + min(elapsed, delivery.frame_count))
                    break
            return self._heard

    def _halt(self, stream: DeviceStream) -> None:
        """Takes back what the device held but had not played."""
        heard = self._heard_frames()
        stream.halt()
        self._deliveries.clear()
        self._delivered = heard

    def _close_stream(self) -> None:
        if self._stream:
            self._halt(self._stream)
            self._stream.close()
            self._stream = None


class MonitoredPlayer(Player):
    """Plays on a second device too, and the loss of either is the loss of both. It is not for pausing."""

    def __init__(self, rate_hz: int, device_name: str, monitor_name: str) -> None:
        super().__init__(rate_hz, device_name)
        self._monitor = Player(rate_hz, monitor_name)

    def open(self) -> None:
        try:
            super().open()
            self._monitor.open()
        except DeviceError:
            self.stop()
            raise

    def put(self, samples: Samples, job: Job | None = None) -> None:
        super().put(samples, job)
        self._monitor.put(samples, job)

    def check(self, job: Job | None = None) -> None:
        super().check(job)
        self._monitor.check(job)

    def stop(self) -> None:
        super().stop()
        self._monitor.stop()
