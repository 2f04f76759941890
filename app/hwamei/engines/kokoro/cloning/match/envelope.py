"""Spectral envelopes that do not depend on pitch, after Morise's CheapTrick (2015)."""

from functools import cache

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import (
    BIN_HZ,
    DB_PER_NEPER,
    FFT_SIZE,
    POINT_HZ,
    RATE_HZ,
    WIDEBAND_POINTS,
    Floats,
    Mask,
    interpolation,
    windows,
)
from hwamei.engines.kokoro.layout import SINGLE_PRECISION

_PERIODS_PER_WINDOW = 3
_LOWEST_PITCH_HZ = _PERIODS_PER_WINDOW * RATE_HZ / FFT_SIZE
_UNVOICED_PITCH_HZ = 160.0
_POWER_FLOOR = 1e-12
_SHARPENING = 0.15
_SPEECH_RANGE_DB = 35


def envelopes(samples: Floats, pitch_hz: Floats, first: int = 0) -> Floats:
    """Log amplitudes at POINT_HZ for the frames from `first` on, one for each pitch. Unvoiced frames have pitch 0."""
    pitch = np.where(pitch_hz > 0, np.clip(pitch_hz, _LOWEST_PITCH_HZ, 800), _UNVOICED_PITCH_HZ)
    pitch = pitch.astype(np.float32)[:, None]
    power = _power_spectra(windows(samples, first, len(pitch), FFT_SIZE), pitch)
    log_amplitude = 0.5 * np.log(_averaged(power, pitch * 2 / 3) + _POWER_FLOOR).astype(np.float32)
    to_cepstrum, to_points = _cosine_transforms()
    periods = pitch * np.arange(len(BIN_HZ), dtype=np.float32) / RATE_HZ
    lifter = np.sinc(periods) * (1 + 2 * _SHARPENING * (1 - np.cos(2 * np.pi * periods)))
    result: Floats = (log_amplitude @ to_cepstrum * lifter) @ to_points
    return result


def _power_spectra(frames: Floats, pitch_hz: Floats) -> Floats:
    time_s = (np.arange(FFT_SIZE, dtype=np.float32) - FFT_SIZE // 2) / RATE_HZ
    window = 1 + np.cos(np.pi * np.clip(time_s * pitch_hz * 2 / _PERIODS_PER_WINDOW, -1, 1))
    window /= np.linalg.norm(window, axis=1, keepdims=True)
    offset = (frames * window).sum(axis=1, keepdims=True) / window.sum(axis=1, keepdims=True)
    power: Floats = FFT_SIZE * np.abs(np.fft.rfft((frames - offset) * window, norm=SINGLE_PRECISION)) ** 2
    # No harmonic lies at 0 Hz. Mirroring the fundamental there keeps the envelope from falling away below it.
    low = int(pitch_hz.max() / BIN_HZ[1]) + 1
    mirrored = pitch_hz / BIN_HZ[1] - np.arange(low)
    power[:, :low] += (mirrored > 0) * np.take_along_axis(power, np.rint(np.abs(mirrored)).astype(np.intp), axis=1)
    return power


def _averaged(power: Floats, width_hz: Floats) -> Floats:
    """A moving average along frequency, with a width of its own in each row."""
    half_width = width_hz[:, 0] / BIN_HZ[1] / 2
    margin = int(half_width.max()) + 2
    running = np.cumsum(np.pad(power, ((0, 0), (margin, margin)), "reflect"), axis=1, dtype=np.float64)
    shifted = np.lib.stride_tricks.sliding_window_view(running, len(BIN_HZ), axis=1)
    rows = np.arange(len(power))
    total = np.zeros(power.shape)
    for side in (1, -1):
        edge = margin - 0.5 + side * half_width
        whole, part = edge.astype(np.intp), (edge % 1)[:, None]
        total += side * (shifted[rows, whole] * (1 - part) + shifted[rows, whole + 1] * part)
    average: Floats = np.maximum(total / (2 * half_width[:, None]), 0).astype(np.float32)
    return average


@cache
def _cosine_transforms() -> tuple[Floats, Floats]:
    """From bins to the cepstrum, and from the cepstrum to POINT_HZ."""
    to_cepstrum = np.fft.irfft(np.eye(len(BIN_HZ)))[:, : len(BIN_HZ)]
    to_points = to_cepstrum * FFT_SIZE @ interpolation(BIN_HZ, POINT_HZ)
    return to_cepstrum.astype(np.float32), to_points.astype(np.float32)


def cepstra(envelope: Floats, count: int, points: int = WIDEBAND_POINTS) -> Floats:
    """The level and broad shape of each envelope's first `points` points."""
    return envelope[:, :points] @ cosine_basis(points, count)


@cache
def cosine_basis(points: int, count: int) -> Floats:
    basis = np.cos(np.pi / points * np.outer(np.arange(points) + 0.5, np.arange(count)))
    orthonormal: Floats = (basis / np.linalg.norm(basis, axis=0)).astype(np.float32)
    return orthonormal


def powers(envelope: Floats) -> Floats:
    """The mean square of the sound that each envelope describes."""
    share = np.gradient(POINT_HZ) / (RATE_HZ / 2)
    power: Floats = np.exp(2 * envelope) @ share.astype(np.float32)
    return power


def levels_db(envelope: Floats) -> Floats:
    level: Floats = 0.5 * float(DB_PER_NEPER) * np.log(powers(envelope))
    return level


def is_speech(envelope: Floats) -> Mask:
    level = levels_db(envelope)
    loud: Mask = level > np.percentile(level, 95) - _SPEECH_RANGE_DB
    return loud
