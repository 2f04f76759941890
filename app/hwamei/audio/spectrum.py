"""Short-time spectra that turn back into the same samples."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Samples

Spectra = NDArray[np.complex64]
_OVERLAP = 4


class ShortTimeTransform:
    """Frame `n` is centred on sample `n * hop`."""

    def __init__(self, rate_hz: int, window_s: float) -> None:
        self.size = 2 ** round(np.log2(window_s * rate_hz))
        self.hop = self.size // _OVERLAP
        self.frequencies_hz = np.fft.rfftfreq(self.size, 1 / rate_hz)
        self._window = np.sin(np.pi * (np.arange(self.size) + 0.5) / self.size).astype(np.float32) ** 2

    def forward(self, samples: Samples) -> Spectra:
        padded = np.pad(samples, (self.size // 2, self.size // 2 + self.hop), mode="reflect")
        return np.asarray(np.fft.rfft(sliding_window_view(padded, self.size)[:: self.hop] * self._window), np.complex64)

    def inverse(self, spectra: Spectra, sample_count: int) -> Samples:
        quarters = (np.fft.irfft(spectra) * self._window).reshape(len(spectra), _OVERLAP, self.hop)
        window_quarters = np.square(self._window).reshape(_OVERLAP, self.hop)
        total = np.zeros((len(spectra) + _OVERLAP - 1, self.hop), np.float32)
        weight = np.zeros_like(total)
        for quarter in range(_OVERLAP):
            total[quarter : quarter + len(spectra)] += quarters[:, quarter]
            weight[quarter : quarter + len(spectra)] += window_quarters[quarter]
        wanted = slice(self.size // 2, self.size // 2 + sample_count)
        return np.asarray(total.ravel()[wanted] / weight.ravel()[wanted], np.float32)
