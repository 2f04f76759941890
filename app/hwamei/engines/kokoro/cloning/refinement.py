"""What refining keeps of a person. It is stored with the voice, so every release must read it."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.manner import PARTS, Bases
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays
from hwamei.engines.kokoro.cloning.match.frames import Indices
from hwamei.engines.kokoro.layout import NO_DECODER_OFFSETS, NORM_CHANNELS, TIMBRE_SIZE, Floats
from hwamei.engines.kokoro.vocoders.protocol import NO_STATISTICS
from hwamei.engines.protocol import Refinement
from hwamei.errors import InputError

FORMAT = 2
GREATEST_OFFSET = 4.0
"""Well beyond the difference between any two stock voices."""
_GREATEST_STATISTIC = 1e12
_FORMAT_1_FORMS = {"format": ("i", 0), "lengths": ("i", 1), "bases.offsets": ("f", 2)}
_FORMAT_1_FORMS |= {f"bases.{part}": ("U", 0) for part in PARTS}
_FORMS = _FORMAT_1_FORMS | {"bases.decoder": ("f", 2), "statistics": ("f", 2)}


@dataclass(frozen=True, eq=False)
class Learnt:
    bases: Bases
    statistics: Floats
    """The generator's during the fit, which are the stock voice's. Format 1 has none, and they are measured anew."""
    lengths: Indices
    """The samples in each recording that it was learnt from, by which a later refinement knows the new ones."""
    format: int = FORMAT


def learnt_from(refinement: Refinement) -> Learnt:
    """Raises InputError with the reason."""
    version = refinement.get("format", np.array(FORMAT))
    if version.dtype.kind in "iu" and not version.ndim and version > FORMAT:
        raise InputError("It was made by a newer version of Hwamei.")
    is_format_1 = np.array_equal(version, 1)
    forms = {name: (array.dtype.kind, array.ndim) for name, array in refinement.items()}
    if forms != (_FORMAT_1_FORMS if is_format_1 else _FORMS):
        raise InputError("It does not hold the numbers that Kokoro needs.")
    learnt = from_arrays(Learnt, {"bases.decoder": NO_DECODER_OFFSETS, "statistics": NO_STATISTICS, **refinement})
    bases, statistics = learnt.bases, learnt.statistics
    if (
        (bases.offsets.shape, bases.decoder.shape) != ((len(PARTS), TIMBRE_SIZE), NO_DECODER_OFFSETS.shape)
        or not (is_format_1 or statistics.shape == (2, NORM_CHANNELS))
        or not all(getattr(bases, part) in base_voices() for part in PARTS)
    ):
        raise InputError("It does not hold the numbers that Kokoro needs.")
    is_within = all((np.abs(offsets) <= GREATEST_OFFSET).all() for offsets in (bases.offsets, bases.decoder))
    is_within &= bool((np.abs(statistics, dtype=float) <= _GREATEST_STATISTIC).all())
    if not is_within or (statistics[1:] < 0).any():
        raise InputError("Some of its numbers are out of range.")
    return learnt
