"""Finding the peaks that a too-loud recording lost, and restoring them."""

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import Mask
from hwamei.audio.spectrum import ShortTimeTransform

_CEILING_TOLERANCE = 0.015
_LEAST_CLIPPED_SAMPLES = 12
_LEAST_PILE_DEVIATIONS = 6
_PILE_HALF_WIDTH = 4
_WINDOW_S = 0.05
_ROUNDS = 30
_THRESHOLD_RANGE = (0.1, 0.001)


def clipped_samples(samples: Samples) -> Mask:
    """Marks the samples piled up at a ceiling. That may lie at any level, if the file was turned down."""
    clipped = np.zeros(len(samples), bool)
    for side in (samples, -samples):
        ceiling = side.max(initial=0)
        at_ceiling = side > ceiling * (1 - _CEILING_TOLERANCE)
        just_below = (side > ceiling * (1 - 4 * _CEILING_TOLERANCE)) & ~at_ceiling
        if at_ceiling.sum() >= max(_LEAST_CLIPPED_SAMPLES, 2 * just_below.sum()):
            clipped |= at_ceiling
        elif ceiling > 0:
            clipped |= side > ceiling * _foot_of_blurred_ceiling(side / ceiling)
    return clipped


def _foot_of_blurred_ceiling(heights: Samples) -> float:
    """Resampling and lossy coding spread the pile out. It still shows, because in speech higher is always rarer."""
    counts, edges = np.histogram(heights[heights > 0.3], bins=28, range=(0.3, 1))
    valley = np.minimum.accumulate(counts)
    surprise = (counts - 1.3 * valley) / np.sqrt(counts + valley + 1)
    pile = int(surprise.argmax())
    return float(edges[max(1, pile - _PILE_HALF_WIDTH)]) if surprise[pile] > _LEAST_PILE_DEVIATIONS else np.inf


def declipped(clip: Clip, clipped: Mask) -> Clip:
    """Looks for the sparsest spectrum that keeps every good sample and passes the ceiling at the clipped ones.

    Iterative shrinkage with a falling threshold and momentum. The result may exceed full scale.
    """
    transform = ShortTimeTransform(clip.rate_hz, _WINDOW_S)
    recorded = clip.samples
    lowest = np.where(clipped & (recorded < 0), np.float32(-np.inf), recorded)
    highest = np.where(clipped & (recorded > 0), np.float32(np.inf), recorded)
    strongest = float(np.abs(transform.forward(recorded)).max())
    estimate = ahead = recorded
    for threshold in (strongest * np.geomspace(*_THRESHOLD_RANGE, _ROUNDS)).tolist():
        spectra = transform.forward(ahead)
        spectra *= np.maximum(0, 1 - threshold**2 / (np.square(np.abs(spectra)) + 1e-12 * threshold**2))
        previous, estimate = estimate, np.clip(transform.inverse(spectra, len(recorded)), lowest, highest)
        ahead = estimate + 0.8 * (estimate - previous)
    return Clip(estimate, clip.rate_hz)
