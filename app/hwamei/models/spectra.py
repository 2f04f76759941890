"""The short-time spectra that speech models are trained on, as torch computes them: Hann windows, centred."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Samples

Spectra = NDArray[np.complex64]
"""[frames, bins]"""


def stft(samples: Samples, size: int, hop: int) -> Spectra:
    frames = sliding_window_view(np.pad(samples, size // 2, mode="reflect"), size)[::hop]
    return np.fft.rfft(frames * _window(size)).astype(np.complex64, copy=False)


def inverse_stft(spectra: Spectra, size: int, hop: int) -> Samples:
    """Gives `hop` samples for every frame but one. `hop` must divide `size`."""
    window = _window(size)
    frames = np.fft.irfft(spectra, size) * window
    weights = _overlap_add(np.broadcast_to(window**2, frames.shape), hop)
    inside = slice(size // 2, -(size // 2))
    return (_overlap_add(frames, hop)[inside] / weights[inside]).astype(np.float32)


def triangular_filters(edges_hz: NDArray[np.float64], size: int, rate_hz: int) -> NDArray[np.float32]:
    """[bins, filters]. Filter i rises from edge i to 1 at edge i + 1, and falls to edge i + 2."""
    bins_hz = np.fft.rfftfreq(size, 1 / rate_hz)
    filters = [np.interp(bins_hz, edges, (0, 1, 0)) for edges in sliding_window_view(edges_hz, 3)]
    return np.array(filters, np.float32).T


def _window(size: int) -> Samples:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def _overlap_add(frames: NDArray[Any], hop: int) -> Samples:
    parts = frames.reshape(len(frames), -1, hop)
    total = np.zeros((len(frames) + parts.shape[1] - 1, hop), np.float32)
    for index in range(parts.shape[1]):
        total[index : index + len(frames)] += parts[:, index]
    return total.ravel()
