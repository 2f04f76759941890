"""Help, the standard streams, read, serve and doctor."""

import importlib.metadata
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import openai
import pytest

from hwamei.cli import main
from hwamei.cli.commands import COMMANDS, load_command


def test_help_loads_nothing_but_the_standard_library():
    script = "import sys; known = set(sys.modules); from hwamei.cli import main\n"
    script += "try: main(['--help'])\nfinally: print(*set(sys.modules) - known, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert {name.split(".")[0] for name in done.stderr.decode().split()} - sys.stdlib_module_names == {"hwamei"}
    assert b"examples:" in done.stdout


def test_every_command_has_help(run):
    for command, action in [*COMMANDS, ("doctor", None), ("talk", None), ("talk", "say")]:
        outcome = run(command, *filter(None, [action]), "--help")
        assert outcome.status == 0
        assert f"hwamei {command}" in run(command, "--help").out.partition("examples:")[2]


def test_every_command_can_be_loaded():
    assert all(callable(load_command(*key)) for key in COMMANDS)


def test_saying_a_line_imports_neither_the_exporter_nor_other_commands():
    script = "import sys; from hwamei.cli.commands import load_command; load_command('say', None); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "hwamei.cli.say" in imported
    assert {"hwamei.export.exporter", "hwamei.cli.clone", "filelock"}.isdisjoint(imported)


def test_version(run):
    assert run("--version").out.split() == ["hwamei", importlib.metadata.version("hwamei")]


@pytest.mark.parametrize("arguments", [["sing"], ["--vers"], ["voices", "paint"], ["menu"]])
def test_wrong_usage_is_one_line(run, arguments):
    outcome = run(*arguments)
    assert outcome.status == 2
    assert outcome.fails_with("--help")


def test_no_command_opens_the_window(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "hwamei.ui.application", SimpleNamespace(main=lambda file: 7))
    assert run().status == 7


def test_it_works_with_no_standard_streams(tone_engine, tmp_path, monkeypatch):
    with monkeypatch.context() as windowed:
        for name in ("stdin", "stdout", "stderr"):
            windowed.setattr(sys, name, None)
        statuses = [main(["say", text, "-o", str(tmp_path / "out.wav")]) for text in ("Hello.", "-")]
        statuses.append(main(["voices"]))
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            stream.close()
    assert statuses == [0, 1, 0]


@pytest.mark.parametrize("forced", [{}, {"PYTHONIOENCODING": "cp1252"}])
def test_chinese_survives_a_system_that_is_not_utf8(forced):
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", **forced}
    command = [sys.executable, "-m", "hwamei", "read", "-", "--json"]
    done = subprocess.run(command, input="你好".encode(), env=environment, capture_output=True, check=True)
    assert json.loads(done.stdout)[0]["text"] == "你好"


def test_read_shows_each_sentence_as_it_will_be_said(run):
    plain = {"voice": None, "speed": 1, "take": 1, "is_heading": False, "directions": []}
    assert json.loads(run("read", "涨了15%。Go on.", "--json").out) == [
        {
            "start": 0,
            "end": 6,
            "text": "涨了15%。",
            "spoken": "涨了百分之十五。",
            "pinyin": ["zhang3", "le5", "bai3", "fen1", "zhi1", "shi2", "wu3"],
            "phonemes": [],
            **plain,
        },
        {
            "start": 6,
            "end": 12,
            "text": "Go on.",
            "spoken": "Go on.",
            "pinyin": [],
            "phonemes": ["ɡˌO", "ˌɔn"],
            **plain,
        },
    ]
    [heading] = json.loads(run("read", "# Go [[pitch +2]]*on*", "--json").out)
    stressed = {"stressed": True, "pitch_semitones": 2, "volume_db": 0, "speed": 1, "mood": None}
    assert (heading["is_heading"], heading["directions"]) == (
        True,
        [{"start": 18, "end": 20, "spoken": "on", **stressed}],
    )
    assert run("read", "你好").out.splitlines() == ["你好", "  ni3 hao3"]
    assert run("read", "72", "--voice", "zf_xiaoxiao").out.startswith("七十二")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_serve_prints_its_address_takes_its_key_from_the_environment_and_stops_cleanly(spawn):
    process = spawn("serve", "--port", "0", env={**os.environ, "HWAMEI_API_KEY": "sesame"})
    url = process.stdout.readline().decode().strip()
    assert url.startswith("http://127.0.0.1:")
    with openai.OpenAI(
        base_url=url, api_key="sesame", http_client=openai.DefaultHttpxClient(trust_env=False)
    ) as client:
        assert client.audio.speech.create(model="x", voice="alloy", input="Hello.").content
        with pytest.raises(openai.AuthenticationError):
            client.with_options(api_key="other").audio.speech.create(model="x", voice="alloy", input="Hello.")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert b"Traceback" not in process.stderr.read()


def test_serve_speaks_in_the_voice_that_it_is_given(spawn, run):
    assert run("serve", "--port", "0", "--voice", "Nobody").fails_with("No voice is named")
    url = spawn("serve", "--port", "0", "--voice", "tone_zh").stdout.readline().decode().strip()
    with openai.OpenAI(base_url=url, api_key="x", http_client=openai.DefaultHttpxClient(trust_env=False)) as client:
        reply = client.audio.speech.create(model="x", voice="alloy", input="Hello.").response
    assert reply.headers["content-disposition"].endswith("%E5%93%BC.mp3")


def test_serve_refuses_an_open_address_without_a_key(run, monkeypatch):
    monkeypatch.delenv("HWAMEI_API_KEY", raising=False)
    monkeypatch.delattr("socket.create_server")
    assert run("serve", "--host", "0.0.0.0").fails_with("HWAMEI_API_KEY")


def test_doctor_passes_a_fresh_home_and_says_how_to_get_the_models(run, tone_engine):
    outcome = run("doctor")
    assert outcome.status == 0
    assert "hwamei models install whisper-base" in outcome.out


def test_doctor_reports_every_fault_in_one_run(run, tone_engine, home, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    (home / "voices" / "broken").mkdir(parents=True)
    (home / "pronunciations.csv").write_text("银行,yin2\n", "utf-8")
    damaged = Path(os.environ["HWAMEI_MODELS"], "kokoro", "onnx", "model.onnx")
    damaged.parent.mkdir(parents=True)
    damaged.write_text("cut short")

    outcome = run("doctor")

    faults = [line.split()[1] for line in outcome.out.splitlines() if line.startswith("FAULT")]
    assert (outcome.status, faults) == (1, ["libraries", "models", "voices", "reading"])


@pytest.mark.skipif(sys.platform != "linux", reason="the menu entry is Linux's")
def test_the_menu_entry_is_added_and_removed(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = Path(run("menu", "add").out.strip())
    assert entry.is_relative_to(tmp_path) and entry.is_file()
    assert run("menu", "remove").err == ""
    assert not entry.exists()
    assert "not in the menu" in run("menu", "remove").err


@pytest.mark.parametrize(
    ("arguments", "text"),
    [(["--json", "--", "-5"], "-5"), (["--voice", "Heart", "Hi", "--json"], "Hi"), (["--json", "caf\udce9"], "caf")],
)
def test_text_may_stand_anywhere_and_hold_anything(run, arguments, text):
    assert json.loads(run("read", *arguments).out)[0]["text"].startswith(text)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs libraries beyond the wheels")
def test_doctor_gives_the_line_that_installs_a_missing_system_library(run, tone_engine, monkeypatch):
    monkeypatch.setattr("hwamei.system.libraries.LIBRARIES", {"libabsent.so.1": ("absent-package",) * 3})
    (line,) = [line for line in run("doctor").out.splitlines() if "absent-package" in line]
    assert "Run: sudo " in line
