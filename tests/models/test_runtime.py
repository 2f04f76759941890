import math
import os
import subprocess
import sys
import threading

import numpy as np
import onnx
import psutil
import pytest

from hwamei.errors import Cancelled, EngineError, ModelError
from hwamei.job import Job
from hwamei.models import runtime
from hwamei.models.graph_builder import GraphBuilder
from hwamei.models.runtime import Tensor, check_signature, open_graph, run_graph
from support.toy_model import write_files

ROWS = Tensor("rows", "float", (None, 64))
ONES = {"rows": np.ones((1, 64), np.float32)}


def write_graph(folder):
    """Its weights lie in a second file."""
    graph = GraphBuilder(folder / "graph.onnx")
    graph.save({"sums": graph.add("MatMul", graph.input("rows", [None, 64]), np.ones((64, 64), np.float32))})
    return folder / "graph.onnx"


@pytest.mark.parametrize("name", ["语音 café 🐦", os.fsdecode(b"gbk-\xd3\xef") if sys.platform == "linux" else "plain"])
def test_a_graph_opens_in_a_folder_of_any_name(tmp_path, name):
    (tmp_path / name).mkdir()
    assert run_graph(open_graph(write_graph(tmp_path / name), 1), ONES, Job())[0][0, 0] == 64


def test_a_file_that_is_no_graph_is_one_line(tmp_path, capfd):
    write_files(tmp_path, {"graph.onnx": b"nonsense"})
    with pytest.raises(ModelError, match="Cannot open"):
        open_graph(tmp_path / "graph.onnx")
    assert capfd.readouterr() == ("", "")


def test_a_failed_run_is_one_line(tmp_path):
    with pytest.raises(EngineError, match="failed as it ran"):
        run_graph(open_graph(write_graph(tmp_path), 1), {"rows": np.ones((1, 3), np.float32)}, Job())


def test_cancel_stops_a_graph_that_would_never_end(tmp_path):
    endless = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 17]>
        endless (float x, bool go) => (float y) {
            y = Loop("", go, x) <body = step (int64 i, bool on, float a) => (bool still, float b) {
                still = Identity(on)
                b = Neg(a)
            }>
        }""")
    onnx.save(endless, tmp_path / "endless.onnx")
    job = Job()
    session = open_graph(tmp_path / "endless.onnx", 1)
    threading.Timer(0.05, job.cancel).start()
    with pytest.raises(Cancelled):
        run_graph(session, {"x": np.array(1, np.float32), "go": np.array(True)}, job)


@pytest.mark.parametrize(
    ("inputs", "outputs", "fault"),
    [
        ([Tensor("lines", "float", (None, 64))], [], "lines"),
        ([Tensor("rows", "int64", (None, 64))], [], "rows"),
        ([Tensor("rows", "float", (None, 80))], [], "rows"),
        ([Tensor("rows", "float", ())], [], "rows"),
        ([], [], "rows"),
        ([ROWS], [Tensor("means", "float", (None, 64))], "means"),
        ([ROWS], [Tensor(None, "float", (None, 64))] * 2, "#2"),
    ],
)
def test_a_wrong_signature_names_the_tensor(tmp_path, inputs, outputs, fault):
    session = open_graph(write_graph(tmp_path), 1)
    check_signature(session, "Toy", [ROWS], [Tensor(None, "float", (None, 64))])
    with pytest.raises(ModelError, match=f"differs at {fault}"):
        check_signature(session, "Toy", inputs, outputs)


def test_telemetry_is_off_before_onnxruntime_loads():
    script = "import os, sys, hwamei.models.runtime\n"
    script += "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split() == ["1", "False"]


def test_hardware_threads_of_one_core_count_once(tmp_path):
    siblings = {0: b"0,2", 1: b"1,3", 2: b"0,2", 3: b"1,3"}
    write_files(tmp_path, {f"cpu{cpu}/topology/thread_siblings_list": text for cpu, text in siblings.items()})
    assert [runtime.distinct_cores(cpus, tmp_path) for cpus in ([0, 2], [0, 1], [0, 1, 2, 3], [8, 9])] == [1, 2, 2, 2]


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, math.inf),
        ({"cpu.max": b"max 100000"}, math.inf),
        ({"cpu.max": b"150000 100000\n"}, 1.5),
        ({"own": b"0::/a/b\n", "a/cpu.max": b"200000 100000", "a/b/cpu.max": b"400000 100000"}, 2),
        ({"own": b"3:cpu:/docker/x", "cpu/cpu.cfs_quota_us": b"300000", "cpu/cpu.cfs_period_us": b"100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": b"-1", "cpu/cpu.cfs_period_us": b"100000"}, math.inf),
    ],
)
def test_the_tightest_quota_counts(tmp_path, files, cores):
    assert runtime.quota_cores(tmp_path / "own", write_files(tmp_path, files)) == cores


@pytest.mark.parametrize(("allowed", "quota", "cores"), [(16, math.inf, 8), (3, math.inf, 3), (16, 2, 2), (16, 0.2, 1)])
def test_cores_are_limited_by_affinity_and_quota(monkeypatch, allowed, quota, cores):
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 8)
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: range(1000, 1000 + allowed), raising=False)
    monkeypatch.setattr(runtime, "quota_cores", lambda *_: quota)
    assert runtime.physical_cores() == cores


def test_others_8_bit_graphs_do_not_saturate(tmp_path):
    """Only x86 without VNNI can fail this. Valgrind imitates such a processor."""
    graph = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["" : 17]> products (uint8[1, 64] counts) => (int32[1, 16] sums) '
        "{ sums = MatMulInteger(counts, weights) }"
    )
    graph.graph.initializer.append(onnx.numpy_helper.from_array(np.full((64, 16), 127, np.int8), "weights"))
    onnx.save(graph, tmp_path / "products.onnx")
    session = open_graph(tmp_path / "products.onnx", 1, config=runtime.EXACT_8_BIT)
    [sums] = run_graph(session, {"counts": np.full((1, 64), 255, np.uint8)}, Job())
    assert (sums == 64 * 255 * 127).all()
