"""A peer, used as its own examples use it. Runs in the peers' environment, which has no Hwamei."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from texts import PARAGRAPHS, STOCK_VOICES
from workers import serve

RATE_HZ = 24_000

Say = Callable[[str, str], int]
"""Takes a text and its language, and gives the number of samples made."""


def kokoro_onnx(folder: Path, threads: int) -> Say:
    import onnxruntime
    from kokoro_onnx import Kokoro

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"])
    kokoro = Kokoro.from_session(session, str(folder / "voices.npz"))
    # It leaves Mandarin to another package, so it is given the phonemes for free.
    mandarin = json.loads((folder / "mandarin.json").read_bytes())

    def say(text: str, language: str) -> int:
        is_mandarin = language == "zh"
        return len(kokoro.create(mandarin.get(text, text), STOCK_VOICES[language], is_phonemes=is_mandarin)[0])

    return say


def sherpa_onnx(folder: Path, threads: int) -> Say:
    import espeakng_loader
    import sherpa_onnx as sherpa

    kokoro = sherpa.OfflineTtsKokoroModelConfig(
        model=str(folder / "model.onnx"),
        voices=str(folder / "voices.bin"),
        tokens=str(folder / "tokens.txt"),
        lexicon=str(folder / "lexicon.txt"),
        data_dir=espeakng_loader.get_data_path(),
    )
    model = sherpa.OfflineTtsModelConfig(kokoro=kokoro, num_threads=threads)
    speech = sherpa.OfflineTts(sherpa.OfflineTtsConfig(model=model, max_num_sentences=1))
    return lambda text, language: len(speech.generate(text, sid=list(STOCK_VOICES).index(language)).samples)


class Peer:
    def __init__(self, say: Say) -> None:
        self._say = say

    def warm_up(self) -> None:
        for language, sentences in PARAGRAPHS.items():
            self._say(sentences[0], language)

    def paragraph(self, language: str) -> dict[str, float]:
        """Sentence by sentence, as someone would who wants to hear the first one soon."""
        began, sample_count, ends_s = time.perf_counter(), 0, []
        for sentence in PARAGRAPHS[language]:
            sample_count += self._say(sentence, language)
            ends_s.append(time.perf_counter() - began)
        return {"first_s": ends_s[0], "total_s": ends_s[-1], "speech_s": sample_count / RATE_HZ}


if __name__ == "__main__":
    name, folder, threads = sys.argv[1:]
    serve(Peer({"kokoro-onnx": kokoro_onnx, "sherpa-onnx": sherpa_onnx}[name](Path(folder), int(threads))))
