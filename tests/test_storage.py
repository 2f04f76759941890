import subprocess
import sys
import time
from types import SimpleNamespace

from hwamei import storage


def test_a_draft_of_this_system_goes_when_its_process_has_ended(tmp_path):
    code = "import sys, pathlib, hwamei.storage as s; s.draft_path(pathlib.Path(sys.argv[1])).touch()"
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
