"""Runs another Kokoro runtime as its own examples do, in the baselines' environment, which has no Hwamei."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from texts import PARAGRAPHS, STOCK_VOICES, whole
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
    mandarin[whole("zh")] = " ".join(mandarin.values())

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


class BaselineRunner:
    def __init__(self, say: Say) -> None:
        self._say = say
        self._is_faster_whole: dict[str, bool] = {}

    def warm_up(self) -> None:
        for language, sentences in PARAGRAPHS.items():
            self._say(sentences[1], language)

    def paragraph(self, language: str) -> dict[str, float]:
        """Times a paragraph. Throughput is that of the better way: in one call, or sentence by sentence."""
        sentences = PARAGRAPHS[language]
        if self._is_faster_whole.get(language):
            return self._timed([whole(language)], language) | {
                "first_s": self._timed(sentences[:1], language)["first_s"]
            }
        result = self._timed(sentences, language)
        if language not in self._is_faster_whole:
            other = self._timed([whole(language)], language) | {"first_s": result["first_s"]}
            result = max(result, other, key=lambda trial: trial["speech_s"] / trial["total_s"])
            self._is_faster_whole[language] = result is other
        return result

    def _timed(self, texts: Sequence[str], language: str) -> dict[str, float]:
        began, sample_count, ends_s = time.perf_counter(), 0, []
        for text in texts:
            sample_count += self._say(text, language)
            ends_s.append(time.perf_counter() - began)
        return {"first_s": ends_s[0], "total_s": ends_s[-1], "speech_s": sample_count / RATE_HZ}


if __name__ == "__main__":
    name, folder, threads = sys.argv[1:]
    serve(BaselineRunner({"kokoro-onnx": kokoro_onnx, "sherpa-onnx": sherpa_onnx}[name](Path(folder), int(threads))))
