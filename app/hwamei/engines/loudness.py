"""Measures how loud speech is, frame by frame, for engines that trim or level it."""

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples

SPEECH_RMS = 0.1
"""The level at which every engine speaks: -20 dBFS."""


def frames_of(samples: Samples, frame_samples: int) -> Samples:
    """Cuts a copy of the samples into frames, and pads the last with silence."""
    return np.pad(samples, (0, -len(samples) % frame_samples)).reshape(-1, frame_samples)


def power_of(frames: Samples) -> Samples:
    power: Samples = np.mean(np.square(frames), axis=1)
    return power


def near_loudest(power: Samples, range_db: float) -> NDArray[np.bool_]:
    """Marks the frames within `range_db` of the loudest. NaN counts, so it is not trimmed before it is reported."""
    is_faint: NDArray[np.bool_] = power < power.max() * 10 ** (-range_db / 10)
    return ~is_faint
