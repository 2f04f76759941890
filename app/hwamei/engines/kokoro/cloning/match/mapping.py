"""Learns how a person departs from the average speaker, sound by sound."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.cloning.match.alignment import paired
from hwamei.engines.kokoro.cloning.match.comparison import Comparison
from hwamei.engines.kokoro.cloning.match.envelope import cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_POINTS, Floats, Indices, blur, smoothed, with_context
from hwamei.engines.kokoro.cloning.match.prior import (
    COEFFICIENTS,
    OUTPUT_SIZES,
    Baseline,
    Description,
    Prior,
    baseline_of,
)
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, within_band
from hwamei.engines.kokoro.cloning.match.rendition import Rendition
from hwamei.engines.kokoro.cloning.match.statistics import mapped, squared_distances, transport
from hwamei.job import Job

WARP_SHIFTS = (-5, -2, 0, 2, 5)
WARP_WIDTH_POINTS = 6

_MOST_ANCHORS, _MOST_EXAMPLES = 1600, 4800
"""20 s and 60 s of frames, which bound the memory for fitting and the time for speaking."""
_RUN_FRAMES, _ANCHOR_RIDGE, _BATCH_FRAMES = 40, 0.1, 600
_OVERSHOOT = 0.4
_SHARPNESS = np.interp(np.arange(COEFFICIENTS), (8, 16), (1, 1.35)).astype(np.float32)
"""Pulling and filtering both blur an envelope, which sounds muffled and rough. So the target is set beyond it."""
_NOISE_SHARE = 0.35
"""The full noise gives the least squared error, but a blander voice than anyone has."""
_PULL = np.interp(np.arange(COEFFICIENTS), (8, 16), (0.4, 1)).astype(np.float32)
"""The broad shape says which sound it is, so it is pulled only a little. The detail says whose voice it is."""
_SAME_SOUND_WEIGHT = 0.4
_SOUND_SPACES = slice(sum(OUTPUT_SIZES[1:3]))
_PULL_COEFFICIENTS = 24
_PULL_CONTEXT = (-2, 0, 2)
_PULL_SOFTNESS = 0.06


@dataclass(frozen=True, eq=False)
class Mapping:
    """A regression from synthetic frames to the person's spectral envelope."""

    trend: Floats
    """An affine map from the average person's envelope to this person's cepstrum."""
    anchors: Floats
    weights: Floats
    restoration: Floats
    """Gives back the variety that regression averages away."""
    examples: Floats
    """The person's own cepstra."""
    sounds: Floats
    """The sound that each example stands for."""

    def predict(self, description: Description, prior: Prior) -> Floats:
        cepstrum = self._pulled(mapped(self.expected(description, prior), self.restoration), description.places)
        usual = self.examples.mean(axis=0)
        envelope: Floats = (usual + _SHARPNESS * (cepstrum - usual)) @ cosine_basis(WIDEBAND_POINTS, COEFFICIENTS).T
        return envelope

    def expected(self, description: Description, prior: Prior) -> Floats:
        """The cepstrum with the least error, which is blander than any that the person makes."""
        return mapped(description.mean, self.trend) + prior.similarity(description.places, self.anchors) @ self.weights

    def _pulled(self, cepstrum: Floats, places: Floats) -> Floats:
        """Moves each frame toward those of the person's that are most like it and stand for the same sound."""
        ours, theirs = (with_context(rows[:, :_PULL_COEFFICIENTS], _PULL_CONTEXT) for rows in (cepstrum, self.examples))
        remoteness = np.log(squared_distances(ours, theirs) + 1e-3)
        sounds = places[:, _SOUND_SPACES], self.sounds
        remoteness += _SAME_SOUND_WEIGHT * np.log(squared_distances(*sounds) + 0.3)
        closeness = np.exp(-np.minimum((remoteness - remoteness.min(axis=1, keepdims=True)) / _PULL_SOFTNESS, 20))
        nearest = closeness @ self.examples / closeness.sum(axis=1, keepdims=True)
        return cepstrum + _PULL * smoothed(nearest - cepstrum, (1, 2, 1))


def described(rendition: Rendition, baseline: Baseline, prior: Prior) -> Description:
    cues = prior.cues(rendition.pitch_hz, rendition.energy, rendition.features, baseline)
    return prior.describe(rendition.envelope, cues, baseline)


def compared(rendition: Rendition, recording: AnalysedRecording, prior: Prior, *, same_words: bool) -> Comparison:
    """Pairs frames twice: the first round shows where the person's formants lie."""
    speech = is_speech(rendition.envelope)
    mean = described(rendition, baseline_of(rendition), prior).mean
    rough = paired(mean, speech, recording, same_words=same_words)
    warp = _warp(mean[rough.frames], rough.envelope, prior.warp_ridge)
    return Comparison(rendition, recording, paired(mean @ warp, speech, recording, same_words=same_words))


def fit(comparison: Comparison, description: Description, prior: Prior, job: Job) -> Mapping:
    """Fits the mapping to aligned frames."""
    basis, recording, frames = (
        cosine_basis(WIDEBAND_POINTS, COEFFICIENTS),
        comparison.recording,
        comparison.pairs.frames,
    )
    envelope, mean = within_band(comparison.pairs.envelope, recording.band_points), description.mean[frames]
    linear = _warp(mean, envelope, prior.warp_ridge) @ basis
    trend = np.vstack([linear, (envelope @ basis - mean @ linear).mean(axis=0)])
    kept, shown = _thinned(len(frames), _MOST_ANCHORS), _thinned(len(frames), _MOST_EXAMPLES)
    anchors = description.places[frames[kept]]
    weights = _weights(description, frames, anchors, envelope @ basis - mapped(mean, trend), prior, job)
    fitted = mapped(mean[kept], trend) + prior.similarity(anchors, anchors) @ weights
    own = within_band(recording.envelope, recording.band_points) @ basis
    restoration = transport(fitted[is_speech(comparison.rendition.envelope)[frames[kept]]], own[recording.speech])
    restoration += _OVERSHOOT * (restoration - np.eye(*restoration.shape, dtype=np.float32))
    return Mapping(
        trend, anchors, weights, restoration, envelope[shown] @ basis, description.places[frames[shown], _SOUND_SPACES]
    )


def _thinned(count: int, most: int) -> Indices:
    """Runs of frames from all over the speech, because an example is known by its neighbours too."""
    if count <= most:
        return np.arange(count)
    starts = np.linspace(0, count - _RUN_FRAMES, most // _RUN_FRAMES).astype(np.intp)
    runs: Indices = (starts[:, None] + np.arange(_RUN_FRAMES)).ravel()
    return runs


def _weights(
    description: Description, frames: Indices, anchors: Floats, departures: Floats, prior: Prior, job: Job
) -> Floats:
    """A Gaussian process. Frames that are not anchors still count, by how like the anchors they are."""

    def noise(part: Indices) -> Floats:
        covariance: Floats = prior.drift_covariance(part) + np.diag(2 * description.noise[part] + 0.02)
        return _NOISE_SHARE * covariance

    similarity = prior.similarity(anchors, anchors)
    if len(frames) == len(anchors):
        return np.asarray(np.linalg.solve(similarity + noise(frames), departures), np.float32)
    system, wanted = similarity + _ANCHOR_RIDGE * np.eye(len(anchors)), np.zeros((len(anchors), COEFFICIENTS))
    for start in range(0, len(frames), _BATCH_FRAMES):
        job.check()
        batch = slice(start, start + _BATCH_FRAMES)
        across = prior.similarity(description.places[frames[batch]], anchors).astype(np.float64)
        weighted = np.linalg.solve(noise(frames[batch]), across).T
        system += weighted @ across
        wanted += weighted @ departures[batch]
    job.check()
    return np.asarray(np.linalg.solve(system, wanted), np.float32)


def _warp(mean: Floats, envelope: Floats, ridge: float) -> Floats:
    """A banded matrix that slides and sharpens the average person's formants, as another vocal tract would."""
    points = np.arange(WIDEBAND_POINTS)
    taps = np.clip(points[:, None] + WARP_SHIFTS, 0, WIDEBAND_POINTS - 1)
    centred = mean - mean.mean(axis=0)
    squares = (centred.T @ centred)[taps[:, :, None], taps[:, None, :]] / len(mean)
    products = (centred.T @ (envelope - mean))[taps, points[:, None]] / len(mean)
    pooling = blur(WIDEBAND_POINTS, WARP_WIDTH_POINTS)
    system = np.tensordot(pooling, squares, 1) + ridge * np.eye(len(WARP_SHIFTS))
    warp = np.eye(WIDEBAND_POINTS, dtype=np.float32)
    np.add.at(warp, (taps, points[:, None]), np.linalg.solve(system, (pooling @ products)[:, :, None])[:, :, 0])
    return warp
