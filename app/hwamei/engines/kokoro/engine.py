"""Says sentences with Kokoro: prosody for the whole sentence first, then its sound block by block."""

import contextlib
import threading
import time
import weakref
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import ThreadpoolController

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro import VOCODER, timeline
from hwamei.engines.kokoro.delivery import Reciter
from hwamei.engines.kokoro.finishing import finished, levelling_gain
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, FRAME_SAMPLES, FRAMES_PER_STEP, RATE_HZ, Floats
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer
from hwamei.engines.kokoro.vocoders.protocol import Vocoder
from hwamei.engines.kokoro.voicing import Blend, Voicing
from hwamei.engines.protocol import (
    Block,
    Delivery,
    Enrolment,
    Options,
    Reference,
    Refined,
    Refinement,
    Speaker,
    WordTime,
)
from hwamei.job import Job
from hwamei.text.units import Sentence

_SEMITONES_WITHIN_STATISTICS = 2
_MOST_SENTENCES_AHEAD = 8
_AFFORDABLE_COST = 0.35
"""Compute seconds per audio second above which `auto` picks the fast vocoder."""


@dataclass(frozen=True)
class _Voice:
    voicing: Voicing
    vocoder: Vocoder
    gain: float


@dataclass(frozen=True)
class _Plan:
    """A passage, ready for the decoder."""

    style: Floats
    prosody: Prosody
    steps: range
    """Those that hold sound. The silence around them is never generated."""

    @property
    def sample_count(self) -> int:
        return len(self.steps) * FRAMES_PER_STEP * FRAME_SAMPLES


class _OneBlasThread:
    """Limits numpy to one thread. Its others would spin on the cores that are making the next blocks."""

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
        self._voices: weakref.WeakKeyDictionary[Speaker, dict[bool, _Voice]] = weakref.WeakKeyDictionary()

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        from hwamei.engines.kokoro.cloning.enrol import enrol

        return enrol(self._synthesizer, reference, self._is_fast({}), job)

    def refine(self, references: Sequence[Reference], before: Refinement | None, job: Job) -> Refined:
        from hwamei.engines.kokoro.refining.refine import FineTuner

        with self._one_blas_thread:
            return FineTuner(self._synthesizer, references, self._is_fast({}), job).refine(before)

    def enrol_refined(self, references: Sequence[Reference], refinement: Refinement, job: Job) -> Enrolment:
        from hwamei.engines.kokoro.refining.refine import FineTuner
        from hwamei.engines.kokoro.refining.refinement import learnt_from

        with self._one_blas_thread:
            return FineTuner(self._synthesizer, references, self._is_fast({}), job).enrolment(learnt_from(refinement))

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        with contextlib.closing(self._blocks(sentence, speaker, delivery, job)) as blocks:
            while True:
                with self._one_blas_thread:
                    block = next(blocks, None)
                if block is None:
                    return
                yield block

    def sentences_ahead(self, options: Options) -> int:
        """Returns how many sentences spare cores may make: none with the full vocoder, which uses them all."""
        threads = self._synthesizer.threads
        return min(threads, _MOST_SENTENCES_AHEAD) if threads > 1 and self._is_fast(options) else 0

    def resolved_options(self, options: Options) -> Options:
        return {**options, VOCODER.name: "fast" if self._is_fast(options) else "full"}

    def quicker_options(self, options: Options) -> Options:
        return {VOCODER.name: "fast"} if options[VOCODER.name] == "auto" and not self._is_fast(options) else {}

    def _is_fast(self, options: Options) -> bool:
        choice = options.get(VOCODER.name, VOCODER.default)
        return choice == "fast" or (choice == "auto" and self._synthesizer.full_cost > _AFFORDABLE_COST)

    def _blocks(
        self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job
    ) -> Generator[Block, None, None]:
        asked_at = time.perf_counter()
        voices, is_fast = self._voices.setdefault(speaker, {}), self._is_fast(delivery.options)
        if is_fast not in voices:
            voices[is_fast] = self._prepared(speaker, is_fast, job)
        voice = voices[is_fast]
        plans: list[_Plan] = []
        times: list[WordTime] = []
        remaining = 0
        for passage in passages(phonemize(sentence)):
            plan = self._plan(
                passage.phonemes, sentence.language, voice.voicing, speaker, job, delivery.speed, sentence.take
            )
            times += timeline.word_times(passage, plan.prosody, plan.steps, remaining / RATE_HZ)
            remaining += plan.sample_count
            plans.append(plan)
        words = timeline.merged(times)
        for plan in plans:
            blocks = self._sound(plan, voice, delivery, job)
            planning_s = time.perf_counter() - asked_at if plan is plans[0] else 0.0
            for samples in finished(blocks, plan.sample_count, voice.gain, speaker.brightness):
                remaining -= len(samples)
                yield Block(samples, words, remaining / RATE_HZ, planning_s)
                words, planning_s = (), 0.0

    def _prepared(self, speaker: Speaker, is_fast: bool, job: Job) -> _Voice:
        if speaker.enrolment is None:
            blend = Blend(speaker.blend)
            samples, vocoder = self._calibrated(blend, blend.language, speaker, is_fast, job)
            return _Voice(blend, vocoder, levelling_gain(samples))
        from hwamei.engines.kokoro.cloning.clone import Clone  # Built-in voices never need the voice match.

        # A clone sets its own level, and may know its statistics at its own pitch.
        clone = Clone(speaker.enrolment, speaker.likeness)
        if is_fast:
            return _Voice(clone, self._synthesizer.fast_vocoder, 1.0)
        if clone.statistics.size and abs(speaker.pitch_semitones) <= _SEMITONES_WITHIN_STATISTICS:
            return _Voice(clone, self._synthesizer.full_vocoder(clone.statistics, job), 1.0)
        return _Voice(clone, self._calibrated(clone, "en", speaker, False, job)[1], 1.0)

    def _calibrated(
        self, voicing: Voicing, language: str, speaker: Speaker, is_fast: bool, job: Job
    ) -> tuple[Samples, Vocoder]:
        plan = self._plan(CALIBRATION_PHONEMES[language], language, voicing, speaker, job)
        features = self._synthesizer.decode(plan.prosody, plan.style, voicing.decoder_offsets, job=job)
        inputs = features, plan.prosody.pitch_hz, plan.style
        if is_fast:
            vocoder = self._synthesizer.fast_vocoder
            return self._synthesizer.render(*inputs, vocoder, job=job), vocoder
        return self._synthesizer.calibrate(*inputs, job=job)

    def _plan(
        self,
        phonemes: str,
        language: str,
        voicing: Voicing,
        speaker: Speaker,
        job: Job,
        speed: float = 1,
        take: int = 1,
    ) -> _Plan:
        style = voicing.style(language, len(phonemes))
        reciter = Reciter(self._synthesizer, phonemes, style, voicing.pace(language), job)
        prosody = reciter.prosody(language, speed, take)
        pitch_hz = voicing.pitch(prosody.pitch_hz, language) * 2 ** (speaker.pitch_semitones / 12)
        return _Plan(style, replace(prosody, pitch_hz=pitch_hz.astype(np.float32)), timeline.sounding_steps(prosody))

    def _sound(self, plan: _Plan, voice: _Voice, delivery: Delivery, job: Job) -> Iterator[Samples]:
        features = self._synthesizer.decode(plan.prosody, plan.style, voice.voicing.decoder_offsets, job=job)
        frames = range(FRAMES_PER_STEP * plan.steps.start, FRAMES_PER_STEP * plan.steps.stop)
        blocks = self._synthesizer.generate(
            features,
            plan.prosody.pitch_hz,
            plan.style,
            voice.vocoder,
            job=job,
            frames=frames,
            urgent=delivery.urgent,
            seed=delivery.seed,
        )
        prosody = plan.prosody.between(plan.steps.start, plan.steps.stop)
        return voice.voicing.filtered(blocks, prosody, features[frames.start : frames.stop])
