"""What the single file carries in order to install itself. The build writes it, and the installer reads it.

An installed copy is the single file's unpacked contents, and programs that start from those without unpacking. Most of
such a program is the archive of Python modules, which the single file has already. So each is carried without it.
"""

import hashlib
import json
import mmap
import re
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from hwamei.errors import StorageError

FOLDER_NAME = "installer"
CONTENTS_NAME = re.compile(r"hwamei-(?P<version>\d[\w.]*)-[0-9a-f]{8}", re.ASCII)
"""The name of the folder from which the installed programs start. Every build has its own."""

_INDEX = "index.json"
_MARK_BYTES = 64


@dataclass(frozen=True)
class Payload:
    contents_name: str
    cuts: dict[str, int]
    """For each program's name, the offset at which the modules were cut out. The window's program is first."""
    modules_mark: str
    """The archive's first bytes in hex, by which it is found in the single file."""
    modules_bytes: int
    modules_sha256: str

    def contents(self) -> dict[Path, Path]:
        """Returns the unpacked files and links, by their paths within the contents folder."""
        found = {path.relative_to(_unpacked()): path for path in sorted(_unpacked().rglob("*"))}
        return {
            name: path
            for name, path in found.items()
            if name.parts[0] != FOLDER_NAME and (path.is_symlink() or path.is_file())
        }

    def programs(self) -> dict[str, bytes]:
        """Puts each program together again, with the modules from the running file."""
        with Path(sys.executable).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
            start = whole.rfind(bytes.fromhex(self.modules_mark))
            modules = whole[start : start + self.modules_bytes]
        if hashlib.sha256(modules).hexdigest() != self.modules_sha256:
            raise StorageError("{path} is damaged. Download it again.", path=sys.executable)
        rests = {name: (_unpacked() / FOLDER_NAME / f"{name}.cut").read_bytes() for name in self.cuts}
        return {name: rests[name][:cut] + modules + rests[name][cut:] for name, cut in self.cuts.items()}


def carried() -> Payload | None:
    """Returns the running program's payload. Only the single file for Linux or Windows has one."""
    if not hasattr(sys, "_MEIPASS") or not (index := _unpacked() / FOLDER_NAME / _INDEX).exists():
        return None
    return Payload(**json.loads(index.read_bytes()))


def write(folder: Path, contents_name: str, programs: Mapping[str, bytes], modules: bytes) -> list[Path]:
    """Writes a payload's files into `folder`, and lists them."""
    if not CONTENTS_NAME.fullmatch(contents_name):
        raise ValueError(f"{contents_name} is not the name of a contents folder")
    cuts = {name: program.index(modules) for name, program in programs.items()}
    mark, digest = modules[:_MARK_BYTES].hex(), hashlib.sha256(modules).hexdigest()
    files = {f"{name}.cut": program.replace(modules, b"", 1) for name, program in programs.items()}
    files[_INDEX] = json.dumps(asdict(Payload(contents_name, cuts, mark, len(modules), digest))).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def _unpacked() -> Path:
    return Path(vars(sys)["_MEIPASS"])
