"""The third-party notices, gathered from what the build really holds."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from contents import Entry

from hwamei.models.catalogue import catalogue
from hwamei.system.paths import RESOURCES

_LICENCES = Path(__file__).resolve().parents[1] / "licences"
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|ThirdPartyNotices)(?!.*\.pyc?$)", re.IGNORECASE)

Section = tuple[str, str]


def write(path: Path, entries: list[Entry]) -> Path:
    sources = {Path(source).resolve() for _, source, _ in entries if source and Path(source).is_absolute()}
    sections = [
        (f"Hwamei {metadata.version('hwamei')}", _read(_LICENCES / "preamble.txt")),
        ("Data", _read(RESOURCES / "CREDITS.md")),
        ("Models", "\n".join(f"{model.title}: {model.licence}, {model.repository}" for model in catalogue().values())),
        _python(),
        *_python_packages(sources),
        *_system_packages(sources),
        *((licence.stem, _read(licence)) for licence in sorted(_LICENCES.glob("*GPL*"))),
    ]
    rule = "=" * 100
    path.write_text("".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n\n" for title, text in sections), "utf-8")
    return path


def _python() -> Section:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    text = next((_read(place / "LICENSE.txt") for place in places if (place / "LICENSE.txt").is_file()), "")
    return f"Python {platform.python_version()}", text or "https://docs.python.org/3/license.html"


def _python_packages(sources: set[Path]) -> Iterator[Section]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(str(package.locate_file(file))).resolve() for file in package.files or []]
        # PyInstaller's bootloader is part of the program without being one of its files.
        if sources.isdisjoint(files) and package.name != "pyinstaller":
            continue
        fields = ("License-Expression", "License", "Home-page", "Project-URL")
        facts = [f"{field}: {value}" for field in fields for value in package.metadata.get_all(field) or []]
        texts = [_read(file) for file in files if _is_licence(file)]
        yield f"{package.name} {package.version}", "\n\n".join(["\n".join(facts), *dict.fromkeys(texts)])


def _is_licence(file: Path) -> bool:
    """PDFium's wheel has a folder of licences, each named after one of the libraries in it."""
    is_in_folder = any(folder.name == "licenses" and folder.parent.suffix == ".dist-info" for folder in file.parents)
    return (is_in_folder or _LICENCE_FILE.match(file.name) is not None) and file.is_file()


def _system_packages(sources: set[Path]) -> Iterator[Section]:
    files = sorted(source for source in sources if source.is_relative_to("/usr") or source.is_relative_to("/lib"))
    if sys.platform != "linux" or not files:
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("The notices for system libraries come from dpkg. Build on Debian or Ubuntu.")
    # dpkg knows some files under /lib although that is a link to /usr/lib.
    spellings = [spelling for file in map(str, files) for spelling in (file, file.removeprefix("/usr"))]
    owners = subprocess.run(["dpkg-query", "--search", *spellings], capture_output=True, text=True).stdout
    common = set()
    for package in sorted(set(re.findall(r"^([\w.+-]+)(?::\w+)?: /", owners, re.MULTILINE))):
        text = _read(Path("/usr/share/doc", package, "copyright"))
        common |= {name.rstrip(".") for name in re.findall(r"common-licenses/([\w.-]+)", text)}
        query = ["dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}\n", package]
        yield f"{package} (source package {subprocess.check_output(query, text=True).splitlines()[0]})", text
    for licence in sorted({(_COMMON_LICENCES / name).resolve() for name in common}):
        if licence.is_file() and licence.name not in ("GPL-3", "LGPL-3"):
            yield str(licence), _read(licence)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
