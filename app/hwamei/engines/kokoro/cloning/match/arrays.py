"""Nested dataclasses of arrays, to and from the flat form in which they are stored."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray

Record = TypeVar("Record")


def to_arrays(record: object, prefix: str = "") -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for name, value in vars(record).items():
        arrays |= to_arrays(value, f"{prefix}{name}.") if is_dataclass(value) else {prefix + name: np.asarray(value)}
    return arrays


def from_arrays(kind: type[Record], arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Record:
    values: dict[str, object] = {}
    for name, field_kind in get_type_hints(kind).items():
        if isinstance(field_kind, type) and is_dataclass(field_kind):
            values[name] = from_arrays(field_kind, arrays, f"{prefix}{name}.")
        else:
            value = arrays[prefix + name]
            values[name] = value if value.ndim else value.item()
    return kind(**values)
