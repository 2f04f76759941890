"""Opens ONNX graphs. Import onnxruntime through this module alone, so that its telemetry never starts."""

import functools
import math
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from numpy.typing import NDArray

from hwamei.errors import EngineError, ModelError
from hwamei.job import Job

if TYPE_CHECKING:
    import onnxruntime

# onnxruntime reads this once, as it loads; otherwise it reports to Microsoft over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

Session: TypeAlias = "onnxruntime.InferenceSession"
Feeds = Mapping[str, NDArray[Any]]

EXACT_8_BIT = {"session.x64quantprecision": "1"}
"""For others' 8-bit graphs, whose sums saturate on x86 without VNNI. There onnxruntime makes their weights unsigned."""

_FATAL_ONLY = 4


@dataclass(frozen=True)
class Tensor:
    """What an engine expects of one input or output."""

    name: str | None
    """None where only its position is known."""
    dtype: str
    """As ONNX calls it: float, int64, bool."""
    shape: tuple[int | None, ...]
    """None for an axis of any length."""


def open_graph(
    path: Path,
    threads: int = 0,
    *,
    arena: bool = True,
    memory_pattern: bool = False,
    optimise: bool = True,
    config: Mapping[str, str] | None = None,
) -> Session:
    """Opens a graph, on every physical core if `threads` is 0. `config` holds onnxruntime's session entries.

    An arena is faster but keeps the memory of the largest run. A memory pattern is kept for every input shape, so with
    inputs of any length it would grow without end.
    """
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or physical_cores()
    options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = arena
    options.enable_mem_pattern = memory_pattern
    options.log_severity_level = _FATAL_ONLY
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Each graph has its own threads; left spinning after a run, they would take the cores from the next graph.
    for key, value in {"session.force_spinning_stop": "1", **(config or {})}.items():
        options.add_session_config_entry(key, value)
    source = str(path) if os.name == "nt" else _NativePath(path)
    try:
        return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    # onnxruntime's exceptions share no base class of their own.
    except Exception as error:
        raise ModelError(
            "Cannot open {path}. Check that enough memory is free, then verify the model (hwamei models verify).",
            path=path,
        ) from error


def open_threaded(path: Path, threads: int, *, arena: bool = True, optimise: bool = True) -> Session:
    """Opens a graph whose threads spin just long enough to bridge two operators, which suits a busy machine."""
    config = {"session.intra_op.spin_duration_us": "300"}
    return open_graph(path, threads, arena=arena, optimise=optimise, config=config)


class _NativePath(os.PathLike[bytes]):
    """Passes a path as the system's own bytes. onnxruntime would encode text as UTF-8, whatever the system uses."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __fspath__(self) -> bytes:
        return bytes(self._path)


def run_graph(session: Session, feeds: Feeds, job: Job) -> list[NDArray[Any]]:
    """Runs a graph like `session.run`, but stops midway if the job is cancelled."""
    import onnxruntime

    job.check()
    options = onnxruntime.RunOptions()
    options.log_severity_level = _FATAL_ONLY
    try:
        with job.on_cancel(lambda: setattr(options, "terminate", True)):
            return list(session.run(None, dict(feeds), options))
    except Exception as error:
        job.check()
        raise EngineError(
            "The model failed as it ran. Check that enough memory is free, then verify it (hwamei models verify)."
        ) from error


class SpareCore:
    """Runs graphs beside the caller, in turn. Leaving the `with` block stops them."""

    def __init__(self, threads: int, job: Job) -> None:
        self._core = ThreadPoolExecutor(1, "hwamei-spare") if threads > 1 else None
        self._work = job.child()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._work.cancel()
        if self._core:
            self._core.shutdown(wait=False)

    def start(self, session: Session, feeds: Feeds) -> Callable[[], list[NDArray[Any]]]:
        """Returns a function that waits for the results. With one thread, that function runs the graph."""
        run = functools.partial(run_graph, session, feeds, self._work)
        return self._core.submit(run).result if self._core else run


def check_signature(session: Session, title: str, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
    """Raises ModelError unless the graph takes exactly `inputs` and gives at least `outputs`."""
    actual_inputs = session.get_inputs()
    fault = _first_mismatch(inputs, actual_inputs) or _first_mismatch(outputs, session.get_outputs())
    if not fault and len(actual_inputs) > len(inputs):
        names = {tensor.name for tensor in inputs}
        fault = next(node.name for node in reversed(actual_inputs) if node.name not in names)
    if fault:
        raise ModelError(
            "{title} is not the graph that Hwamei expects: it differs at {tensor}. Choose another engine.",
            title=title,
            tensor=fault,
        )


def _first_mismatch(expected: Sequence[Tensor], actual: Sequence[Any]) -> str | None:
    by_name = {node.name: node for node in actual}
    by_position = dict(enumerate(actual))
    for position, tensor in enumerate(expected):
        node = by_name.get(tensor.name) if tensor.name else by_position.get(position)
        if node is None or node.type != f"tensor({tensor.dtype})" or not _fits(tensor.shape, node.shape):
            return tensor.name or (node.name if node else f"#{position + 1}")
    return None


def _fits(expected: tuple[int | None, ...], declared: Sequence[int | str | None]) -> bool:
    # A graph that declares no shape looks the same as a scalar, so neither can be faulted.
    if not declared:
        return True
    return len(expected) == len(declared) and all(
        wanted is None or not isinstance(length, int) or length == wanted
        for wanted, length in zip(expected, declared, strict=True)
    )


def physical_cores() -> int:
    """Counts the cores that this process may really use. More threads than that only slow a graph down."""
    import psutil

    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    # macOS has no affinity.
    if affinity := getattr(psutil.Process(), "cpu_affinity", None):
        cores = min(cores, distinct_cores(affinity(), Path("/sys/devices/system/cpu")))
    quota = quota_cores(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))
    return max(1, math.floor(min(cores, quota + 0.5)))


def distinct_cores(cpus: Sequence[int], topology: Path) -> int:
    """Counts the cores behind these CPUs. Hardware threads of one core count once."""
    return len({_read(topology / f"cpu{cpu}" / "topology" / "thread_siblings_list") or cpu for cpu in cpus})


def quota_cores(membership: Path, root: Path) -> float:
    """Returns the tightest CPU quota on this process's control group (v1 or v2) and those above it."""
    groups = {Path()}
    for line in _read(membership).splitlines():
        group = Path(line.split(":", 2)[-1].lstrip("/"))
        groups.update([group, *group.parents])
    quotas = [math.inf]
    for group in groups:
        legacy = [_read(root / "cpu" / group / name) for name in ("cpu.cfs_quota_us", "cpu.cfs_period_us")]
        for limit in (_read(root / group / "cpu.max").split(), legacy):
            if len(limit) == 2 and all(number.isdigit() and int(number) for number in limit):
                quotas.append(int(limit[0]) / int(limit[1]))
    return min(quotas)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
