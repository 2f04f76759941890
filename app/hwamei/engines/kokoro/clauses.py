"""Cuts a long plan at a pause, so that its opening is heard before the rest has been decoded."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.layout import FRAMES_PER_STEP, VOICED_ABOVE_HZ
from hwamei.engines.kokoro.melody.plan import Curve, Plan
from hwamei.engines.kokoro.melody.tempo import MARGIN_FRAMES, source_frames
from hwamei.engines.kokoro.synthesizer import Prosody

_FEWEST_OPENING_FRAMES, _FEWEST_LATER_FRAMES = 240, 560
"""3 s, which gives the decoder enough to normalise over, and 7 s, which is worth not waiting for."""
_CHOICE_FRAMES = 200
_PAUSE_REACH_FRAMES, _LOUDEST_PAUSE_ENERGY = 2, 4
_CONTEXT_STEPS = 16


@dataclass(frozen=True, eq=False)
class Clause:
    prosody: Prosody
    """What the decoder is given."""
    positions: Curve
    """Where in that each frame of the finished sound lies, with `MARGIN_FRAMES` more on each side."""


def clauses_of(plan: Plan) -> list[Clause]:
    """Returns the whole plan as one clause, unless it is long.

    The decoder normalises over time, so a cut changes the sound slightly. Both clauses keep the silences around the
    whole, which lessens that.
    """
    prosody, positions = plan.prosody, source_frames(plan)
    pause = _pause_frame(plan)
    cut = 0 if pause is None else int(np.searchsorted(positions, pause)) - MARGIN_FRAMES
    if pause is None or not 0 < cut < plan.frame_count:
        return [Clause(prosody.followed_by(plan.padding) if plan.padding else prosody, positions)]
    step_count = len(prosody.text_features)
    opening_end, later_start = (pause // FRAMES_PER_STEP + side * _CONTEXT_STEPS for side in (1, -1))
    opening = prosody.between(0, opening_end).followed_by(prosody.between(plan.steps.stop, step_count))
    later = prosody.between(0, plan.steps.start).followed_by(prosody.between(later_start, step_count))
    # In fast speech a margin reaches beyond the context.
    opening_positions = np.minimum(positions[: cut + 2 * MARGIN_FRAMES], FRAMES_PER_STEP * opening_end - 1)
    later_positions = np.maximum(positions[cut:] - FRAMES_PER_STEP * later_start, 0) + plan.frames.start
    return [Clause(opening, opening_positions), Clause(later, later_positions)]


def _pause_frame(plan: Plan) -> int | None:
    """Returns the weakest of the frames that could end the opening. Many voices pause only to close a consonant."""
    first = plan.frames.start + _FEWEST_OPENING_FRAMES
    frames = np.arange(first, min(first + _CHOICE_FRAMES, plan.frames.stop - _FEWEST_LATER_FRAMES))
    near = frames[:, None] + np.arange(-_PAUSE_REACH_FRAMES, _PAUSE_REACH_FRAMES + 1)
    energy = plan.prosody.energy[near].max(axis=1)
    # The vocoder starts afresh at the cut, which would break a cycle of the voice.
    is_fit = (energy < _LOUDEST_PAUSE_ENERGY) & (plan.prosody.pitch_hz[near].max(axis=1) < VOICED_ABOVE_HZ)
    return int(frames[is_fit][energy[is_fit].argmin()]) if is_fit.any() else None
