"""Computes Whisper's input: the log-mel spectrogram of exactly 30 s."""

import functools

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.audio.spectrum import stft, triangular_filters

RATE_HZ = 16000
WINDOW_S = 30
MEL_BANDS = 80
_FFT_SIZE = 400
_HOP = 160
FRAMES = WINDOW_S * RATE_HZ // _HOP
_RANGE_DECADES = 8


def log_mel(samples: Samples) -> NDArray[np.float32]:
    """Returns [1, bands, frames] for up to 30 s of sound, padded with silence."""
    padded = np.pad(samples, (0, WINDOW_S * RATE_HZ - len(samples)))
    power = np.abs(stft(padded, _FFT_SIZE, _HOP)[:FRAMES]) ** 2
    decades = np.log10(np.maximum(power @ _filters(), 1e-10))
    decades = np.maximum(decades, decades.max() - _RANGE_DECADES)
    return np.ascontiguousarray((decades.T[np.newaxis] + 4) / 4, np.float32)


@functools.cache
def _filters() -> NDArray[np.float32]:
    """Slaney's: 15 mels evenly up to 1 kHz, then 27 for each factor of 6.4, and the same area under every filter."""
    mels = np.linspace(0, 15 + 27 * np.log(RATE_HZ / 2 / 1000) / np.log(6.4), MEL_BANDS + 2)
    edges_hz = np.where(mels < 15, 1000 * mels / 15, 1000 * 6.4 ** ((mels - 15) / 27))
    heights = 2 / (edges_hz[2:] - edges_hz[:-2])
    return np.asarray(triangular_filters(edges_hz, _FFT_SIZE, RATE_HZ) * heights, np.float32)
