"""Telling speakers apart, and detecting a second voice or music in a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import FRAME_S, Contour, contour_of
from hwamei.system.paths import RESOURCES

SPEAKER_TABLE = RESOURCES / "speaker_embedding.npz"

_RATE_HZ = 8_000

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

_WIDE_RATE_HZ, _WIDE_WINDOW = 16_000, 512
# Higher up, microphones and codecs differ in more than their level.
_WIDE_BAND_COUNT, _WIDE_RANGE_HZ = 34, (60, 4_800)
_EMPTY_BAND_DB = 55
# Troughs deeper than this under a band's usual level tell of the room and the codec, and not of the person.
_TROUGH_DB = 4.5
_FRAMES_PER_MOVEMENT = 4
_LEAST_MOVING_S = 5
_DISTANCE_PER_SQUARED_SEMITONE = 0.02
# One pair of strangers in a hundred comes under this.
_SAME_MOVEMENT_DISTANCE = 0.22

_EMBEDDED_CEPSTRUM_SIZE, _EIGENVALUE_FLOOR = 17, 0.05
# The weights of a logistic regression, and the score that 2 in 100 of a person's own recordings fall under.
_DISTANCE_WEIGHT, _LENGTH_WEIGHT, _BREVITY_WEIGHT, _LEAST_SCORE = 0.04, 0.034, 0.19, -0.225
# Losing one phrase of a long recording costs little, where refusing a whole recording sends its speaker back.
_STRICT_MARGIN = 0.08
_GREATEST_SCORED_DISTANCE, _GREATEST_SCORED_LENGTH = 6, 22
_GREATEST_PITCH_GAP_SEMITONES = 5

_NOTE_WINDOW = 2048
_NOTE_BINS = slice(12, 1000)
_NOTE_NEIGHBOURS = 11
_NOTE_PROMINENCE_DB, _NOTE_RANGE_DB = 5, 55
_NOTE_FRAME_STEP, _HELD_STEPS = 3, 7
_NOTE_SWING_DB = 6
_HUM_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Timbre:
    """The sums from which the mean and the scatter of someone's vowels follow, and how their speech moves."""

    frame_count: int
    sums: NDArray[np.float64]
    products: NDArray[np.float64]
    speech_frame_count: int
    band_powers: NDArray[np.float64]
    movements: NDArray[np.float64]
    """The products of the bands' departures from its mean. A microphone changes only the mean."""

    @staticmethod
    def of(clip: Clip) -> "Timbre":
        contour = contour_of(clip)
        traits = _traits(_powers(clip, _vowel_frames(contour), _VOWEL_WINDOW))
        bands = _mel_bands(_WIDE_WINDOW, _WIDE_RATE_HZ, _WIDE_RANGE_HZ, _WIDE_BAND_COUNT)
        powers = _powers(clip, np.flatnonzero(contour.speech()), _WIDE_WINDOW, _WIDE_RATE_HZ) @ bands
        moves = _departures(powers) if len(powers) else powers
        return Timbre(
            len(traits), traits.sum(axis=0), traits.T @ traits, len(moves), powers.sum(axis=0), moves.T @ moves
        )

    @staticmethod
    def pooled(parts: Sequence["Timbre"]) -> "Timbre":
        return Timbre(
            sum(part.frame_count for part in parts),
            np.sum([part.sums for part in parts], axis=0),
            np.sum([part.products for part in parts], axis=0),
            sum(part.speech_frame_count for part in parts),
            np.sum([part.band_powers for part in parts], axis=0),
            np.sum([part.movements for part in parts], axis=0),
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

    def movement_distance(self, other: "Timbre") -> float:
        """How unlike their pitch and the shape of their scatter are. It is infinite if either says too little."""
        counts = np.array([self.speech_frame_count, other.speech_frame_count])
        if counts.min() * FRAME_S < _LEAST_MOVING_S or not (self.frame_count and other.frame_count):
            return np.inf
        # Bands that a telephone has emptied would make any two people alike.
        band_count = min(self._filled_band_count, other._filled_band_count)
        size = max(1, band_count // 2)
        cosines = _cosines(band_count, size)
        own, others = (
            cosines.T @ each.movements[:band_count, :band_count] @ cosines + np.eye(size) for each in (self, other)
        )
        ratios = np.linalg.eigvals(np.linalg.solve(own, others)).real
        by_chance = size * _FRAMES_PER_MOVEMENT * (1 / counts).sum()
        sphericity = np.log(ratios.mean() * (1 / ratios).mean())
        return float(sphericity - by_chance + _DISTANCE_PER_SQUARED_SEMITONE * self.pitch_gap_semitones(other) ** 2)

    def pitch_gap_semitones(self, other: "Timbre") -> float:
        return float(12 * abs(self.sums[-1] / self.frame_count - other.sums[-1] / other.frame_count) / np.log(2))

    @property
    def cepstral_covariance(self) -> NDArray[np.float64]:
        cosines = _cosines(_WIDE_BAND_COUNT, _EMBEDDED_CEPSTRUM_SIZE)
        return cosines.T @ self.movements @ cosines / self.speech_frame_count

    def features(self, whitener: NDArray[np.float64]) -> NDArray[np.float64]:
        """The vowels' mean, and the matrix logarithm of the cepstra's covariance against an average person's."""
        sizes, axes = np.linalg.eigh(whitener.T @ self.cepstral_covariance @ whitener)
        logarithm = axes * np.log(sizes / max(sizes.mean(), 1e-9) + _EIGENVALUE_FLOOR) @ axes.T
        return np.concatenate([self.sums / self.frame_count, logarithm[np.triu_indices(len(sizes))]])

    @cached_property
    def embedding(self) -> NDArray[np.float64]:
        """Its features, scaled so that one person's phrases scatter equally in every direction."""
        table = _speaker_table()
        return (self.features(table["whitener"]) - table["mean"]) @ table["weights"]

    def is_same_speaker(self, other: "Timbre", *, strict: bool = False) -> bool:
        """Whether one person could have said both, at any microphone. A few seconds of speech are enough."""
        if (
            not (self.frame_count and other.frame_count)
            or self.pitch_gap_semitones(other) > _GREATEST_PITCH_GAP_SEMITONES
        ):
            return False
        pair = sorted([self, other], key=lambda each: each.speech_frame_count)
        lengths = [float(np.linalg.norm(each.embedding)) for each in pair]
        score = self.embedding @ other.embedding / np.prod(lengths)
        score -= _DISTANCE_WEIGHT * min(self.distance(other), _GREATEST_SCORED_DISTANCE)
        # Recordings of a kind that the table has not met have long embeddings, which all point the same way.
        score -= _LENGTH_WEIGHT * min(lengths[1], _GREATEST_SCORED_LENGTH)
        score += _BREVITY_WEIGHT * sum((each.speech_frame_count * FRAME_S) ** -0.5 for each in pair)
        return bool(score >= _LEAST_SCORE + strict * _STRICT_MARGIN)

    @property
    def _filled_band_count(self) -> int:
        return int(np.flatnonzero(self.band_powers > self.band_powers.max() * 10 ** (-_EMPTY_BAND_DB / 10))[-1]) + 1

    def moves_like(self, other: "Timbre") -> bool:
        """Whether it is the same person, whatever the microphone. It takes more speech than `resembles` does."""
        return self.movement_distance(other) <= _SAME_MOVEMENT_DISTANCE

    def widened(self, phrases: Sequence["Timbre"]) -> "Timbre":
        """With the phrases that resemble it, step by step: a lively reader drifts, where another person is a leap."""
        wider = self
        for _ in range(_WIDENING_STEPS):
            before, wider = wider, Timbre.pooled([self, *filter(wider.resembles, phrases)])
            if np.array_equal(wider.sums, before.sums):
                break
        return wider


def sessions(phrases: Sequence[Timbre]) -> Iterator[list[Timbre]]:
    """The phrases in groups, each of one person at one microphone."""
    rest = sorted(phrases, key=lambda phrase: -phrase.frame_count)
    while rest:
        first, *rest = rest
        session = first.widened(rest)
        group = [first, *filter(session.resembles, rest)]
        rest = [phrase for phrase in rest if phrase not in group]
        yield group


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


@cache
def _speaker_table() -> dict[str, NDArray[np.float64]]:
    with np.load(SPEAKER_TABLE) as table:
        return {name: values.astype(np.float64) for name, values in table.items()}


def _vowel_frames(contour: Contour) -> NDArray[np.intp]:
    return np.flatnonzero(contour.voiced & contour.speech() & (contour.level_db > contour.loud_db - _VOWEL_RANGE_DB))


def _powers(clip: Clip, frames: NDArray[np.intp], size: int, rate_hz: int = _RATE_HZ) -> Samples:
    """A sine's peak in it is the sine's power."""
    hop = round(FRAME_S * rate_hz)
    samples = np.pad(clip.resampled(rate_hz).samples, (size // 2 - hop // 2, size))
    window = np.hanning(size).astype(np.float32)
    spectra = np.fft.rfft(sliding_window_view(samples, size)[frames * hop] * window)
    return np.asarray(2 * np.square(np.abs(spectra) / window.sum()) + 1e-20, np.float32)


def _traits(powers: Samples) -> NDArray[np.float64]:
    """Each frame's pitch, and the shape of its spectrum without its level."""
    bands = _mel_bands(_VOWEL_WINDOW, _RATE_HZ, (0, _RATE_HZ // 2), _BAND_COUNT)
    lags = _PITCH_LAGS.start + np.fft.irfft(np.sqrt(powers))[:, _PITCH_LAGS].argmax(axis=1)
    return np.column_stack([np.log(powers @ bands) @ _cosines(_BAND_COUNT, _CEPSTRUM_SIZE), np.log(lags)])


def _departures(powers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each band's level from its mean."""
    levels = np.log(powers)
    levels = np.logaddexp(levels, levels.mean(axis=0) - _TROUGH_DB / 10 * np.log(10))
    return np.asarray(levels - levels.mean(axis=0))


def _mel_bands(size: int, rate_hz: int, range_hz: tuple[int, int], count: int) -> NDArray[np.float64]:
    mel, (lowest, highest) = np.log1p(np.fft.rfftfreq(size, 1 / rate_hz) / 700), np.log1p(np.divide(range_hz, 700))
    places = (mel[:, None] - lowest) / (highest - lowest) * (count + 1)
    return np.asarray(np.maximum(0, 1 - np.abs(places - np.arange(1, count + 1))))


def _cosines(band_count: int, size: int) -> NDArray[np.float64]:
    """They turn the levels of bands into a cepstrum, without the overall level."""
    return np.asarray(np.cos(np.outer(np.arange(band_count) + 0.5, np.arange(1, size + 1)) * np.pi / band_count))
