"""The last touches to a sentence. None depends on how the sound is cut into blocks."""

from collections.abc import Iterable, Iterator

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, Floats

_TARGET_RMS = 0.1
_SPEECH_RANGE_DB = 35
_LIMITER_KNEE, _LIMITER_CEILING = 0.8, 0.99
_FADE_SAMPLES = RATE_HZ // 200
_SHELF_DB = 8
_SHELF_TAPS = 33
_SHELF_CORNER_HZ = 2000


def levelling_gain(samples: Samples) -> float:
    """What brings the speech in `samples` to -20 dBFS RMS, whatever the length of its pauses."""
    power = np.mean(samples.reshape(-1, FRAME_SAMPLES) ** 2, axis=1)
    speech = power[power >= np.percentile(power, 95) * 10 ** (-_SPEECH_RANGE_DB / 10)]
    return _TARGET_RMS / max(float(np.sqrt(speech.mean())), 1e-4)


def finished(
    blocks: Iterable[Samples], length: int, gain: float, brightness: float, gain_db: Floats | None = None
) -> Iterator[Samples]:
    """Levels, shelves, fades and limits blocks of `length` samples in all. `gain_db` has a value for each frame."""
    position = 0
    blocks = _shelved(blocks, brightness) if brightness else blocks
    if gain_db is not None and gain_db.any():
        blocks, gain = _amplified(blocks, (gain * 10 ** (gain_db / 20)).astype(np.float32)), 1
    for block in blocks:
        index = np.arange(position, position + len(block))
        fade = np.minimum(np.minimum(index, length - 1 - index) / _FADE_SAMPLES, 1)
        position += len(block)
        if len(block):
            yield _limited((block * fade * gain).astype(np.float32))


def _amplified(blocks: Iterable[Samples], gains: Floats) -> Iterator[Samples]:
    """Applies a gain to each frame, but no more than its peak allows. It looks one frame ahead."""
    gains, held, first = gains.copy(), np.zeros(0, np.float32), 0
    for block in blocks:
        held = np.concatenate([held, block])
        count = len(held) // FRAME_SAMPLES
        peaks = np.abs(held[: count * FRAME_SAMPLES]).reshape(count, FRAME_SAMPLES).max(axis=1)
        gains[first : first + count] = np.minimum(gains[first : first + count], _LIMITER_KNEE / np.maximum(peaks, 1e-6))
        ready = count if first + count == len(gains) else max(0, count - 1)
        edges = np.minimum(np.append(gains[0], gains), np.append(gains, gains[-1]))
        curve = np.interp(first + np.arange(ready * FRAME_SAMPLES) / FRAME_SAMPLES, np.arange(len(edges)), edges)
        yield (held[: len(curve)] * curve).astype(np.float32)
        held, first = held[len(curve) :], first + ready


def _shelved(blocks: Iterable[Samples], brightness: float) -> Iterator[Samples]:
    """Raises or lowers the treble. Speech has little of its power there, so the level hardly moves."""
    offsets = np.arange(_SHELF_TAPS) - _SHELF_TAPS // 2
    bass = np.sinc(2 * _SHELF_CORNER_HZ / RATE_HZ * offsets) * np.hanning(_SHELF_TAPS)
    bass /= bass.sum()
    taps = (bass + 10 ** (brightness * _SHELF_DB / 20) * ((offsets == 0) - bass)).astype(np.float32)
    history = np.zeros(_SHELF_TAPS - 1, np.float32)
    for block in filter(len, blocks):
        joined = np.concatenate([history, block])
        history = joined[-len(history) :]
        yield np.convolve(joined, taps, "valid").astype(np.float32)


def _limited(samples: Samples) -> Samples:
    room = _LIMITER_CEILING - _LIMITER_KNEE
    loud = np.abs(samples) > _LIMITER_KNEE
    excess = np.abs(samples[loud]) - _LIMITER_KNEE
    samples[loud] = np.sign(samples[loud]) * (_LIMITER_KNEE + room * np.tanh(excess / room))
    return samples
