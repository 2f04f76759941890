"""Real processes that race each other, or die without warning."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hwamei.job import Job
from support.toy_model import CONTENTS, WEIGHTS, write_files

# Installs and derives, and dies just before its n-th rename or removal of a folder.
WORKER = """
import os, sys
from pathlib import Path
from hwamei.job import Job
from hwamei.models.store import ModelStore
from support.toy_model import TOY, WEIGHTS

folder, source, steps_left = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])

def count_step(event, arguments):
    global steps_left
    if event in ("os.rename", "os.rmdir") and (steps_left := steps_left - 1) == 0:
        os._exit(9)

def build(folder):
    print("built")
    (folder / "graph").write_bytes(WEIGHTS)

sys.addaudithook(count_step)
store = ModelStore(folder, models={"toy": TOY})
store.install("toy", Job(), Path(source) if source else None)
store.derived("toy", "graphs-v2", build)
"""


@pytest.fixture
def start_worker(store, hub):
    def start(source="", steps=0):
        environment = {**os.environ, "HF_ENDPOINT": hub.url, "PYTHONPATH": str(Path(__file__).parents[1])}
        command = [sys.executable, "-c", WORKER, store.folder, source, str(steps)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    return start


def build(folder):
    (folder / "graph").write_bytes(WEIGHTS)


def test_racing_processes_download_and_derive_once(start_worker, store, hub):
    workers = [start_worker() for _ in range(3)]
    assert "".join(worker.communicate()[0] for worker in workers).split() == ["built"]
    assert [worker.returncode for worker in workers] == [0, 0, 0]
    assert len(hub.requests) == len(CONTENTS)
    assert store.is_installed("toy")


def test_a_killed_download_frees_its_lock_and_is_resumed(start_worker, store, hub):
    hub.faults = ["stall"]
    with start_worker() as worker:
        assert hub.stalled.wait(60)
        partial = next((store.folder / "toy" / ".partial").iterdir())
        while not partial.stat().st_size:
            Job().sleep(0.01)
        worker.kill()
    assert not store.is_installed("toy")
    store.install("toy", Job())
    assert hub.requests[1][1] > 0


def test_death_at_any_step_leaves_nothing_half_made(start_worker, store, tmp_path):
    source = write_files(tmp_path / "source")
    for step in itertools.count(1):
        store.remove("toy")
        store.derived("toy", "graphs-v1", build)
        with start_worker(source, step) as worker:
            worker.communicate()
        if store.is_installed("toy"):
            store.verify("toy", Job())
        store.install("toy", Job(), source)
        assert (store.derived("toy", "graphs-v2", build) / "graph").read_bytes() == WEIGHTS
        assert [path.name for path in (store.folder / "toy" / "derived").iterdir()] == ["graphs-v2"]
        assert not [*store.folder.rglob("*.part"), *store.folder.rglob(".partial/*")]
        if worker.returncode == 0:
            break
    assert step > 5
