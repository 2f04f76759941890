"""Kokoro in steps, so that a caller can change what passes between them: timing, prosody, decoder, generator."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.fast_vocoder import FastVocoder
from hwamei.engines.kokoro.generators import MOST_WORKERS, BlockGenerator, Score, UntunedGenerator
from hwamei.engines.kokoro.gradients import DifferentiableKokoro
from hwamei.engines.kokoro.layout import (
    FRAME_SAMPLES,
    FRAMES_PER_STEP,
    NO_DECODER_OFFSETS,
    RATE_HZ,
    TIMBRE_SIZE,
    Floats,
)
from hwamei.engines.kokoro.preparation import (
    generator_cost,
    generator_folder,
    gradients_folder,
    graphs_folder,
    open_threaded,
)
from hwamei.engines.kokoro.vocabulary import Vocabulary
from hwamei.job import Job
from hwamei.models.runtime import physical_cores, run_graph
from hwamei.models.store import ModelStore

__all__ = ["FRAME_SAMPLES", "NO_STATISTICS", "RATE_HZ", "Prosody", "Synthesizer", "Timing"]

NO_STATISTICS = np.zeros(0, np.float32)
"""Given in place of the statistics for Kokoro's own generator, this selects the fast vocoder, which needs none."""


@dataclass(frozen=True, eq=False)
class Timing:
    """One row per token."""

    ids: NDArray[np.int64]
    durations: NDArray[np.int64]
    """In steps of two frames."""
    states: Floats
    text_features: Floats


@dataclass(frozen=True, eq=False)
class Prosody:
    ids: NDArray[np.int64]
    durations: NDArray[np.int64]
    text_features: Floats
    """One row per step."""
    pitch_hz: Floats
    """One value per frame, under 60 where unvoiced."""
    energy: Floats

    def between(self, first_step: int, end_step: int) -> "Prosody":
        """Tokens outside the stretch stay, with no duration."""
        ends = np.clip(np.cumsum(self.durations), first_step, end_step)
        frames = slice(FRAMES_PER_STEP * first_step, FRAMES_PER_STEP * end_step)
        durations, text_features = np.diff(ends, prepend=first_step), self.text_features[first_step:end_step]
        return Prosody(self.ids, durations, text_features, self.pitch_hz[frames], self.energy[frames])


class Synthesizer:
    """A `style` is 128 numbers of timbre, then 128 of prosody. A `job` stops a step midway."""

    def __init__(self, store: ModelStore, threads: int, job: Job, *, tuned: bool = True) -> None:
        self.threads = threads or physical_cores()
        self._store = store
        folder = graphs_folder(store, self.threads, tuned, job)
        self._vocabulary = Vocabulary(store)
        # An arena would keep for ever the memory of the longest sentence.
        self._timing, self._prosody, self._decoder = (
            open_threaded(folder / f"{part}.onnx", self.threads, arena=False)
            for part in ("timing", "prosody", "decoder")
        )
        job.check()
        self.full_cost = generator_cost(store, job) / min(self.threads, MOST_WORKERS) if tuned else 0.0
        """About how many seconds Kokoro's own generator would need here for a second of sound."""
        self._vocoder = FastVocoder() if tuned else None
        self._generator: BlockGenerator | UntunedGenerator | None = (
            None if tuned else UntunedGenerator(folder, self.threads)
        )

    def token_ids(self, phonemes: str) -> NDArray[np.int64]:
        return self._vocabulary.ids(phonemes)

    def timing(self, ids: NDArray[np.int64], style: Floats, speed: float = 1.0, *, job: Job | None = None) -> Timing:
        lengths, states, text_features = run_graph(
            self._timing, {"ids": ids[None], "style": _floats([style])}, job or Job()
        )
        return Timing(ids, np.maximum(1, np.round(lengths / speed)).astype(np.int64), states, text_features)

    def prosody(self, timing: Timing, style: Floats, *, job: Job | None = None) -> Prosody:
        states, text = (np.repeat(rows, timing.durations, axis=0) for rows in (timing.states, timing.text_features))
        pitch_hz, energy = run_graph(self._prosody, {"states": states, "style": _floats([style])}, job or Job())
        return Prosody(timing.ids, timing.durations, text, pitch_hz, energy)

    def decode(
        self, prosody: Prosody, style: Floats, offsets: Floats = NO_DECODER_OFFSETS, *, job: Job | None = None
    ) -> Floats:
        """The generator's features, one row per frame."""
        curves = {"pitch_hz": _floats(prosody.pitch_hz), "energy": _floats(prosody.energy)}
        feeds = {"text_features": _floats(prosody.text_features), **curves, "style": _floats([style])}
        return run_graph(self._decoder, {**feeds, "offsets": _floats(offsets)}, job or Job())[0]

    def calibrate(
        self, features: Floats, pitch_hz: Floats, style: Floats, *, job: Job | None = None
    ) -> tuple[Samples, Floats]:
        """Says a whole sentence and measures, on its first six seconds, the statistics of this timbre."""
        job = job or Job()
        return self._full_generator(job).calibrate(_score(features, pitch_hz, style, 0), job)

    def generate(
        self,
        features: Floats,
        pitch_hz: Floats,
        style: Floats,
        statistics: Floats,
        *,
        job: Job,
        frames: range | None = None,
        urgent: bool = False,
        seed: int = 0,
    ) -> Iterator[Samples]:
        """The sound of `frames`, or of all, in blocks of whole frames. `urgent` changes the blocks, not the sound."""
        score = _score(features, pitch_hz, style, seed)
        frames = range(len(features)) if frames is None else frames
        if not statistics.size and self._vocoder:
            return self._vocoder.blocks(score, frames, urgent, job)
        return self._full_generator(job).blocks(score, _floats(statistics), frames, urgent, job)

    def render(self, features: Floats, pitch_hz: Floats, style: Floats, statistics: Floats, *, job: Job) -> Samples:
        return np.concatenate(list(self.generate(features, pitch_hz, style, statistics, job=job)))

    def differentiable(self, job: Job) -> DifferentiableKokoro:
        """Only refining needs it, so it is not kept."""
        return DifferentiableKokoro(gradients_folder(self._store, job), self.threads)

    def _full_generator(self, job: Job) -> BlockGenerator | UntunedGenerator:
        """It is derived and loaded only for those who use it."""
        if self._generator is None:
            ensure_folder = functools.partial(generator_folder, self._store, self.threads)
            self._generator = BlockGenerator(ensure_folder(job), self.threads, ensure_folder)
        return self._generator


def _score(features: Floats, pitch_hz: Floats, style: Floats, seed: int) -> Score:
    return Score(_floats(features), _floats(pitch_hz), _floats(style[:TIMBRE_SIZE]), seed)


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)
