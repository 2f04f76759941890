"""The parts of the set-up and build scripts that no build on this system reaches."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def script(monkeypatch):
    for folder in ("packaging", "packaging/frozen"):
        monkeypatch.syspath_prepend(ROOT / folder)
    return importlib.import_module


def test_the_readmes_and_the_workflow_name_the_supported_pythons(script):
    oldest, *_, newest = script("run").PYTHONS
    for name in ("README.md", "README.zh.md", ".github/workflows/build.yml"):
        assert re.search(rf"{oldest}\b.{{1,6}}{newest}", (ROOT / name).read_text("utf-8")), name
    assert f'requires-python = ">={oldest}"' in (ROOT / "pyproject.toml").read_text("utf-8")


def test_a_python_that_lacks_wheels_hands_over_to_another_or_names_those_that_work(script, monkeypatch):
    run = script("run")
    assert run.find_python("uv") == sys.executable
    monkeypatch.setattr(run, "PYTHONS", ("3.1", "3.2"))
    answers = {"cpython@3.1": "/old/python\n", "cpython@3.2": "/new/python\n"}

    def uv(command, **_):
        return subprocess.CompletedProcess(command, int(command[-1] not in answers), answers.get(command[-1], ""))

    monkeypatch.setattr(run.subprocess, "run", uv)
    assert run.find_python("uv") == "/new/python"
    answers.clear()
    with pytest.raises(SystemExit, match=r"^Hwamei needs Python 3\.1 to 3\.2[^\n]*$"):
        run.find_python("uv")


def test_the_windows_build_takes_one_whole_runtime_or_stops(script, tmp_path):
    libraries = script("windows_libraries")
    found = [("MSVCP140.dll", "C:/Java/MSVCP140.dll", "BINARY"), ("python3.dll", "C:/python3.dll", "BINARY")]
    with pytest.raises(SystemExit, match=r"msvcp140_1\.dll"):
        libraries.with_runtime(found, tmp_path)
    for name in libraries.RUNTIME:
        (tmp_path / name).touch()
    sources = {name: Path(source).parent for name, source, _ in libraries.with_runtime(found, tmp_path)}
    assert sources == {"python3.dll": Path("C:/"), **dict.fromkeys(libraries.RUNTIME, tmp_path)}


def test_a_release_gets_its_own_section_of_the_changelog_or_stops(script):
    notes = script("release_notes").notes
    changelog = "# Changelog\n\n## 1.0.10\n\n### New\n\n- 画眉\n\n## 1.0.1\n\n- Old\n"
    assert notes("v1.0.10", "1.0.10", changelog) == "### New\n\n- 画眉"
    assert notes("v1.0.1", "1.0.1", changelog) == "- Old"
    with pytest.raises(SystemExit, match=r"has the version 1\.0\.1"):
        notes("v1.0.10", "1.0.1", changelog)
    with pytest.raises(SystemExit, match="no section"):
        notes("v2.0", "2.0", changelog)
