"""Tracks the pitch of a recording: Boersma's autocorrelation method (1993), with a best path through its peaks."""

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import HOP, RATE_HZ, Floats, Indices, windows

LOWEST_HZ = 62
"""Just above what Kokoro takes for unvoiced."""
HIGHEST_HZ = 600

_WINDOW = 1200
_FFT_SIZE = 2048
_CANDIDATES = 6
_VOICING_THRESHOLD = 0.45
_OCTAVE_BIAS = 0.02
_JUMP_COST_PER_OCTAVE = 0.5
_VOICING_CHANGE_COST = 0.15
_QUIET_RATIO = 0.04
_USUAL_RANGE_OCTAVES = 0.6


def track_pitch(samples: Floats) -> Floats:
    """Tracks the pitch: Hz for each whole frame, and 0 where it is unvoiced."""
    correlation, loudness = _autocorrelations(samples)
    candidates_hz, strengths = _peaks(correlation)
    quietness = np.maximum(0, 1 - loudness / (_QUIET_RATIO * np.percentile(loudness, 95) + 1e-12))
    unvoiced = _VOICING_THRESHOLD + 2 * quietness
    pitch_hz = _best_path(candidates_hz, strengths, unvoiced)
    if not pitch_hz.any():
        return pitch_hz
    # Once the speaker's register is known, a peak far outside it is more likely a formant or a double period.
    octaves = np.abs(np.log2(candidates_hz / np.median(pitch_hz[pitch_hz > 0])))
    return _best_path(candidates_hz, strengths - 0.4 * np.maximum(0, octaves - _USUAL_RANGE_OCTAVES), unvoiced)


def _autocorrelations(samples: Floats) -> tuple[Floats, Floats]:
    window = np.hanning(_WINDOW).astype(np.float32)
    frames = windows(samples, 0, len(samples) // HOP, _WINDOW)
    bin_hz = np.fft.rfftfreq(_FFT_SIZE, 1 / RATE_HZ)
    # Rumble and hiss say nothing about pitch.
    passband = (np.clip((bin_hz - 35) / 30, 0, 1) / (1 + (bin_hz / 1500) ** 4)).astype(np.float32)
    lags = RATE_HZ // LOWEST_HZ + 2
    raw = np.fft.irfft(np.abs(np.fft.rfft(frames * window, _FFT_SIZE)) ** 2 * passband)[:, :lags]
    taper = np.fft.irfft(np.abs(np.fft.rfft(window, _FFT_SIZE)) ** 2)[:lags]
    return raw / (raw[:, :1] + 1e-20) * (taper[0] / taper), np.sqrt(np.abs(raw[:, 0]))


def _peaks(correlation: Floats) -> tuple[Floats, Floats]:
    shortest = RATE_HZ // HIGHEST_HZ
    before, here, after = correlation[:, shortest - 1 : -2], correlation[:, shortest:-1], correlation[:, shortest + 1 :]
    shift = np.clip(0.5 * (after - before) / np.maximum(2 * here - before - after, 1e-9), -0.5, 0.5)
    pitch_hz = RATE_HZ / (shortest + np.arange(here.shape[1]) + shift)
    strength = np.minimum(here, 1) + _OCTAVE_BIAS * np.log2(pitch_hz / LOWEST_HZ)
    strength[(here <= before) | (here < after)] = -10
    best: Indices = np.argpartition(-strength, _CANDIDATES, axis=1)[:, :_CANDIDATES]
    return np.take_along_axis(pitch_hz, best, axis=1), np.take_along_axis(strength, best, axis=1)


def _best_path(candidates_hz: Floats, strengths: Floats, unvoiced: Floats) -> Floats:
    """Viterbi search. The last state of each frame is "unvoiced"."""
    count = len(strengths)
    gains = np.column_stack([strengths, unvoiced])
    octaves = np.log2(candidates_hz)
    costs = np.full((count, _CANDIDATES + 1, _CANDIDATES + 1), _VOICING_CHANGE_COST)
    costs[1:, :-1, :-1] = _JUMP_COST_PER_OCTAVE * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, -1, -1] = 0
    came_from = np.zeros(gains.shape, np.intp)
    best = gains[0]
    for frame in range(1, count):
        options = best - costs[frame]
        came_from[frame] = options.argmax(axis=1)
        best = options.max(axis=1) + gains[frame]
    pitch_hz = np.zeros(count, np.float32)
    state = best.argmax()
    for frame in range(count - 1, -1, -1):
        if state < _CANDIDATES:
            pitch_hz[frame] = candidates_hz[frame, state]
        state = came_from[frame, state]
    return pitch_hz
