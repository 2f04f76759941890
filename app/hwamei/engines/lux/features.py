"""Computes the log-mel frames that LuxTTS reads and writes, and inverts them without a model."""

import functools

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.audio.spectrum import inverse_stft, stft, triangular_filters
from hwamei.job import Job

RATE_HZ = 24000
FFT_SIZE = 1024
HOP = 256
BANDS = 100
FRAMES_PER_S = RATE_HZ / HOP

Mel = NDArray[np.float32]
"""[frames, bands]: the natural logarithm of each band's magnitude."""

_FLOOR = 1e-7
_UNMIXING_ROUNDS = 30
_PHASE_ROUNDS = 40
_MOMENTUM = 0.99


def log_mel(samples: Samples) -> Mel:
    frames = (len(samples) + HOP // 2) // HOP
    magnitudes = np.abs(stft(samples, FFT_SIZE, HOP)[:frames])
    return np.asarray(np.log(np.maximum(magnitudes @ _filters(), _FLOOR)), np.float32)


def griffin_lim(mel: Mel, job: Job) -> Samples:
    """Searches for phases that agree with the magnitudes, with the momentum of Perraudin and others (2013)."""
    magnitudes = _unmixed(np.exp(mel))
    spectra = (magnitudes * np.exp(2j * np.pi * np.random.default_rng(0).random(magnitudes.shape))).astype(np.complex64)
    previous = np.zeros_like(spectra)
    for _ in range(_PHASE_ROUNDS):
        job.check()
        consistent = stft(inverse_stft(spectra, FFT_SIZE, HOP), FFT_SIZE, HOP)
        ahead = consistent + _MOMENTUM * (consistent - previous)
        spectra = ahead * (magnitudes / (np.abs(ahead) + _FLOOR))
        previous = consistent
    return inverse_stft(spectra, FFT_SIZE, HOP)


def _unmixed(bands: NDArray[np.float32]) -> NDArray[np.float32]:
    """Magnitudes by frequency that sum to these bands. Multiplying by the misfit keeps them positive."""
    filters = _filters()
    shares = filters.T / np.maximum(filters.sum(axis=1), _FLOOR)
    magnitudes = (bands / filters.sum(axis=0)) @ shares
    for _ in range(_UNMIXING_ROUNDS):
        magnitudes *= (bands / (magnitudes @ filters + _FLOOR)) @ shares
    return np.asarray(magnitudes, np.float32)


@functools.cache
def _filters() -> NDArray[np.float32]:
    """On the HTK scale, and each as high as the next: filters of equal area would make the model silent."""
    edges_hz = np.geomspace(700, 700 + RATE_HZ / 2, BANDS + 2) - 700
    return triangular_filters(edges_hz, FFT_SIZE, RATE_HZ)
