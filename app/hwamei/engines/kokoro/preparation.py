"""Finds the graphs that were derived for this machine, deriving them the first time."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro import INFO
from hwamei.engines.kokoro.layout import MODEL_ID
from hwamei.errors import StorageError
from hwamei.job import Job
from hwamei.models.runtime import open_graph, run_graph
from hwamei.models.store import ModelStore
from hwamei.system import storage
from hwamei.system.malloc import release_memory

GRAPHS_VERSION, GRADIENTS_VERSION = 9, 2
"""Raised whenever those graphs change, and the second also with the table of ranges."""
_PROBE_SHAPE, _PROBE_RESULT = (1, 16, 64), 200
_RETIRED_FOLDERS = ("weights", "generator", "layer")
"""How the names begin of what earlier releases derived."""
_GREATEST_GAIN = 10
"""A gain beyond this was measured on a graph that was damaged then."""
_FULL_WEIGHT_LIMIT = 127
# Without VNNI, x86 adds two products in 16 bits: 2 * 255 * 64 still fits.
_SAFE_WEIGHT_LIMIT = 64


def graphs_folder(store: ModelStore, threads: int, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive  # Brings in onnx, which speaking never needs.

        derive(store, folder, limit, threads, job)
        for other in list(folder.parent.iterdir()):
            if other.name.startswith(_RETIRED_FOLDERS):
                storage.remove(other)

    return store.derived(MODEL_ID, f"parts{limit}-v{GRAPHS_VERSION}", build, job)


def gradients_folder(store: ModelStore, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive_gradients

        derive_gradients(store, folder, limit)
        release_memory()

    return store.derived(MODEL_ID, f"gradients{limit}-v{GRADIENTS_VERSION}", build, job)


def stock_gain(store: ModelStore, voice_id: str, measure: Callable[[], float], job: Job) -> float:
    """Returns the gain that levels a stock voice. Measuring it takes a whole sentence, so the result is kept."""

    def build(folder: Path) -> None:
        np.save(folder / "gain.npy", measure())

    version = f"{GRAPHS_VERSION}{INFO.method_version:03}"
    with contextlib.suppress(StorageError, OSError):  # The models may be on a disk that is full or read-only.
        folder = store.derived(MODEL_ID, f"gain-{voice_id}-v{version}", build, job.child(reports=False))
        if 1 / _GREATEST_GAIN < (gain := float(np.load(folder / "gain.npy"))) < _GREATEST_GAIN:
            return gain
    return measure()


def weight_limit(store: ModelStore, job: Job) -> int:
    """Returns the largest whole weight that this processor multiplies without saturating. Every start tests it."""

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import write_probe

        write_probe(folder / "probe.onnx", _PROBE_SHAPE, _FULL_WEIGHT_LIMIT, _PROBE_RESULT)

    probe = open_graph(store.derived(MODEL_ID, "probe-v1", build, job) / "probe.onnx", 1)
    results = run_graph(probe, {"counts": np.full(_PROBE_SHAPE, 255, np.uint8)}, job)
    is_exact = all(np.allclose(result, _PROBE_RESULT, atol=0.5) for result in results)
    return _FULL_WEIGHT_LIMIT if is_exact else _SAFE_WEIGHT_LIMIT
