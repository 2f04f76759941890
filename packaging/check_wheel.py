"""Builds the wheel, installs it with no compiler in a clean environment elsewhere, and does the main job there.

The lock file is not used: users of the wheel get the newest libraries, and which those are depends on the Python.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from run import PROGRAMS, PYTHONS, ROOT, find_python, find_uv, installed_python

TEST_TOOLS = ["hypothesis", "pytest", "pytest-qt", "pytest-timeout", "pytest-xdist"]


def newest_python(uv: str) -> str:
    """Fetches the newest supported one into `build/` if it is not installed. Failing that, the newest that is."""
    wanted, folder = PYTHONS[-1], ROOT / "build" / "newest-python"
    conda = ["micromamba", "create", "-qy", "-p", str(folder), "--override-channels", "-c", "conda-forge"]
    fetchers = [[*conda, f"python-gil={wanted}"], [uv, "python", "install", "--quiet", "--no-bin", wanted]]
    places = [folder / "bin", folder]
    for fetcher in fetchers:
        if not installed_python(uv, [wanted], places) and shutil.which(fetcher[0]):
            subprocess.call(fetcher)
    return installed_python(uv, PYTHONS, places) or find_python(uv)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--newest", action="store_true", help="on the newest supported Python that can be had")
    choice.add_argument("--oldest", action="store_true", help="with the lowest library versions that are declared")
    arguments = parser.parse_args()
    uv = find_uv()
    python = newest_python(uv) if arguments.newest else find_python(uv)
    with tempfile.TemporaryDirectory(prefix="hwamei 语音 ") as name:
        folder = Path(name)
        programs = folder / "environment" / PROGRAMS
        clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")}

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=folder, env=clean, check=True)

        # By way of the source archive, so that a file missing from either shows.
        run(uv, "build", "--quiet", "--out-dir", folder, ROOT)
        [wheel] = folder.glob("*.whl")
        run(uv, "venv", "--quiet", "--python", python, programs.parent)
        run(programs / "python", "--version")
        install = [uv, "pip", "install", "--quiet", "--python", programs.parent, "--only-binary", ":all:"]
        lowest = ["--resolution", "lowest-direct", "--requirements", ROOT / "pyproject.toml"]
        run(*install, *(lowest if arguments.oldest else []), wheel)
        run(programs / "python", ROOT / "packaging" / "smoke.py", "--quick", "--", programs / "hwamei")
        run(*install, *TEST_TOOLS)
        # Real-time tests get the processor to themselves.
        for choice in ["-m", "real_time"], ["-m", "not real_time", "--numprocesses=2"]:
            run(programs / "pytest", "-qx", *choice, "-p", "no:cacheprovider", ROOT / "tests" / "audio")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The wheel failed its check at: {' '.join(map(str, error.cmd))}")
