"""Reads a file in a process of its own, which is ended if it takes too much memory or time or is cancelled.

The parsers are mostly native code, which can be neither bounded nor interrupted from inside, and which may crash.
"""

import base64
import contextlib
import gc
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hwamei.documents.document import Chapter, Cue, Document
from hwamei.documents.formats import FORMATS, InputFormat
from hwamei.documents.formats.source import SourceFile
from hwamei.errors import InputError, Message
from hwamei.job import Job

if TYPE_CHECKING:
    import psutil

MAX_MEMORY_BYTES = 800_000_000

_POLL_S = 0.03
_ALLOCATIONS_PER_COLLECTION = 100_000


def read_isolated(kind: InputFormat, source: SourceFile, max_cpu_s: int) -> Document:
    """Runs a format's reader in a child process, and passes on its document, notices and errors."""
    request = json.dumps([kind.module, str(source.path), source.encoding, source.language]).encode()
    with _start(request) as child:
        try:
            reply, stderr = _wait(child, max_cpu_s, source.job)
        finally:
            if child.poll() is None:
                _kill(child)
    if child.returncode:
        cause = RuntimeError(f"status {child.returncode}: {stderr.decode(errors='replace')}")
        raise InputError("Reading it failed, so it is probably damaged. Get a new copy.") from cause
    answer = json.loads(reply, object_hook=_as_message)
    if problem := answer.get("problem"):
        raise InputError(problem.template, **problem.values)
    for notice in answer["notices"]:
        source.job.notify(notice)
    fields = answer["document"]
    fields["chapters"] = tuple(Chapter(**chapter) for chapter in fields["chapters"])
    fields["cues"] = tuple(Cue(**cue) for cue in fields["cues"])
    fields["cover"] = base64.b64decode(fields["cover"])
    return Document(**{**fields, "languages": tuple(fields["languages"])})


def serve() -> None:
    """Reads the file that standard input names, in the child process, and writes the result as JSON."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    module, name, encoding, language = json.load(sys.stdin.buffer)
    path, kind = Path(name), next(kind for kind in FORMATS if kind.module == module)
    notices: list[Message] = []
    try:
        with path.open("rb") as stream:
            source = SourceFile(path, stream, encoding, language, Job(on_notice=notices.append))
            answer: object = {"document": kind.read(source), "notices": notices}
    except InputError as error:
        answer = {"problem": error.message}
    sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False, default=_as_json).encode(errors="surrogatepass"))
    sys.stdout.buffer.flush()
    gc.freeze()  # The parent waits for the exit, which would search the whole heap for garbage.


def _as_json(value: object) -> object:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else vars(value)


def _as_message(fields: dict[str, Any]) -> object:
    template = fields.get("template")
    return fields if template is None else Message(template, **fields["values"])


def _start(request: bytes) -> subprocess.Popen[bytes]:
    command, environment = [sys.executable, "-P", "-m", __name__], dict(os.environ)
    if unpacked := getattr(sys, "_MEIPASS", None):
        # The frozen build's launcher calls `serve`. It has taken the build's libraries out of this environment.
        command, environment["LD_LIBRARY_PATH"] = [sys.executable, "--read-isolated"], unpacked
    pipe, no_console = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    # Not through `communicate`, which stops sending for good once it has timed out (CPython issue 141473).
    with tempfile.TemporaryFile() as stdin:
        stdin.write(request)
        stdin.seek(0)
        return subprocess.Popen(
            command, stdin=stdin, stdout=pipe, stderr=pipe, env=environment, creationflags=no_console
        )


def _wait(child: subprocess.Popen[bytes], max_cpu_s: int, job: Job) -> tuple[bytes, bytes]:
    import psutil  # Not at the top, so that the child starts without it.

    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_POLL_S)
        job.check()
        with contextlib.suppress(psutil.Error):
            processes = _process_tree(child)
            if sum(process.memory_info().rss for process in processes) > MAX_MEMORY_BYTES:
                raise InputError(
                    "Reading it takes more than {limit} MB of memory. Split it, or save it as plain text.",
                    limit=MAX_MEMORY_BYTES // 10**6,
                )
            if sum(sum(process.cpu_times()[:2]) for process in processes) > max_cpu_s:
                raise InputError(
                    "Reading it takes more than {limit} seconds. Split it, or save it as plain text.",
                    limit=max_cpu_s,
                )


def _kill(child: subprocess.Popen[bytes]) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in _process_tree(child):
            process.kill()


def _process_tree(child: subprocess.Popen[bytes]) -> "list[psutil.Process]":
    import psutil

    # On Windows, a virtual environment's python.exe only starts the real one.
    process = psutil.Process(child.pid)
    return [*process.children(), process] if os.name == "nt" else [process]


if __name__ == "__main__":
    serve()
