"""Kokoro in steps, so that a caller can change what passes between them: timing, prosody, decoder, generator."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro import plain_graphs
from hwamei.engines.kokoro.layout import CONTEXT_FRAMES, FRAME_SAMPLES, FRAMES_PER_STEP, RATE_HZ, Floats
from hwamei.engines.kokoro.published import PublishedModel
from hwamei.job import Job
from hwamei.models.runtime import open_graph
from hwamei.models.store import ModelStore

__all__ = ["FRAME_SAMPLES", "RATE_HZ", "Prosody", "Synthesizer", "Timing"]

_PARTS = ("timing", "prosody", "decoder", "source", "live_generator", "fixed_generator")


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
    def __init__(self, store: ModelStore, threads: int, job: Job) -> None:
        def build(folder: Path) -> None:
            model = PublishedModel(store.path("kokoro", "onnx/model.onnx"))
            for part in _PARTS:
                getattr(plain_graphs, f"write_{part}")(model, folder / f"{part}.onnx")

        folder = store.derived("kokoro", "plain-v1", build, job)
        self._graphs = {part: open_graph(folder / f"{part}.onnx", threads) for part in _PARTS}
        self._vocabulary = json.loads(store.path("kokoro", "tokenizer.json").read_bytes())["model"]["vocab"]

    def token_ids(self, phonemes: str) -> NDArray[np.int64]:
        return np.array([0, *(self._vocabulary[symbol] for symbol in phonemes), 0], np.int64)

    def timing(self, ids: NDArray[np.int64], style: Floats, speed: float = 1.0) -> Timing:
        lengths, states, features = self._graphs["timing"].run(None, {"ids": ids[None], "style": style[None]})
        return Timing(ids, np.maximum(1, np.round(lengths / speed)).astype(np.int64), states, features)

    def prosody(self, timing: Timing, style: Floats) -> Prosody:
        states = np.repeat(timing.states, timing.durations, axis=0)
        pitch_hz, energy = self._graphs["prosody"].run(None, {"states": states, "style": style[None]})
        return Prosody(timing.ids, timing.durations, np.repeat(timing.text_features, timing.durations, axis=0), pitch_hz, energy)

    def decode(self, prosody: Prosody, style: Floats) -> Floats:
        inputs = {"text_features": prosody.text_features, "pitch_hz": prosody.pitch_hz, "energy": prosody.energy}
        inputs = {name: np.asarray(value, np.float32) for name, value in inputs.items()}
        return self._graphs["decoder"].run(None, {**inputs, "style": style[None]})[0]

    def calibrate(self, features: Floats, pitch_hz: Floats, style: Floats) -> tuple[Samples, Floats]:
        source = self._graphs["source"].run(None, {"pitch_hz": np.asarray(pitch_hz, np.float32)})[0]
        inputs = {"features": features, "source": source, "style": style[None]}
        samples, statistics = self._graphs["live_generator"].run(None, inputs)
        return samples, statistics

    def generate(
        self, features: Floats, pitch_hz: Floats, style: Floats, statistics: Floats, *, job: Job,
        frames: range | None = None, urgent: bool = False,
    ) -> Iterator[Samples]:
        frames = frames or range(len(features))
        pad = CONTEXT_FRAMES
        features = np.pad(features, ((pad, pad), (0, 0)), mode="edge")
        source = self._graphs["source"].run(None, {"pitch_hz": np.pad(np.asarray(pitch_hz, np.float32), pad)})[0]
        start, size = frames.start, 40 if urgent else 240
        while start < frames.stop:
            job.check()
            end = min(start + size, frames.stop)
            inputs = {"features": features[start : end + 2 * pad], "source": source[60 * start : 60 * (end + 2 * pad) + 1]}
            samples = self._graphs["fixed_generator"].run(None, {**inputs, "style": style[None], "statistics": statistics})[0]
            yield samples[pad * FRAME_SAMPLES : -pad * FRAME_SAMPLES]
            start, size = end, min(240, 2 * size)

    def render(self, features: Floats, pitch_hz: Floats, style: Floats, statistics: Floats, *, job: Job) -> Samples:
        return np.concatenate(list(self.generate(features, pitch_hz, style, statistics, job=job)))
