"""Changing the tempo of speech without changing its pitch."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from hwamei.audio.clip import Samples

_FLUSH_S = 0.25


def stretched(blocks: Iterable[Samples], rate_hz: int, speed: float) -> Iterator[Samples]:
    """Yields as it reads. In all it gives exactly `round(samples / speed)` samples."""
    if speed == 1:
        yield from blocks
        return
    tempo = _TempoFilter(rate_hz, speed)
    taken = given = 0
    ahead = np.zeros(0, np.float32)
    for block in blocks:
        taken += len(block)
        ready, ahead = np.split(np.concatenate([ahead, tempo.process(block)]), [round(taken / speed) - given])
        given += len(ready)
        if len(ready):
            yield ready
    # The filter drops its last window when it is closed, so the end is pushed out with silence instead.
    missing = round(taken / speed) - given
    while len(ahead) < missing:
        ahead = np.concatenate([ahead, tempo.process(np.zeros(round(_FLUSH_S * rate_hz), np.float32))])
    if missing:
        yield ahead[:missing]


class _TempoFilter:
    """FFmpeg's atempo, which overlaps and adds windows where their waveforms agree."""

    def __init__(self, rate_hz: int, speed: float) -> None:
        import av.filter

        self._rate_hz = rate_hz
        self._taken = 0
        self._graph = av.filter.Graph()
        # One stage refuses to go below half speed, and above double speed it skips sound instead of blending it.
        stage_count = max(1, math.ceil(abs(math.log2(speed))))
        self._graph.link_nodes(
            self._graph.add_abuffer(sample_rate=rate_hz, format="flt", layout="mono", time_base=Fraction(1, rate_hz)),
            *(self._graph.add("atempo", f"{speed ** (1 / stage_count):.9f}") for _ in range(stage_count)),
            self._graph.add("abuffersink"),
        ).configure()

    def process(self, samples: Samples) -> Samples:
        import av

        pieces = [np.zeros(0, np.float32)]
        if not len(samples):
            return pieces[0]
        frame = av.AudioFrame.from_ndarray(np.array([samples], np.float32), format="flt", layout="mono")
        frame.sample_rate = self._rate_hz
        frame.pts = self._taken
        self._taken += len(samples)
        self._graph.push(frame)
        while True:
            try:
                pieces.append(np.asarray(self._graph.pull().to_ndarray()[0], np.float32))
            except BlockingIOError:
                return np.concatenate(pieces)
