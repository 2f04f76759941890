"""What refining keeps of a person. It is stored with the voice, so every release must read it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.base_style import PARTS, Bases
from hwamei.engines.kokoro.cloning.match.arrays import from_arrays
from hwamei.engines.kokoro.cloning.match.frames import Indices
from hwamei.engines.kokoro.layout import NO_DECODER_OFFSETS, TIMBRE_SIZE
from hwamei.engines.protocol import Refinement
from hwamei.errors import InputError

FORMAT = 3
GREATEST_OFFSET = 4.0
"""Well beyond the difference between any two stock voices."""
_FORMS = {1: {"format": ("i", 0), "lengths": ("i", 1), "bases.offsets": ("f", 2)}}
"""By format: the kind and the number of dimensions of each array."""
_FORMS[1] |= {f"bases.{part}": ("U", 0) for part in PARTS}
_FORMS[2] = _FORMS[1] | {"bases.decoder": ("f", 2)}
_FORMS[3] = _FORMS[2] | {"checksums": ("i", 1)}
_UNUSED = "statistics"
"""Format 2 holds the generator's, which speaking does not need."""
_ADDED_LATER = {"bases.decoder": NO_DECODER_OFFSETS, "checksums": np.zeros(0, np.int64)}


@dataclass(frozen=True, eq=False)
class Learnt:
    """A refinement's numbers. The fields' names are those of the stored arrays."""

    bases: Bases
    lengths: Indices
    """The number of samples in each recording that it was learnt from."""
    checksums: Indices
    """The CRC-32 of each one's samples. Formats 1 and 2 have none."""
    format: int = FORMAT

    @staticmethod
    def of(bases: Bases, clips: Sequence[Clip]) -> "Learnt":
        lengths, checksums = np.array([(len(clip.samples), _checksum(clip)) for clip in clips], np.int64).T
        return Learnt(bases, lengths, checksums)

    def was_learnt_from(self, clip: Clip) -> bool:
        return _checksum(clip) in self.checksums if self.checksums.size else len(clip.samples) in self.lengths


def learnt_from(refinement: Refinement) -> Learnt:
    """Reads a stored refinement of any format. Raises InputError with the reason."""
    version = refinement.get("format", np.array(FORMAT))
    if version.dtype.kind in "iu" and not version.ndim and version > FORMAT:
        raise InputError("It was made by a newer version of Hwamei.")
    forms = {name: (array.dtype.kind, array.ndim) for name, array in refinement.items() if name != _UNUSED}
    if version.ndim or forms != _FORMS.get(version.item()):
        raise InputError("It does not hold the numbers that Kokoro needs.")
    learnt = from_arrays(Learnt, {**_ADDED_LATER, **refinement})
    bases = learnt.bases
    if (bases.offsets.shape, bases.decoder.shape) != ((len(PARTS), TIMBRE_SIZE), NO_DECODER_OFFSETS.shape) or not all(
        getattr(bases, part) in base_voices() for part in PARTS
    ):
        raise InputError("It does not hold the numbers that Kokoro needs.")
    if not all((np.abs(offsets) <= GREATEST_OFFSET).all() for offsets in (bases.offsets, bases.decoder)):
        raise InputError("Some of its numbers are out of range.")
    return learnt


def _checksum(clip: Clip) -> int:
    return zlib.crc32(clip.samples.tobytes())
