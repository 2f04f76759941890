"""The Visual C++ runtime that the Windows build carries.

onnxruntime and espeak-ng link to it, but neither wheel has it and a fresh Windows lacks it. PyInstaller takes whatever
copy it meets first, and an older one than a library was linked with crashes as it loads. Qt's wheel has a whole set.
"""

from pathlib import Path

RUNTIME = ("msvcp140.dll", "msvcp140_1.dll", "vcruntime140.dll", "vcruntime140_1.dll")


def with_runtime(binaries: list[tuple[str, str, str]], qt_folder: Path) -> list[tuple[str, str, str]]:
    """At the top of the build, which is searched for every library, also when Qt is never loaded."""
    if missing := [name for name in RUNTIME if not (qt_folder / name).is_file()]:
        raise SystemExit(f"{qt_folder} lacks {', '.join(missing)}, so the build would not start on a fresh Windows.")
    others = [entry for entry in binaries if entry[0].lower() not in RUNTIME]
    return [*others, *((name, str(qt_folder / name), "BINARY") for name in RUNTIME)]
