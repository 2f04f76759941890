"""How far a segment of Kokoro's sound is from the person's, with the gradient that a descent follows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import (
    BIN_HZ,
    FFT_SIZE,
    HOP,
    POINT_HZ,
    Floats,
    Mask,
    blur,
    interpolation,
    windows,
)

SKIPPED_POINTS = 3
"""Those under 60 Hz, where no voice is."""
POINT_COUNT = len(POINT_HZ) - SKIPPED_POINTS

_WINDOW = np.pad(np.hanning(801)[:-1], (FFT_SIZE - 800) // 2).astype(np.float32)
_POWER_FLOOR = 1e-8
_FREE_LEVEL_SHARE = 0.7
"""How loud a sound came out on one occasion says little about the person."""
_EDGE_POINTS = 6
_TREBLE_WEIGHT = _PAUSE_WEIGHT = 0.5
_TEXTURE_WEIGHT = 1.5
_TEXTURE_POINTS, _TEXTURE_FRAMES = (1.4, 3.5, 9.0), 1.5
_POOLED_POINTS, _POOLED_FRAMES = 6.0, 5.0


@dataclass(frozen=True, eq=False)
class Target:
    """What the loss compares with, in one row for each frame of Kokoro's sound."""

    spectrum: Floats
    """The person's, at the same point of the same word."""
    contrasts: Floats
    clearness: Floats
    """From 0 at the recording's noise to 1 well above it."""
    stock: Floats
    """The spectrum before any fitting."""
    is_paired: Mask
    is_pause: Mask

    def only(self, frames: slice) -> "Target":
        return Target(*(rows[frames] for rows in vars(self).values()))


def spectrum_of(samples: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Each frame's log amplitudes, fine enough to show the lower harmonics, and the way back for a gradient."""
    count = len(samples) // HOP
    bins = np.fft.rfft(windows(samples, 0, count, FFT_SIZE) * _WINDOW)
    power = np.abs(bins) ** 2 @ _bands().T + _POWER_FLOOR

    def by_samples(by_spectrum: Floats) -> Floats:
        pieces = FFT_SIZE * np.fft.irfft(by_spectrum / (2 * power) @ _bands() * bins) * _WINDOW
        places = HOP * np.arange(count)[:, None] + np.arange(FFT_SIZE)
        return np.bincount(places.ravel(), pieces.ravel())[(FFT_SIZE - HOP) // 2 :][: len(samples)].astype(np.float32)

    return np.log(power) / 2, by_samples


def contrasts_of(spectrum: Floats) -> Floats:
    """[frames, 4, points]: the harmonics, two sizes of formant, and the changes in time."""
    *by_size, broad = (spectrum @ matrix for matrix in _size_filters())
    return np.stack([*by_size, broad - blur(len(broad), _TEXTURE_FRAMES) @ broad], axis=1)


def loss_gradients(spectrum: Floats, equaliser: Floats, target: Target, band_points: int) -> tuple[Floats, Floats]:
    """The gradients by `spectrum`, and by the fixed `equaliser` that stands in for the voice's filter.

    The first `band_points` are those that the recording holds.
    """
    in_band = np.outer(target.is_paired, np.arange(POINT_COUNT) < band_points).astype(np.float32)
    equalised, clear = spectrum + equaliser, target.clearness * in_band
    by_equalised = _distance_gradient(equalised - target.spectrum, clear, in_band) / band_points
    texture = _TEXTURE_WEIGHT * _texture_gradient(equalised, target, clear) / POINT_COUNT

    # Pauses stay silent, and treble that the recording lacks keeps its place beside the edge of its band.
    change = spectrum - target.stock
    edge = change[:, band_points - _EDGE_POINTS : band_points].mean(axis=1, keepdims=True)
    treble = _TREBLE_WEIGHT * np.sign(change - edge) * (target.is_paired[:, None] - in_band)
    pauses = _PAUSE_WEIGHT * (target.is_pause[:, None] & (change > 0))
    return by_equalised + texture + (treble + pauses) / POINT_COUNT, by_equalised.sum(axis=0)


def _distance_gradient(gaps: Floats, clear: Floats, in_band: Floats) -> Floats:
    """Of the absolute gaps. Under its noise, a recording says only that the person was no louder."""
    level_shares = _FREE_LEVEL_SHARE * clear / (clear.sum(axis=1, keepdims=True) + 1)
    gaps = gaps - (gaps * level_shares).sum(axis=1, keepdims=True)
    by_gaps = np.where(gaps > 0, in_band, -clear)
    gradient: Floats = by_gaps - by_gaps.sum(axis=1, keepdims=True) * level_shares
    return gradient


def _texture_gradient(spectrum: Floats, target: Target, clear: Floats) -> Floats:
    """Of the gaps in how strong the contrasts are around each place.

    No two readings agree in detail, so the distance alone is least for a blurred voice.
    """
    contrasts = contrasts_of(spectrum).transpose(1, 0, 2)
    in_time, across = blur(len(spectrum), _POOLED_FRAMES), blur(POINT_COUNT, _POOLED_POINTS)
    gaps = in_time @ ((np.abs(contrasts) - np.abs(target.contrasts).transpose(1, 0, 2)) * clear) @ across.T
    by_contrasts = in_time.T @ np.sign(gaps) @ across * clear * np.sign(contrasts)
    by_contrasts[-1] -= blur(len(spectrum), _TEXTURE_FRAMES).T @ by_contrasts[-1]
    gradient: Floats = (by_contrasts @ _size_filters().transpose(0, 2, 1)).sum(axis=0)
    return gradient


@cache
def _bands() -> Floats:
    weights = interpolation(POINT_HZ, BIN_HZ[:-1])[SKIPPED_POINTS:]
    per_hz: Floats = weights / weights.sum(axis=1, keepdims=True) / np.float32(BIN_HZ[1])
    return np.pad(per_hz, ((0, 0), (0, 1)))


@cache
def _size_filters() -> Floats:
    """Three that each pass one size of detail along frequency, and one that passes only the broad shape."""
    blurs = np.stack([np.eye(POINT_COUNT, dtype=np.float32), *(blur(POINT_COUNT, n).T for n in _TEXTURE_POINTS)])
    return np.concatenate([-np.diff(blurs, axis=0), blurs[2:3]])
