"""Brings a track to a loudness. That is known only at its end, so the sound waits on disk meanwhile."""

import contextlib
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.files.encode import as_16_bit
from hwamei.audio.files.formats import Encoding
from hwamei.audio.loudness import SILENCE_LUFS, amplified, gain_to_reach
from hwamei.errors import Message
from hwamei.job import Job

_NOTICEABLE_LU = 0.5


class Spool:
    """Holds sound on disk to be read many times. The system removes the file, even if the process is killed."""

    def __init__(self, blocks: Iterable[Samples], rate_hz: int, folder: Path, stack: contextlib.ExitStack) -> None:
        self._rate_hz = rate_hz
        # The system's own temporary folder may lie in memory.
        self._file = stack.enter_context(tempfile.TemporaryFile(dir=folder))  # noqa: SIM115 (`stack` closes it)
        self.length, self._channels = 0, tuple[int, ...]()
        for samples in blocks:
            self._file.write(as_16_bit(samples).tobytes())
            self.length, self._channels = self.length + len(samples), samples.shape[1:]

    def blocks(self) -> Iterator[Samples]:
        """Reads the sound a second at a time. Only one reading may be under way."""
        self._file.seek(0)
        while content := self._file.read(2 * self._rate_hz * math.prod(self._channels)):
            yield np.divide(np.frombuffer(content, "<i2"), 32768, dtype=np.float32).reshape(-1, *self._channels)


def levelled(
    sound: Callable[[], Iterable[Samples]], rate_hz: int, length: int, target_lufs: float, encoding: Encoding, job: Job
) -> Iterator[Samples]:
    """Measures the sound at once, and gives it at the gain that reaches the target once it has been encoded."""
    stage, ceiling_db = Message("Measuring the loudness"), encoding.peak_ceiling_db
    gain_db, lufs = gain_to_reach(target_lufs, lambda: reported(sound(), stage, length, job), rate_hz, ceiling_db)
    if lufs > SILENCE_LUFS and abs(lufs - target_lufs) > _NOTICEABLE_LU:
        job.notify(
            Message(
                "The loudness is {reached:.1f} LUFS, as {target:g} would distort the sound.",
                reached=lufs,
                target=target_lufs,
            )
        )
    return (samples * 10 ** (encoding.loss_db / 20) for samples in amplified(sound(), rate_hz, gain_db, ceiling_db))


def reported(blocks: Iterable[Samples], stage: Message, length: int, job: Job) -> Iterator[Samples]:
    """Passes the blocks on, and reports them as progress."""
    done = 0
    for samples in blocks:
        job.report(stage, min(done, length), length)
        done += len(samples)
        yield samples
