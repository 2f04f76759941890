"""The log of unexpected errors. It records where the program failed, and never what it was working on."""

import contextlib
import faulthandler
import platform
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

import PySide6

_LARGEST_BYTES = 1_000_000


def log_path(home: Path) -> Path:
    return home / "hwamei.log"


def describe(error: BaseException) -> str:
    """Describes an error by types and lines of code only: its message may quote the user's text."""
    lines = [f"Python {platform.python_version()}, PySide6 {PySide6.__version__}, {platform.platform(terse=True)}"]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and not any(cause is other for other in seen):
        lines.append(f"{'Caused by ' if seen else ''}{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            lines.append(f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


def record(home: Path, error: BaseException) -> None:
    with contextlib.suppress(OSError), _opened(home) as log:
        log.write(f"{datetime.now(UTC).isoformat(timespec='seconds')} {describe(error)}\n\n")


def record_native_crashes(home: Path) -> None:
    with contextlib.suppress(OSError):
        faulthandler.enable(_opened(home))


def _opened(home: Path) -> TextIO:
    home.mkdir(parents=True, exist_ok=True)
    log = log_path(home).open("a", encoding="utf-8")
    if log.tell() > _LARGEST_BYTES:
        log.truncate(0)
    return log
