"""Says sentences with Kokoro: prosody for the whole sentence first, then its sound block by block."""

import contextlib
import time
import weakref
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import ThreadpoolController

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.finishing import finished, levelling_gain
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, FRAME_SAMPLES, FRAMES_PER_STEP, RATE_HZ, Floats
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer
from hwamei.engines.kokoro.voicing import Blend, Voicing
from hwamei.engines.protocol import Block, Delivery, Enrolment, Reference, Speaker, WordTime
from hwamei.job import Job
from hwamei.text.units import Sentence

_SEMITONES_WITHIN_STATISTICS = 2


@dataclass(frozen=True)
class _Voice:
    voicing: Voicing
    statistics: Floats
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


class KokoroEngine:
    rate_hz = RATE_HZ

    def __init__(self, synthesizer: Synthesizer) -> None:
        self._synthesizer = synthesizer
        self._thread_pools = ThreadpoolController()
        self._voices: weakref.WeakKeyDictionary[Speaker, _Voice] = weakref.WeakKeyDictionary()

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        from hwamei.engines.kokoro.cloning.enrol import enrol

        return enrol(self._synthesizer, reference, job)

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        with contextlib.closing(self._blocks(sentence, speaker, delivery, job)) as blocks:
            while True:
                # After each product numpy's own threads would spin, on the cores that are making the next blocks.
                with self._thread_pools.limit(limits=1, user_api="blas"):
                    block = next(blocks, None)
                if block is None:
                    return
                yield block

    def _blocks(
        self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job
    ) -> Generator[Block, None, None]:
        asked_at = time.perf_counter()
        if speaker not in self._voices:
            self._voices[speaker] = self._prepared(speaker, job)
        voice = self._voices[speaker]
        plans: list[_Plan] = []
        times: list[WordTime] = []
        remaining = 0
        for passage in passages(phonemize(sentence)):
            plan = self._plan(passage.phonemes, sentence.language, voice.voicing, speaker, delivery.speed, job)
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

    def _prepared(self, speaker: Speaker, job: Job) -> _Voice:
        if speaker.enrolment is None:
            blend = Blend(speaker.blend)
            samples, statistics = self._calibrated(blend, blend.language, speaker, job)
            return _Voice(blend, statistics, levelling_gain(samples))
        from hwamei.engines.kokoro.cloning.clone import Clone  # Built-in voices never need the voice match.

        # A clone sets its own level, and knows its statistics at its own pitch.
        clone = Clone(speaker.enrolment, speaker.likeness)
        is_transposed = abs(speaker.pitch_semitones) > _SEMITONES_WITHIN_STATISTICS
        return _Voice(clone, self._calibrated(clone, "en", speaker, job)[1] if is_transposed else clone.statistics, 1.0)

    def _calibrated(self, voicing: Voicing, language: str, speaker: Speaker, job: Job) -> tuple[Samples, Floats]:
        plan = self._plan(CALIBRATION_PHONEMES[language], language, voicing, speaker, 1.0, job)
        features = self._synthesizer.decode(plan.prosody, plan.style, job=job)
        return self._synthesizer.calibrate(features, plan.prosody.pitch_hz, plan.style, job=job)

    def _plan(self, phonemes: str, language: str, voicing: Voicing, speaker: Speaker, speed: float, job: Job) -> _Plan:
        style = voicing.style(language, len(phonemes))
        ids = self._synthesizer.token_ids(phonemes)
        speed *= voicing.pace(language)
        timing = self._synthesizer.timing(ids, style, speed, job=job)
        # The opening silence keeps its usual length, because Kokoro fills a longer one with a grunt.
        timing.durations[0] = max(1, round(timing.durations[0] * speed))
        prosody = self._synthesizer.prosody(timing, style, job=job)
        pitch_hz = voicing.pitch(prosody.pitch_hz, language) * 2 ** (speaker.pitch_semitones / 12)
        return _Plan(style, replace(prosody, pitch_hz=pitch_hz.astype(np.float32)), timeline.sounding_steps(prosody))

    def _sound(self, plan: _Plan, voice: _Voice, delivery: Delivery, job: Job) -> Iterator[Samples]:
        features = self._synthesizer.decode(plan.prosody, plan.style, job=job)
        frames = range(FRAMES_PER_STEP * plan.steps.start, FRAMES_PER_STEP * plan.steps.stop)
        blocks = self._synthesizer.generate(
            features,
            plan.prosody.pitch_hz,
            plan.style,
            voice.statistics,
            job=job,
            frames=frames,
            urgent=delivery.urgent,
            seed=delivery.seed,
        )
        prosody = plan.prosody.between(plan.steps.start, plan.steps.stop)
        return voice.voicing.filtered(blocks, prosody, features[frames.start : frames.stop])
