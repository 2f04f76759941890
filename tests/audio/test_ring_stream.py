"""The player on a model of PortAudio under Windows, where a stream starts with all its buffers full of silence."""
# ruff: noqa: N802

import math
import time
from types import SimpleNamespace

import numpy as np
import pytest

from hwamei.audio.devices import streams
from hwamei.audio.devices.player import Player
from hwamei.errors import DeviceError
from support.virtual_audio import wait_until

RATE_HZ = 48_000
LOW_LATENCY_S = 0.09
SPEECH = np.linspace(0.1, 0.9, RATE_HZ, dtype=np.float32)


class PrimingPortAudio:
    """Stands in for the C library. Its one speaker plays only when it is told to."""

    def __init__(self, sounddevice):
        self._ffi, self._library = sounddevice._ffi, sounddevice._lib
        self.is_active = False

    def __getattr__(self, name):
        return getattr(self._library, name)

    def Pa_OpenStream(self, stream, _input, output, rate_hz, block_frames, _flags, callback, state):
        self._block_frames, self._callback, self._state = block_frames, callback, state
        self._info = SimpleNamespace(sampleRate=rate_hz, outputLatency=output.suggestedLatency)
        stream[0] = self._ffi.cast("void*", 1)
        return 0

    def Pa_GetStreamInfo(self, _):
        return self._info

    def Pa_StartStream(self, _):
        self._queued, self.is_active = np.zeros((round(self._info.outputLatency * RATE_HZ), 2), np.float32), True
        return 0

    def Pa_AbortStream(self, _):
        self.is_active = False
        return 0

    Pa_CloseStream = Pa_AbortStream

    def Pa_IsStreamActive(self, _):
        return int(self.is_active)

    def play(self, duration_s):
        """Returns what the right ear hears."""
        count = round(duration_s * RATE_HZ)
        times = self._ffi.new("PaStreamCallbackTimeInfo*", {"outputBufferDacTime": 1})
        blocks = np.ones((count // self._block_frames, self._block_frames, 2), np.float32)
        for block in blocks:
            self._callback(self._ffi.NULL, self._ffi.from_buffer(block), len(block), times, 0, self._state)
        heard, self._queued = np.split(np.concatenate([self._queued, *blocks]), [count])
        return heard[:, 1]


@pytest.fixture
def speaker(monkeypatch):
    sounddevice = streams._sounddevice()
    device = {"index": 0, "default_samplerate": RATE_HZ, "max_output_channels": 2}
    device["default_low_output_latency"] = LOW_LATENCY_S
    monkeypatch.setattr(sounddevice, "_lib", PrimingPortAudio(sounddevice))
    monkeypatch.setattr(sounddevice, "query_devices", lambda *_: device)
    monkeypatch.setattr(streams, "_find", lambda *_: device)
    monkeypatch.setattr(streams, "_BUFFER_STARTS_FULL", True)
    monkeypatch.setattr(streams, "_STALL_S", math.inf)
    return sounddevice._lib


@pytest.fixture
def player(speaker):
    with Player(RATE_HZ, "Speakers") as player:
        yield player


def wait_until_fed(player):
    ring_stream = player._stream._stream
    wait_until(lambda: ring_stream._ring.write_available == 0 and ring_stream._mixer._actions)


def test_the_first_word_waits_only_for_the_least_latency_and_a_busy_interpreter_leaves_no_gap(speaker, player):
    player.put(SPEECH)
    heard = []
    for _ in range(3):
        wait_until_fed(player)
        heard.append(speaker.play(0.3))
    silence, speech = np.split(np.concatenate(heard), [round(LOW_LATENCY_S * RATE_HZ)])
    assert not silence.any()
    assert np.array_equal(speech, SPEECH[: len(speech)])


def test_no_sound_is_lost_or_repeated_when_the_ring_runs_dry(speaker, player):
    player.put(SPEECH)
    heard = [np.zeros(1)]
    wait_until(lambda: heard.append(speaker.play(0.5)) or SPEECH[-1] in heard[-1])
    samples = np.concatenate(heard)
    assert np.array_equal(samples[samples != 0], SPEECH)


def test_the_position_allows_for_the_latency(speaker, player):
    put_at_s = time.perf_counter()
    player.put(SPEECH)
    wait_until_fed(player)
    assert player._deliveries[0].heard_at_s >= put_at_s + LOW_LATENCY_S


def test_a_pause_drops_what_the_ring_holds(speaker, player):
    player.put(SPEECH)
    wait_until_fed(player)
    player.pause()
    assert not speaker.play(0.5).any()


def test_a_speaker_that_stops_by_itself_is_lost(speaker, player):
    speaker.is_active = False
    wait_until(lambda: player._stream.lost)
    with pytest.raises(DeviceError, match="speaker was lost"):
        player.put(SPEECH)
