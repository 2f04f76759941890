"""A filter that changes every frame, and a way to run it on sound that arrives in blocks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from hwamei.audio.spectrum import minimum_phase
from hwamei.engines.kokoro.cloning.match.frames import (
    BIN_HZ,
    FFT_SIZE,
    HOP,
    POINT_HZ,
    Floats,
    interpolation,
    windows,
)
from hwamei.engines.kokoro.layout import SINGLE_PRECISION

_WINDOW = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
_SPAN_FRAMES = 3
"""A frame's window and the ringing after it."""


def filtered(samples: Floats, gains: Floats) -> Floats:
    """Applies each frame's gains, given at POINT_HZ.

    The filter is of minimum phase, like a throat. One that also rings before each pulse makes a voice rough.
    """
    count = len(gains)
    level, angle = (gains @ matrix for matrix in _to_bins())
    gain, response = np.exp(level), np.empty(level.shape, np.complex64)
    response.real, response.imag = gain * np.cos(angle), gain * np.sin(angle)
    spectra = np.fft.rfft(windows(samples, 0, count, 2 * HOP) * _WINDOW, FFT_SIZE, norm=SINGLE_PRECISION)
    rung = np.fft.irfft(spectra * response, norm=SINGLE_PRECISION)
    parts = rung[:, : _SPAN_FRAMES * HOP].reshape(count, _SPAN_FRAMES, HOP)
    summed = np.zeros((count + _SPAN_FRAMES - 1, HOP), np.float32)
    for part in range(_SPAN_FRAMES):
        summed[part : part + count] += parts[:, part]
    return summed.ravel()[HOP // 2 :][: count * HOP]


@cache
def _to_bins() -> tuple[Floats, Floats]:
    """From gains to each bin's log amplitude, and to its phase."""
    level = interpolation(POINT_HZ, BIN_HZ)
    return level, minimum_phase(level)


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
