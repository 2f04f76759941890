"""The values that each channel of the generator takes. tools/tables/build_generator_ranges.py measures them."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.layout import NORM_COLUMNS, Floats
from hwamei.system.paths import RESOURCES

TABLE = RESOURCES / "kokoro" / "generator_ranges.npz"
_NARROWEST = 1e-4


@dataclass(frozen=True, eq=False)
class Range:
    """One value per channel."""

    low: Floats
    mean: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Grid:
    """Counts each channel in steps of its own: a value is `origin + step * count`."""

    origin: Floats
    step: Floats
    size: int

    @staticmethod
    def spanning(low: Floats, high: Floats, size: int) -> "Grid":
        return Grid(low, np.maximum(high - low, _NARROWEST) / (size - 1), size)

    def shifted(self, offset: Floats) -> "Grid":
        return Grid(self.origin + offset, self.step, self.size)


@dataclass(frozen=True, eq=False)
class LayerRanges:
    """A layer is a norm, a Snake and a convolution."""

    before_norm: Range
    after_snake: Range
    after_convolution: Range


def layer_ranges() -> dict[str, LayerRanges]:
    """By the name of the layer's norm."""
    with np.load(TABLE) as file:
        table = file["ranges"].astype(np.float32)
    return {
        norm: LayerRanges(*(Range(*point[:, columns]) for point in table)) for norm, columns in NORM_COLUMNS.items()
    }
