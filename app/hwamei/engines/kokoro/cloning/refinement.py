"""What refining keeps of a person. It is stored with the voice, so every release must read it."""

from dataclasses import dataclass

import numpy as np

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.manner import PARTS, Bases
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays
from hwamei.engines.kokoro.cloning.match.frames import Indices
from hwamei.engines.kokoro.layout import TIMBRE_SIZE
from hwamei.engines.protocol import Refinement
from hwamei.errors import InputError

FORMAT = 1
_GREATEST_OFFSET = 4.0
"""Well beyond the difference between any two stock voices."""


@dataclass(frozen=True, eq=False)
class Learnt:
    bases: Bases
    lengths: Indices
    """The samples in each recording that it was learnt from, by which a later refinement knows the new ones."""
    format: int = FORMAT


def learnt_from(refinement: Refinement) -> Learnt:
    """Raises InputError with the reason."""
    version = refinement.get("format")
    if version is not None and version.dtype.kind in "iu" and not version.ndim and version > FORMAT:
        raise InputError("It was made by a newer version of Hwamei.")
    forms = {name: (array.dtype.kind, array.ndim) for name, array in refinement.items()}
    expected = {"format": ("i", 0), "lengths": ("i", 1), "bases.offsets": ("f", 2)}
    if forms != expected | {f"bases.{part}": ("U", 0) for part in PARTS}:
        raise InputError("It does not hold the numbers that Kokoro needs.")
    learnt = from_arrays(Learnt, refinement)
    offsets, names = learnt.bases.offsets, [getattr(learnt.bases, part) for part in PARTS]
    if offsets.shape != (len(PARTS), TIMBRE_SIZE) or not all(name in base_voices() for name in names):
        raise InputError("It does not hold the numbers that Kokoro needs.")
    if not (np.abs(offsets) <= _GREATEST_OFFSET).all():
        raise InputError("Some of its numbers are out of range.")
    return learnt
