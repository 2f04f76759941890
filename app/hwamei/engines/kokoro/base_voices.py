"""Kokoro's 54 stock voices, from the table that tools/tables/build_base_voices.py writes."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwamei.engines.kokoro.layout import Floats
from hwamei.system.paths import RESOURCES

TABLE = RESOURCES / "kokoro" / "base_voices.npz"


@dataclass(frozen=True, eq=False)
class BaseVoice:
    """A stock voice has a style for every phoneme count. They are kept as the product of two thin matrices."""

    id: str
    pitch_hz: float
    """The median over voiced frames."""
    weights_by_count: NDArray[np.float16]
    basis: NDArray[np.float16]

    def style(self, phoneme_count: int) -> Floats:
        row = min(max(phoneme_count, 1), len(self.weights_by_count)) - 1
        style: Floats = np.matmul(self.weights_by_count[row], self.basis, dtype=np.float32)
        return style


@functools.cache
def base_voices() -> Mapping[str, BaseVoice]:
    with np.load(TABLE) as table:
        columns = zip(*(table[name] for name in ("ids", "pitch_hz", "weights", "bases")), strict=True)
        return {str(name): BaseVoice(str(name), float(pitch), *matrices) for name, pitch, *matrices in columns}
