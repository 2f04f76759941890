"""A microphone and a speaker that run faster than real time and need no sound server."""

import threading
import time

import numpy as np
import pytest

from hwamei.audio.devices import microphone, player, routing, streams
from hwamei.errors import DeviceError

RATE_HZ = 24_000
_TICK_S = 0.005


class FakeDevices:
    def __init__(self):
        self.speed = 10
        """Seconds of sound in each real second."""
        self.connected = True
        self.spoken = np.zeros(0, np.float32)
        """What the microphone hears once it is opened, and again after each tone. Silence follows."""
        self.played = []
        self.opened = []
        self.streams = set()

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


class _Stream:
    rate_hz, channel_count, latency_s = RATE_HZ, 1, 0.0

    def __init__(self, owner, direction, handle_block):
        self._owner = owner
        self._direction = direction
        self._handle_block = handle_block
        self._halted = threading.Event()
        self._thread = None
        self.done = 0
        owner.streams.add(self)

    @property
    def lost(self):
        return not self._owner.connected

    def start(self):
        self._halted.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def halt(self):
        self._halted.set()
        if self._thread:
            self._thread.join()

    def close(self):
        self.halt()
        self._owner.streams.discard(self)
        for other in list(self._owner.streams):
            other.done = 0

    def _run(self):
        while not self._halted.wait(_TICK_S) and not self.lost:
            block = np.zeros((round(_TICK_S * self._owner.speed * RATE_HZ), 1), np.float32)
            if self._direction == "input":
                spoken = self._owner.spoken[self.done : self.done + len(block)]
                block[: len(spoken), 0] = spoken
            # As if all of the block had been heard already.
            self._handle_block(block, time.perf_counter() - len(block) / RATE_HZ)
            if self._direction == "output" and block.any():
                self._owner.played.append(block[:, 0])
            self.done += len(block)


@pytest.fixture
def fake_devices(monkeypatch):
    fake = FakeDevices()
    monkeypatch.setattr(player, "DeviceStream", fake.open)
    monkeypatch.setattr(player, "_TAIL_S", 0)
    monkeypatch.setattr(microphone, "DeviceStream", fake.open)
    monkeypatch.setattr(streams, "refresh", lambda: None)
    monkeypatch.setattr(streams, "microphones", lambda: ["Desk"] * fake.connected)
    monkeypatch.setattr(streams, "speakers", lambda: ["Desk", "Headset"] * fake.connected)
    monkeypatch.setattr(streams, "default_speaker", lambda: "Desk" * fake.connected)
    monkeypatch.setattr(routing, "sinks", list)
    return fake
