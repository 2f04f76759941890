"""Has Kokoro say what the person said, and learns how the two differ."""

from collections.abc import Sequence

import numpy as np

from hwamei.engines.kokoro.cloning import rehearsal
from hwamei.engines.kokoro.cloning.clone import Enrolled, Gait
from hwamei.engines.kokoro.cloning.lesson import Lesson, lesson_of
from hwamei.engines.kokoro.cloning.manner import Bases, bases_for
from hwamei.engines.kokoro.cloning.match.arrays import to_arrays
from hwamei.engines.kokoro.cloning.match.comparison import joined
from hwamei.engines.kokoro.cloning.match.conversion import matched
from hwamei.engines.kokoro.cloning.match.recording import analysed
from hwamei.engines.kokoro.layout import Floats
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Enrolment, Reference
from hwamei.errors import Message
from hwamei.job import Job

_GOOD_AGREEMENT = 0.6


def enrol(synthesizer: Synthesizer, reference: Reference, is_fast: bool, job: Job) -> Enrolment:
    recording = analysed(reference.clip, reference.bandwidth_hz)
    bases, language = bases_for(recording.centre_hz), reference.language
    vocoder = (
        synthesizer.fast_vocoder
        if is_fast
        else rehearsal.calibrated(synthesizer, language, bases, recording.centre_hz, job)
    )
    lesson = lesson_of(synthesizer, reference, recording, bases, vocoder, job)
    if reference.transcript and not lesson.has_words:
        job.notify(
            Message("The transcript does not match the recording and was not used. Correct it for a closer likeness.")
        )
    elif lesson.has_words and lesson.comparison.pairs.agreement < _GOOD_AGREEMENT:
        job.notify(Message("Part of the transcript does not match the recording. Correct it for a closer likeness."))
    return enrolment_from([lesson], bases, vocoder.statistics, job)


def enrolment_from(lessons: Sequence[Lesson], bases: Bases, statistics: Floats, job: Job) -> Enrolment:
    whole = joined([lesson.comparison for lesson in lessons])
    gaits = _gait(lessons, "en"), _gait(lessons, "zh")
    return to_arrays(Enrolled(bases, whole.recording.centre_hz, *gaits, statistics, matched(whole, job)))


def _gait(lessons: Sequence[Lesson], language: str) -> Gait:
    """A language that the person has not spoken borrows from the other."""
    own = [lesson for lesson in lessons if lesson.language == language] or lessons
    measures = [(lesson.plan.pace, lesson.plan.range_scale) for lesson in own]
    return Gait(*np.average(measures, axis=0, weights=[lesson.duration_s for lesson in own]).tolist())
