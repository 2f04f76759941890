"""Finds the graphs that were derived for this machine, deriving them the first time."""

import contextlib
import json
import platform
import time
import timeit
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro.layout import MODEL_ID
from hwamei.errors import StorageError
from hwamei.job import Job
from hwamei.models.runtime import open_graph, run_graph
from hwamei.models.store import ModelStore
from hwamei.system import paths, storage
from hwamei.system.malloc import release_memory

GRAPHS_VERSION, GENERATOR_VERSION, GRADIENTS_VERSION = 6, 1, 1
"""Raised whenever those graphs change, and the last two also with the table of ranges."""
_PROBE_SHAPE, _PROBE_RESULT = (1, 16, 64), 200
_LAYER_SHAPE, _LAYERS_IN_GENERATOR = (1, 4800, 128), 65
"""A second of sound in a typical layer of the generator, and how many such layers take as long as the whole."""
_FULL_WEIGHT_LIMIT = 127
# Without VNNI, x86 adds two products in 16 bits: 2 * 255 * 64 still fits.
_SAFE_WEIGHT_LIMIT = 64


def graphs_folder(store: ModelStore, threads: int, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive  # Brings in onnx, which speaking never needs.

        derive(store, folder, limit, threads, job)
        release_memory()

    return store.derived(MODEL_ID, f"weights{limit}-v{GRAPHS_VERSION}", build, job)


def generator_folder(store: ModelStore, threads: int, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive_generator

        derive_generator(store, folder, graphs_folder(store, threads, job), limit, threads, job)
        release_memory()

    return store.derived(MODEL_ID, f"generator{limit}-v{GENERATOR_VERSION}", build, job)


def gradients_folder(store: ModelStore, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive_gradients

        derive_gradients(store, folder, limit)
        release_memory()

    return store.derived(MODEL_ID, f"gradients{limit}-v{GRADIENTS_VERSION}", build, job)


def generator_cost(store: ModelStore, job: Job) -> float:
    """Returns the seconds of one core that a second from the full vocoder takes on this machine.

    It is measured once, so that no voice wavers, and again if the data folder comes to another machine.
    """
    path, machine = paths.home_folder() / "machine-speed.json", f"{platform.node()} {platform.machine()}"
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return float(json.loads(path.read_bytes())[machine])
    cost = _measured_cost(store, job)
    with contextlib.suppress(StorageError):
        storage.write_atomically(path, json.dumps({machine: cost}).encode())
    return cost


def _measured_cost(store: ModelStore, job: Job) -> float:
    """Times one layer like the generator's, by the processor's clock, which other programs do not advance."""

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import write_typical_layer

        write_typical_layer(folder / "layer.onnx", _LAYER_SHAPE)

    layer = open_graph(store.derived(MODEL_ID, "layer-v1", build, job) / "layer.onnx", 1)
    feeds = {"counts": np.ones(_LAYER_SHAPE, np.uint8)}
    # Windows advances that clock only every 16 ms, so each measure spans many runs.
    times_s = timeit.repeat(lambda: run_graph(layer, feeds, job), timer=time.thread_time, repeat=2, number=20)
    return _LAYERS_IN_GENERATOR * min(times_s) / 20


def weight_limit(store: ModelStore, job: Job) -> int:
    """Returns the largest whole weight that this processor multiplies without saturating. Every start tests it."""

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import write_probe

        write_probe(folder / "probe.onnx", _PROBE_SHAPE, _FULL_WEIGHT_LIMIT, _PROBE_RESULT)

    probe = open_graph(store.derived(MODEL_ID, "probe-v1", build, job) / "probe.onnx", 1)
    results = run_graph(probe, {"counts": np.full(_PROBE_SHAPE, 255, np.uint8)}, job)
    is_exact = all(np.allclose(result, _PROBE_RESULT, atol=0.5) for result in results)
    return _FULL_WEIGHT_LIMIT if is_exact else _SAFE_WEIGHT_LIMIT
