"""Sets up a bare clone and starts Hwamei. It needs nothing but Python.

python3 packaging/run.py [ARGUMENTS]          the window, or the command line with these arguments
python3 packaging/run.py --test [ARGUMENTS]   the tests, with these arguments for pytest
python3 packaging/run.py --tool NAME ...      a development tool from the locked environment, such as ruff
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import system_libraries

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
UV_REQUIREMENT = "uv>=0.8"


def find_uv() -> str:
    """uv installs exactly what the lock file names. Unless the user has it, it gets an environment of its own."""
    tools = ROOT / ".tools"
    uv = shutil.which("uv") or shutil.which("uv", path=tools / PROGRAMS)
    if uv is None:
        subprocess.run([sys.executable, "-m", "venv", "--clear", tools], check=True)
        subprocess.run([tools / PROGRAMS / "python", "-m", "pip", "install", "--quiet", UV_REQUIREMENT], check=True)
    return uv or str(tools / PROGRAMS / "uv")


def set_up(for_development: bool) -> Path:
    """Returns the folder of the environment's programs."""
    if sys.platform == "linux" and not system_libraries.install_missing(for_development) and for_development:
        sys.exit(1)
    environment = ROOT / ".venv"
    # --inexact keeps the development tools when the app is started after the tests.
    sync = [find_uv(), "sync", "--frozen", "--inexact", *([] if for_development else ["--no-dev"])]
    quiet = ["--quiet"] if environment.exists() else []
    subprocess.run(
        [*sync, *quiet], cwd=ROOT, env={**os.environ, "UV_PROJECT_ENVIRONMENT": str(environment)}, check=True
    )
    return environment / PROGRAMS


def main(arguments: list[str]) -> int:
    mode = arguments[0] if arguments else ""
    programs = set_up(for_development=mode in ("--test", "--tool"))
    if mode == "--tool":
        return subprocess.call([programs / arguments[1], *arguments[2:]], cwd=ROOT)
    if mode == "--test":
        for model in ("kokoro", "whisper-base"):
            subprocess.run([programs / "hwamei", "models", "install", model], check=True)
        return subprocess.call([programs / "pytest", *arguments[1:]], cwd=ROOT)
    # Ctrl-C reaches Hwamei too, which needs a moment to end cleanly.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([programs / "hwamei", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(map(str, error.cmd))}")
