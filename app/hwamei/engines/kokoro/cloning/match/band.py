"""Frequencies that the recording does not hold keep the synthetic voice's own sound, at a fitting level."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, POINT_HZ, WIDEBAND_POINTS, Floats
from hwamei.engines.kokoro.cloning.match.recording import points_below

_EDGE_POINTS = 14
_FADE_POINTS = 6
_TELEPHONE_BELOW_HZ = 4500
_TELEPHONE_LOWEST_HZ = 350
_BODY = slice(*np.searchsorted(POINT_HZ, (350, 2500)))
_UNKNOWN_LIMITS_DB = (-9, 6)
"""How far the gain of an unknown band may lie from that of the voice's body, before it is dull or harsh."""


@dataclass(frozen=True, eq=False)
class Band:
    """How the filter is extended beyond the recording's bandwidth."""

    spread: Floats
    """From the gains at the wideband points to those at all points."""
    offset: Floats

    def extended(self, gains: Floats) -> Floats:
        return gains @ self.spread + self.offset


def band_of(difference: Floats, bandwidth_hz: float) -> Band:
    """Fits the extension to `difference`, the person's long-term spectrum less the synthetic voice's."""
    points = np.arange(len(POINT_HZ))
    recorded = points_below(bandwidth_hz)
    predicted = min(recorded, WIDEBAND_POINTS)

    # Above the predicted points, a frame's gain moves with that of the highest of them.
    own_share = np.clip((predicted - points) / (_FADE_POINTS if predicted < WIDEBAND_POINTS else 1), 0, 1)
    edge = ((points >= predicted - _EDGE_POINTS) & (points < predicted)) / _EDGE_POINTS
    spread = np.diag(own_share) + np.outer(edge, 1 - own_share)

    body = difference[_BODY].mean()
    low, high = body + np.array(_UNKNOWN_LIMITS_DB) / DB_PER_NEPER
    unknown = np.clip(difference[recorded - _EDGE_POINTS : recorded].mean(), low, high)
    known_share = np.clip((recorded - points) / _FADE_POINTS, 0, 1)
    offset = (1 - own_share) * (known_share * difference + (1 - known_share) * unknown - difference @ edge)

    if bandwidth_hz < _TELEPHONE_BELOW_HZ:
        # A telephone also takes away the bass.
        lowest = int(np.searchsorted(POINT_HZ, _TELEPHONE_LOWEST_HZ))
        offset[:lowest] = np.maximum(0, difference[lowest] - difference[:lowest])
    return Band(spread[:WIDEBAND_POINTS].astype(np.float32), offset.astype(np.float32))
