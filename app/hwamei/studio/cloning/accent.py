"""Tells a British accent from an American one, by a linear regression on what the recogniser's encoder heard."""

import numpy as np
from numpy.typing import NDArray

from hwamei.system.paths import RESOURCES

ACCENT_TABLE = RESOURCES / "accent.npz"

# The regression aims at 1 for England and -1 for North America. This lies midway between the two on other microphones.
_LEAST_BRITISH_SCORE = -0.15


def sounds_british(embedding: NDArray[np.float32] | None) -> bool:
    """Judges the `embedding` of a transcript. If no speech was heard, the answer is no."""
    if embedding is None:
        return False
    with np.load(ACCENT_TABLE) as table:
        return bool(embedding @ table["weights"] + table["bias"] > _LEAST_BRITISH_SCORE)
