"""Finds the graphs that were derived for this machine, deriving them the first time."""

from pathlib import Path

import numpy as np

from hwamei.heap import release_memory
from hwamei.job import Job
from hwamei.models.runtime import Session, open_graph, run_graph
from hwamei.models.store import ModelStore

MODEL_ID = "kokoro"
GRAPHS_VERSION, GENERATOR_VERSION, GRADIENTS_VERSION = 6, 1, 1
"""Raised whenever those graphs change, and the last two also with the table of ranges."""
PROBE_SHAPE = (1, 16, 64)
PROBE_RESULT = 200
_FULL_WEIGHT_LIMIT = 127
# Without VNNI, x86 adds two products in 16 bits: 2 * 255 * 64 still fits.
_SAFE_WEIGHT_LIMIT = 64


def graphs_folder(store: ModelStore, threads: int, tuned: bool, job: Job) -> Path:
    limit = weight_limit(store, job) if tuned else None

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive  # Brings in onnx, which speaking never needs.

        derive(store, folder, limit, threads, job)
        release_memory()

    return store.derived(MODEL_ID, f"{f'weights{limit}' if limit else 'untuned'}-v{GRAPHS_VERSION}", build, job)


def generator_folder(store: ModelStore, threads: int, job: Job) -> Path:
    limit = weight_limit(store, job)

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import derive_generator

        derive_generator(store, folder, limit, threads, job)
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
    """The seconds of one core that a second from the generator takes. Measured once, so that no voice wavers."""

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import timed_generator_cost

        (folder / "cost.txt").write_text(f"{timed_generator_cost(folder / 'layer.onnx', job):.3f}", "ascii")

    return float((store.derived(MODEL_ID, "cost-v1", build, job) / "cost.txt").read_text("ascii"))


def open_threaded(path: Path, threads: int, *, arena: bool = True) -> Session:
    """Its threads spin just long enough to bridge two operators, so that they cost little on a busy machine."""
    return open_graph(path, threads, arena=arena, config={"session.intra_op.spin_duration_us": "300"})


def weight_limit(store: ModelStore, job: Job) -> int:
    """The largest whole weight that this processor multiplies without saturating. The folder may be shared or moved."""

    def build(folder: Path) -> None:
        from hwamei.engines.kokoro.graphs.derivation import write_probe

        write_probe(folder / "probe.onnx", _FULL_WEIGHT_LIMIT)

    probe = open_graph(store.derived(MODEL_ID, "probe-v1", build, job) / "probe.onnx", 1)
    results = run_graph(probe, {"counts": np.full(PROBE_SHAPE, 255, np.uint8)}, job)
    is_exact = all(np.allclose(result, PROBE_RESULT, atol=0.5) for result in results)
    return _FULL_WEIGHT_LIMIT if is_exact else _SAFE_WEIGHT_LIMIT
