"""Moves the half of Kokoro's style that sets the melody and the rhythm toward the person's, without gradients.

It is nudged along each of the directions in which the stock voices differ. What each nudge does to the speech is nearly
linear, so the best mixture of them is a least-squares fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.match.alignment import NO_PARTNER
from hwamei.engines.kokoro.cloning.match.comparison import Comparison
from hwamei.engines.kokoro.cloning.match.frames import Floats, Indices, Mask
from hwamei.engines.kokoro.cloning.parallel import ParallelClip, held_out
from hwamei.engines.kokoro.cloning.resynthesis import FINENESS
from hwamei.engines.kokoro.layout import FRAMES_PER_STEP, TIMBRE_SIZE, VOICED_ABOVE_HZ
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.job import Job

_DIRECTION_COUNTS = {"en": 10, "zh": 6}
_RIDGE = 0.5
_LONGEST_STEP = 3.0
"""In standard deviations of the stock voices. Further out, the effects are no longer linear."""
_STOCK_PREFIXES = {"en": ("a", "b"), "zh": ("z",)}
_RHYTHM_TOKENS = 4
"""Durations are compared over this many tokens, because the edges between single ones are uncertain."""
_RHYTHM_LIMIT, _MELODY_LIMIT_OCTAVES = 0.7, 0.6


@dataclass(frozen=True, eq=False)
class Evidence:
    """Measurements that set the person apart from the stock voice, one row for each place in the speech."""

    gaps: Floats
    effects: Floats
    """[directions, rows, measurements]: what each nudge adds."""
    is_held_out: Mask


def directions(language: str) -> Floats:
    """The principal axes of the stock voices' deliveries, each one standard deviation long."""
    voices = [voice for voice in base_voices().values() if voice.id.startswith(_STOCK_PREFIXES[language])]
    styles = np.stack([voice.style(100) for voice in voices])
    halves = styles[:, TIMBRE_SIZE:]
    _, sizes, axes = np.linalg.svd(halves - halves.mean(axis=0), full_matrices=False)
    # The sign of an axis differs between builds of the linear algebra.
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    scaled: Floats = axes * (signs * sizes)[:, None] / len(voices) ** 0.5
    return scaled[: _DIRECTION_COUNTS[language]]


def best_step(language: str, evidence: Sequence[Evidence]) -> NDArray[np.float32]:
    """Returns the offset to the style's half for prosody that fits the evidence best."""
    return np.asarray(_best_mixture(language, evidence, use_held_out=True) @ directions(language), np.float32)


def _best_mixture(language: str, evidence: Sequence[Evidence], *, use_held_out: bool) -> Floats:
    count = _DIRECTION_COUNTS[language]
    squares, products = np.zeros((count, count)), np.zeros(count)
    for item in evidence:
        used = use_held_out | ~item.is_held_out
        effects = item.effects[:, used].reshape(count, -1)
        squares += effects @ effects.T
        products += effects @ item.gaps[used].ravel()
    mixture = np.linalg.solve(squares + (_RIDGE * squares.trace() / count + 1e-9) * np.eye(count), products)
    return (mixture / max(1, float(np.linalg.norm(mixture)) / _LONGEST_STEP)).astype(np.float32)


def helps(language: str, evidence: Sequence[Evidence]) -> bool:
    """Whether a fit to the rest of the speech narrows the gaps in what was held out."""
    mixture = _best_mixture(language, evidence, use_held_out=False)
    before = sum(float((item.gaps[item.is_held_out] ** 2).sum()) for item in evidence)
    left = (item.gaps - np.tensordot(mixture, item.effects, 1) for item in evidence)
    return sum(float((gaps[item.is_held_out] ** 2).sum()) for gaps, item in zip(left, evidence, strict=True)) < before


def delivery_evidence(synthesizer: Synthesizer, utterance: ParallelClip, job: Job) -> list[Evidence]:
    """Measures what each nudge does to melody and rhythm. Mean pitch and pace are set elsewhere, and left out."""
    nudges = np.pad(directions(utterance.language), ((1, 0), (TIMBRE_SIZE, 0)))
    performances = [_performed(synthesizer, utterance, utterance.plan.style + nudge, job) for nudge in nudges]
    octaves, lengths = (np.stack(rows) for rows in zip(*performances, strict=True))
    comparison = utterance.comparison
    pairs = comparison.pairs.only(comparison.pairs.partners != NO_PARTNER)

    heard_hz = comparison.recording.pitch_hz[pairs.partners]
    is_voiced = (heard_hz > 0) & np.isfinite(octaves[:, pairs.frames]).all(axis=0)
    frames = pairs.frames[is_voiced]
    melody = octaves[:, frames] * utterance.plan.range_scale
    evidence = [_evidence(np.log2(heard_hz[is_voiced]), melody, frames, _MELODY_LIMIT_OCTAVES)]

    starts, ends = _rhythm_spans(utterance).T
    heard_frames = np.interp(ends, pairs.frames, pairs.partners) - np.interp(starts, pairs.frames, pairs.partners)
    is_found = _is_found(comparison, starts) & _is_found(comparison, ends) & (heard_frames > 0)
    rhythm = np.log(lengths[:, is_found])
    return [*evidence, _evidence(np.log(heard_frames[is_found]), rhythm, starts[is_found], _RHYTHM_LIMIT)]


def _evidence(heard: Floats, made: Floats, frames: Indices, limit: float) -> Evidence:
    """The first row of `made` is without a nudge."""
    gaps = heard - made[0]
    gaps = np.clip(gaps - (np.median(gaps) if len(gaps) else 0), -limit, limit)
    return Evidence(gaps[:, None], (made[1:] - made[0])[..., None], held_out(frames))


def _is_found(comparison: Comparison, frames: Indices) -> Mask:
    """A frame in a pause counts as found if the next sound is."""
    following = np.searchsorted(comparison.pairs.frames, frames)
    found: Mask = np.append(comparison.pairs.partners != NO_PARTNER, False)[following] & (following > 0)
    return found


def _rhythm_spans(utterance: ParallelClip) -> Indices:
    """The rendition's frames at which each run of tokens starts and ends."""
    spans, first_frame = [], 0
    for prosody in utterance.plan.prosodies:
        steps = timeline.sounding_steps(prosody)
        edges = first_frame + FRAMES_PER_STEP * (_edges(prosody.durations) - steps.start).astype(np.intp)
        spans.append(np.column_stack([edges[:-1], edges[1:]]))
        first_frame += FRAMES_PER_STEP * len(steps)
    return np.concatenate(spans)


def _edges(durations: Indices) -> Indices:
    """The silences before and after a sentence belong to its first token and its last three."""
    return np.cumsum(durations)[:-3:_RHYTHM_TOKENS]


def _performed(synthesizer: Synthesizer, utterance: ParallelClip, style: Floats, job: Job) -> tuple[Floats, Floats]:
    """The pitch in octaves at each frame of the rendition, NaN where unvoiced, and the length of each run of tokens."""
    octaves, lengths = [], []
    for planned in utterance.plan.prosodies:
        timing = synthesizer.timing(planned.ids, style, 1 / FINENESS, job=job)
        lengths.append(np.diff(_edges(timing.durations)).astype(np.float32))
        prosody = synthesizer.prosody(replace(timing, durations=planned.durations), style, job=job)
        steps = timeline.sounding_steps(planned)
        pitch_hz = prosody.between(steps.start, steps.stop).pitch_hz
        octaves.append(np.log2(np.where(pitch_hz > VOICED_ABOVE_HZ, pitch_hz, np.nan)))
    return np.concatenate(octaves), np.concatenate(lengths)
