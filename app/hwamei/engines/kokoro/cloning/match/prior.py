"""What people have in common: a small network, fitted by tools/train/voice_prior.py.

For each synthetic frame it gives the envelope of an average person, and places the frame in spaces where neighbours
are sounds that any one person colours alike. Those are the mean and the kernel of a Gaussian process over speakers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from hwamei.engines.kokoro.cloning.match.envelope import cepstra, cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_POINTS, Floats, Indices, with_context
from hwamei.engines.kokoro.cloning.match.rendition import Rendition
from hwamei.engines.kokoro.cloning.match.statistics import squared_distances
from hwamei.system.paths import RESOURCES

TABLE = RESOURCES / "kokoro" / "voice_prior.npz"

COEFFICIENTS = 64
OUTPUT_SIZES = (COEFFICIENTS, 16, 32, 16, 1)
"""The mean's cepstrum, the broad, fine and linear spaces, and the log of the noise."""
ENVELOPE_OFFSETS = (-2, 0, 2)
FEATURE_OFFSETS = (-3, 0, 3)
DRIFT_FRAMES = 4
"""How one sound came out on one occasion lasts about this long, and says nothing about the speaker."""

_CURVE_OFFSETS = (-12, -6, -3, 0, 3, 6, 12)
_INPUT_COEFFICIENTS = 24
_INPUT_SCALES = (12 / (1 + np.arange(_INPUT_COEFFICIENTS)) ** 0.7).astype(np.float32)
_MIDDLE_PITCH_OCTAVES = 7.25


@dataclass(frozen=True, eq=False)
class Baseline:
    """The averages of a synthetic voice. The network sees only departures from them."""

    envelope: Floats
    features: Floats
    feature_spread: Floats
    pitch_octaves: float
    energy: float


def baseline_of(rendition: Rendition) -> Baseline:
    speech = is_speech(rendition.envelope)
    features, pitch_hz = rendition.features[speech], rendition.pitch_hz[rendition.pitch_hz > 0]
    return Baseline(
        rendition.envelope[speech].mean(axis=0),
        features.mean(axis=0),
        features.std(axis=0) + 0.05,
        float(np.median(np.log2(pitch_hz))),
        float(rendition.energy[speech].mean()),
    )


def envelope_inputs(departure: Floats) -> Floats:
    return with_context(cepstra(departure, _INPUT_COEFFICIENTS) / _INPUT_SCALES, ENVELOPE_OFFSETS)


def curve_inputs(pitch_hz: Floats, energy: Floats, baseline: Baseline) -> Floats:
    voiced = pitch_hz > 0
    octaves = voiced * (np.log2(np.maximum(pitch_hz, 1)) - baseline.pitch_octaves)
    curves = np.column_stack([(energy - baseline.energy) / 4, voiced, np.clip(3 * octaves, -3, 3)])
    register = np.full(len(curves), 2 * (baseline.pitch_octaves - _MIDDLE_PITCH_OCTAVES))
    return np.column_stack([with_context(curves, _CURVE_OFFSETS), register]).astype(np.float32)


def feature_inputs(features: Floats, baseline: Baseline) -> Floats:
    return (features - baseline.features) / baseline.feature_spread


@dataclass(frozen=True, eq=False)
class Description:
    """The prior's outputs, in one row per frame."""

    mean: Floats
    """An average person's envelope, less their long-term spectrum."""
    places: Floats
    noise: Floats

    def first(self, frame_count: int) -> "Description":
        return Description(self.mean[:frame_count], self.places[:frame_count], self.noise[:frame_count])


class Prior:
    """Predicts an average person's envelope for synthetic frames, and gives the Gaussian process its kernel."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._broad, self._fine, self._drift, self._noise, warp_ridge = np.exp(weights["log_scales"]).tolist()
        self.warp_ridge: float = 0.1 * warp_ridge

    def cues(self, pitch_hz: Floats, energy: Floats, features: Floats, baseline: Baseline) -> Floats:
        """The inputs that are known before there is any sound."""
        projected = feature_inputs(features, baseline) @ self._weights["projection"]
        return np.hstack([curve_inputs(pitch_hz, energy, baseline), with_context(projected, FEATURE_OFFSETS)])

    def describe(self, envelope: Floats, cues: Floats, baseline: Baseline) -> Description:
        departure = (envelope - baseline.envelope)[:, :WIDEBAND_POINTS]
        hidden = _silu(self._layer("first", np.hstack([envelope_inputs(departure), cues])))
        output = self._layer("last", hidden + _silu(self._layer("second", hidden)))
        mean = output[:, :COEFFICIENTS] @ cosine_basis(WIDEBAND_POINTS, COEFFICIENTS).T
        noise = self._noise * np.exp(np.clip(output[:, -1], -2, 3))
        return Description(mean + self._weights["carried"] * departure, output[:, COEFFICIENTS:-1], noise)

    def similarity(self, places: Floats, others: Floats) -> Floats:
        edges = np.cumsum(OUTPUT_SIZES[1:3])
        broad, fine, linear = zip(np.split(places, edges, axis=1), np.split(others, edges, axis=1), strict=True)
        result: Floats = (
            self._broad / (1 + squared_distances(*broad))
            + self._fine * _decayed(squared_distances(*fine))
            + linear[0] @ linear[1].T
            + 2
        )
        return result

    def drift_covariance(self, frames: Indices) -> Floats:
        time = frames.astype(np.float32) / DRIFT_FRAMES
        result: Floats = self._drift * _decayed((time[:, None] - time) ** 2)
        return result

    def _layer(self, name: str, rows: Floats) -> Floats:
        output: Floats = rows @ self._weights[f"{name}_weight"] + self._weights[f"{name}_bias"]
        return output


def _silu(values: Floats) -> Floats:
    result: Floats = values * (1 + np.tanh(values / 2)) / 2
    return result


def _decayed(distances: Floats) -> Floats:
    """Stops short of the denormal numbers, on which processors crawl."""
    return np.exp(-np.minimum(distances, 20))


@cache
def speaker_prior() -> Prior:
    with np.load(TABLE) as table:
        return Prior({name: table[name].astype(np.float32) for name in table.files})
