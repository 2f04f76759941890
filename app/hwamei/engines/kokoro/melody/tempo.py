"""Changes how long parts of a plan last, by resampling the decoder's features in time."""

from dataclasses import replace

import numpy as np

from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, VOICED_ABOVE_HZ, Floats
from hwamei.engines.kokoro.melody.phrases import VOWELS
from hwamei.engines.kokoro.melody.plan import Curve, Plan, smoothed
from hwamei.engines.protocol import WordTime

FRAME_S = FRAME_SAMPLES / RATE_HZ
MARGIN_FRAMES = 16
"""As much of the silence as the vocoder looks at."""
_ELASTIC_SYMBOLS = frozenset(VOWELS + "ː→↗↓↘")
_CONSONANT_ELASTICITY, _PAUSE_ELASTICITY = 0.6, 1.5
"""Against a vowel's 1: the power to which a change of length is raised."""
_PAUSE_ENERGY = -2
_SMOOTHED_BELOW = 0.8
_EDGE_ENERGY_RANGE, _EDGE_MARGIN_FRAMES = 5.5, 2
_HASTE_FACTORS, _EDGE_STRETCHES = (0.65, 0.95), (0.35, 1.0)
"""Fast speech gives up the faint start and end of a passage first, which leaves more time for its words."""


def stretched(plan: Plan, span: slice, factor: float) -> Plan:
    """Makes the span last `factor` times as long. Vowels and pauses take more of the change than consonants."""
    if factor == 1 or span.start >= span.stop:
        return plan
    stretch = plan.stretch.copy()
    uneven = stretch[span] * factor ** _elasticity(plan)[span]
    stretch[span] = uneven * factor * stretch[span].sum() / uneven.sum()
    return replace(plan, stretch=stretch)


def lasting(plan: Plan, frame_count: float) -> Plan:
    """Returns the plan at the speed that gives it that length."""
    factor = frame_count / plan.stretch[plan.frames].sum()
    if factor < _HASTE_FACTORS[1]:
        energy, stretch = plan.prosody.energy, plan.stretch * np.interp(factor, _HASTE_FACTORS, _EDGE_STRETCHES)
        loud = np.flatnonzero(energy > energy.max() - _EDGE_ENERGY_RANGE)
        words = slice(max(0, loud[0] - _EDGE_MARGIN_FRAMES), loud[-1] + _EDGE_MARGIN_FRAMES)
        stretch[words] = plan.stretch[words]
        plan = replace(plan, stretch=stretch)
    if factor < _SMOOTHED_BELOW and not any(phrase.is_mandarin for phrase in plan.phrases):
        # A fast speaker skips the small movements of pitch, unless they are tones.
        plan = plan.with_semitones(smoothed(smoothed(smoothed(plan.semitones))))
    return stretched(plan, plan.frames, frame_count / plan.stretch[plan.frames].sum())


def duration_s(plan: Plan, span: slice) -> float:
    return float(plan.stretch[span].sum()) * FRAME_S


def at_least(plan: Plan, span: slice, least_s: float, greatest_factor: float) -> Plan:
    """Lengthens the span toward `least_s` if it is shorter."""
    return stretched(plan, span, float(np.clip(least_s / max(duration_s(plan, span), FRAME_S), 1, greatest_factor)))


def _elasticity(plan: Plan) -> Curve:
    by_symbol = [1 if symbol in _ELASTIC_SYMBOLS else _CONSONANT_ELASTICITY for symbol in plan.passage.phonemes]
    elasticity = np.full(len(plan.stretch), _CONSONANT_ELASTICITY)
    elasticity[plan.onsets[0] : plan.onsets[-1]] = np.repeat(by_symbol, np.diff(plan.onsets))
    return smoothed(np.where(plan.prosody.energy < _PAUSE_ENERGY, _PAUSE_ELASTICITY, elasticity))


def source_frames(plan: Plan) -> Curve:
    """Returns where in the plan each frame of the finished sound lies, with `MARGIN_FRAMES` more on each side."""
    frames, edges = plan.frames, _finished_edges(plan)
    sounding = np.interp(np.arange(plan.frame_count) + 0.5, edges, np.arange(frames.start, frames.stop + 1)) - 0.5
    margin = np.arange(MARGIN_FRAMES)
    positions = np.concatenate([frames.start - MARGIN_FRAMES + margin, sounding, frames.stop + margin])
    return np.asarray(np.clip(positions, 0, len(plan.stretch) - 1))


def resampled(rows: Floats, positions: Curve) -> Floats:
    """Interpolates between rows."""
    before, after = np.floor(positions).astype(int), np.ceil(positions).astype(int)
    share = (positions - before).astype(np.float32).reshape(-1, *[1] * (rows.ndim - 1))
    return np.asarray(rows[before] + share * (rows[after] - rows[before]), np.float32)


def resampled_pitch(pitch_hz: Floats, positions: Curve) -> Floats:
    """Interpolates only between voiced frames, because halfway to an unvoiced one is an octave down."""
    is_voiced = resampled((pitch_hz > VOICED_ABOVE_HZ).astype(np.float32), positions) == 1
    return np.where(is_voiced, resampled(pitch_hz, positions), resampled(pitch_hz, np.round(positions)))


def retimed(plan: Plan, word: WordTime, offset_s: float) -> WordTime:
    """Moves a word from the plan's own clock to that of the finished sound, which starts at `offset_s`."""
    edges_s = _finished_edges(plan) * FRAME_S
    start_s, end_s = offset_s + np.interp([word.start_s, word.end_s], np.arange(len(edges_s)) * FRAME_S, edges_s)
    return replace(word, start_s=float(start_s), end_s=float(end_s))


def _finished_edges(plan: Plan) -> Curve:
    edges = np.concatenate([[0], np.cumsum(plan.stretch[plan.frames])])
    return np.asarray(edges * plan.frame_count / edges[-1])
