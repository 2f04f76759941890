"""Changes the tempo of speech without changing its pitch."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.audio.filters import filtered

_FLUSH_S = 0.25


def stretched(blocks: Iterable[Samples], rate_hz: int, speed: float) -> Iterator[Samples]:
    """Changes the tempo, yielding as it reads. In all it gives exactly `round(samples / speed)` samples."""
    if speed == 1:
        yield from blocks
        return
    # One stage of atempo refuses to go below half speed, and above double speed it skips sound instead of blending it.
    stage_count = max(1, math.ceil(abs(math.log2(speed))))
    read = given = 0

    def padded() -> Iterator[Samples]:
        nonlocal read
        for block in blocks:
            read += len(block)
            yield block
        # The filter drops its last window when it is closed, so the end is pushed out with silence instead.
        while given < round(read / speed):
            yield np.zeros(round(_FLUSH_S * rate_hz), np.float32)

    ahead = np.zeros(0, np.float32)
    for frames in filtered(padded(), rate_hz, [("atempo", f"{speed ** (1 / stage_count):.9f}")] * stage_count):
        made = np.concatenate([ahead, *(frame.to_ndarray()[0] for frame in frames)])
        ready, ahead = np.split(made, [round(read / speed) - given])
        given += len(ready)
        if len(ready):
            yield ready
