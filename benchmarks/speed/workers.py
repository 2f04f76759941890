"""Runs each contender in a process of its own, which works only while it is being asked."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import psutil

_SAMPLING_S = 0.01


class Contender:
    """Calls the methods of the object that `script` passes to `serve`."""

    def __init__(self, script: str, *arguments: object, python: Path | None = None, **environment: str) -> None:
        command = [str(python or sys.executable), str(Path(__file__).with_name(script)), *map(str, arguments)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env={**os.environ, **environment}
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def ask(self, method: str, **arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps([method, arguments]), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            self._process.wait()
            raise RuntimeError(f"The worker ended during “{method}”; its error is above.")
        return json.loads(answer)

    def peak_mb_during(self, method: str, **arguments: object) -> float:
        process, answered = psutil.Process(self._process.pid), threading.Event()
        resident = [process.memory_info().rss]

        def sample() -> None:
            while not answered.wait(_SAMPLING_S):
                resident.append(process.memory_info().rss)

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            self.ask(method, **arguments)
        finally:
            answered.set()
            sampler.join()
        return max(resident) / 1e6


def serve(contender: object) -> None:
    # Libraries print too, so the answers get the original output to themselves.
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for line in sys.stdin:
            method, arguments = json.loads(line)
            answer: Mapping[str, float] | None = getattr(contender, method)(**arguments)
            print(json.dumps(answer), file=answers, flush=True)
