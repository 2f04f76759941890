"""Keeps folders of files computed from a model. They are a cache: whatever is stale or damaged is built again."""

import json
import re
import traceback
from collections.abc import Callable
from pathlib import Path

from hwamei.models.integrity import HashCache, sha256_of
from hwamei.system import storage

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def is_sound(folder: Path, fingerprint: str, sha256: Callable[[Path], str | None]) -> bool:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return (manifest["format"], manifest["model"]) == (FORMAT_VERSION, fingerprint) and all(
            sha256(folder / name) == expected for name, expected in manifest["files"].items()
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False


def build_folder(folder: Path, fingerprint: str, build: Callable[[Path], None], hashes: HashCache) -> None:
    with storage.atomic_path(folder) as draft:
        draft.mkdir(parents=True)
        try:
            build(draft)
        except BaseException as error:
            _close_graphs_held_by(error)
            raise
        files = {path.relative_to(draft).as_posix(): sha256_of(path) for path in draft.rglob("*") if path.is_file()}
        manifest = {"format": FORMAT_VERSION, "model": fingerprint, "files": files}
        (draft / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
        if folder.exists():
            storage.erase(folder, folder.parent)
    for name, sha256 in files.items():
        hashes.remember(folder / name, sha256)


def _close_graphs_held_by(error: BaseException | None) -> None:
    """Windows deletes no weights that are mapped, as those of a graph are while a traceback refers to it."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def clear_others(folder: Path) -> None:
    """Deletes the folder's other versions, and what killed builds left."""
    storage.clear_leftovers(folder.parent)
    for other in list(folder.parent.iterdir()):
        if other != folder and without_version(other.name) == without_version(folder.name):
            storage.remove(other)


def without_version(name: str) -> str:
    return re.sub(r"[-_.]v?\d+$", "", name)
