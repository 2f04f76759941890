"""Mono sound in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Samples
    """Mono, with full scale at 1."""
    rate_hz: int

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    def resampled(self, rate_hz: int) -> "Clip":
        return self if rate_hz == self.rate_hz else Clip(soxr.resample(self.samples, self.rate_hz, rate_hz), rate_hz)

    def between(self, start_s: float, end_s: float) -> "Clip":
        return Clip(self.samples[max(0, round(start_s * self.rate_hz)) : round(end_s * self.rate_hz)], self.rate_hz)


def resampled_blocks(blocks: Iterable[Samples], from_hz: int, to_hz: int) -> Iterator[Samples]:
    """Changes the rate of a sound as it arrives. Its blocks are mono, or have a column for each channel."""
    if from_hz == to_hz:
        yield from blocks
        return
    resampler = None
    for block in blocks:
        resampler = resampler or soxr.ResampleStream(from_hz, to_hz, block.shape[1] if block.ndim > 1 else 1)
        yield resampler.resample_chunk(block)
    if resampler:
        yield resampler.resample_chunk(block[:0], last=True)
