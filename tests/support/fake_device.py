"""A microphone and a speaker that need no sound server, and never leave a busy machine behind.

Their clock is a timer of the window's own, so no sound passes while a test is between two steps, and only a few ticks
between two looks of the window at its player. A recording also waits for the worker that decides when it ends.
"""

import threading
import time

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import Qt, QTimer

from hwamei.audio.devices import microphone, player, routing, streams
from hwamei.errors import DeviceError

RATE_HZ = 24_000
_TICK_MS = 5
_MOST_UNWATCHED_TICKS = 7


class FakeDevices:
    def __init__(self):
        self.speed = 10
        """Seconds of sound in each real second, at most."""
        self.connected = True
        self.spoken = np.zeros(0, np.float32)
        """What the microphone hears once it is opened, and again when a recording starts. Silence follows."""
        self.played = []
        self.opened = []
        self.streams = set()
        """Those that are open. One that has played nothing yet may outlast a Stop, until its worker closes it."""
        self.lock = threading.RLock()
        self.clock = QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)

    @property
    def heard(self):
        """All that the speaker has played, without its silence."""
        samples = np.concatenate([np.zeros(0, np.float32), *self.played])
        return samples[samples != 0]

    def open(self, direction, name, handle_block, rate_hz=None):
        if not self.connected:
            raise DeviceError("No speaker was found. Connect one and try again, or save the speech to a file.")
        self.opened.append((direction, name))
        return _Stream(self, direction, handle_block)

    def tick(self):
        with self.lock:
            for stream in list(self.streams) if self.connected else ():
                stream.pass_block(round(_TICK_MS / 1000 * self.speed * RATE_HZ))


class _Stream:
    rate_hz, channel_count, latency_s = RATE_HZ, 1, 0.0

    def __init__(self, owner, direction, handle_block):
        self._owner = owner
        self._direction = direction
        self._handle_block = handle_block
        self._is_running = self.is_recorded = False
        self._unwatched_ticks = self.done = 0
        owner.streams.add(self)

    @property
    def lost(self):
        self._unwatched_ticks = 0
        return not self._owner.connected

    def start(self):
        self._is_running = True

    def halt(self):
        with self._owner.lock:
            self._is_running = False

    def close(self):
        self.halt()
        self._owner.streams.discard(self)

    def pass_block(self, frame_count):
        if not self._is_running or (self.is_recorded and self._unwatched_ticks >= _MOST_UNWATCHED_TICKS):
            return
        self._unwatched_ticks += 1
        block = np.zeros((frame_count, 1), np.float32)
        if self._direction == "input":
            spoken = self._owner.spoken[self.done : self.done + frame_count]
            block[: len(spoken), 0] = spoken
        # As if all of the block had been heard already.
        self._handle_block(block, time.perf_counter() - frame_count / RATE_HZ)
        if self._direction == "output" and block.any():
            self._owner.played.append(block[:, 0])
        self.done += frame_count


@pytest.fixture
def fake_devices(qapp, monkeypatch):
    fake, start = FakeDevices(), microphone.Microphone.start

    def start_recording(recorder):
        with fake.lock:
            start(recorder)
            recorder._stream.done, recorder._stream.is_recorded = 0, True

    monkeypatch.setattr(player, "DeviceStream", fake.open)
    monkeypatch.setattr(player, "_TAIL_S", 0)
    monkeypatch.setattr(microphone, "DeviceStream", fake.open)
    monkeypatch.setattr(microphone.Microphone, "start", start_recording)
    monkeypatch.setattr(streams, "refresh", lambda: None)
    monkeypatch.setattr(streams, "microphones", lambda: ["Desk"] * fake.connected)
    monkeypatch.setattr(streams, "speakers", lambda: ["Desk", "Headset"] * fake.connected)
    monkeypatch.setattr(streams, "default_speaker", lambda: "Desk" * fake.connected)
    monkeypatch.setattr(routing, "sinks", list)
    fake.clock.timeout.connect(fake.tick)
    fake.clock.start()
    yield fake
    shiboken6.delete(fake.clock)
