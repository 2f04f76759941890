"""The frame grid and frequency scale that every part of the match shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
"""Single precision in practice."""
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

RATE_HZ = 24_000
HOP = 300
"""Frame `n` describes samples `n * HOP` to `(n + 1) * HOP`."""
FRAME_RATE_HZ = RATE_HZ / HOP
FFT_SIZE = 1024
BIN_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / RATE_HZ)

WIDEBAND_HZ = 7600
"""What a 16 kHz recording holds, less the slope of its anti-aliasing filter."""
WIDEBAND_POINTS = 96
_MEL_CORNER_HZ = 700
_MEL_STEP = np.log1p(WIDEBAND_HZ / _MEL_CORNER_HZ) / (WIDEBAND_POINTS - 1)
POINT_HZ = _MEL_CORNER_HZ * np.expm1(_MEL_STEP * np.arange(112))
"""Where an envelope is sampled: evenly on the mel scale, up to 11.9 kHz."""

DB_PER_NEPER = 20 / np.log(10)
"""Envelopes and gains are natural logarithms of amplitude."""


def windows(samples: Floats, first: int, count: int, size: int) -> Floats:
    """A view of `size` samples around the middle of each of `count` frames. Beyond the ends is silence."""
    start = first * HOP + HOP // 2 - size // 2
    segment = np.zeros((count - 1) * HOP + size, np.float32)
    inside = samples[max(start, 0) : max(start + len(segment), 0)]
    segment[max(-start, 0) :][: len(inside)] = inside
    return np.lib.stride_tricks.sliding_window_view(segment, size)[::HOP]


def interpolation(from_hz: NDArray[np.floating], to_hz: NDArray[np.floating]) -> Floats:
    """The matrix that takes rows sampled at `from_hz` to rows sampled at `to_hz`."""
    position = np.interp(to_hz, from_hz, np.arange(len(from_hz)))
    weights: Floats = np.maximum(0, 1 - np.abs(np.arange(len(from_hz))[:, None] - position)).astype(np.float32)
    return weights


def with_context(rows: Floats, offsets: tuple[int, ...]) -> Floats:
    """Each row joined with its neighbours at `offsets`. The first and last rows stand in beyond the ends."""
    index = np.arange(len(rows))
    return np.hstack([rows[np.clip(index + offset, 0, len(rows) - 1)] for offset in offsets])


def smoothed(rows: Floats, weights: tuple[float, ...]) -> Floats:
    """A centred weighted average along the first axis."""
    reach = len(weights) // 2
    padded = np.concatenate([rows[:1]] * reach + [rows] + [rows[-1:]] * reach)
    total = np.zeros_like(rows)
    for shift, weight in enumerate(weights):
        total += weight / sum(weights) * padded[shift : shift + len(rows)]
    return total


def blur(count: int, spread: float) -> Floats:
    """Each row holds the weights of a mean around it."""
    places = np.arange(count, dtype=np.float32)
    weights = np.exp(-np.minimum(0.5 * ((places[:, None] - places) / spread) ** 2, 30))
    means: Floats = weights / weights.sum(axis=1, keepdims=True)
    return means


def widened(mask: Mask, reach: int) -> Mask:
    """True within `reach` frames of wherever `mask` is."""
    near: Mask = np.convolve(mask, np.ones(2 * reach + 1))[reach : reach + len(mask)] > 0
    return near
