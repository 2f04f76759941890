"""Runs the text encoder and the flow-matching decoder: from a prompt and tokens to new frames."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.lux.features import BANDS, Mel
from hwamei.errors import EngineError
from hwamei.job import Job
from hwamei.models.runtime import EXACT_8_BIT, Feeds, Tensor, check_signature, open_graph, run_graph

_FEATURE_SCALE = np.float32(0.1)
_GUIDANCE = 3.0
_TIME_SHIFT = 0.5
# Full-scale sound stays near 6. Far above that, the exponential overflows.
_LOUDEST_MEL = 20.0

_FRAMES = (1, None, BANDS)
_ENCODER_INPUTS = (
    Tensor("tokens", "int64", (1, None)),
    Tensor("prompt_tokens", "int64", (1, None)),
    Tensor("prompt_features_len", "int64", ()),
    Tensor("speed", "float", ()),
)
_DECODER_INPUTS = (
    Tensor("t", "float", ()),
    Tensor("x", "float", _FRAMES),
    Tensor("text_condition", "float", _FRAMES),
    Tensor("speech_condition", "float", _FRAMES),
    Tensor("guidance_scale", "float", ()),
)


class Sampler:
    def __init__(self, encoder: Path, decoder: Path, threads: int) -> None:
        # Without an arena, the memory of a long sentence is given back after it.
        self._encoder = open_graph(encoder, threads, arena=False, config=EXACT_8_BIT)
        check_signature(self._encoder, encoder.name, _ENCODER_INPUTS, [Tensor(None, "float", _FRAMES)])
        self._decoder = open_graph(decoder, threads, arena=False, config=EXACT_8_BIT)
        check_signature(self._decoder, decoder.name, _DECODER_INPUTS, [Tensor(None, "float", _FRAMES)])

    def encode(
        self, prompt_tokens: Sequence[int], prompt_frames: int, tokens: Sequence[int], new_frames: int, job: Job
    ) -> NDArray[np.float32]:
        """Encodes the text, spread over the prompt's frames and `new_frames` more.

        The graph makes ceil(frames per prompt token × all tokens / speed) frames, so its `speed` shortens the prompt
        as well, and can leave short text no time at all. It is given the speed that yields the wanted length.
        """
        all_tokens = len(prompt_tokens) + len(tokens)
        all_frames = max(prompt_frames + new_frames, all_tokens)
        speed = prompt_frames / len(prompt_tokens) * all_tokens / (all_frames - 0.5)
        feeds: Feeds = {
            "tokens": np.array([tokens], np.int64),
            "prompt_tokens": np.array([prompt_tokens], np.int64),
            "prompt_features_len": np.array(prompt_frames, np.int64),
            "speed": np.array(speed, np.float32),
        }
        text = run_graph(self._encoder, feeds, job)[0]
        if text.shape[1] < prompt_frames + new_frames // 2:
            raise EngineError("its text encoder left the sentence no time")
        return text

    def sample(self, prompt: Mel, text: NDArray[np.float32], steps: int, rng: np.random.Generator, job: Job) -> Mel:
        """Generates the frames that follow the prompt."""
        frames = rng.standard_normal(text.shape, np.float32)
        speech = np.zeros_like(frames)
        speech[0, : len(prompt)] = prompt * _FEATURE_SCALE
        fixed = {"text_condition": text, "speech_condition": speech, "guidance_scale": np.array(_GUIDANCE, np.float32)}
        for now, then in itertools.pairwise(time_steps(steps)):
            velocity = run_graph(self._decoder, {"t": np.array(now), "x": frames, **fixed}, job)[0]
            frames = frames + velocity * (then - now)
        mel: Mel = frames[0, len(prompt) :] / _FEATURE_SCALE
        if not (np.isfinite(mel).all() and mel.max() < _LOUDEST_MEL):
            raise EngineError("it made noise in place of speech")
        return mel


def time_steps(steps: int) -> NDArray[np.float32]:
    """Returns the flow's times, from 0 (noise) to 1 (speech). They lie closer near 0, where the words are decided."""
    even = np.linspace(0, 1, steps + 1)
    return (_TIME_SHIFT * even / (1 + (_TIME_SHIFT - 1) * even)).astype(np.float32)
