"""Kokoro in steps, so that a caller can change what passes between them: timing, prosody, decoder, vocoder."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.gradients import DifferentiableKokoro
from hwamei.engines.kokoro.layout import (
    FRAMES_PER_STEP,
    NO_DECODER_OFFSETS,
    TIMBRE_SIZE,
    Floats,
)
from hwamei.engines.kokoro.preparation import gradients_folder, graphs_folder
from hwamei.engines.kokoro.vocabulary import Vocabulary
from hwamei.engines.kokoro.vocoders.fast import FastVocoder, VocoderInput
from hwamei.job import Job
from hwamei.models.runtime import Session, SpareCore, open_threaded, physical_cores, run_graph
from hwamei.models.store import ModelStore

_CURVES = ("pitch", "energy")
"""Their steps are too small to share among cores, so each has one, and they run side by side."""


@dataclass(frozen=True, eq=False)
class Timing:
    """One row per token."""

    ids: NDArray[np.int64]
    durations: NDArray[np.int64]
    """In steps of two frames."""
    states: Floats
    text_features: Floats

    def followed_by(self, other: "Timing", tokens: slice) -> "Timing":
        return Timing(*(np.concatenate([rows, vars(other)[name][tokens]]) for name, rows in vars(self).items()))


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
        """Returns only those steps. Tokens outside them stay, with no duration."""
        ends = np.clip(np.cumsum(self.durations), first_step, end_step)
        frames = slice(FRAMES_PER_STEP * first_step, FRAMES_PER_STEP * end_step)
        durations, text_features = np.diff(ends, prepend=first_step), self.text_features[first_step:end_step]
        return Prosody(self.ids, durations, text_features, self.pitch_hz[frames], self.energy[frames])

    def followed_by(self, other: "Prosody") -> "Prosody":
        return Prosody(*(np.concatenate([rows, vars(other)[name]]) for name, rows in vars(self).items()))


class Synthesizer:
    """Runs Kokoro's parts one by one. A `style` is 128 numbers of timbre, then 128 of prosody."""

    def __init__(self, store: ModelStore, threads: int, job: Job, graphs: Path | None = None) -> None:
        """`graphs` is a folder of parts to use in place of those derived for this machine."""
        self.threads = threads or physical_cores()
        self.store = store
        folder = graphs or graphs_folder(store, self.threads, job)
        self._vocabulary = Vocabulary(store)

        def opened(part: str) -> Session:
            threads = 1 if part in _CURVES else self.threads
            # An arena would keep for ever the memory of the longest sentence. Optimising would only take time.
            return open_threaded(folder / f"{part}.onnx", threads, arena=False, optimise=False)

        with ThreadPoolExecutor(self.threads, "hwamei-kokoro") as cores:
            vocoder = cores.submit(FastVocoder, threads=self.threads)
            self._decoder, self._timing, self._pitch, self._energy = cores.map(opened, ("decoder", "timing", *_CURVES))
            self._vocoder = vocoder.result()
        job.check()

    def token_ids(self, phonemes: str) -> NDArray[np.int64]:
        return self._vocabulary.ids(phonemes)

    def timing(self, ids: NDArray[np.int64], style: Floats, speed: float = 1.0, *, job: Job | None = None) -> Timing:
        lengths, states, text_features = run_graph(
            self._timing, {"ids": ids[None], "style": _floats([style])}, job or Job()
        )
        return Timing(ids, np.maximum(1, np.round(lengths / speed)).astype(np.int64), states, text_features)

    def prosody(self, timing: Timing, style: Floats, *, job: Job | None = None) -> Prosody:
        states, text = (np.repeat(rows, timing.durations, axis=0) for rows in (timing.states, timing.text_features))
        job, feeds = job or Job(), {"states": states, "style": _floats([style])}
        with SpareCore(self.threads, job) as spare:
            await_energy = spare.start(self._energy, feeds)
            (pitch_hz,), (energy,) = run_graph(self._pitch, feeds, job), await_energy()
        return Prosody(timing.ids, timing.durations, text, pitch_hz, energy)

    def decode(
        self, prosody: Prosody, style: Floats, offsets: Floats = NO_DECODER_OFFSETS, *, job: Job | None = None
    ) -> Floats:
        """Returns the vocoder's features, one row per frame."""
        curves = {"pitch_hz": _floats(prosody.pitch_hz), "energy": _floats(prosody.energy)}
        feeds = {"text_features": _floats(prosody.text_features), **curves, "style": _floats([style])}
        return run_graph(self._decoder, {**feeds, "offsets": _floats(offsets)}, job or Job())[0]

    def generate(
        self,
        features: Floats,
        pitch_hz: Floats,
        style: Floats,
        *,
        job: Job,
        frames: range | None = None,
        urgent: bool = False,
        seed: int = 0,
    ) -> Iterator[Samples]:
        """Yields the sound of `frames`, or of all, in blocks. `urgent` changes the blocks, not the sound."""
        frames = range(len(features)) if frames is None else frames
        sentence = VocoderInput(_floats(features), _floats(pitch_hz), _floats(style[:TIMBRE_SIZE]), seed)
        return self._vocoder.blocks(sentence, frames, urgent, job)

    def render(self, features: Floats, pitch_hz: Floats, style: Floats, *, job: Job) -> Samples:
        return np.concatenate(list(self.generate(features, pitch_hz, style, job=job)))

    def differentiable(self, job: Job) -> DifferentiableKokoro:
        """Loads the graphs that give gradients. Only refining needs them, so they are not kept."""
        return DifferentiableKokoro(gradients_folder(self.store, job), self.threads)


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)
