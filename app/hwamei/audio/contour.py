"""A recording reduced to a few numbers per frame, from which speech and pauses are told apart.

Every judgement is relative to the recording's own level, so a quieter copy gives the same result.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Clip, Samples

FRAME_S = 0.02
Mask = NDArray[np.bool_]

_RATE_HZ = 8_000
_HOP = round(FRAME_S * _RATE_HZ)
_WINDOW = np.hanning(2 * _HOP + 2)[1:-1].astype(np.float32)
_FFT_SIZE = 512
_FREQUENCIES_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / _RATE_HZ)
_SPEECH_BAND = (_FREQUENCIES_HZ >= 120).astype(np.float32)
_HARMONIC_BAND = np.interp(_FREQUENCIES_HZ, [60, 250, 1500, 3000], [0, 1, 1, 0]).astype(np.float32)
_PITCH_LAGS = slice(_RATE_HZ // 500, _RATE_HZ // 60)
_RUMBLE_TOP_HZ = 250
_NOTHING_DB = -200.0

_VOICED_PERIODICITY = 0.25
_SPEECH_RANGE_DB = 35
_ABOVE_NOISE_DB = 5
_DIGITAL_SILENCE_DB = 75
_LONGEST_GAP_IN_SPEECH_S = 0.2
_SHORTEST_PAUSE_FRAMES = 7
"""Shorter silences occur inside words, before a p, t or k."""
_PAUSE_RANGE_DB = 28
_LEAST_VOICED_FRAMES = 3
_LEAST_VOICED_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Contour:
    """A recording's level, periodicity and peak, with one value per FRAME_S."""

    level_db: Samples
    periodicity: Samples
    """Near 0 for noise, and toward 1 for a vowel."""
    peak: Samples
    duration_s: float

    def __len__(self) -> int:
        return len(self.level_db)

    def part(self, first_frame: int, end_frame: int) -> "Contour":
        frames = slice(first_frame, end_frame)
        level_db = self.level_db[frames]
        return Contour(level_db, self.periodicity[frames], self.peak[frames], len(level_db) * FRAME_S)

    @cached_property
    def voiced(self) -> Mask:
        """Noise looks periodic now and then, but not for three frames on end."""
        periodic = np.pad(self.periodicity > _VOICED_PERIODICITY, 2)
        held = periodic[:-2] & periodic[1:-1] & periodic[2:]
        return held[:-2] | held[1:-1] | held[2:]

    @cached_property
    def loud_db(self) -> float:
        """The level of the strong vowels. A knock or a click does not raise it."""
        voiced_db = self.level_db[self.voiced]
        enough = len(voiced_db) >= _LEAST_VOICED_FRAMES
        return float(np.percentile(voiced_db, 95) if enough else self.level_db.max(initial=_NOTHING_DB))

    @cached_property
    def sounding(self) -> Mask:
        """False for the zeros of an editor or a noise gate, which say nothing about the noise under the speech."""
        return self.level_db > max(self.loud_db - _DIGITAL_SILENCE_DB, _NOTHING_DB)

    @cached_property
    def noise_db(self) -> float:
        sounding_db = self.level_db[self.sounding]
        return float(np.percentile(sounding_db, 5)) if len(sounding_db) else _NOTHING_DB

    def speech(self) -> Mask:
        """Sound that stands out from the background and holds a vowel, with the short gaps inside it."""
        raised = self.level_db > max(self.loud_db - _SPEECH_RANGE_DB, self.noise_db + _ABOVE_NOISE_DB)
        vowels = raised & self.voiced
        bridged = raised.copy()
        for first, end in runs(~raised):
            if first > 0 and end < len(self) and (end - first) * FRAME_S <= _LONGEST_GAP_IN_SPEECH_S:
                bridged[first:end] = True
        for first, end in runs(bridged):
            bridged[first:end] = vowels[first:end].sum() >= max(
                _LEAST_VOICED_FRAMES, _LEAST_VOICED_SHARE * (end - first)
            )
        return bridged

    def pauses(self) -> Mask:
        """The gaps between words, with the breaths and echoes in them."""
        is_quiet = self.level_db < max(self.loud_db - _PAUSE_RANGE_DB, self.noise_db + _ABOVE_NOISE_DB)
        is_pause = is_quiet | ~self.speech()
        for first, end in runs(is_pause):
            is_pause[first:end] = end - first >= _SHORTEST_PAUSE_FRAMES
        return is_pause


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The first index and the end of each run of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def contour_of(clip: Clip) -> Contour:
    return contour_of_blocks(blocks_of(clip), clip.rate_hz)


def blocks_of(clip: Clip) -> Iterator[Samples]:
    length = 4 * clip.rate_hz
    return (clip.samples[start : start + length] for start in range(0, len(clip.samples), length))


def contour_of_blocks(blocks: Iterable[Samples], rate_hz: int) -> Contour:
    """Measures the contour, holding one block of sound at a time."""
    resampler = soxr.ResampleStream(rate_hz, _RATE_HZ, 1, quality="LQ")
    # Half a hop of lead centres each window on its frame.
    pending = np.zeros(_HOP // 2, np.float32)
    measures = [np.zeros((3, 0), np.float32)]
    sample_count = 0

    def measure(samples: Samples) -> None:
        nonlocal pending
        pending = np.concatenate([pending, samples])
        if len(pending) >= len(_WINDOW):
            windows = sliding_window_view(pending, len(_WINDOW))[::_HOP]
            measures.append(_measure(windows))
            pending = pending[len(windows) * _HOP :]

    for block in blocks:
        sample_count += len(block)
        measure(resampler.resample_chunk(np.ascontiguousarray(block, np.float32)))
    measure(resampler.resample_chunk(np.zeros(0, np.float32), last=True))
    measure(pending[::-1][: _HOP // 2])
    level_db, periodicity, peak = np.concatenate(measures, axis=1)
    return Contour(level_db, periodicity, peak, sample_count / rate_hz)


def _measure(windows: Samples) -> Samples:
    centred = windows - windows.mean(axis=1, keepdims=True)
    magnitude = np.abs(np.fft.rfft(centred * _WINDOW, _FFT_SIZE))
    power = np.square(magnitude) @ _SPEECH_BAND * (2 / _FFT_SIZE / np.square(_WINDOW).sum())
    level_db = 10 * np.log10(np.maximum(power, 1e-30))
    # The magnitude, not the power: otherwise one resonance or the slope of a rumble passes for a pitch.
    harmonics = magnitude * _HARMONIC_BAND
    correlation = np.fft.irfft(harmonics)
    periodicity = correlation[:, _PITCH_LAGS].max(axis=1) / np.maximum(correlation[:, 0], 1e-20)
    # A deep rumble is narrow enough to look periodic even so, but unlike a vowel it has nothing higher up.
    periodicity *= harmonics[:, _FREQUENCIES_HZ > _RUMBLE_TOP_HZ].sum(axis=1) > 0.3 * harmonics.sum(axis=1)
    peak = np.abs(centred[:, _HOP // 2 : -_HOP // 2]).max(axis=1)
    return np.array([level_db, periodicity, peak], np.float32)
