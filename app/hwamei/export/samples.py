"""From chunks to the plain samples that an encoder takes."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from hwamei.audio.clip import Samples
from hwamei.studio.speech.chunk import Chunk
from hwamei.studio.speech.run import nothing_to_say


def with_rate(chunks: Iterable[Chunk]) -> tuple[int, Iterator[Chunk]]:
    """Waits for the first chunk, and gives its rate and then every chunk."""
    remaining = iter(chunks)
    first = next(remaining, None)
    if first is None:
        raise nothing_to_say()
    return first.rate_hz, itertools.chain([first], remaining)


def samples_at(chunks: Iterable[Chunk], rate_hz: int) -> Iterator[Samples]:
    """The chunks may be those of several texts, whose engines' rates differ."""
    for own_rate_hz, run in itertools.groupby(chunks, lambda chunk: chunk.rate_hz):
        blocks = (chunk.samples for chunk in run)
        if own_rate_hz == rate_hz:
            yield from blocks
        else:
            resampler = soxr.ResampleStream(own_rate_hz, rate_hz, num_channels=1)
            yield from map(resampler.resample_chunk, blocks)
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
