"""Decodes the pictures that a video shows at given times, to go beside a dub that is being heard."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hwamei.export.film import open_film
from hwamei.job import Job

if TYPE_CHECKING:
    from av import VideoFrame

Pixels = NDArray[np.uint8]
"""Rows of RGB."""

_LONGEST_SIDE_PX = 800
_LONGEST_STEP_S = 3.0
"""Beyond this, seeking is likely to be quicker than decoding on."""


def stills(path: Path, times_s: Iterable[float], job: Job) -> Iterator[Pixels]:
    """Yields the picture at each time, unless it is the same as before. Raises InputError if there is none."""
    with open_film(path) as film:
        previous_s, shown = math.inf, None
        for time_s in times_s:
            if not 0 <= time_s - previous_s <= _LONGEST_STEP_S:
                frames = film.frames(time_s)
                current = coming = next(frames)
            while coming[0] <= time_s:
                job.check()
                current, coming = coming, next(frames, (math.inf, coming[1]))
            previous_s = time_s
            if current[1] is not shown:
                shown = current[1]
                yield _upright(shown, float(film.picture.sample_aspect_ratio or 1))


def _upright(frame: "VideoFrame", pixel_aspect_ratio: float) -> Pixels:
    sides = frame.width * pixel_aspect_ratio, frame.height
    width, height = (max(round(side * min(_LONGEST_SIDE_PX / max(sides), 1)), 1) for side in sides)
    pixels = frame.to_ndarray(width=width, height=height, format="rgb24")
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
