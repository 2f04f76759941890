import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hwamei.errors import Cancelled, InputError, ModelError
from hwamei.job import Job
from hwamei.models import integrity
from hwamei.models.store import ModelStore
from hwamei.system import paths
from support.model_hub import model_of
from support.toy_model import CONTENTS, TOY, WEIGHTS, spoil, write_files

FIXTURES = Path(__file__).parents[1] / "fixtures" / "models"


class Builder:
    def __init__(self):
        self.count = 0

    def __call__(self, folder):
        self.count += 1
        write_files(folder, {"graph.onnx": b"graph", "parts/graph.weights": WEIGHTS})


@pytest.fixture
def large_reads(monkeypatch):
    """Forgets what this process knows, as a restart does, and lists the large files that are hashed afterwards."""
    read, sha256_of = [], integrity.sha256_of

    def spy(path, on_bytes=None):
        if path.stat().st_size > integrity.BLOCK_BYTES:
            read.append(path.name)
        return sha256_of(path, on_bytes)

    def restart():
        monkeypatch.setattr(integrity.HashCache, "_records", {})
        monkeypatch.setattr(integrity, "sha256_of", spy)
        return read

    return restart


def test_an_unknown_model_is_refused_with_the_known_ones(store):
    with pytest.raises(InputError, match="Choose from: toy"):
        store.install("../toy", Job())


def test_a_missing_model_names_the_command_that_installs_it(store):
    with pytest.raises(ModelError, match=r"not installed.*hwamei models install toy"):
        store.path("toy", "tokens.txt")


def test_a_later_start_neither_hashes_nor_connects(installed, hub, large_reads):
    installed.derived("toy", "graphs-v1", Builder())
    read = large_reads()
    installed.install("toy", Job())
    installed.path("toy", "onnx/weights.bin")
    installed.derived("toy", "graphs-v1", None)
    assert (read, hub.requests) == ([], [])


def test_a_moved_models_folder_is_hashed_once(installed, tmp_path, large_reads):
    shutil.move(installed.folder, tmp_path / "elsewhere")
    store = ModelStore(tmp_path / "elsewhere", models={"toy": TOY})
    read = large_reads()
    for _ in range(2):
        assert store.is_installed("toy") and store.path("toy", "weights.bin").read_bytes() == WEIGHTS
    assert read == ["weights.bin"]


@pytest.mark.parametrize("record", [b"", b"[]", b'{"format": 2}', b"\xff"])
def test_an_unreadable_hash_record_only_costs_a_hash(installed, large_reads, record):
    for path in (installed.folder / ".hashes").iterdir():
        path.write_bytes(record)
    read = large_reads()
    installed.path("toy", "weights.bin")
    assert read == ["weights.bin"]


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("damage", [spoil, lambda path: path.write_bytes(b"")], ids=["one bit", "emptied"])
def test_damage_is_reported_and_only_that_file_is_fetched_again(installed, hub, name, damage):
    path = installed.path("toy", name)
    damage(path)
    with pytest.raises(ModelError, match="Toy is damaged"):
        installed.path("toy", name)
    assert not installed.is_installed("toy")
    notices = []
    installed.install("toy", Job(on_notice=notices.append))
    assert path.read_bytes() == CONTENTS[name]
    assert len(hub.requests) == 1 and "damaged" in str(notices[0])


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of the last change of any kind")
def test_damage_is_noticed_though_the_modification_time_was_put_back(installed):
    path = installed.path("toy", "weights.bin")
    before = path.stat()
    spoil(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(ModelError, match="damaged"):
        installed.path("toy", "weights.bin")


def test_verify_finds_decay_that_left_no_trace(installed, monkeypatch):
    monkeypatch.setattr(integrity, "_state", lambda path: [path.stat().st_size])
    build = Builder()
    folder = installed.derived("toy", "graphs-v1", build)
    installed.verify("toy", Job())
    spoil(folder / "parts" / "graph.weights")
    installed.verify("toy", Job())
    installed.derived("toy", "graphs-v1", build)
    assert build.count == 2
    spoil(installed.path("toy", "weights.bin"))
    assert installed.is_installed("toy")
    with pytest.raises(ModelError, match="damaged"):
        installed.verify("toy", Job())
    assert not installed.is_installed("toy")


@pytest.mark.parametrize(
    "names",
    [
        ("onnx/weights.bin", "tokens.txt"),
        ("weights.bin", "tokens.txt"),
        ("snapshots/abc/onnx/weights.bin", "snapshots/abc/tokens.txt"),
        ("weights (1).bin", "下载/tokens.txt.txt"),
    ],
)
def test_it_installs_from_a_folder_however_that_is_laid_out(store, hub, tmp_path, monkeypatch, names):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    source = write_files(tmp_path / "mine", dict(zip(names, CONTENTS.values(), strict=True)))
    write_files(source, {"another/tokens.txt": b"x 1\ny 2\n"})
    store.install("toy", Job(), source)
    assert all((source / name).exists() for name in names)
    shutil.rmtree(source)
    store.verify("toy", Job())
    assert not hub.requests


def test_a_text_file_that_was_saved_on_windows_is_restored(store, tmp_path):
    source = write_files(tmp_path / "mine", {**CONTENTS, "tokens.txt": "\ufeffa 1\r\nb 2\r\n".encode()})
    store.install("toy", Job(), source)
    assert store.path("toy", "tokens.txt").read_bytes() == CONTENTS["tokens.txt"]


def test_a_folder_that_will_not_do_says_what_is_wrong_with_it(store, hub, tmp_path):
    source = tmp_path / "mine"
    with pytest.raises(InputError, match="no folder"):
        store.install("toy", Job(), source)
    write_files(source, {"weights.bin": b"version https://git-lfs.github.com/spec/v1"})
    with pytest.raises(ModelError, match="not the version"):
        store.install("toy", Job(), source)
    write_files(source, {"weights.bin": WEIGHTS})
    with pytest.raises(ModelError, match=r"has no tokens\.txt.*makers/toy"):
        store.install("toy", Job(), source)
    assert not hub.requests and not store.is_installed("toy")


def test_placed_models_are_used_where_they_lie_and_never_changed(store, hub, tmp_path, monkeypatch):
    placed = tmp_path / "placed"
    monkeypatch.setattr(paths, "placed_models_folder", lambda: placed)
    write_files(placed / "toy", {"weights.bin": WEIGHTS, "tokens.txt": b"spoilt!\n"})
    before = sorted(placed.rglob("*"))
    store.install("toy", Job())
    assert store.path("toy", "weights.bin") == placed / "toy" / "weights.bin"
    assert store.path("toy", "tokens.txt").read_bytes() == CONTENTS["tokens.txt"] and len(hub.requests) == 1
    store.derived("toy", "graphs-v1", Builder())
    with pytest.raises(ModelError, match="placed by hand"):
        store.remove("toy")
    assert sorted(placed.rglob("*")) == before


def test_remove_deletes_what_hwamei_put_there_and_nothing_else(installed):
    installed.derived("toy", "graphs-v1", Builder())
    root = write_files(installed.folder / "toy", {"notes.txt": b"mine"})
    installed.remove("toy")
    assert [path.name for path in root.rglob("*")] == ["notes.txt"]
    (root / "notes.txt").unlink()
    installed.remove("toy")
    installed.remove("toy")
    assert not root.exists() and not installed.is_installed("toy")


def test_a_second_installer_waits_and_can_be_cancelled_and_remove_is_refused(store, hub):
    hub.faults = ["stall"]
    waiting = threading.Event()
    second_job = Job(lambda progress: waiting.set())
    with ThreadPoolExecutor() as pool:
        first = pool.submit(store.install, "toy", Job())
        assert hub.stalled.wait(20)
        second = pool.submit(store.install, "toy", second_job)
        assert waiting.wait(20)
        second_job.cancel()
        assert isinstance(second.exception(20), Cancelled)
        with pytest.raises(ModelError, match="being installed"):
            store.remove("toy")
        hub.released.set()
        first.result(20)
    assert store.is_installed("toy")


@pytest.mark.parametrize("name", ["graph.onnx", "parts/graph.weights", "manifest.json"])
@pytest.mark.parametrize("damage", [spoil, Path.unlink])
def test_a_damaged_derived_folder_is_built_again(installed, name, damage):
    build = Builder()
    folder = installed.derived("toy", "graphs-v1", build)
    assert installed.derived("toy", "graphs-v1", build) == folder and build.count == 1
    damage(folder / name)
    installed.derived("toy", "graphs-v1", build)
    assert build.count == 2 and (folder / "parts" / "graph.weights").read_bytes() == WEIGHTS


def test_new_weights_or_a_new_version_replace_what_was_derived(installed):
    build = Builder()
    for name in ("graphs-v1", "tables-v1", "graphs-v2"):
        folder = installed.derived("toy", name, build)
    assert sorted(path.name for path in folder.parent.iterdir()) == ["graphs-v2", "tables-v1"]
    ModelStore(installed.folder, models={"toy": model_of("toy", {"new": b"new"})}).derived("toy", "graphs-v2", build)
    assert build.count == 4


def test_a_failed_build_leaves_nothing_and_keeps_the_earlier_version(installed):
    def fail(folder):
        (folder / "half").write_text("half")
        raise Cancelled

    earlier = installed.derived("toy", "graphs-v1", Builder())
    with pytest.raises(Cancelled):
        installed.derived("toy", "graphs-v2", fail)
    assert list(earlier.parent.iterdir()) == [earlier]


def test_the_first_format_of_a_derived_folder_is_still_accepted(installed):
    folder = write_files(installed.folder / "toy" / "derived" / "graphs-v1", {"graph.onnx": b"graph"})
    shutil.copy(FIXTURES / "manifest-v1.json", folder / "manifest.json")
    assert installed.derived("toy", "graphs-v1", None) == folder


def test_the_first_format_of_a_hash_record_is_still_accepted(installed, monkeypatch, large_reads):
    (record,) = (installed.folder / ".hashes").iterdir()
    shutil.copy(FIXTURES / "hash-v1.json", record)
    monkeypatch.setattr(integrity, "_state", lambda path: json.loads(record.read_text())["state"])
    read = large_reads()
    installed.path("toy", "weights.bin")
    assert not read
