import configparser
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hwamei.errors import InputError
from hwamei.system import desktop_entry

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="menu entries are for Linux")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


def read_entry(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path, "utf-8")
    return parser["Desktop Entry"]


def frozen_at(path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(path))


def test_adding_and_removing_leaves_the_voices(data_folder):
    voice = data_folder / "hwamei" / "voices" / "voice.json"
    voice.parent.mkdir(parents=True)
    voice.write_text("{}")
    entry = read_entry(desktop_entry.add())
    assert entry["Exec"] == f'"{sys.executable}" "-m" "hwamei"'
    assert Path(entry["Icon"]).read_text().startswith("<svg")
    assert desktop_entry.remove()
    assert not desktop_entry.remove()
    assert [path for path in data_folder.rglob("*") if path.is_file()] == [voice]


def test_a_path_is_quoted_by_the_specification(monkeypatch):
    frozen_at('/opt/我的 "$\\/hwamei', monkeypatch)
    assert read_entry(desktop_entry.add())["Exec"] == r'"/opt/我的 \\"\\$\\\\/hwamei"'


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's gio to start the entry")
@pytest.mark.parametrize("name", ["我的 程序", '100% `it\'s` "$HOME" \\'])
def test_a_desktop_starts_the_program_from_any_folder(tmp_path, monkeypatch, name):
    program = tmp_path / name / "hwamei"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho $# >"$0.part"; mv "$0.part" "$0.started"\n')
    program.chmod(0o755)
    frozen_at(program, monkeypatch)
    subprocess.run(["gio", "launch", desktop_entry.add()], check=True)
    while not program.with_suffix(".started").exists():
        time.sleep(0.01)
    assert program.with_suffix(".started").read_text() == "0\n"


def test_a_path_that_is_not_text_is_refused_before_anything_is_written(data_folder, monkeypatch):
    frozen_at(os.fsdecode(b"/opt/\xff/hwamei"), monkeypatch)
    with pytest.raises(InputError, match="UTF-8"):
        desktop_entry.add()
    assert not data_folder.exists()


def test_other_systems_are_told_what_to_do(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Start menu"):
        patch.setattr(sys, "platform", "win32")
        desktop_entry.add()
