"""The tones that tell a reader when the microphone begins to record and when it has stopped."""

import contextlib
from collections.abc import Callable

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.audio.contour import runs
from hwamei.audio.devices.microphone import Microphone
from hwamei.audio.devices.player import Player
from hwamei.errors import DeviceError
from hwamei.job import Job

# Above the strong harmonics of a voice, so that it can be told from speech.
START_HZ = (1568.0,)
STOP_HZ = (1175.0, 784.0)

_RATE_HZ = 24_000
_NOTE_S, _FADE_S, _PEAK = 0.16, 0.015, 0.2
_FRAME_S = 0.02
_LATEST_S = 1.0
_TONE_WIDTH_HZ, _TONE_SHARE = 80, 0.6
_LEAST_FRAMES, _MARGIN_FRAMES = 5, 2


def tone(notes_hz: tuple[float, ...]) -> Clip:
    times_s = np.arange(round(_NOTE_S * _RATE_HZ)) / _RATE_HZ
    envelope = _PEAK * np.sin(np.pi / 2 * np.minimum(np.minimum(times_s, _NOTE_S - times_s) / _FADE_S, 1)) ** 2
    notes = [envelope * np.sin(2 * np.pi * note_hz * times_s) for note_hz in notes_hz]
    return Clip(np.concatenate(notes).astype(np.float32), _RATE_HZ)


def play_tone(notes_hz: tuple[float, ...], speaker: str, volume: float, job: Job) -> None:
    """Plays the notes and waits until they are heard. Recording needs no speaker, so the lack of one is no error."""
    with contextlib.suppress(DeviceError), Player(_RATE_HZ, speaker, queue_s=1, volume=volume) as player:
        player.put(tone(notes_hz).samples, job)
        player.finish(job)


def record_after_tone(
    microphone: Microphone, speaker: str, volume: float, is_done: Callable[[], bool], job: Job
) -> Clip:
    """Plays the start tone, and records until `is_done`. If the microphone is lost, what it heard is kept."""
    try:
        microphone.open()  # First, so that the tone means that it is listening.
        play_tone(START_HZ, speaker, volume, job)
        return after_start_tone(microphone.recorded() if is_done() else microphone.record_until(is_done, job))
    finally:
        microphone.stop()


def after_start_tone(recording: Clip) -> Clip:
    """Cuts the start tone off a recording, which it can reach through a late wireless speaker or a room's echo."""
    size = round(_FRAME_S * recording.rate_hz)
    head = recording.between(0, _LATEST_S).samples
    frames = head[: len(head) // size * size].reshape(-1, size)
    powers = np.square(np.abs(np.fft.rfft(frames * np.hanning(size))))
    frequencies_hz = np.fft.rfftfreq(size, 1 / recording.rate_hz)
    near, above_hum = np.abs(frequencies_hz - START_HZ[0]) < _TONE_WIDTH_HZ, frequencies_hz > 2 * _TONE_WIDTH_HZ
    is_tone = powers[:, near].sum(axis=1) > _TONE_SHARE * powers[:, above_hum].sum(axis=1)
    ends = [end for first, end in runs(is_tone) if first == 0 or end - first >= _LEAST_FRAMES]
    # A whine that never stops is the room's own.
    if not ends or ends[-1] == len(frames):
        return recording
    return Clip(recording.samples[(ends[-1] + _MARGIN_FRAMES) * size :], recording.rate_hz)
