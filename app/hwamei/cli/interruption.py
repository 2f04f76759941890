"""Unwinds the command on Ctrl-C, `kill` or a closed terminal, so that its half-written files are removed."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

from hwamei.job import Job

_SIGNAL_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_received: list[int] = []
_jobs: list[Job] = []


@contextlib.contextmanager
def cancelling(job: Job) -> Iterator[None]:
    """Has a signal cancel `job` too, since a library may swallow the KeyboardInterrupt inside one of its callbacks."""
    _jobs.append(job)
    try:
        if _received:
            job.cancel()
        yield
    finally:
        _jobs.remove(job)


@contextlib.contextmanager
def watching() -> Iterator[None]:
    """Turns the signals that end a process into KeyboardInterrupt."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _SIGNAL_NAMES if is_main_thread and hasattr(signal, name)]
    # A signal that `nohup` or a shell turned off stays off.
    previous = {n: signal.signal(n, _interrupt) for n in numbers if signal.getsignal(n) not in (signal.SIG_IGN, None)}
    report = sys.unraisablehook
    # Python cannot raise out of a finaliser, and would print a traceback instead. The job ends all the same.
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else report(lost)
    try:
        yield
    except Exception as error:
        # An extension module that is interrupted as it loads reports an ImportError.
        if _received:
            raise KeyboardInterrupt from error
        raise
    finally:
        _received.clear()
        sys.unraisablehook = report
        for number, handler in previous.items():
            signal.signal(number, handler)


def _interrupt(number: int, _frame: object) -> None:
    _received.append(number)
    for job in _jobs:
        job.cancel()
    raise KeyboardInterrupt
