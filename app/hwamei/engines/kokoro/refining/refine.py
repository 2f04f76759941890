"""Learns a person closely: Kokoro's own voice is fitted to them, and the filter to all of their recordings."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hwamei.audio.recording.echo import dereverberated
from hwamei.engines.kokoro.cloning.base_style import Bases, bases_for, moved_pitch
from hwamei.engines.kokoro.cloning.enrol import enrolment_from
from hwamei.engines.kokoro.cloning.match.arrays import to_arrays
from hwamei.engines.kokoro.cloning.match.comparison import Comparison, joined
from hwamei.engines.kokoro.cloning.match.envelope import cepstra, cosine_basis, is_speech
from hwamei.engines.kokoro.cloning.match.frames import WIDEBAND_POINTS
from hwamei.engines.kokoro.cloning.match.mapping import described, fit
from hwamei.engines.kokoro.cloning.match.prior import COEFFICIENTS, baseline_of, speaker_prior
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, analysed
from hwamei.engines.kokoro.cloning.parallel import ParallelClip, held_out, parallel_clip, spread_over
from hwamei.engines.kokoro.gradients import DifferentiableKokoro
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, TIMBRE_SIZE, Floats
from hwamei.engines.kokoro.refining import delivery_fit
from hwamei.engines.kokoro.refining.descent import Descent
from hwamei.engines.kokoro.refining.examples import TrainingExample, examples_of
from hwamei.engines.kokoro.refining.refinement import Learnt, learnt_from
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Enrolment, Reference, Refined, Refinement
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.system.malloc import release_memory

_MOST_TRAINING_S, _MOST_DELIVERY_S, _MOST_TESTED_S = 60, 120, 60
_LEAST_DELIVERY_S = 40
_STEPS_PER_S, _MOST_STEPS = 7, 128
_TRIAL_SHARE = 0.6
"""Of the steps. The voice is tested after these, and only the rest learn from the held-out speech too."""
_LEAST_BAND_SHARE = 0.9
"""Of the first recording's band. The filter learns no more treble than its dullest recording has."""
_SHAPE_WEIGHTS = np.arange(40, dtype=np.float32)
"""Loudness counts for nothing, and fine detail for more than its small size."""
_PAIRING_COST, _EXAMPLE_COST, _DELIVERY_COST, _TEST_COST, _ENROLMENT_COST = 3, 6, 7, 12, 8
"""For a second of speech, in syntheses of a second by the vocoder."""
_STEP_COST = 16


class FineTuner:
    """Makes a refinement from a person's recordings, or the enrolment of a stored one."""

    def __init__(self, synthesizer: Synthesizer, references: Sequence[Reference], job: Job) -> None:
        self._synthesizer, self._references, self._job = synthesizer, references, job
        self._recordings = _usable_recordings(references, job)
        self._done = self._total = 0.0

    def refine(self, before: Refinement | None) -> Refined:
        speech_s = sum(self._references[index].clip.duration_s for index in self._recordings)
        step_count = min(round(_STEPS_PER_S * speech_s), _MOST_STEPS)
        self._total = (
            speech_s * (_PAIRING_COST + _ENROLMENT_COST)
            + min(speech_s, _MOST_TRAINING_S) * _EXAMPLE_COST
            + step_count * _STEP_COST
            + min(speech_s, _MOST_DELIVERY_S) * _DELIVERY_COST * (speech_s >= _LEAST_DELIVERY_S)
            + min(speech_s, _MOST_TESTED_S) * _TEST_COST
        )
        stock = bases_for(self._recordings[0].centre_hz)
        utterances = self._utterances(stock, _PAIRING_COST)
        self._tell_what_is_left_out(utterances)
        instant, trial, learnt = self._descended(utterances, stock, step_count)
        release_memory()
        is_better = self._is_better(utterances, trial, instant, learnt_from(before) if before else None)
        for language in sorted({utterance.language for utterance in utterances.values()}):
            own = [utterance for utterance in utterances.values() if utterance.language == language]
            learnt = replace(learnt, bases=self._with_delivery(learnt.bases, own))
        return Refined(to_arrays(learnt), self.enrolment(learnt), is_better)

    def enrolment(self, learnt: Learnt) -> Enrolment:
        utterances = list(self._utterances(learnt.bases, _ENROLMENT_COST).values())
        return enrolment_from(utterances, learnt.bases, self._job)

    def _statistics(self, network: DifferentiableKokoro, stock: Bases) -> Floats:
        """The generator's, for an ordinary sentence in the stock voice at the person's pitch."""
        synthesizer, job, language = self._synthesizer, self._job, self._references[0].language
        phonemes = CALIBRATION_PHONEMES[language]
        style = stock.style(language, len(phonemes))
        timing = synthesizer.timing(synthesizer.token_ids(phonemes), style, job=job)
        prosody = synthesizer.prosody(timing, style, job=job)
        pitch_hz = moved_pitch(prosody.pitch_hz, stock.delivery(language), self._recordings[0].centre_hz, 1.0)
        features = synthesizer.decode(replace(prosody, pitch_hz=pitch_hz), style, job=job)
        return network.statistics(features, pitch_hz, style[:TIMBRE_SIZE], job)

    def _utterances(self, bases: Bases, cost: float) -> dict[int, ParallelClip]:
        utterances = {}
        for index, recording in self._recordings.items():
            utterance = parallel_clip(self._synthesizer, self._references[index], recording, bases, self._job)
            if utterance.has_words or not index:
                utterances[index] = utterance
            self._advance(utterance.duration_s * cost)
        return utterances

    def _descended(self, utterances: dict[int, ParallelClip], stock: Bases, step_count: int) -> list[Learnt]:
        """The voice at the start, before it hears the held-out speech, and at the end."""
        network = self._synthesizer.differentiable(self._job)
        statistics = self._statistics(network, stock)
        examples: list[TrainingExample] = []
        clips = {utterance: self._references[index].clip for index, utterance in utterances.items()}
        for utterance in spread_over(list(clips), _MOST_TRAINING_S):
            clip = dereverberated(clips[utterance])
            examples += examples_of(network, utterance, clip, statistics, self._job)
            self._advance(utterance.duration_s * _EXAMPLE_COST)
        descent = Descent(network, examples, stock, statistics, step_count)
        start = Learnt.of(stock, [reference.clip for reference in self._references])
        stages, trial_count = [start], round(_TRIAL_SHARE * step_count)
        for count, use_held_out in (trial_count, False), (step_count - trial_count, True):
            for _ in descent.steps(count, self._job, use_held_out=use_held_out):
                self._advance(_STEP_COST)
            stages.append(replace(start, bases=descent.bases))
        return stages

    def _with_delivery(self, bases: Bases, utterances: Sequence[ParallelClip]) -> Bases:
        """Adds the fitted delivery, if it helps. `utterances` are in one language."""
        language, worded = utterances[0].language, [utterance for utterance in utterances if utterance.has_words]
        if sum(utterance.duration_s for utterance in worded) < _LEAST_DELIVERY_S:
            return bases
        evidence = []
        for utterance in spread_over(worded, _MOST_DELIVERY_S):
            evidence += delivery_fit.delivery_evidence(self._synthesizer, utterance, self._job)
            self._advance(utterance.duration_s * _DELIVERY_COST)
        if not delivery_fit.helps(language, evidence):
            return bases
        return bases.moved(language, delivery_fit.best_step(language, evidence))

    def _is_better(
        self, utterances: dict[int, ParallelClip], trial: Learnt, instant: Learnt, before: Learnt | None
    ) -> bool:
        """Whether `trial` is nearer to held-out speech than the voice was, and no further from the first recording.

        An earlier refinement is compared on recordings that it has not heard. With none, the instant voice is.
        """
        known = [index for index in utterances if before and before.was_learnt_from(self._references[index].clip)]
        first = utterances[0]
        if before and known and len(known) < len(utterances):
            old = spread_over([utterances[index] for index in known], _MOST_TESTED_S / 2)
            tested = spread_over([own for index, own in utterances.items() if index not in known], _MOST_TESTED_S / 2)
            errors = self._errors(trial, old + tested, [first, *tested])
            rivals = self._errors(instant, [first], [first]) | self._errors(before, old, tested)
        else:
            tested = spread_over(list(utterances.values()), _MOST_TESTED_S)
            errors, rivals = self._errors(trial, tested, tested), self._errors(instant, [first], tested)
        is_nearer = sum(errors[utterance] for utterance in tested) < sum(rivals[utterance] for utterance in tested)
        return is_nearer and errors[first] <= rivals[first]

    def _errors(
        self, voice: Learnt, learnt: Sequence[ParallelClip], tested: Sequence[ParallelClip]
    ) -> dict[ParallelClip, float]:
        """The distance to the held-out part of each of `tested`, with a filter fitted to the rest of `learnt`."""
        said = {}
        for utterance in dict.fromkeys([*learnt, *tested]):
            said[utterance] = utterance.said_by(voice.bases, self._synthesizer, self._job)
            self._advance(utterance.duration_s * _TEST_COST / 2)

        def part(utterance: ParallelClip, is_held_out: bool) -> Comparison:
            pairs = utterance.comparison.pairs
            kept = held_out(pairs.frames) == is_held_out
            if is_held_out:
                kept &= is_speech(utterance.comparison.rendition.envelope)[pairs.frames]
            return replace(said[utterance], pairs=pairs.only(kept))

        fitted = joined([part(utterance, False) for utterance in learnt])
        return dict(
            zip(tested, _distances(fitted, [part(utterance, True) for utterance in tested], self._job), strict=True)
        )

    def _tell_what_is_left_out(self, utterances: dict[int, ParallelClip]) -> None:
        unused = [reference for index, reference in enumerate(self._references) if index not in utterances]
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


def _usable_recordings(references: Sequence[Reference], job: Job) -> dict[int, AnalysedRecording]:
    recordings = {0: analysed(dereverberated(references[0].clip), references[0].bandwidth_hz)}
    for index, reference in enumerate(references[1:], 1):
        job.check()
        with contextlib.suppress(InputError):  # It has no pitch, and is reported with the others that are left out.
            recording = analysed(dereverberated(reference.clip), reference.bandwidth_hz)
            if recording.band_points >= _LEAST_BAND_SHARE * recordings[0].band_points:
                recordings[index] = recording
    return recordings


def _distances(fitted: Comparison, tests: Sequence[Comparison], job: Job) -> Iterator[float]:
    """For each test, the distance from the person to the voice before its filter, plus that to the voice after it.

    The first counts because the less the filter has to do, the more natural the sound.
    """
    prior, baseline = speaker_prior(), baseline_of(fitted.rendition)
    mapping = fit(fitted, described(fitted.rendition, baseline, prior), prior, job)
    for test in tests:
        job.check()
        frames, points, total = test.pairs.frames, test.recording.band_points, 0.0
        cepstrum = mapping.expected(described(test.rendition, baseline, prior), prior)[frames]
        for envelope in test.rendition.envelope[frames], cepstrum @ cosine_basis(WIDEBAND_POINTS, COEFFICIENTS).T:
            gaps = cepstra(test.pairs.envelope - envelope[:, :WIDEBAND_POINTS], len(_SHAPE_WEIGHTS), points)
            total += float(gaps.var(axis=0) @ _SHAPE_WEIGHTS) * len(gaps) if len(gaps) else 0
        yield total
