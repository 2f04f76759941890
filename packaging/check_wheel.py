"""Builds the wheel, installs it with no compiler in a clean environment elsewhere, and does the main job."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from run import PROGRAMS, ROOT, find_uv


def main() -> None:
    uv = find_uv()
    with tempfile.TemporaryDirectory(prefix="hwamei 语音 ") as name:
        folder = Path(name)
        programs = folder / "environment" / PROGRAMS
        clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "VIRTUAL_ENV")}

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=folder, env=clean, check=True)

        # By way of the source archive, so that a file missing from either shows.
        run(uv, "build", "--quiet", "--out-dir", folder, ROOT)
        [wheel] = folder.glob("*.whl")
        run(uv, "venv", "--quiet", "--python", sys.executable, programs.parent)
        run(uv, "pip", "install", "--quiet", "--python", programs.parent, "--only-binary", ":all:", wheel)
        run(sys.executable, ROOT / "packaging" / "smoke.py", "--quick", "--", programs / "hwamei")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"The wheel failed its check at: {' '.join(map(str, error.cmd))}")
