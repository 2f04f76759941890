"""Pauses where a reader would and Kokoro runs on, as it does in most short sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hwamei.engines.kokoro.layout import FRAMES_PER_STEP
from hwamei.engines.kokoro.melody.expression import interjection_s
from hwamei.engines.kokoro.melody.intonation import is_list_item
from hwamei.engines.kokoro.melody.phrases import Phrase
from hwamei.engines.kokoro.melody.plan import Plan
from hwamei.engines.kokoro.synthesizer import Timing
from hwamei.engines.kokoro.timeline import FAINT_ENERGY, SILENT_ENERGY

_PAUSE_STEPS = 7
_RUN_ON_STEPS = 7
"""Kokoro gives a mark and its two neighbours no more than this where it makes no pause."""
_RELEASE_FRAMES, _ATTACK_FRAMES = 4, 2
_PAUSE_DB = -30


def with_room_for_pauses(timing: Timing, phrases: Sequence[Phrase]) -> Timing:
    durations = timing.durations.copy()
    for token in _pause_tokens(phrases):
        if durations[token - 1 : token + 2].sum() <= _RUN_ON_STEPS:
            durations[token] = _PAUSE_STEPS
    return replace(timing, durations=durations)


def with_silent_pauses(plan: Plan) -> Plan:
    """Silences the pauses that Kokoro has filled by drawing out the sounds beside them."""
    own, silence = plan.prosody, np.zeros(len(plan.stretch))
    ends = FRAMES_PER_STEP * np.cumsum(own.durations)
    for token in _pause_tokens(plan.phrases):
        start, stop = ends[token - 1] - 1, ends[token] - 1
        if stop - start > _RELEASE_FRAMES + _ATTACK_FRAMES and own.energy[start:stop].min() > FAINT_ENERGY:
            corners = [start, start + _RELEASE_FRAMES, stop - _ATTACK_FRAMES, stop]
            silence += np.interp(np.arange(len(silence)), corners, [0, 1, 1, 0])
    energy = (own.energy + silence * (SILENT_ENERGY - own.energy)).astype(np.float32)
    prosody = replace(own, energy=energy, pitch_hz=np.where(silence == 1, 0, own.pitch_hz))
    return replace(plan, prosody=prosody, gain_db=plan.gain_db + _PAUSE_DB * silence**2)


def _pause_tokens(phrases: Sequence[Phrase]) -> Iterator[int]:
    """Yields the token after each phrase that wants a pause. An English comma often wants none: "Yes, sir"."""
    for index, phrase in enumerate(phrases[:-1]):
        is_dividing = phrase.marks_after != "," or phrase.is_mandarin or is_list_item(phrases, index)
        if is_dividing or interjection_s(phrase):
            yield phrase.symbols.stop + 1
