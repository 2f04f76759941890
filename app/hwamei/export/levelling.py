"""Brings a track to a loudness. That is known only at its end, so the sound waits on disk meanwhile."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.encode import as_16_bit
from hwamei.audio.formats import Recipe
from hwamei.audio.loudness import SILENCE_LUFS, amplified, gain_to_reach
from hwamei.errors import Message
from hwamei.job import Job

_NOTICEABLE_LU = 0.5


class Spool:
    """Mono sound that can be read many times. The system removes its file, even if the process is killed."""

    def __init__(self, blocks: Iterable[Samples], rate_hz: int, folder: Path) -> None:
        self._blocks = blocks
        self._rate_hz = rate_hz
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
        while content := self._file.read(2 * self._rate_hz):
            yield np.divide(np.frombuffer(content, "<i2"), 32768, dtype=np.float32)


def levelled(
    sound: Callable[[], Iterable[Samples]], rate_hz: int, length: int, target_lufs: float, recipe: Recipe, job: Job
) -> Iterator[Samples]:
    """Measures at once. What it gives has the loudness once it has been encoded by `recipe`."""
    stage, ceiling_db = Message("Measuring the loudness"), recipe.peak_ceiling_db
    gain_db, lufs = gain_to_reach(target_lufs, lambda: reported(sound(), stage, length, job), rate_hz, ceiling_db)
    if lufs > SILENCE_LUFS and abs(lufs - target_lufs) > _NOTICEABLE_LU:
        job.notify(
            Message(
                "The loudness is {reached:.1f} LUFS, as {target:g} would distort the sound.",
                reached=lufs,
                target=target_lufs,
            )
        )
    return (samples * 10 ** (recipe.loss_db / 20) for samples in amplified(sound(), rate_hz, gain_db, ceiling_db))


def reported(blocks: Iterable[Samples], stage: Message, length: int, job: Job) -> Iterator[Samples]:
    done = 0
    for samples in blocks:
        job.report(stage, min(done, length), length)
        done += len(samples)
        yield samples
