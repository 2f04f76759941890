"""Runs one command and turns the way it ends into an exit status."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence

from hwamei.cli import interruption, streams
from hwamei.cli.parser import parse
from hwamei.errors import Cancelled, HwameiError
from hwamei.system.malloc import share_one_heap

FAILED = 1
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    share_one_heap()
    streams.prepare()
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        if arguments.command is None:
            from hwamei.ui.application import main as open_window

            return open_window(arguments.file)
        if arguments.command == "talk":
            from hwamei.cli.talk import talk

            return talk(arguments)
        with interruption.watching():
            return _run(arguments, owns_process=argv is None)
    except HwameiError as error:
        streams.tell(f"hwamei: {error}")
        return FAILED
    except (KeyboardInterrupt, Cancelled):
        return INTERRUPTED
    except streams.OutputClosedError:
        return PIPE_CLOSED


def _run(arguments: argparse.Namespace, owns_process: bool) -> int:
    if arguments.command == "doctor":
        # It must run where the other commands cannot even be imported.
        from hwamei.cli.doctor import doctor

        return doctor()

    if owns_process:
        # Searching the modules for garbage, as they load and again at the exit, takes a tenth of a short command.
        gc.disable()
        atexit.register(gc.freeze)

    from hwamei.cli.commands import load_command
    from hwamei.cli.progress import terminal_job
    from hwamei.studio.core import Studio

    command = load_command(arguments.command, arguments.action)
    if owns_process:
        gc.freeze()
        gc.enable()

    with terminal_job() as job:
        studio = Studio()
        if fault := studio.settings.fault():
            job.notify(fault)
        return command(studio, arguments, job) or 0
