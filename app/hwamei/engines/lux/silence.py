"""Finds and shortens the silences in a prompt or in what the model made."""

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import runs
from hwamei.engines.loudness import frames_of, power_of

_STEP_S = 0.01
_FADE_S = 0.01


def tightened(clip: Clip, range_db: float, edge_s: float, longest_pause_s: float) -> Samples:
    """Cuts the silence at each end to `edge_s`, and each pause to `longest_pause_s`.

    Silence is whatever lies more than `range_db` under the loud parts.
    """
    steps = frames_of(clip.samples, round(_STEP_S * clip.rate_hz))
    power = power_of(steps)
    is_silent = power <= np.percentile(power, 95) * 10 ** (-range_db / 10)
    is_kept = np.ones(len(steps), bool)
    for first, end in runs(is_silent):
        is_inner = first > 0 and end < len(steps)
        margin = round((longest_pause_s / 2 if is_inner else edge_s) / _STEP_S)
        is_kept[first + margin if first else 0 : max(0, end - margin) if end < len(steps) else end] = False
    parts = [_faded(steps[first:end].flatten(), clip.rate_hz) for first, end in runs(is_kept)]
    return np.concatenate(parts) if parts else np.zeros(0, np.float32)


def _faded(samples: Samples, rate_hz: int) -> Samples:
    ramp = np.linspace(0, 1, min(round(_FADE_S * rate_hz), len(samples) // 2), dtype=np.float32)
    samples[: len(ramp)] *= ramp
    samples[-len(ramp) :] *= ramp[::-1]
    return samples
