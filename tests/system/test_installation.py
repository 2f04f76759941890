"""Installing, with a small stand-in for the single file. packaging/smoke_install.py does it with the real one."""

import hashlib
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from hwamei.errors import Cancelled, InputError, StorageError
from hwamei.job import Job
from hwamei.models.catalogue import ModelFile, catalogue
from hwamei.models.store import ModelStore
from hwamei.system import installation
from support.commands import run, wait_until  # noqa: F401
from support.killing import kill_at_every_step, posix_only
from support.single_file import account, build, is_whole, running  # noqa: F401

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has an app, and no installer")


@pytest.fixture
def old(tmp_path):
    return build(tmp_path, "0.9.0")


@pytest.fixture
def new(tmp_path):
    return build(tmp_path, "0.10.0")


def install(single_file, job=None):
    with running(single_file):
        return installation.install(job or Job())


def offered(single_file):
    with running(single_file):
        return installation.offered_version()


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


def test_it_installs_a_whole_program_that_needs_the_single_file_no_more(old):
    assert offered(old) == "0.9.0"
    program = install(old)
    assert offered(old) is None
    assert is_whole(program, old)
    assert not list(installation.folder().rglob("index.json"))
    if sys.platform == "linux":
        assert (Path.home() / ".local/bin/hwamei").resolve() == program
        assert '/.local/lib/hwamei/hwamei" %f' in (Path.home() / ".local/share/applications/hwamei.desktop").read_text()


def test_a_newer_file_upgrades_and_an_older_one_does_not(old, new):
    program = install(old)
    assert offered(new) == "0.10.0"
    assert install(new) == program
    assert is_whole(program, new)
    assert len(list(installation.folder().glob("hwamei-0*"))) == 1
    assert offered(old) is None
    with pytest.raises(InputError, match=r"0\.10\.0 is installed"):
        install(old)
    assert is_whole(program, new)


def test_installing_again_repairs(old):
    program = install(old)
    next(installation.folder().rglob("table.txt")).write_text("damaged")
    program.unlink()
    assert offered(old)
    assert is_whole(install(old), old)


def test_removal_leaves_all_that_is_the_users(old, account, run):  # noqa: F811
    own = [installation.folder() / "models/kokoro/model.onnx", account / ".local/share/hwamei/voices/a/voice.json"]
    for path in [*own, account / ".local/bin/hwamei"]:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    before = files_in(account)
    with running(old):
        assert Path(run("install").out.strip()).parent == installation.folder()
    assert "stay in" in run("uninstall").err
    assert files_in(account) == before
    assert all((account / path).read_text() == "mine" for path in before)
    assert "not installed" in run("uninstall").err


def test_models_beside_the_single_file_are_kept_for_the_installed_copy(old, tmp_path, monkeypatch):
    content = b"weights"
    file = ModelFile(path="onnx/toy.onnx", size_bytes=len(content), sha256=hashlib.sha256(content).hexdigest())
    store = ModelStore(tmp_path / "store", models={"toy": replace(catalogue()["kokoro"], id="toy", files=(file,))})
    beside = old.parent / "models" / "toy" / "toy.onnx"
    beside.parent.mkdir(parents=True)
    beside.write_bytes(content)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with running(old):
        store.keep_placed(Job())
    assert beside.exists()
    assert store.path("toy", file.path).read_bytes() == content


def test_another_kind_of_copy_is_told_what_it_can_do(run):  # noqa: F811
    assert run("install").fails_with("hwamei menu add")


def test_a_cancelled_upgrade_leaves_the_old_program_and_nothing_else(old, new):
    program = install(old)
    before = files_in(installation.folder())
    job = Job(lambda progress: progress.done and job.cancel())
    with pytest.raises(Cancelled):
        install(new, job)
    assert is_whole(program, old)
    assert files_in(installation.folder()) == before


def test_a_damaged_file_installs_nothing(old, new):
    program = install(old)
    new.write_bytes(new.read_bytes()[:-200])
    with pytest.raises(StorageError, match="Download it again"):
        install(new)
    assert is_whole(program, old)


def test_a_running_copy_is_neither_replaced_nor_removed(old, new):
    program = install(old)
    shutil.copy(os.environ.get("COMSPEC", "/bin/sh"), program)
    with subprocess.Popen(["sh"], executable=program, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
        for change in (lambda: install(new), installation.uninstall):
            with pytest.raises(StorageError, match="is running"):
                change()
    assert installation.installed_version() == "0.9.0"


def test_the_installed_program_removes_itself_as_it_ends(old):
    program = install(old)
    code = "import sys; from hwamei.system import installation; sys.executable = sys.argv[1]; installation.uninstall()"
    subprocess.run([sys.executable, "-W", "error", "-c", code, program], check=True)
    wait_until(lambda: not installation.folder().exists())


@posix_only
@pytest.mark.parametrize("change", ["install", "upgrade", "uninstall"])
def test_a_kill_at_any_step_leaves_a_whole_program_and_the_next_try_ends_the_work(
    change,
    old,
    new,
    account,  # noqa: F811
    monkeypatch,
):
    monkeypatch.setattr(installation.psutil, "process_iter", list)
    if change != "install":
        install(old)
    prelude = f"""
import sys, psutil
from hwamei.job import Job
from hwamei.system import installation
sys.executable, sys._MEIPASS = {str(new)!r}, {str(new.with_name("unpacked"))!r}
psutil.process_iter = list
"""
    call = "installation.uninstall()" if change == "uninstall" else "installation.install(Job())"
    code = prelude + kill_at_every_step(f"os.environ['HOME'] = str(folder); {call}")
    subprocess.run([sys.executable, "-c", code, account], check=True)
    homes = list(account.parent.glob("step-*"))
    assert len(homes) > 10
    for home in homes:
        monkeypatch.setenv("HOME", str(home))
        program = installation.folder() / "hwamei"
        if change == "upgrade" or program.exists():
            assert is_whole(program, old) or is_whole(program, new), home.name
        if change == "uninstall":
            installation.uninstall()
            assert not installation.folder().exists()
            assert not list(home.rglob("*.desktop"))
        else:
            assert offered(new) or is_whole(program, new)
            assert is_whole(install(new), new)
            assert len([path for path in installation.folder().iterdir() if path.name != ".lock"]) == 3
