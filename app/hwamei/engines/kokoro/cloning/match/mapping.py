"""Learns how a person departs from the average speaker, sound by sound."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.cloning.match.alignment import Pairs, paired
from hwamei.engines.kokoro.cloning.match.envelope import cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_POINTS, Floats, smoothed, with_context
from hwamei.engines.kokoro.cloning.match.prior import COEFFICIENTS, OUTPUT_SIZES, Baseline, Description, Prior
from hwamei.engines.kokoro.cloning.match.recording import Recording, within_band
from hwamei.engines.kokoro.cloning.match.rendition import Rendition
from hwamei.engines.kokoro.cloning.match.statistics import mapped, squared_distances, transport

WARP_SHIFTS = (-5, -2, 0, 2, 5)
WARP_WIDTH_POINTS = 6

_MOST_ANCHORS = 1600
"""20 s of frames. More are thinned, which bounds the memory for fitting and the time for speaking."""
_NOISE_SHARE = 0.35
"""The full noise gives the least squared error, but a blander voice than anyone has."""
_PULL = np.interp(np.arange(COEFFICIENTS), (8, 16), (0.3, 1)).astype(np.float32)
"""The broad shape says which sound it is, so it is pulled only a little. The detail says whose voice it is."""
_SAME_SOUND_WEIGHT = 0.4
_SOUND_SPACES = slice(sum(OUTPUT_SIZES[1:3]))
_PULL_COEFFICIENTS = 24
_PULL_CONTEXT = (-2, 0, 2)
_PULL_SOFTNESS = 0.06


@dataclass(frozen=True, eq=False)
class Mapping:
    trend: Floats
    """An affine map from the average person's envelope to this person's cepstrum."""
    anchors: Floats
    weights: Floats
    restoration: Floats
    """Gives back the variety that regression averages away."""
    examples: Floats
    """The person's own cepstrum for each anchor."""

    def predict(self, description: Description, prior: Prior) -> Floats:
        departure = prior.similarity(description.places, self.anchors) @ self.weights
        cepstrum = mapped(mapped(description.mean, self.trend) + departure, self.restoration)
        return self._pulled(cepstrum, description.places) @ cosine_basis(WIDEBAND_POINTS, COEFFICIENTS).T

    def _pulled(self, cepstrum: Floats, places: Floats) -> Floats:
        """Moves each frame toward those of the person's that are most like it and stand for the same sound."""
        ours, theirs = (with_context(rows[:, :_PULL_COEFFICIENTS], _PULL_CONTEXT) for rows in (cepstrum, self.examples))
        remoteness = np.log(squared_distances(ours, theirs) + 1e-3)
        sounds = places[:, _SOUND_SPACES], self.anchors[:, _SOUND_SPACES]
        remoteness += _SAME_SOUND_WEIGHT * np.log(squared_distances(*sounds) + 0.3)
        closeness = np.exp(-np.minimum((remoteness - remoteness.min(axis=1, keepdims=True)) / _PULL_SOFTNESS, 20))
        nearest = closeness @ self.examples / closeness.sum(axis=1, keepdims=True)
        return cepstrum + _PULL * smoothed(nearest - cepstrum, (1, 2, 1))


def described(rendition: Rendition, baseline: Baseline, prior: Prior) -> Description:
    cues = prior.cues(rendition.pitch_hz, rendition.energy, rendition.features, baseline)
    return prior.describe(rendition.envelope, cues, baseline)


def pairs_for(
    rendition: Rendition, description: Description, recording: Recording, prior: Prior, *, same_words: bool
) -> Pairs:
    """Pairs frames twice: the first round shows where the person's formants lie."""
    speech = is_speech(rendition.envelope)
    rough = paired(description.mean, speech, recording, same_words=same_words)
    warp = _warp(description.mean[rough.frames], rough.envelope, prior.warp_ridge)
    return paired(description.mean @ warp, speech, recording, same_words=same_words)


def fit(rendition: Rendition, description: Description, pairs: Pairs, recording: Recording, prior: Prior) -> Mapping:
    basis = cosine_basis(WIDEBAND_POINTS, COEFFICIENTS)
    kept = np.linspace(0, len(pairs.frames), min(len(pairs.frames), _MOST_ANCHORS), endpoint=False).astype(np.intp)
    frames, envelope = pairs.frames[kept], within_band(pairs.envelope[kept], recording.band_points)
    mean, anchors = description.mean[frames], description.places[frames]
    linear = _warp(mean, envelope, prior.warp_ridge) @ basis
    trend = np.vstack([linear, (envelope @ basis - mean @ linear).mean(axis=0)])
    similarity = prior.similarity(anchors, anchors)
    noise = prior.take_covariance(frames) + np.diag(2 * description.noise[frames] + 0.02)
    weights = np.linalg.solve(similarity + _NOISE_SHARE * noise, envelope @ basis - mapped(mean, trend))
    fitted = (mapped(mean, trend) + similarity @ weights)[is_speech(rendition.envelope)[frames]]
    own = within_band(recording.envelope, recording.band_points) @ basis
    return Mapping(trend, anchors, weights, transport(fitted, own[recording.speech]), envelope @ basis)


def _warp(mean: Floats, envelope: Floats, ridge: float) -> Floats:
    """A banded matrix that slides and sharpens the average person's formants, as another vocal tract would."""
    points = np.arange(WIDEBAND_POINTS)
    taps = np.clip(points[:, None] + WARP_SHIFTS, 0, WIDEBAND_POINTS - 1)
    centred = mean - mean.mean(axis=0)
    squares = (centred.T @ centred)[taps[:, :, None], taps[:, None, :]] / len(mean)
    products = (centred.T @ (envelope - mean))[taps, points[:, None]] / len(mean)
    pooling = np.exp(-0.5 * ((points[:, None] - points) / WARP_WIDTH_POINTS) ** 2)
    pooling /= pooling.sum(axis=1, keepdims=True)
    system = np.tensordot(pooling, squares, 1) + ridge * np.eye(len(WARP_SHIFTS))
    warp = np.eye(WIDEBAND_POINTS, dtype=np.float32)
    np.add.at(warp, (taps, points[:, None]), np.linalg.solve(system, (pooling @ products)[:, :, None])[:, :, 0])
    return warp
