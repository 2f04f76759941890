"""Learns a person closely: Kokoro's own style is fitted to them, and the filter to all of their recordings."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hwamei.engines.kokoro.cloning import rehearsal, style_fit
from hwamei.engines.kokoro.cloning.enrol import enrolment_from
from hwamei.engines.kokoro.cloning.lesson import Lesson, lesson_of, spread_over
from hwamei.engines.kokoro.cloning.manner import Bases, bases_for
from hwamei.engines.kokoro.cloning.match.arrays import to_arrays
from hwamei.engines.kokoro.cloning.match.comparison import Comparison, joined
from hwamei.engines.kokoro.cloning.match.envelope import cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_POINTS
from hwamei.engines.kokoro.cloning.match.mapping import described, fit
from hwamei.engines.kokoro.cloning.match.prior import COEFFICIENTS, baseline_of, speaker_prior
from hwamei.engines.kokoro.cloning.match.recording import Recording, analysed
from hwamei.engines.kokoro.cloning.refinement import Learnt, learnt_from
from hwamei.engines.kokoro.layout import Floats
from hwamei.engines.kokoro.synthesizer import NO_STATISTICS, Synthesizer
from hwamei.engines.protocol import Enrolment, Reference, Refined, Refinement
from hwamei.errors import InputError, Message
from hwamei.job import Job

_MOST_TIMBRE_S, _MOST_DELIVERY_S, _MOST_TESTED_S = 45, 120, 120
_LEAST_DELIVERY_S = 40
_LEAST_BAND_SHARE = 0.9
"""Of the first recording's band. The filter learns no more treble than its dullest recording has."""
_LESSON_COST, _DELIVERY_COST, _TEST_COST, _ENROLMENT_COST = 3, 7, 3, 4
"""For a second of speech, in rehearsals by the fast vocoder."""


class Refiner:
    def __init__(self, synthesizer: Synthesizer, references: Sequence[Reference], is_fast: bool, job: Job) -> None:
        self._synthesizer, self._references, self._is_fast, self._job = synthesizer, references, is_fast, job
        self._recordings = _usable_recordings(references, job)
        self._done = self._total = 0.0

    def refine(self, before: Refinement | None) -> Refined:
        speech_s = sum(self._references[index].clip.duration_s for index in self._recordings)
        self._total = (
            speech_s * (_LESSON_COST + _ENROLMENT_COST)
            + min(speech_s, _MOST_TIMBRE_S) * len(style_fit.directions("timbre"))
            + min(speech_s, _MOST_DELIVERY_S) * _DELIVERY_COST * (speech_s >= _LEAST_DELIVERY_S)
            + min(speech_s, _MOST_TESTED_S) * _TEST_COST
        )
        stock = bases_for(self._recordings[0].centre_hz)
        lessons = self._lessons(stock, _LESSON_COST)
        self._tell_what_is_left_out(lessons)
        evidence = [
            self._timbre_evidence(lesson, stock) for lesson in spread_over(list(lessons.values()), _MOST_TIMBRE_S)
        ]
        trial = stock.moved("timbre", style_fit.best_step("timbre", evidence, use_held_out=False))
        bases = stock.moved("timbre", style_fit.best_step("timbre", evidence, use_held_out=True))
        is_better = self._is_better(lessons, trial, learnt_from(before) if before else None)
        for language in sorted({lesson.language for lesson in lessons.values()}):
            bases = self._with_delivery(bases, [own for own in lessons.values() if own.language == language])
        lengths = np.array([len(reference.clip.samples) for reference in self._references])
        return Refined(to_arrays(Learnt(bases, lengths)), self.enrolment(bases), is_better)

    def enrolment(self, bases: Bases) -> Enrolment:
        first, statistics = self._references[0], NO_STATISTICS
        if not self._is_fast:
            centre_hz = self._recordings[0].centre_hz
            statistics = rehearsal.calibrated(self._synthesizer, first.language, bases, centre_hz, self._job)
        return enrolment_from(
            list(self._lessons(bases, _ENROLMENT_COST, statistics).values()), bases, statistics, self._job
        )

    def _lessons(self, bases: Bases, cost: float, first_statistics: Floats = NO_STATISTICS) -> dict[int, Lesson]:
        """Further recordings are rehearsed by the fast vocoder, so that an imported voice is soon ready."""
        lessons = {}
        for index, recording in self._recordings.items():
            statistics = NO_STATISTICS if index else first_statistics
            lesson = lesson_of(self._synthesizer, self._references[index], recording, bases, statistics, self._job)
            if lesson.has_words or not index:
                lessons[index] = lesson
            self._advance(lesson.duration_s * cost)
        return lessons

    def _timbre_evidence(self, lesson: Lesson, bases: Bases) -> style_fit.Evidence:
        return style_fit.timbre_evidence(
            self._synthesizer, lesson, bases, lambda: self._advance(lesson.duration_s), self._job
        )

    def _with_delivery(self, bases: Bases, lessons: Sequence[Lesson]) -> Bases:
        """`lessons` are in one language."""
        language, worded = lessons[0].language, [lesson for lesson in lessons if lesson.has_words]
        if sum(lesson.duration_s for lesson in worded) < _LEAST_DELIVERY_S:
            return bases
        evidence = []
        for lesson in spread_over(worded, _MOST_DELIVERY_S):
            evidence += style_fit.delivery_evidence(self._synthesizer, lesson, self._job)
            self._advance(lesson.duration_s * _DELIVERY_COST)
        if not style_fit.helps(language, evidence):
            return bases
        return bases.moved(language, style_fit.best_step(language, evidence, use_held_out=True))

    def _is_better(self, lessons: dict[int, Lesson], trial: Bases, before: Learnt | None) -> bool:
        """An earlier refinement is compared on recordings that it has not heard. With none, the instant voice is."""
        known = [index for index in lessons if before and len(self._references[index].clip.samples) in before.lengths]
        if before and known and len(known) < len(lessons):
            rival, rival_lessons = before.bases, spread_over([lessons[index] for index in known], _MOST_TESTED_S / 2)
            tested = spread_over([own for index, own in lessons.items() if index not in known], _MOST_TESTED_S / 2)
            learnt = rival_lessons + tested
        else:
            rival, rival_lessons = bases_for(self._recordings[0].centre_hz), [lessons[0]]
            tested = learnt = spread_over(list(lessons.values()), _MOST_TESTED_S)
        return self._error(trial, learnt, tested) < self._error(rival, rival_lessons, tested)

    def _error(self, bases: Bases, learnt: Sequence[Lesson], tested: Sequence[Lesson]) -> float:
        said = {}
        for lesson in dict.fromkeys([*learnt, *tested]):
            said[lesson] = lesson.in_timbre_of(bases, self._synthesizer, self._job)
            self._advance(lesson.duration_s * _TEST_COST / 2)

        def part(lesson: Lesson, is_held_out: bool) -> Comparison:
            pairs = lesson.comparison.pairs
            kept = style_fit.held_out(pairs.frames) == is_held_out
            if is_held_out:
                kept &= is_speech(lesson.comparison.rendition.envelope)[pairs.frames]
            return replace(said[lesson], pairs=pairs.only(kept))

        fitted = joined([part(lesson, False) for lesson in learnt])
        return _distance(fitted, [part(lesson, True) for lesson in tested], self._job)

    def _tell_what_is_left_out(self, lessons: dict[int, Lesson]) -> None:
        unused = [reference for index, reference in enumerate(self._references) if index not in lessons]
        if seconds := round(sum(reference.clip.duration_s for reference in unused)):
            self._job.notify(
                Message(
                    "{seconds} s are left out for uncertain words, or a duller sound than the first recording.",
                    seconds=seconds,
                )
            )

    def _advance(self, cost: float) -> None:
        self._done += cost
        if self._total:
            self._job.report(Message("Refining the voice"), min(self._done, self._total), self._total)


def _usable_recordings(references: Sequence[Reference], job: Job) -> dict[int, Recording]:
    recordings = {0: analysed(references[0].clip, references[0].bandwidth_hz)}
    for index, reference in enumerate(references[1:], 1):
        job.check()
        with contextlib.suppress(InputError):  # It has no pitch, and is reported with the others that are left out.
            recording = analysed(reference.clip, reference.bandwidth_hz)
            if recording.band_points >= _LEAST_BAND_SHARE * recordings[0].band_points:
                recordings[index] = recording
    return recordings


def _distance(fitted: Comparison, tests: Sequence[Comparison], job: Job) -> float:
    """From the person to the voice before its filter, plus that to the voice after it.

    The first counts because the less the filter has to do, the more natural the sound.
    """
    prior, baseline, total = speaker_prior(), baseline_of(fitted.rendition), 0.0
    mapping = fit(fitted, described(fitted.rendition, baseline, prior), prior, job)
    for test in tests:
        job.check()
        frames, points = test.pairs.frames, test.recording.band_points
        cepstrum = mapping.expected(described(test.rendition, baseline, prior), prior)[frames]
        for envelope in test.rendition.envelope[frames], cepstrum @ cosine_basis(WIDEBAND_POINTS, COEFFICIENTS).T:
            gaps = style_fit.shapes(test.pairs.envelope, points) - style_fit.shapes(envelope, points)
            total += float(gaps.var(axis=0).sum()) * len(gaps) if len(gaps) else 0
    return total
