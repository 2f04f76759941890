"""Learns what the person's envelope would be for each frame of the synthetic voice."""

from dataclasses import dataclass

import numpy as np

from hwamei.match.alignment import aligned_frames
from hwamei.match.envelope import cepstra, cosine_basis, is_speech
from hwamei.match.frames import WIDEBAND_POINTS, Floats, with_context
from hwamei.match.statistics import mapped, squared_distances, transport

_COEFFICIENTS = 48
_RIDGE = 0.5


@dataclass(frozen=True, eq=False)
class Mapping:
    prior: Floats
    scales: Floats
    anchors: Floats
    weights: Floats
    restoration: Floats

    def predict(self, envelope: Floats, features: Floats) -> Floats:
        similarity = np.exp(-squared_distances(_described(envelope, features) * self.scales, self.anchors))
        fitted = mapped(cepstra(envelope, _COEFFICIENTS), self.prior) + similarity @ self.weights
        return mapped(fitted, self.restoration) @ cosine_basis(WIDEBAND_POINTS, _COEFFICIENTS).T


def _described(envelope: Floats, features: Floats) -> Floats:
    return np.hstack([with_context(cepstra(envelope, 24), (-2, 0, 2)), features])


def fit(source: Floats, features: Floats, target: Floats, *, parallel: bool) -> Mapping:
    """Kernel ridge regression between aligned frames, or only a transport map if the words differ."""
    ours, theirs = cepstra(source, _COEFFICIENTS), cepstra(target, _COEFFICIENTS)
    speech, wanted = is_speech(source), theirs[is_speech(target)]
    prior = transport(ours[speech], wanted) / 2
    prior[-1] += wanted.mean(axis=0) / 2
    described = _described(source, features)
    variances = described[speech].var(axis=0) + 1e-6
    scales = np.sqrt(0.375 / np.r_[np.full(72, variances[:72].sum()), variances[72:] * features.shape[1]])
    fitted = mapped(ours, prior)
    anchors, weights = described[:0], ours[:0]
    if parallel:
        rows, columns = aligned_frames(source, target)
        used, starts, counts = np.unique(rows, return_index=True, return_counts=True)
        means = np.add.reduceat(theirs[columns], starts) / counts[:, None].astype(np.float32)
        anchors = described[used] * scales
        kernel = np.exp(-squared_distances(anchors, anchors))
        weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(used), dtype=np.float32), means - fitted[used])
        fitted[used] += kernel @ weights
    return Mapping(prior, scales, anchors, weights, transport(fitted[speech], wanted))
