"""Lists the models that Hwamei knows: where each comes from, its licence, and the hash of every file."""

import functools
import hashlib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Any

from hwamei.errors import ModelError
from hwamei.system import paths

FORMAT_VERSION = 1
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


@dataclass(frozen=True)
class ModelFile:
    path: str
    """Its place in the repository, and below the model's folder."""
    sha256: str
    size_bytes: int
    size_is_exact: bool = True
    """False where only a rough size is published. It then serves for progress, and the hash alone decides."""
    url: str = ""
    """Where a file that is not on the Hugging Face hub comes from."""

    def __post_init__(self) -> None:
        if not all(_PLAIN_NAME.fullmatch(part) for part in self.path.split("/")):
            raise ValueError(f"{self.path!r} is not a plain relative path")
        if not re.fullmatch("[0-9a-f]{64}", self.sha256):
            raise ValueError(f"{self.path} has no sha256")

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def may_have_size(self, size_bytes: int) -> bool:
        return size_bytes == self.size_bytes or not self.size_is_exact

    @property
    def largest_bytes(self) -> int:
        return self.size_bytes if self.size_is_exact else 2 * self.size_bytes


@dataclass(frozen=True)
class Model:
    id: str
    title: str
    engine: str
    """Empty for a model that no engine speaks with, such as the recogniser."""
    repository: str
    revision: str
    """A commit where one is known. Otherwise a branch or a release, and the hashes are the only pin."""
    licence: str
    files: tuple[ModelFile, ...]

    def __post_init__(self) -> None:
        if not _PLAIN_NAME.fullmatch(self.id):
            raise ValueError(f"{self.id!r} cannot name a folder")

    @property
    def size_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files)

    @property
    def size_mb(self) -> int:
        return round(self.size_bytes / 1e6)

    @property
    def fingerprint(self) -> str:
        """A hash that changes whenever the content of any file does."""
        return hashlib.sha256("".join(sorted(file.sha256 for file in self.files)).encode()).hexdigest()[:16]

    def file(self, name: str) -> ModelFile:
        """Finds a file by its path, or by the last part of that."""
        for file in self.files:
            if name in (file.path, file.name):
                return file
        raise KeyError(f"{self.id} has no file {name}")


@functools.cache
def catalogue() -> Mapping[str, Model]:
    return read_catalogue(paths.CATALOGUE)


def read_catalogue(folder: Path) -> Mapping[str, Model]:
    return MappingProxyType({model.id: model for path in sorted(folder.glob("*.toml")) for model in _read_family(path)})


def _read_family(path: Path) -> list[Model]:
    try:
        family = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if family["format"] != FORMAT_VERSION:
            raise ValueError(f"format {family['format']}")
        return [_model(entry) for entry in family["model"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            "The model list {path} cannot be read ({reason}). Install Hwamei again.", path=path, reason=error
        ) from error


def _model(entry: dict[str, Any]) -> Model:
    files = tuple(ModelFile(**file) for file in entry.pop("file"))
    return Model(**entry, files=files)
