"""Runs Pocket TTS's five graphs and its tokenizer."""

import json

import numpy as np
import sentencepiece

from hwamei.audio.clip import Samples
from hwamei.engines.pocket.state import State, StatefulGraph
from hwamei.job import Job
from hwamei.models.runtime import EXACT_8_BIT, Session, Tensor, check_signature, open_graph, run_graph
from hwamei.models.store import ModelStore

RATE_HZ = 24_000
FRAME_SAMPLES = 1_920
POSITIONS = 1_000
"""Voice, text and generated frames together must fit in the model's cache."""
LATENT_SIZE = 32

_MODEL_ID = "pocket"
_WIDTH = 1_024
_END_THRESHOLD = -4.0
_NO_FRAMES = np.zeros((1, 0, LATENT_SIZE), np.float32)
_NO_TEXT = np.zeros((1, 0, _WIDTH), np.float32)


class PocketNetwork:
    def __init__(self, store: ModelStore, threads: int, job: Job) -> None:
        def opened(name: str) -> Session:
            job.check()
            path = store.path(_MODEL_ID, f"{name}.onnx")
            return open_graph(path, threads, arena=name != "mimi_encoder", config=EXACT_8_BIT)

        def checked(name: str, inputs: list[Tensor], output: Tensor) -> Session:
            session = opened(name)
            check_signature(session, f"Pocket TTS {name}", inputs, [output])
            return session

        def floats(name: str | None, *shape: int | None) -> Tensor:
            return Tensor(name, "float", shape)

        bundle = json.loads(store.path(_MODEL_ID, "bundle.json").read_bytes())
        tokens = store.path(_MODEL_ID, "tokenizer.model").read_bytes()
        self._tokenizer = sentencepiece.SentencePieceProcessor(model_proto=tokens)
        voice_start = np.load(store.path(_MODEL_ID, "bos_before_voice.npy"), allow_pickle=False)
        self._voice_start = voice_start.astype(np.float32).reshape(1, 1, _WIDTH)
        embeddings = floats(None, 1, None, _WIDTH)
        self._encoder = checked("mimi_encoder", [floats("audio", 1, 1, None)], embeddings)
        self._conditioner = checked("text_conditioner", [Tensor("token_ids", "int64", (1, None))], embeddings)
        flow_inputs = [floats("c", 1, _WIDTH), floats("s", 1, 1), floats("t", 1, 1), floats("x", 1, LATENT_SIZE)]
        self._flow = checked("flow_lm_flow", flow_inputs, floats(None, 1, LATENT_SIZE))
        self.main = StatefulGraph(
            opened("flow_lm_main_int8"),
            "Pocket TTS flow_lm_main",
            bundle["flow_lm_state_manifest"],
            [floats("sequence", 1, None, LATENT_SIZE), floats("text_embeddings", 1, None, _WIDTH)],
            [floats("conditioning", 1, _WIDTH), floats("eos_logit", 1, 1)],
        )
        self.decoder = StatefulGraph(
            opened("mimi_decoder"),
            "Pocket TTS mimi_decoder",
            bundle["mimi_state_manifest"],
            [floats("latent", 1, None, LATENT_SIZE)],
            [floats("audio_frame", 1, 1, None)],
        )

    def token_ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text))

    def voice_state(self, prompt: Samples, job: Job) -> tuple[State, int]:
        """Returns the model's state after the voice prompt, and the number of positions that the voice takes."""
        latents = run_graph(self._encoder, {"audio": prompt[np.newaxis, np.newaxis]}, job)[0]
        embeddings = np.concatenate([self._voice_start, latents], axis=1)
        return self._conditioned(self.main.fresh_state(), embeddings), embeddings.shape[1]

    def with_text(self, state: State, token_ids: list[int]) -> State:
        return self._conditioned(state, self._conditioner.run(None, {"token_ids": np.array([token_ids], np.int64)})[0])

    def next_latent(self, state: State, previous: Samples | None, noise: Samples) -> tuple[Samples, bool, State]:
        """Generates the next latent frame, and says whether the model signals the end."""
        # The graph swaps NaN for its start embedding.
        sequence = np.full((1, 1, LATENT_SIZE), np.nan, np.float32) if previous is None else previous
        (conditioning, end_logit), state = self.main.run({"sequence": sequence, "text_embeddings": _NO_TEXT}, state)
        whole_way = {"s": np.zeros((1, 1), np.float32), "t": np.ones((1, 1), np.float32)}
        direction = self._flow.run(None, {"c": conditioning, "x": noise, **whole_way})[0]
        return (noise + direction)[np.newaxis], end_logit.item() > _END_THRESHOLD, state

    def decode(self, state: State, latents: list[Samples]) -> tuple[Samples, State]:
        (sound,), state = self.decoder.run({"latent": np.concatenate(latents, axis=1)}, state)
        return sound[0, 0], state

    def _conditioned(self, state: State, embeddings: Samples) -> State:
        return self.main.run({"sequence": _NO_FRAMES, "text_embeddings": embeddings}, state)[1]
