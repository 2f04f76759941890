"""Making one channel out of several without losing the voice."""

from collections.abc import Iterable, Iterator

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import contour_of
from hwamei.audio.selection import is_clearer, speech_quality

_WEAKEST_POWER_SHARE = 0.1
_LEAST_CORRELATION = 0.9
_SILENT_POWER = 1e-10


def to_mono(frames: Samples, rate_hz: int) -> Samples:
    """Averages the channel that holds the speech with those that carry the same sound. `frames` has one column each.

    A plain average would halve a voice beside a dead channel, cancel it beside an inverted one, and colour it
    beside a second microphone that stands further away.
    """
    return next(mono_blocks([frames], rate_hz))


def mono_blocks(blocks: Iterable[Samples], rate_hz: int) -> Iterator[Samples]:
    """Like `to_mono`, and through a pause it stays with the channel that last spoke."""
    speaking: int | None = None
    for frames in blocks:
        if frames.shape[1] == 1 or len(frames) < 2:
            yield np.ascontiguousarray(frames[:, 0])
            continue
        centred = frames - frames.mean(axis=0, dtype=np.float64).astype(np.float32)
        covariance = (centred.T @ centred).astype(np.float64) / len(frames)
        power = covariance.diagonal()
        correlation = covariance / np.sqrt(np.outer(power, power) + 1e-60)
        lead = int(power.argmax())
        # The loudest channel may hold only hum or music.
        others = np.flatnonzero((np.abs(correlation[lead]) < _LEAST_CORRELATION) & (power > _SILENT_POWER)).tolist()
        if others:
            quality = {index: speech_quality(contour_of(Clip(frames[:, index], rate_hz))) for index in (lead, *others)}
            best = max(quality, key=quality.__getitem__)
            if quality[best]:
                speaking = best if is_clearer(quality[best], quality[lead]) else lead
            lead = lead if speaking is None else speaking
        alike = (np.abs(correlation[lead]) >= _LEAST_CORRELATION) & (power >= _WEAKEST_POWER_SHARE * power[lead])
        alike[lead] = True
        signs = np.where(correlation[lead] < 0, -1, 1) * alike
        # The first channel sets the polarity, so that it does not depend on which one happens to be louder.
        weights = signs * signs[alike][0] / alike.sum()
        yield np.asarray(frames @ weights.astype(np.float32), np.float32)
