"""Brings a track to a loudness. That is known only at its end, so the sound waits on disk meanwhile."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.encode import as_16_bit
from hwamei.audio.loudness import SILENCE_LUFS, amplified, gain_to_reach
from hwamei.errors import Message
from hwamei.job import Job

_NOTICEABLE_LU = 0.5


class Spool:
    """Mono sound that can be read many times. The system removes its file, even if the process is killed."""

    def __init__(self, blocks: Iterable[Samples], rate_hz: int, folder: Path) -> None:
        self._blocks = blocks
        self.rate_hz = rate_hz
        self._folder = folder
        self.length = 0

    def __enter__(self) -> Self:
        # The system's own temporary folder may lie in memory.
        self._file = tempfile.TemporaryFile(dir=self._folder)
        try:
            for samples in self._blocks:
                self._file.write(as_16_bit(samples).tobytes())
                self.length += len(samples)
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def blocks(self) -> Iterator[Samples]:
        """Of a second each, but for the last. One reading at a time."""
        self._file.seek(0)
        while content := self._file.read(2 * self.rate_hz):
            yield np.divide(np.frombuffer(content, "<i2"), 32768, dtype=np.float32)


def levelled(spool: Spool, target_lufs: float, loss_db: float, job: Job) -> Iterator[Samples]:
    """Louder by `loss_db`, which the encoder will take away."""
    gain_db = gain_for(spool.blocks, spool.rate_hz, spool.length, target_lufs, job)
    blocks = reported(spool.blocks(), Message("Setting the loudness"), spool.length, job)
    return (samples * 10 ** (loss_db / 20) for samples in amplified(blocks, spool.rate_hz, gain_db))


def gain_for(sound: Callable[[], Iterable[Samples]], rate_hz: int, length: int, target_lufs: float, job: Job) -> float:
    stage = Message("Measuring the loudness")
    gain_db, lufs = gain_to_reach(target_lufs, lambda: reported(sound(), stage, length, job), rate_hz)
    if lufs > SILENCE_LUFS and abs(lufs - target_lufs) > _NOTICEABLE_LU:
        job.notify(
            Message(
                "The loudness is {reached:.1f} LUFS, as {target:g} would distort the sound.",
                reached=lufs,
                target=target_lufs,
            )
        )
    return gain_db


def reported(blocks: Iterable[Samples], stage: Message, length: int, job: Job) -> Iterator[Samples]:
    done = 0
    for samples in blocks:
        job.report(stage, min(done, length), length)
        done += len(samples)
        yield samples
