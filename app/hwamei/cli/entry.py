"""Runs one command and turns the way it ends into an exit status."""

import argparse
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

from hwamei.cli import streams
from hwamei.cli.parser import build_parser
from hwamei.errors import Cancelled, HwameiError

FAILED = 1
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    streams.prepare()
    try:
        arguments = build_parser().parse_args(argv)
        if arguments.command is None:
            from hwamei.ui.application import main as open_window

            return open_window()
        with _termination_as_interrupt():
            return _run(arguments)
    except HwameiError as error:
        streams.tell(f"hwamei: {error}")
        return FAILED
    except (KeyboardInterrupt, Cancelled):
        return INTERRUPTED
    except streams.OutputClosedError:
        return PIPE_CLOSED


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "doctor":
        # It must run where the other commands cannot even be imported.
        from hwamei.cli.doctor import doctor

        return doctor()

    from hwamei.cli.commands import COMMANDS
    from hwamei.cli.progress import terminal_job
    from hwamei.studio.core import Studio

    with terminal_job() as job:
        return COMMANDS[arguments.command, arguments.action](Studio(), arguments, job) or 0


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Lets `kill` and `timeout` remove half-written files as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread() or sys.platform == "win32":
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
