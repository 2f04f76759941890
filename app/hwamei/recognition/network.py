"""Runs Whisper's graphs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.job import Job
from hwamei.models.runtime import Feeds, open_graph, run_graph
from hwamei.recognition.features import log_mel
from hwamei.system.malloc import release_memory

Floats = NDArray[np.float32]


class Decoder:
    """Decodes one window of sound, and holds each hypothesis's tokens so far."""

    def __init__(self, folder: Path, samples: Samples, threads: int, job: Job) -> None:
        self._job = job
        # One graph at a time halves the memory, and opening one takes little beside running it.
        self._heard = _encode(folder, samples, threads, job)
        release_memory()
        self._session = open_graph(folder / "decoder.onnx", threads, arena=False)
        self._past: dict[str, Floats] = {}
        self._length = 0
        self.restart()

    @property
    def embedding(self) -> Floats:
        """The mean over time of the encoder's output, as the decoder's first layer sees it."""
        return np.asarray(self._heard["heard_values_0"].mean(axis=2).ravel())

    def restart(self) -> None:
        self._length = 0
        self._past = {
            node.name: np.zeros((1, node.shape[1], 0, node.shape[3]), np.float32)
            for node in self._session.get_inputs()
            if node.name.startswith("past_")
        }

    def keep(self, hypotheses: Sequence[int]) -> None:
        """Keeps only these hypotheses. One may be named more than once."""
        self._past = {name: cache[list(hypotheses)] for name, cache in self._past.items()}

    def feed(self, tokens: Sequence[Sequence[int]]) -> Floats:
        """Takes more tokens for each hypothesis, and gives the logits of the one that follows."""
        return self._run(tokens)[0]

    def alignment(self, tokens: Sequence[int]) -> Floats:
        """Returns the cross-attention scores for the token after each: [heads, tokens, frames of 20 ms]."""
        self.restart()
        return self._run([tokens])[1].squeeze(0)

    def _run(self, tokens: Sequence[Sequence[int]]) -> tuple[Floats, Floats]:
        positions = np.arange(self._length, self._length + len(tokens[0]), dtype=np.int64)
        self._length += len(positions)
        mask = np.where(np.arange(self._length) > positions[:, np.newaxis], -np.inf, 0).astype(np.float32)
        feeds: Feeds = {"tokens": np.array(tokens, np.int64), "positions": positions, "mask": mask}
        logits, alignment, *caches = run_graph(self._session, {**feeds, **self._heard, **self._past}, self._job)
        self._past = dict(zip(self._past, caches, strict=True))
        return logits, alignment


def _encode(folder: Path, samples: Samples, threads: int, job: Job) -> dict[str, Floats]:
    session = open_graph(folder / "encoder.onnx", threads, arena=False)
    outputs = run_graph(session, {"features": log_mel(samples)}, job)
    return {node.name: output for node, output in zip(session.get_outputs(), outputs, strict=True)}


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))
