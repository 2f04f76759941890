"""Runs `hwamei` in this process, or in another one with the tone engine."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from hwamei.cli import main
from hwamei.system import paths


@dataclass
class Outcome:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    def fails_with(self, words):
        """An expected failure is one line on standard error and nothing else."""
        return self.status != 0 and not self.raw and len(self.err.splitlines()) == 1 and words in self.err


@pytest.fixture
def run(capfdbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capfdbinary.readouterr()
        return Outcome(status, out, err.decode())

    return run


def tone_command():
    """The start of a command line. The `tone_engine` fixture must be in use."""
    return [sys.executable, "-W", "error", __file__, str(paths.CATALOGUE)]


@pytest.fixture
def spawn(tone_engine, tmp_path):
    processes = []

    def spawn(*arguments, **settings):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*tone_command(), *map(str, arguments)]
        processes.append(subprocess.Popen(command, cwd=tmp_path, **{**pipes, **settings}))
        return processes[-1]

    yield spawn
    for process in processes:
        with process:
            process.kill()


def wait_until(condition, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def _main_with_tone_engine(catalogue, *arguments):
    import signal
    from types import SimpleNamespace

    from fake_engine import TONE_INFO, ToneEngine

    from hwamei.engines import registry

    engine = ToneEngine()
    paths.CATALOGUE, registry.DEFAULT_ENGINE = Path(catalogue), "tone"
    sys.modules["hwamei.engines.tone"] = SimpleNamespace(INFO=TONE_INFO, load=lambda *_: engine)
    if os.name == "posix":
        # Tests that were started in the background inherit an ignored Ctrl-C.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    return main(arguments)


if __name__ == "__main__":
    sys.exit(_main_with_tone_engine(*sys.argv[1:]))
