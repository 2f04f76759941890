"""Has Kokoro say what the person said, and learns how the two differ."""

from collections.abc import Sequence

import numpy as np

from hwamei.audio.recording.echo import dereverberated
from hwamei.engines.kokoro.cloning.base_style import Bases, bases_for
from hwamei.engines.kokoro.cloning.clone import Enrolled, ProsodyScales
from hwamei.engines.kokoro.cloning.match.arrays import to_arrays
from hwamei.engines.kokoro.cloning.match.comparison import joined
from hwamei.engines.kokoro.cloning.match.conversion import matched
from hwamei.engines.kokoro.cloning.match.recording import analysed
from hwamei.engines.kokoro.cloning.parallel import ParallelClip, parallel_clip
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Enrolment, Reference
from hwamei.errors import Message
from hwamei.job import Job

_GOOD_AGREEMENT = 0.6


def enrol(synthesizer: Synthesizer, reference: Reference, job: Job) -> Enrolment:
    """Makes the instant voice from one recording."""
    recording = analysed(dereverberated(reference.clip), reference.bandwidth_hz)
    bases = bases_for(recording.centre_hz)
    utterance = parallel_clip(synthesizer, reference, recording, bases, job)
    if reference.transcript and not utterance.has_words:
        job.notify(
            Message("The transcript does not match the recording and was not used. Correct it for a closer likeness.")
        )
    elif utterance.has_words and utterance.comparison.pairs.agreement < _GOOD_AGREEMENT:
        job.notify(Message("Part of the transcript does not match the recording. Correct it for a closer likeness."))
    return enrolment_from([utterance], bases, job)


def enrolment_from(utterances: Sequence[ParallelClip], bases: Bases, job: Job) -> Enrolment:
    """Fits the voice match and the prosody to parallel speech."""
    whole = joined([utterance.comparison for utterance in utterances])
    scales = _prosody_scales(utterances, "en"), _prosody_scales(utterances, "zh")
    return to_arrays(Enrolled(bases, whole.recording.centre_hz, *scales, matched(whole, job)))


def _prosody_scales(utterances: Sequence[ParallelClip], language: str) -> ProsodyScales:
    """Averages pace and pitch range in a language, or in the other if the person has not spoken it."""
    own = [utterance for utterance in utterances if utterance.language == language] or utterances
    measures = [(utterance.plan.pace, utterance.plan.range_scale) for utterance in own]
    return ProsodyScales(*np.average(measures, axis=0, weights=[utterance.duration_s for utterance in own]).tolist())
