"""Runs Supertonic's four graphs: duration, text encoder, latent estimator and vocoder."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.errors import EngineError
from hwamei.job import Job
from hwamei.models.runtime import Session, Tensor, check_signature, open_graph, run_graph
from hwamei.models.store import ModelStore

_MODEL_ID = "supertonic"
_LONGEST_PASSAGE_S = 120

_TEXT_IDS = Tensor("text_ids", "int64", (1, None))
_TEXT_MASK = Tensor("text_mask", "float", (1, 1, None))
_STYLE = Tensor("style_ttl", "float", (1, None, None))


@dataclass(frozen=True)
class VoiceStyle:
    sound: Samples
    timing: Samples


class SupertonicNetwork:
    def __init__(self, store: ModelStore, threads: int, job: Job) -> None:
        self._store = store
        config = json.loads(store.path(_MODEL_ID, "tts.json").read_bytes())
        compression = config["ttl"]["chunk_compress_factor"]
        self.rate_hz: int = config["ae"]["sample_rate"]
        self._frame_samples: int = config["ae"]["base_chunk_size"] * compression
        self._channels: int = config["ttl"]["latent_dim"] * compression
        self._ids: list[int] = json.loads(store.path(_MODEL_ID, "unicode_indexer.json").read_bytes())

        def opened(name: str, inputs: list[Tensor], output_rank: int) -> Session:
            job.check()
            session = open_graph(store.path(_MODEL_ID, f"{name}.onnx"), threads)
            check_signature(session, f"Supertonic {name}", inputs, [Tensor(None, "float", (None,) * output_rank)])
            return session

        latent_shape = (1, self._channels, None)
        estimator_inputs = [
            Tensor("noisy_latent", "float", latent_shape),
            Tensor("text_emb", "float", (1, None, None)),
            _STYLE,
            _TEXT_MASK,
            Tensor("latent_mask", "float", (1, 1, None)),
            Tensor("current_step", "float", (1,)),
            Tensor("total_step", "float", (1,)),
        ]
        timing_style = Tensor("style_dp", "float", (1, None, None))
        self._duration = opened("duration_predictor", [_TEXT_IDS, timing_style, _TEXT_MASK], 1)
        self._encoder = opened("text_encoder", [_TEXT_IDS, _STYLE, _TEXT_MASK], 3)
        self._estimator = opened("vector_estimator", estimator_inputs, 3)
        self._vocoder = opened("vocoder", [Tensor("latent", "float", latent_shape)], 2)

    def style(self, name: str) -> VoiceStyle:
        stored = json.loads(self._store.path(_MODEL_ID, f"{name}.json").read_bytes())
        parts = (stored[key] for key in ("style_ttl", "style_dp"))
        return VoiceStyle(*(np.array(part["data"], np.float32).reshape(part["dims"]) for part in parts))

    def knows(self, character: str) -> bool:
        return ord(character) < len(self._ids) and self._ids[ord(character)] >= 0

    def render(
        self, text: str, style: VoiceStyle, speed: float, steps: int, random: np.random.Generator, job: Job
    ) -> Samples:
        """Synthesises a passage. Characters that the model does not know are passed over."""
        ids = np.array([[self._ids[ord(character)] for character in filter(self.knows, text)]], np.int64)
        mask = np.ones((1, 1, ids.shape[1]), np.float32)
        text_feeds: dict[str, NDArray[Any]] = {"text_ids": ids, "text_mask": mask}
        duration_s = run_graph(self._duration, {**text_feeds, "style_dp": style.timing}, job)[0].item() / speed
        if not 1 / self.rate_hz <= duration_s <= _LONGEST_PASSAGE_S:
            raise EngineError("it planned {seconds} s for it", seconds=f"{duration_s:.1f}")
        sample_count = int(duration_s * self.rate_hz)
        frame_count = math.ceil(sample_count / self._frame_samples)
        feeds = {
            "text_emb": run_graph(self._encoder, {**text_feeds, "style_ttl": style.sound}, job)[0],
            "style_ttl": style.sound,
            "text_mask": mask,
            "latent_mask": np.ones((1, 1, frame_count), np.float32),
            "total_step": np.array([steps], np.float32),
        }
        latent = random.standard_normal((1, self._channels, frame_count)).astype(np.float32)
        for step in range(steps):
            step_feeds = {"noisy_latent": latent, "current_step": np.array([step], np.float32)}
            latent = run_graph(self._estimator, feeds | step_feeds, job)[0]
        samples: Samples = run_graph(self._vocoder, {"latent": latent}, job)[0][0, :sample_count]
        return samples
