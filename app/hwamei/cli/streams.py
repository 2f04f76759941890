"""Writes results to standard output and everything else to standard error, whatever state those are in."""

import contextlib
import errno
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence

from hwamei.errors import StorageError

# Names and errors quote the user's files, which must not be able to break a line or steer the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


class OutputClosedError(Exception):
    """Whoever read standard output has stopped reading."""


def prepare() -> None:
    """Gives a windowed build streams that lead nowhere, and makes pipes and files UTF-8 on every system."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if keeps_encoding else "utf-8", errors="backslashreplace")


def one_line(text: object) -> str:
    return _CONTROL_CHARACTERS.sub(" ", str(text))


def tell(line: object) -> None:
    """Prints a notice or an error. The work goes on even if standard error is closed."""
    with contextlib.suppress(OSError):
        print(one_line(line), file=sys.stderr, flush=True)


def show(line: object) -> None:
    with _output_errors():
        print(one_line(line), flush=True)


def show_text(text: str) -> None:
    """Prints text: unchanged to a pipe or a file, and without control characters to a terminal."""
    if output_is_terminal():
        for line in text.splitlines():
            show(line.expandtabs())
    else:
        show_bytes(text.encode())


def show_json(value: object) -> None:
    with _output_errors():
        print(json.dumps(value, ensure_ascii=not _output_is_unicode(), indent=2), flush=True)


def show_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[one_line(value) for value in row] for row in rows]
    widths = [max(map(_columns, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True))
        show("  ".join(padded).rstrip())


def show_bytes(content: bytes) -> None:
    with _output_errors():
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def output_is_terminal() -> bool:
    return sys.stdout.isatty()


def _output_is_unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


@contextlib.contextmanager
def _output_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Python flushes once more at exit, and would complain a second time.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed_pipe(error):
            raise OutputClosedError from error
        raise StorageError(
            "Cannot write to standard output: {reason}. Check that its disk has free space.",
            reason=error.strerror or error,
        ) from error


def is_closed_pipe(error: OSError) -> bool:
    # Windows reports a pipe with no reader as an invalid argument.
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
