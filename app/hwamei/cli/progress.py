"""A Job that prints notices, and draws a progress bar when standard error is a terminal."""

import contextlib
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from hwamei.cli import interruption, streams
from hwamei.errors import Message
from hwamei.job import Job, Progress

if TYPE_CHECKING:
    from tqdm import tqdm

_BYTES_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {n_fmt}B of {total_fmt}B, {remaining} left"
_STEPS_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
_UNKNOWN_FORMAT = "{desc}..."


class TerminalJob(Job):
    def __init__(self) -> None:
        super().__init__(self._draw if sys.stderr.isatty() else None, self._tell)
        self._drawing = threading.RLock()
        self._bar: tqdm[NoReturn] | None = None
        self._drawn: tuple[Message, float] | None = None

    def clear(self) -> None:
        """Takes the bar off the screen, so that a line can be printed. The next report brings it back."""
        with self._drawing:
            if self._bar is not None:
                self._bar.close()
            self._bar = None

    def _tell(self, notice: Message) -> None:
        with self._drawing:
            self.clear()
            streams.tell(notice)

    def _draw(self, progress: Progress) -> None:
        with self._drawing:
            if self._bar is None or self._drawn != (progress.stage, progress.total):
                self.clear()
                self._bar = _new_bar(progress)
                self._drawn = (progress.stage, progress.total)
            if progress.total:
                self._bar.update(min(progress.done, progress.total) - self._bar.n)


@contextlib.contextmanager
def terminal_job() -> Iterator[TerminalJob]:
    job = TerminalJob()
    try:
        with interruption.cancelling(job):
            yield job
    finally:
        # Stops any thread that still works for a command that was interrupted.
        job.cancel()
        job.clear()


def _new_bar(progress: Progress) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # Only a terminal needs it.

    counted_format = _BYTES_FORMAT if progress.unit == "bytes" else _STEPS_FORMAT
    return tqdm(
        desc=streams.one_line(progress.stage),
        initial=min(progress.done, progress.total),
        total=progress.total or None,
        bar_format=counted_format if progress.total else _UNKNOWN_FORMAT,
        unit_scale=True,
        miniters=0,
        smoothing=0,
        leave=False,
        dynamic_ncols=True,
        file=sys.stderr,
    )
