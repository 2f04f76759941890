"""A filter that changes every frame, and a way to run it on sound that arrives in blocks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import (
    BIN_HZ,
    FFT_SIZE,
    HOP,
    POINT_HZ,
    SINGLE_PRECISION,
    Floats,
    interpolation,
    windows,
)

_OVERLAP = 3
_MARGIN = (FFT_SIZE - _OVERLAP * HOP) // 2
_WINDOW = np.pad(np.hanning(_OVERLAP * HOP + 1)[:-1], _MARGIN).astype(np.float32)
_WINDOW_GAIN = float((_WINDOW**2).sum() / HOP)


def filtered(samples: Floats, gains: Floats) -> Floats:
    """Applies each frame's gains, given at POINT_HZ. Phase is left alone: changing it makes a voice rough."""
    count = len(gains)
    response = np.exp(gains @ _to_bins())
    spectra = np.fft.rfft(windows(samples, 0, count, FFT_SIZE) * _WINDOW, norm=SINGLE_PRECISION)
    frames = np.fft.irfft(spectra * response, norm=SINGLE_PRECISION) * _WINDOW
    parts = frames[:, _MARGIN:-_MARGIN].reshape(count, _OVERLAP, HOP)
    summed = np.zeros((count + _OVERLAP - 1, HOP), np.float32)
    for part in range(_OVERLAP):
        summed[part : part + count] += parts[:, part]
    return summed[1:-1].ravel() / _WINDOW_GAIN


@cache
def _to_bins() -> Floats:
    return interpolation(POINT_HZ, BIN_HZ)


def streamed(
    blocks: Iterable[Floats], convert: Callable[[Floats, slice], Floats], reach: int, frame_count: int
) -> Iterator[Floats]:
    """Gives what `convert` would make of all the blocks joined, which hold `frame_count` frames.

    `convert` takes whole frames of sound and their place in the stream. No frame of its result may depend on one more
    than `reach` frames away, and that is how far the output lags.
    """
    held = np.zeros(0, np.float32)
    first = done = 0
    for block in blocks:
        held = np.concatenate([held, block])
        end = first + len(held) // HOP
        ready = end if end == frame_count else end - reach
        if ready > done:
            converted = convert(held[: (end - first) * HOP], slice(first, end))
            yield converted[(done - first) * HOP : (ready - first) * HOP]
            done = ready
            dropped = max(0, done - reach - first)
            held, first = held[dropped * HOP :], first + dropped
