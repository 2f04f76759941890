import itertools
import os
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from hwamei.documents.document import Document
from hwamei.studio.core import Studio
from hwamei.system import storage

posix_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")


def test_a_draft_of_this_system_goes_when_its_process_has_ended(tmp_path):
    code = "import sys, pathlib, hwamei.system.storage as s; s.draft_path(pathlib.Path(sys.argv[1])).touch()"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    (running := storage.draft_path(tmp_path)).touch()
    assert len(list(tmp_path.iterdir())) == 2
    storage.clear_leftovers(tmp_path)
    assert list(tmp_path.iterdir()) == [running]


def test_a_draft_of_another_machine_or_an_older_version_stays_until_it_is_days_old(tmp_path, monkeypatch):
    for name in (".hwamei-0123456789ab-99999999-00000000.part", ".hwamei-99999999-00000000.part"):
        (tmp_path / name).touch()
    for days, left in [(0, 2), (2, 2), (4, 0)]:
        monkeypatch.setattr(storage, "time", SimpleNamespace(time=lambda days=days: time.time() + days * 24 * 3600))
        storage.clear_leftovers(tmp_path)
        assert len(list(tmp_path.iterdir())) == left


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}


@posix_modes
def test_a_replaced_file_keeps_its_mode(tmp_path):
    for mode in (0o600, 0o664):
        (file := tmp_path / "kept.txt").touch()
        file.chmod(mode)
        storage.write_atomically(file, b"new")
        assert modes(file) == {mode}


@posix_modes
def test_the_data_folder_is_the_owners_alone_even_if_it_was_open(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "voice-format-2" / "voices", tmp_path / "old" / "voices")
    (tmp_path / "old").chmod(0o755)
    Studio(tmp_path / "old")
    assert modes(tmp_path / "old") == {0o700, 0o600}
    document = Studio(tmp_path / "new").documents.add(Document("Private."))
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o700
    assert modes(tmp_path / "new" / "documents" / document.id) == {0o700, 0o600}
    voices = Studio(tmp_path / "new").voices
    voice = voices.import_file(Path(__file__).parents[1] / "fixtures" / "voice-format-2" / "refined.hwamei")
    voices.export(voice.id, tmp_path / "me.hwamei")
    assert modes(voices.folder / voice.id) | modes(tmp_path / "me.hwamei") == {0o700, 0o600}


@posix_modes
def test_a_folder_that_belongs_to_everyone_stays_open_but_not_what_hwamei_keeps_in_it(tmp_path):
    tmp_path.chmod(0o1777)
    storage.make_private_folder(tmp_path, [])
    (tmp_path / "voices").mkdir(0o755)
    storage.make_private_folder(tmp_path, ["voices"])
    assert modes(tmp_path) == {0o1777, 0o700}


def test_a_file_that_windows_refuses_while_it_is_replaced_is_read_a_moment_later(home, monkeypatch):
    def open_at_second_try(path, mode="r", *more, **settings):
        if mode == "rb" and path.is_relative_to(home) and next(refusals):
            raise PermissionError
        return plain_open(path, mode, *more, **settings)

    studio, plain_open, refusals = Studio(), Path.open, itertools.cycle([True, False])
    entry = studio.documents.add(Document("Kept."))
    studio.settings.update(theme="dark")
    shutil.copytree(
        Path(__file__).parents[1] / "fixtures/voice-format-2/voices", studio.voices.folder, dirs_exist_ok=True
    )
    monkeypatch.setattr(storage, "_RETRIES", 1)
    monkeypatch.setattr(Path, "open", open_at_second_try)
    assert studio.documents.load(entry.id)[1].text == "Kept."
    assert Studio().settings.load().theme == "dark"
    assert len(Studio().voices.scan().voices) == 2
