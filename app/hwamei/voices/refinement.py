"""Reads a refinement's file, an .npz of plain arrays. It may come from anyone, so all of it is checked."""

import io
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.errors import InputError
from hwamei.voices.cache import Arrays

MAX_REFINEMENT_BYTES = 5_000_000
_PLAIN_KINDS = "biufU"


def from_npz(content: bytes) -> Arrays:
    """Returns the arrays in a refinement's file. Raises InputError with the reason."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            members = file.infolist()
            if max(len(content), sum(member.file_size for member in members)) > MAX_REFINEMENT_BYTES:
                raise InputError("It is larger than {limit} MB.", limit=MAX_REFINEMENT_BYTES // 1_000_000)
            arrays = {member.filename.removesuffix(".npy"): _array(file, member) for member in members}
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and numpy's header parser have no common base class.
        raise InputError("Its file is damaged.") from error
    if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
        raise InputError("Some of its numbers are not finite.")
    return arrays


def read_member(file: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Reads a file in a zip, and never inflates more than the size that it states."""
    # Only these two methods unpack in bounded memory whatever the header claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(member.filename)
    with file.open(member) as stream:
        return stream.read(member.file_size + 1)


def _array(file: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    """Reads one array. Unlike `np.load`, it does not set aside as much memory as the header asks for."""
    stream = io.BytesIO(read_member(file, member))
    np.lib.format.read_magic(stream)
    shape, is_by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in _PLAIN_KINDS:
        raise InputError("It holds something other than plain numbers.")
    array = np.frombuffer(stream.read(), dtype).reshape(shape, order="F" if is_by_column else "C")
    return array.astype(dtype.newbyteorder("="))
