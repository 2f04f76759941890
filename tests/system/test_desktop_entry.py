import configparser
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hwamei.documents.formats import DOCUMENT_SUFFIXES
from hwamei.errors import InputError
from hwamei.system import desktop_entry
from hwamei.system.desktop_entry import OPENED_TYPES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="menu entries are for Linux")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(desktop_entry, "OPENED_TYPES", {".pdf": "application/pdf"})  # Each costs two slow queries.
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
    assert entry["Exec"] == f'"{sys.executable}" "-m" "hwamei" %f'
    assert Path(entry["Icon"]).read_text().startswith("<svg")
    assert desktop_entry.remove()
    assert not desktop_entry.remove()
    assert [path for path in data_folder.rglob("*") if path.is_file() and path.suffix != ".cache"] == [voice]


def test_a_path_is_quoted_by_the_specification(monkeypatch):
    frozen_at('/opt/我的 "$\\/hwamei', monkeypatch)
    assert read_entry(desktop_entry.add())["Exec"] == r'"/opt/我的 \\"\\$\\\\/hwamei" %f'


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


def test_macos_is_told_what_to_do(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Dock"):
        patch.setattr(sys, "platform", "darwin")
        desktop_entry.add()


@pytest.mark.skipif(
    not all(map(shutil.which, ["gio", "xdg-mime", "update-desktop-database"])), reason="needs the desktop's tools"
)
def test_it_is_a_choice_under_open_with_and_takes_no_files_from_their_program(tmp_path, monkeypatch):
    assert set(OPENED_TYPES) <= set(DOCUMENT_SUFFIXES)
    system = tmp_path / "system" / "applications"
    system.mkdir(parents=True)
    (system / "viewer.desktop").write_text(
        "[Desktop Entry]\nType=Application\nName=V\nExec=cat %f\nMimeType=application/pdf;"
    )
    subprocess.run(["update-desktop-database", system], check=True)
    monkeypatch.setenv("XDG_DATA_DIRS", str(system.parent))
    (tmp_path / "config").mkdir()
    desktop_entry.add()
    default, *choices = subprocess.check_output(["gio", "mime", "application/pdf"], text=True).splitlines()
    assert default.endswith("viewer.desktop")
    assert "\thwamei.desktop" in choices
