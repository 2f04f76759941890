"""Has Kokoro say a text at a person's pitch and pace, so that the two can be compared sound by sound."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.cloning.base_style import Bases, moved_pitch, range_octaves, voiced
from hwamei.engines.kokoro.cloning.match.envelope import envelopes
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, talking_frames
from hwamei.engines.kokoro.cloning.match.rendition import Rendition, joined
from hwamei.engines.kokoro.layout import FRAMES_PER_STEP, Floats
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer, Timing
from hwamei.job import Job
from hwamei.text.units import Sentence

FINENESS = 16
"""Durations are whole steps. Taken at this fraction of the speed, they can be scaled without asking again."""

_USUAL_PHONEME_COUNT = 60
_LENGTH_EXPONENT = 0.13
"""Kokoro says a longer sentence faster. A person's pace is stated against a sentence of the usual length."""
_SOUNDING_ENERGY = 0.0
_USUAL_PACE = 0.8
_PACE_LIMITS = (0.65, 1.2)
_RANGE_SCALE_LIMITS = (0.45, 1.4)


@dataclass(frozen=True, eq=False)
class Plan:
    """The style, timing and pitch with which Kokoro is to say a recording's passages."""

    style: Floats
    decoder_offsets: Floats
    prosodies: list[Prosody]
    pace: float
    range_scale: float


def phonemes_of(sentences: Iterable[Sentence]) -> list[str]:
    return [passage.phonemes for sentence in sentences for passage in passages(phonemize(sentence))]


def plan(
    synthesizer: Synthesizer,
    spellings: Sequence[str],
    language: str,
    bases: Bases,
    recording: AnalysedRecording,
    job: Job,
    *,
    same_words: bool,
) -> Plan:
    """Fits pace and pitch to the recording. The pace is measured only if `spellings` are of the same words."""
    style = bases.style(language, _USUAL_PHONEME_COUNT)
    fine = [synthesizer.timing(synthesizer.token_ids(phonemes), style, 1 / FINENESS, job=job) for phonemes in spellings]
    usual = [synthesizer.prosody(_at_pace(timing, 1), style, job=job) for timing in fine]
    sounding = np.concatenate([prosody.energy for prosody in usual]) > _SOUNDING_ENERGY
    pace = talking_frames(sounding) / talking_frames(recording.speech) if same_words else _USUAL_PACE
    own_range = range_octaves(np.concatenate([prosody.pitch_hz for prosody in usual]))
    range_scale = float(np.clip(range_octaves(recording.pitch_hz) / own_range, *_RANGE_SCALE_LIMITS))
    prosodies = []
    for timing in fine:
        prosody = synthesizer.prosody(_at_pace(timing, _limited(pace)), style, job=job)
        pitch_hz = moved_pitch(prosody.pitch_hz, bases.delivery(language), recording.centre_hz, range_scale)
        prosodies.append(replace(prosody, pitch_hz=pitch_hz))
    lengths = [len(phonemes) for phonemes in spellings]
    length_factor = (np.average(lengths, weights=lengths) / _USUAL_PHONEME_COUNT) ** _LENGTH_EXPONENT
    return Plan(style, bases.decoder, prosodies, _limited(pace * length_factor), range_scale)


def _limited(pace: float) -> float:
    return float(np.clip(pace, *_PACE_LIMITS))


def _at_pace(fine: Timing, pace: float) -> Timing:
    lengths = fine.durations / FINENESS
    # Kokoro fills a longer opening silence with a grunt.
    lengths[1:] /= pace
    return replace(fine, durations=np.maximum(1, np.round(lengths)).astype(np.int64))


def resynthesised(synthesizer: Synthesizer, plan: Plan, job: Job) -> Rendition:
    """Synthesises the plan and analyses the sound."""
    return joined([_performed(synthesizer, prosody, plan, job) for prosody in plan.prosodies])


def _performed(synthesizer: Synthesizer, prosody: Prosody, plan: Plan, job: Job) -> Rendition:
    """One passage without the silence around it, as the engine would make it."""
    features = synthesizer.decode(prosody, plan.style, plan.decoder_offsets, job=job)
    steps = timeline.sounding_steps(prosody)
    frames = range(FRAMES_PER_STEP * steps.start, FRAMES_PER_STEP * steps.stop)
    blocks = synthesizer.generate(features, prosody.pitch_hz, plan.style, job=job, frames=frames)
    samples, kept = np.concatenate(list(blocks)), slice(frames.start, frames.stop)
    pitch_hz = voiced(prosody.pitch_hz[kept])
    return Rendition(envelopes(samples, pitch_hz), pitch_hz, prosody.energy[kept], features[kept])
