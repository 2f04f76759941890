"""Runs sound through FFmpeg's filters block by block, mono or in two columns."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from hwamei.audio.clip import Samples

if TYPE_CHECKING:
    from av import AudioFrame


def filtered(blocks: Iterable[Samples], rate_hz: int, chain: Iterable[tuple[str, str]]) -> Iterator[list["AudioFrame"]]:
    """Yields the frames that are ready after each block, and at the end. `chain` has filters' names and arguments."""
    import av

    remaining = filter(len, blocks)
    if (first := next(remaining, None)) is None:
        return
    layout, tick = "stereo" if first.ndim > 1 else "mono", Fraction(1, rate_hz)
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_abuffer(sample_rate=rate_hz, format="flt", layout=layout, time_base=tick)
    graph.link_nodes(source, *itertools.starmap(graph.add, chain), graph.add("abuffersink")).configure()

    def ready() -> Iterator["AudioFrame"]:
        with contextlib.suppress(av.BlockingIOError, av.EOFError):
            while isinstance(frame := graph.pull(), av.AudioFrame):
                yield frame

    position = 0
    for block in itertools.chain([first], remaining):
        frame = av.AudioFrame.from_ndarray(np.array(block, np.float32, order="C").reshape(1, -1), "flt", layout)
        frame.sample_rate, frame.time_base, frame.pts = rate_hz, tick, position
        position += len(block)
        graph.push(frame)
        yield list(ready())
    graph.push(None)
    yield list(ready())
