"""A fake recording that needs no model: vowels, hisses and pauses in the rhythm of speech, with no words."""

import numpy as np

from hwamei.audio.clip import Clip

_VOWEL_FORMANTS_HZ = [(730, 1090, 2440), (270, 2290, 3010), (530, 1840, 2480), (570, 840, 2410), (300, 870, 2240)]
_ROOM_NOISE = 1e-4


def made_speech(duration_s=14.0, rate_hz=24_000, pitch_hz=120.0, seed=0):
    """Phrases of about two seconds with 0.4 s between them. It peaks at 0.5."""
    random = np.random.default_rng(seed)
    count = round(duration_s * rate_hz)
    pieces = [np.zeros(rate_hz // 10)]
    while sum(map(len, pieces)) < count:
        for _ in range(random.integers(6, 10)):
            pieces += [_hiss(random, rate_hz), _vowel(random, rate_hz, pitch_hz)]
        pieces.append(np.zeros(round(0.4 * rate_hz)))
    samples = np.concatenate(pieces)[:count]
    samples = 0.5 * samples / max(np.abs(samples).max(initial=0), 1e-9) + random.normal(0, _ROOM_NOISE, count)
    return Clip(samples.astype(np.float32), rate_hz)


def with_noise(clip, snr_db, seed=0):
    """Adds white noise, `snr_db` below the clip's mean power."""
    noise = np.random.default_rng(seed).normal(0, clip.samples.std() * 10 ** (-snr_db / 20), len(clip.samples))
    return Clip((clip.samples + noise).astype(np.float32), clip.rate_hz)


def in_a_room(clip):
    """Adds an echo that is 6 dB below the direct sound, and dies away by 60 dB in half a second."""
    time_s = np.arange(clip.rate_hz // 2) / clip.rate_hz
    response = np.random.default_rng(0).normal(size=len(time_s)) * 10 ** (-6 * time_s) * (time_s > 0.004)
    response *= 0.5 / np.linalg.norm(response)
    response[0] = 1
    size = len(clip.samples) + len(response)
    samples = np.fft.irfft(np.fft.rfft(clip.samples, size) * np.fft.rfft(response, size), size)
    return Clip(samples[: len(clip.samples)].astype(np.float32), clip.rate_hz)


def _vowel(random, rate_hz, pitch_hz):
    count = round(random.uniform(0.14, 0.26) * rate_hz)
    start_hz = pitch_hz * random.uniform(0.9, 1.15)
    cycles = np.cumsum(np.linspace(start_hz, start_hz * random.uniform(0.93, 1.05), count)) / rate_hz
    harmonics = np.arange(1, min(4_000, 0.45 * rate_hz) // start_hz)
    formants_hz = _VOWEL_FORMANTS_HZ[random.integers(len(_VOWEL_FORMANTS_HZ))]
    resonance = 0.15 + sum(1 / np.hypot(1, (harmonics * start_hz - formant) / 90) for formant in formants_hz)
    one_cycle = (resonance / harmonics**0.8) @ np.sin(np.outer(harmonics, np.linspace(0, 2 * np.pi, 1025)))
    wave = np.interp(cycles % 1 * 1024, np.arange(1025), one_cycle / one_cycle.std())
    return wave * np.hanning(count) ** 0.7 * random.uniform(0.5, 1)


def _hiss(random, rate_hz):
    count = round(random.uniform(0.03, 0.08) * rate_hz)
    return np.diff(random.normal(0, 0.1, count + 1)) * np.hanning(count)
