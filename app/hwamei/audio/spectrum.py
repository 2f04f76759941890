"""Short-time spectra as torch computes them, which is what speech models are trained on: Hann windows, centred."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Samples

Spectra = NDArray[np.complex64]
"""[frames, bins]"""

_OVERLAP = 4


class ShortTimeTransform:
    """An STFT whose inverse has exactly as many samples. Frame `n` is centred on sample `n * hop`."""

    def __init__(self, rate_hz: int, window_s: float) -> None:
        self.size = 2 ** round(np.log2(window_s * rate_hz))
        self.hop = self.size // _OVERLAP
        self.frequencies_hz = np.fft.rfftfreq(self.size, 1 / rate_hz)

    def forward(self, samples: Samples) -> Spectra:
        return stft(np.pad(samples, (0, self.hop), mode="reflect"), self.size, self.hop)

    def inverse(self, spectra: Spectra, sample_count: int) -> Samples:
        return inverse_stft(spectra, self.size, self.hop)[:sample_count]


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


def minimum_phase(log_amplitudes: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    """Gives the phases of causal filters, from the amplitudes at their bins. It is linear in them."""
    cepstrum = np.fft.irfft(log_amplitudes)
    fold = np.zeros(cepstrum.shape[-1])
    fold[1 : len(fold) // 2] = 2
    return np.fft.rfft(cepstrum * fold).imag.astype(np.float32)
