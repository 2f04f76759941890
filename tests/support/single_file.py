"""A small stand-in for the single file, and an account to install it into."""

import contextlib
import random
import sys

import pytest

from hwamei.system import installation, installer_payload

_PROGRAMS = ("hwamei.exe", "hwamei-cli.exe") if sys.platform == "win32" else ("hwamei",)


@pytest.fixture(autouse=True)
def account(tmp_path, monkeypatch):
    """A home folder, and on Windows a part of the registry, that are nobody's."""
    home = tmp_path / "用户 100% & co"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_PROGRAMS", str(home / "Start Menu"))
    if sys.platform == "win32":
        for name in ("_CLASSES", "_APP_KEY"):
            monkeypatch.setattr(installation.windows_shell, name, rf"Software\Hwamei tests\{name}")
    else:
        monkeypatch.setenv("PATH", "")  # The desktop's tools are slow, and test_desktop_entry.py runs them.
    return home


def _program(name, version):
    return f"{name} starts from hwamei-{version}-0123abcd ".encode() + _modules(version) + b" index"


def _modules(version):
    return random.Random(version).randbytes(1000)


def build(folder, version):
    """Returns the file. What it would unpack lies beside it."""
    unpacked = folder / version / "unpacked"
    (unpacked / "数据").mkdir(parents=True)
    (unpacked / "数据" / "table.txt").write_text(version)
    (unpacked / "library").write_text(f"library {version}")
    if sys.platform == "win32":
        (unpacked / "link").write_text(version)
    else:
        (unpacked / "link").symlink_to("数据/table.txt")
    programs = {name: _program(name, version) for name in _PROGRAMS}
    installer_payload.write(unpacked / "installer", f"hwamei-{version}-0123abcd", programs, _modules(version))
    file = unpacked.with_name("downloaded")
    file.write_bytes(b"bootloader and files " + _modules(version) + b" index")
    return file


@contextlib.contextmanager
def running(file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", str(file))
        patch.setattr(sys, "_MEIPASS", str(file.with_name("unpacked")), raising=False)
        yield


def is_whole(program, file):
    """Whether the installed program is that of this single file, and has all of its contents."""
    version, unpacked = file.parent.name, file.with_name("unpacked")
    contents = program.with_name(f"hwamei-{version}-0123abcd")
    return program.read_bytes() == _program(program.name, version) and all(
        (contents / name).read_bytes() == (unpacked / name).read_bytes()
        for name in ("数据/table.txt", "library", "link")
    )
