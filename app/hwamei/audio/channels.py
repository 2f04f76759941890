"""Making one channel out of several without losing the voice."""

import numpy as np

from hwamei.audio.clip import Samples

_WEAKEST_POWER_SHARE = 0.1
_LEAST_CORRELATION = 0.9


def to_mono(frames: Samples) -> Samples:
    """Averages the loudest channel with those that carry the same sound. `frames` has one column per channel.

    A plain average would halve a voice beside a dead channel, cancel it beside an inverted one, and colour it
    beside a second microphone that stands further away.
    """
    if frames.shape[1] == 1 or len(frames) < 2:
        return np.ascontiguousarray(frames[:, 0])
    centred = frames - frames.mean(axis=0, dtype=np.float64).astype(np.float32)
    covariance = (centred.T @ centred).astype(np.float64)
    power = covariance.diagonal()
    loudest = int(power.argmax())
    correlation = covariance[loudest] / np.sqrt(power * power[loudest] + 1e-60)
    alike = (np.abs(correlation) >= _LEAST_CORRELATION) & (power >= _WEAKEST_POWER_SHARE * power[loudest])
    if not alike.any():
        return np.ascontiguousarray(frames[:, loudest])
    signs = np.sign(correlation) * alike
    # The first channel sets the polarity, so that it does not depend on which one happens to be louder.
    weights = signs * signs[alike][0] / alike.sum()
    return np.asarray(frames @ weights.astype(np.float32), np.float32)
