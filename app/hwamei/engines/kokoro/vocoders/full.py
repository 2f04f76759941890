"""The full vocoder: Kokoro's own generator, run block by block."""

import collections
import itertools
import math
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Samples
from hwamei.engines.kokoro.layout import CONTEXT_FRAMES, FRAME_SAMPLES, SOURCE_ROWS_PER_FRAME, Floats
from hwamei.engines.kokoro.vocoders.protocol import VocoderInput
from hwamei.engines.kokoro.vocoders.source import SOURCE_FILE, Source
from hwamei.job import Job
from hwamei.models.runtime import Session, open_graph, open_threaded, run_graph
from hwamei.system.malloc import release_memory

# The workers finish a round of blocks together. Rounds grow by a third, so that each outlasts the making of the next.
_URGENT_BLOCK_FRAMES = (24, 24, 32, 42, 56, 75, 100)
# A block pays for its context, so a short one is wasteful; a long one outgrows the processor's cache.
_SHORT_BLOCK_FRAMES, _LONGEST_BLOCK_FRAMES = 24, 120
_MEASURED_FRAMES = 480
MOST_WORKERS = 8
_VOICES_KEPT = 3


class BlockGenerator:
    """Runs the generator on several blocks at once, one on each core.

    With fixed statistics the blocks do not depend on each other. That keeps every core busy in operators that
    onnxruntime would run on one, and no thread spins while it waits.
    """

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder = folder
        self._threads = threads
        self._worker_count = min(threads, MOST_WORKERS)
        self._workers = ThreadPoolExecutor(self._worker_count, "hwamei-kokoro")
        self._source = Source.load(folder / SOURCE_FILE)
        self._generator = open_graph(folder / "generator.onnx", 1)
        self._table_maker = open_graph(folder / "tables.onnx", 1, arena=False)
        self._recent_tables: dict[bytes, dict[str, NDArray[Any]]] = {}

    def calibrate(self, sentence: VocoderInput, job: Job) -> tuple[Samples, Floats]:
        """Returns the whole sentence's sound, and the statistics of its timbre measured on the first six seconds."""
        opening = replace(
            sentence, features=sentence.features[:_MEASURED_FRAMES], pitch_hz=sentence.pitch_hz[:_MEASURED_FRAMES]
        )
        # A voice is measured once, so this graph and its working memory are not kept.
        live = open_threaded(self._folder / "live_generator.onnx", self._threads)
        samples, statistics = _run_live(live, *self._with_context(opening), sentence.timbre, job)
        del live
        release_memory()
        if len(sentence.features) > _MEASURED_FRAMES:
            # The end of the opening lacked what follows it.
            seam = _MEASURED_FRAMES - CONTEXT_FRAMES
            rest = self.blocks(sentence, statistics, range(seam, len(sentence.features)), False, job)
            samples = np.concatenate([samples[: seam * FRAME_SAMPLES], *rest])
        return samples, statistics

    def blocks(
        self, sentence: VocoderInput, statistics: Floats, frames: range, urgent: bool, job: Job
    ) -> Iterator[Samples]:
        tables = self._tables(sentence.timbre, statistics, job)
        features, source = self._with_context(sentence)
        work = job.child()

        def make(block: range) -> Samples:
            end = block.stop + 2 * CONTEXT_FRAMES
            rows = slice(block.start * SOURCE_ROWS_PER_FRAME, end * SOURCE_ROWS_PER_FRAME + 1)
            feeds = {"features": features[block.start : end], "source": source[rows], **tables}
            return run_graph(self._generator, feeds, work)[0]

        waiting = iter(cut_into_blocks(frames, self._worker_count, urgent))
        started: collections.deque[Future[Samples]] = collections.deque()
        try:
            started.extend(self._workers.submit(make, block) for block in itertools.islice(waiting, self._worker_count))
            while started:
                # One more than there are workers, so that none is idle while the caller deals with a block.
                started.extend(self._workers.submit(make, block) for block in itertools.islice(waiting, 1))
                yield started.popleft().result()
                job.check()
        finally:
            work.cancel()

    def _with_context(self, sentence: VocoderInput) -> tuple[Floats, Floats]:
        features = np.pad(sentence.features, ((CONTEXT_FRAMES, CONTEXT_FRAMES), (0, 0)), mode="edge")
        return features, self._source.spectrum(np.pad(sentence.pitch_hz, CONTEXT_FRAMES), sentence.seed)

    def _tables(self, timbre: Floats, statistics: Floats, job: Job) -> dict[str, NDArray[Any]]:
        key = timbre.tobytes() + statistics.tobytes()
        tables = self._recent_tables.pop(key, None)
        if tables is None:
            results = run_graph(self._table_maker, {"timbre": timbre[None], "statistics": statistics}, job)
            tables = {
                output.name: table for output, table in zip(self._table_maker.get_outputs(), results, strict=True)
            }
        self._recent_tables = dict([*self._recent_tables.items(), (key, tables)][-_VOICES_KEPT:])
        return tables


@dataclass(frozen=True, eq=False)
class FullVocoder:
    """Kokoro's generator, calibrated for one timbre."""

    generator: BlockGenerator
    statistics: Floats

    def blocks(self, sentence: VocoderInput, frames: range, urgent: bool, job: Job) -> Iterator[Samples]:
        return self.generator.blocks(sentence, self.statistics, frames, urgent, job)


def cut_into_blocks(frames: range, worker_count: int, urgent: bool) -> list[range]:
    """Splits the frames into blocks: small ones first if `urgent`, then equal ones that keep every worker busy."""
    edges = [frames.start]
    for length in _URGENT_BLOCK_FRAMES if urgent else ():
        if frames.stop - edges[-1] <= length * worker_count:
            break
        edges += [edges[-1] + length * (index + 1) for index in range(worker_count)]
    start, rest = edges[-1], frames.stop - edges[-1]
    rounds = math.ceil(rest / (_LONGEST_BLOCK_FRAMES * worker_count))
    count = min(rounds * worker_count, math.ceil(rest / _SHORT_BLOCK_FRAMES))
    edges += [start + rest * (index + 1) // count for index in range(count)]
    return list(itertools.starmap(range, itertools.pairwise(edges)))


def _run_live(graph: Session, features: Floats, source: Floats, timbre: Floats, job: Job) -> tuple[Samples, Floats]:
    samples, statistics = run_graph(graph, {"features": features, "source": source, "timbre": timbre[None]}, job)
    # A result would keep all of its graph's working memory alive.
    return samples.copy(), statistics.copy()
