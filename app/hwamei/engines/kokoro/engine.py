"""Says sentences with Kokoro: prosody for the whole sentence first, then its sound block by block."""

import contextlib
import functools
import itertools
import threading
import time
import weakref
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import ThreadpoolController

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.clauses import Clause, clauses_of
from hwamei.engines.kokoro.finishing import finished, levelling_gain
from hwamei.engines.kokoro.layout import FRAME_SAMPLES, RATE_HZ, Floats
from hwamei.engines.kokoro.melody import performance, tempo
from hwamei.engines.kokoro.melody.plan import Plan
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.preparation import stock_gain
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.kokoro.voicing import Blend, Voicing
from hwamei.engines.protocol import (
    Block,
    Delivery,
    Enrolment,
    Reference,
    Refined,
    Refinement,
    Speaker,
    WordTime,
)
from hwamei.job import Job
from hwamei.text.performance import Performance
from hwamei.text.units import Sentence

_HEARD = slice(tempo.MARGIN_FRAMES, -tempo.MARGIN_FRAMES)
_MOST_SENTENCES_AHEAD = 8


@dataclass(frozen=True)
class _Voice:
    voicing: Voicing
    planner: Planner
    gain: float


class _OneBlasThread:
    """Limits numpy to one thread. Its others would spin on busy cores, and every small product would wait for them."""

    def __init__(self) -> None:
        self._pools = ThreadpoolController()
        self._lock = threading.Lock()
        self._user_count = 0
        self._limit = contextlib.ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            # The limit holds for the whole process, so the last thread to leave lifts it.
            if not self._user_count:
                self._limit.enter_context(self._pools.limit(limits=1, user_api="blas"))
            self._user_count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._user_count -= 1
            if not self._user_count:
                self._limit.close()


class KokoroEngine:
    """Speaks, clones and refines with Kokoro."""

    rate_hz = RATE_HZ

    def __init__(self, synthesizer: Synthesizer) -> None:
        self._synthesizer = synthesizer
        self._one_blas_thread = _OneBlasThread()
        self._voices: weakref.WeakKeyDictionary[Speaker, _Voice] = weakref.WeakKeyDictionary()

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        from hwamei.engines.kokoro.cloning.enrol import enrol

        with self._one_blas_thread:
            return enrol(self._synthesizer, reference, job)

    def refine(self, references: Sequence[Reference], before: Refinement | None, job: Job) -> Refined:
        from hwamei.engines.kokoro.refining.refine import FineTuner

        with self._one_blas_thread:
            return FineTuner(self._synthesizer, references, job).refine(before)

    def enrol_refined(self, references: Sequence[Reference], refinement: Refinement, job: Job) -> Enrolment:
        from hwamei.engines.kokoro.refining.refine import FineTuner
        from hwamei.engines.kokoro.refining.refinement import learnt_from

        with self._one_blas_thread:
            return FineTuner(self._synthesizer, references, job).enrolment(learnt_from(refinement))

    def measure_performances(self, reference: Reference, job: Job) -> tuple[Performance, ...]:
        from hwamei.engines.kokoro.forced_alignment import ForcedAligner

        with self._one_blas_thread:
            return ForcedAligner(self._synthesizer, reference, job).performances()

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        with contextlib.closing(self._blocks(sentence, speaker, delivery, job)) as blocks:
            while True:
                with self._one_blas_thread:
                    block = next(blocks, None)
                if block is None:
                    return
                yield block

    def sentences_ahead(self) -> int:
        threads = self._synthesizer.threads
        return min(threads, _MOST_SENTENCES_AHEAD) if threads > 1 else 0

    def _blocks(
        self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job
    ) -> Generator[Block, None, None]:
        asked_at = time.perf_counter()
        if speaker not in self._voices:
            self._voices[speaker] = self._prepared(speaker, job)
        voice = self._voices[speaker]
        plans = [
            performance.plan(voice.planner, passage, sentence.language, delivery, job)
            if delivery.performance
            else voice.planner.plan(passage, sentence, delivery.speed, job)
            for passage in passages(phonemize(sentence))
        ]
        times: list[WordTime] = []
        remaining = 0
        for plan in plans:
            planned = timeline.word_times(plan.passage, plan.prosody, plan.steps)
            times += [tempo.retimed(plan, word, remaining / RATE_HZ) for word in planned]
            remaining += plan.frame_count * FRAME_SAMPLES
        words = timeline.merged(times)
        for plan in plans:
            blocks = self._sound(plan, voice, speaker.brightness, delivery, job)
            planning_s = time.perf_counter() - asked_at if plan is plans[0] else 0.0
            for samples in blocks:
                remaining -= len(samples)
                yield Block(samples, words, remaining / RATE_HZ, planning_s)
                words, planning_s = (), 0.0

    def _prepared(self, speaker: Speaker, job: Job) -> _Voice:
        if speaker.enrolment is None:
            blend = Blend(speaker.blend)
            planner = Planner(self._synthesizer, blend, speaker.pitch_semitones)
            measure = functools.partial(self._measured_gain, planner, blend.language, job)
            if len(speaker.blend) > 1 or speaker.pitch_semitones:
                return _Voice(blend, planner, measure())
            return _Voice(blend, planner, stock_gain(self._synthesizer.store, min(speaker.blend), measure, job))
        from hwamei.engines.kokoro.cloning.clone import Clone  # Built-in voices never need the voice match.

        # A clone sets its own level.
        clone = Clone(speaker.enrolment, speaker.likeness)
        return _Voice(clone, Planner(self._synthesizer, clone, speaker.pitch_semitones), 1.0)

    def _measured_gain(self, planner: Planner, language: str, job: Job) -> float:
        plan = planner.ordinary_plan(language, job)
        features = self._synthesizer.decode(plan.prosody, plan.style, job=job)
        return levelling_gain(self._synthesizer.render(features, plan.prosody.pitch_hz, plan.style, job=job))

    def _sound(self, plan: Plan, voice: _Voice, brightness: float, delivery: Delivery, job: Job) -> Iterator[Samples]:
        """Decodes the first clause at once. All else runs as the blocks are asked for."""
        sounds = (self._clause_sound(clause, plan.style, voice, delivery, job) for clause in clauses_of(plan))
        blocks = itertools.chain(next(sounds), itertools.chain.from_iterable(sounds))
        gain_db = tempo.resampled(plan.gain_db.astype(np.float32), tempo.source_frames(plan)[_HEARD])
        return finished(blocks, plan.frame_count * FRAME_SAMPLES, voice.gain, brightness, gain_db)

    def _clause_sound(
        self, clause: Clause, style: Floats, voice: _Voice, delivery: Delivery, job: Job
    ) -> Iterator[Samples]:
        prosody, positions = clause.prosody, clause.positions
        features = self._synthesizer.decode(prosody, style, voice.voicing.decoder_offsets, job=job)
        features, pitch_hz = tempo.resampled(features, positions), tempo.resampled_pitch(prosody.pitch_hz, positions)
        frames = range(len(positions))[_HEARD]
        blocks = self._synthesizer.generate(
            features, pitch_hz, style, job=job, frames=frames, urgent=delivery.urgent, seed=delivery.seed
        )
        energy = tempo.resampled(prosody.energy, positions[_HEARD])
        return voice.voicing.filtered(blocks, pitch_hz[_HEARD], energy, features[_HEARD])
