"""Derives the graphs from the download. A tuned part is kept only if it agrees with its plain float form."""

import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs import cut_graphs, tuned_parts
from hwamei.engines.kokoro.graphs.gradient_graphs import write_gradient_graphs
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import MODEL_ID, NO_DECODER_OFFSETS, Floats
from hwamei.engines.kokoro.vocabulary import Vocabulary
from hwamei.errors import EngineError, Message, ModelError
from hwamei.job import Job
from hwamei.models.graph_builder import GraphBuilder
from hwamei.models.runtime import open_graph, run_graph
from hwamei.models.store import ModelStore
from hwamei.system import storage
from hwamei.system.malloc import release_memory

TOLERANCES_DB = {"timing": 22.0, "pitch": 28.0, "energy": 28.0, "decoder": 20.0}
"""How far below a part's first output its error must lie. A part that saturates or is miswired scores near 0."""
REPORT_FILE = "checks.json"
_CHECK_PHONEMES = "ʃˌi sˈɔ ə vjˈu."
_CHECK_VOICE = "af_heart"

_log = logging.getLogger(__name__)

Feeds = Mapping[str, NDArray[Any]]


def derive(store: ModelStore, folder: Path, weight_limit: int, threads: int, job: Job) -> None:
    """Writes and checks the parts that see the whole sentence."""
    model = PublishedModel(store.path(MODEL_ID, "onnx/model.onnx"))
    _said(store, _Derivation(model, folder, weight_limit, threads, job, len(cut_graphs.SENTENCE_PARTS)).sentence_part)


def derive_gradients(store: ModelStore, folder: Path, weight_limit: int) -> None:
    write_gradient_graphs(PublishedModel(store.path(MODEL_ID, "onnx/model.onnx")), folder, weight_limit)


def _said(store: ModelStore, run_part: Callable[[str, Feeds], list[Floats]]) -> tuple[Floats, Floats, Floats]:
    """The features, pitch and style of a few words."""
    ids = Vocabulary(store).ids(_CHECK_PHONEMES)
    style = base_voices()[_CHECK_VOICE].style(len(ids))[None]
    lengths, *by_token = run_part("timing", {"ids": ids[None], "style": style})
    states, text = (np.repeat(rows, np.ceil(lengths).astype(int), axis=0) for rows in by_token)
    (pitch_hz,), (energy,) = (run_part(name, {"states": states, "style": style}) for name in ("pitch", "energy"))
    curves = {"pitch_hz": pitch_hz, "energy": energy}
    (features,) = run_part("decoder", {"text_features": text, **curves, "style": style, "offsets": NO_DECODER_OFFSETS})
    return features, pitch_hz, style


def write_probe(path: Path, shape: tuple[int, ...], weight: int, result: int) -> None:
    """Writes both kinds of 8-bit product at their largest, scaled to give `result` for inputs of 255."""
    graph, channels = GraphBuilder(path), shape[2]
    counts, zero = graph.input("counts", shape, np.uint8), np.array(0, np.uint8)
    step = result / (255 * weight * channels)
    matrix, kernel = (np.full((channels, channels, *taps), weight, np.int8) for taps in ((), (3,)))
    product = graph.add("MatMulIntegerToFloat", counts, matrix, 1.0, step, domain="com.microsoft")
    operands = (counts, 1.0, zero, kernel, step / 3, np.array(0, np.int8), 1.0, zero)
    convolution = graph.add("QLinearConv", *operands, channels_last=1, domain="com.microsoft")
    graph.save({"product": product, "convolution": convolution})


def agreement_db(expected: Floats, actual: Floats) -> float:
    """Returns the power of `expected` over that of the difference."""
    if expected.shape != actual.shape or not np.isfinite(actual).all():
        return 0.0
    return float(10 * np.log10(np.sum(expected**2) / max(float(np.sum((expected - actual) ** 2)), 1e-30)))


class _Derivation:
    """Writes and checks part by part, with one graph in memory at a time."""

    def __init__(
        self, model: PublishedModel, folder: Path, weight_limit: int, threads: int, job: Job, part_count: int
    ) -> None:
        self._model = model
        self._part_count = part_count
        self._folder = folder
        self._plain, self._tuned = folder / "plain", folder / "tuned"
        self._weight_limit = weight_limit
        self._threads = threads
        self._job = job
        self._report: dict[str, dict[str, float | bool]] = {}

    def sentence_part(self, name: str, feeds: Feeds) -> list[Floats]:
        self._begin()
        file_name = f"{name}.onnx"
        cut_graphs.SENTENCE_PARTS[name](self._model, self._plain / file_name)
        tuned_parts.write_part(name, self._model, self._tuned / file_name, self._weight_limit)
        expected = list(self.run(self._plain / file_name, feeds).values())
        self._choose(name, expected[:1], lambda: list(self.run(self._tuned / file_name, feeds).values())[:1])
        return expected

    def _begin(self) -> None:
        self._job.report(Message("Tuning Kokoro for this computer"), len(self._report), self._part_count)
        self._plain.mkdir(exist_ok=True)
        self._tuned.mkdir(exist_ok=True)

    def _choose(self, name: str, expected: list[Floats], tuned_results: Callable[[], list[Floats]]) -> None:
        try:
            found_db = min(map(agreement_db, expected, tuned_results()))
        except (ModelError, EngineError):
            _log.exception("Kokoro's tuned %s does not run", name)
            found_db = 0.0
        is_tuned = found_db >= TOLERANCES_DB[name]
        if not is_tuned:
            self._job.notify(Message("Part of Kokoro cannot be tuned for this computer, so it will speak more slowly."))
        self._report[name] = {"agreement_db": round(found_db, 1), "tuned": is_tuned}
        (self._folder / REPORT_FILE).write_text(json.dumps(self._report, indent=1), encoding="utf-8")
        for path in list((self._tuned if is_tuned else self._plain).iterdir()):
            storage.rename(path, self._folder / path.name)
        storage.remove(self._plain)
        storage.remove(self._tuned)

    def run(self, path: Path, feeds: Feeds) -> dict[str, NDArray[Any]]:
        release_memory()
        session = open_graph(path, self._threads)
        results = run_graph(session, feeds, self._job)
        return {output.name: result for output, result in zip(session.get_outputs(), results, strict=True)}
