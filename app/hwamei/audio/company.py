"""Noticing that the speaker is not alone: a second voice that takes a turn, or music under the speech."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Contour, contour_of

_RATE_HZ = 8_000
_HOP = round(FRAME_S * _RATE_HZ)

_VOWEL_WINDOW = 512
_VOWEL_RANGE_DB = 20
_BAND_COUNT, _CEPSTRUM_SIZE = 36, 22
_PITCH_LAGS = slice(_RATE_HZ // 400, _RATE_HZ // 65)
_FRAMES_PER_PIECE = 10
_LEAST_COMPARED_FRAMES = 20
_FRAMES_PER_VOWEL = 5
_SAME_VOICE_DISTANCE = 2.2
_WIDENING_STEPS = 6
_LEAST_TURN_PIECES, _LEAST_TURN_SHARE = 8, 0.25

_NOTE_WINDOW = 2048
_NOTE_BINS = slice(12, 1000)
_NOTE_NEIGHBOURS = 11
_NOTE_PROMINENCE_DB, _NOTE_RANGE_DB = 5, 55
_NOTE_FRAME_STEP, _HELD_STEPS = 3, 7
_NOTE_SWING_DB = 6
_HUM_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Timbre:
    """The sums from which the mean and the scatter of someone's vowels follow."""

    frame_count: int
    sums: NDArray[np.float64]
    products: NDArray[np.float64]

    @staticmethod
    def of(clip: Clip) -> "Timbre":
        traits = _traits(_powers(clip, _vowel_frames(contour_of(clip)), _VOWEL_WINDOW))
        return Timbre(len(traits), traits.sum(axis=0), traits.T @ traits)

    @staticmethod
    def pooled(parts: Sequence["Timbre"]) -> "Timbre":
        return Timbre(
            sum(part.frame_count for part in parts),
            np.sum([part.sums for part in parts], axis=0),
            np.sum([part.products for part in parts], axis=0),
        )

    def distance(self, other: "Timbre") -> float:
        """How far apart their means lie, in units of their scatter. It is infinite if either has too few vowels."""
        counts, size = (self.frame_count, other.frame_count), len(self.sums)
        if min(counts) < _LEAST_COMPARED_FRAMES:
            return np.inf
        shift = self.sums / counts[0] - other.sums / counts[1]
        scatter = sum(each.products - np.outer(each.sums, each.sums) / each.frame_count for each in (self, other))
        squared = shift @ np.linalg.solve(scatter / sum(counts) + 1e-6 * np.eye(size), shift)
        # Short phrases differ by chance, through which vowels they happen to hold.
        by_chance = size * _FRAMES_PER_VOWEL * (1 / counts[0] + 1 / counts[1])
        return float(np.sqrt(max(0.0, float(squared) - by_chance)))

    def resembles(self, other: "Timbre") -> bool:
        return self.distance(other) <= _SAME_VOICE_DISTANCE

    def widened(self, phrases: Sequence["Timbre"]) -> "Timbre":
        """With the phrases that resemble it, step by step: a lively reader drifts, where another person is a leap."""
        wider = self
        for _ in range(_WIDENING_STEPS):
            wider = Timbre.pooled([self, *filter(wider.resembles, phrases)])
        return wider


def voice_change(clip: Clip, contour: Contour) -> float:
    """How far the vowels of one turn lie from all the others, in units of their own scatter. The best turn counts."""
    frames = _vowel_frames(contour)
    piece_count = len(frames) // _FRAMES_PER_PIECE
    least = max(_LEAST_TURN_PIECES, round(_LEAST_TURN_SHARE * piece_count))
    if piece_count < 2 * least:
        return 0.0
    traits = _traits(_powers(clip, frames[: piece_count * _FRAMES_PER_PIECE], _VOWEL_WINDOW))
    traits -= traits.mean(axis=0)
    whitened = traits @ np.linalg.inv(np.linalg.cholesky(np.cov(traits.T) + 1e-6 * np.eye(traits.shape[1]))).T
    sums = np.cumsum([np.zeros(traits.shape[1]), *whitened.reshape(piece_count, _FRAMES_PER_PIECE, -1).mean(1)], axis=0)
    starts, ends = np.triu_indices(piece_count + 1, least)
    starts, ends = (edges[ends - starts <= piece_count - least] for edges in (starts, ends))
    share = (ends - starts) / piece_count
    # The share of the variance, along the line between the two means, that the turn explains.
    explained = np.square((sums[ends] - sums[starts]) / piece_count).sum(axis=1) / (share * (1 - share))
    return float(np.sqrt(explained / np.maximum(1 - explained, 1e-6) / (share * (1 - share))).max())


def held_notes(clip: Clip, contour: Contour) -> float:
    """The share of the time in which two or more tones keep their pitch for half a second.

    A voice glides, and hum never stops.
    """
    frames = np.arange(0, len(contour), _NOTE_FRAME_STEP)
    if len(frames) < 2 * _HELD_STEPS:
        return 0.0
    level_db = 10 * np.log10(_powers(clip, frames, _NOTE_WINDOW)[:, _NOTE_BINS])
    around = sliding_window_view(np.pad(level_db, ((0, 0), (_NOTE_NEIGHBOURS // 2,) * 2), "edge"), _NOTE_NEIGHBOURS, 1)
    is_tone = level_db > np.maximum(around.mean(axis=2) + _NOTE_PROMINENCE_DB, contour.loud_db - _NOTE_RANGE_DB)
    is_held = sliding_window_view(is_tone, _HELD_STEPS, axis=0).all(axis=2)
    # A level voice also keeps its pitch, but its loudness comes and goes with the syllables.
    is_held &= np.ptp(sliding_window_view(level_db, _HELD_STEPS, axis=0), axis=2) < _NOTE_SWING_DB
    is_held &= np.convolve(is_tone.mean(axis=0) > _HUM_SHARE, np.ones(5), "same") == 0
    note_counts = (is_held[:, 1:] & ~is_held[:, :-1]).sum(axis=1)
    return float(np.mean(note_counts >= 2))


def _vowel_frames(contour: Contour) -> NDArray[np.intp]:
    return np.flatnonzero(contour.voiced & contour.speech() & (contour.level_db > contour.loud_db - _VOWEL_RANGE_DB))


def _powers(clip: Clip, frames: NDArray[np.intp], size: int) -> Samples:
    """A sine's peak in it is the sine's power."""
    samples = np.pad(clip.resampled(_RATE_HZ).samples, (size // 2 - _HOP // 2, size))
    window = np.hanning(size).astype(np.float32)
    spectra = np.fft.rfft(sliding_window_view(samples, size)[frames * _HOP] * window)
    return np.asarray(2 * np.square(np.abs(spectra) / window.sum()) + 1e-20, np.float32)


def _traits(powers: Samples) -> NDArray[np.float64]:
    """Each frame's pitch, and the shape of its spectrum without its level."""
    mel = np.log1p(np.fft.rfftfreq(_VOWEL_WINDOW, 1 / _RATE_HZ) / 700)
    bands = np.maximum(0, 1 - np.abs(mel[:, None] / mel[-1] * (_BAND_COUNT + 1) - np.arange(1, _BAND_COUNT + 1)))
    cosines = np.cos(np.outer(np.arange(_BAND_COUNT) + 0.5, np.arange(1, _CEPSTRUM_SIZE + 1)) * np.pi / _BAND_COUNT)
    lags = _PITCH_LAGS.start + np.fft.irfft(np.sqrt(powers))[:, _PITCH_LAGS].argmax(axis=1)
    return np.column_stack([np.log(powers @ bands) @ cosines, np.log(lags)])
