"""Sets up a bare clone and starts Hwamei. It needs nothing but Python.

python3 packaging/run.py [ARGUMENTS]          the window, or the command line with these arguments
python3 packaging/run.py --test [ARGUMENTS]   the tests, with these arguments for pytest
python3 packaging/run.py --tool NAME ...      a development tool from the locked environment, such as ruff
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "app"))

from hwamei.system import libraries  # noqa: E402

PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
"""Those for which every dependency has wheels. onnxruntime is usually the last to add one."""
UV_REQUIREMENT = "uv>=0.8"
# Real-time tests get the processor to themselves. The tests of a file share a loaded model, so they share a process.
WHOLE_SUITE = [["-m", "real_time"], ["-m", "not (real_time or real_weights)", "--numprocesses=2", "--dist=loadfile"]]

# Packages for apt-get, dnf and pacman.
TEST_PROGRAMS = {
    "pulseaudio": ("pulseaudio", "pulseaudio", "pulseaudio"),
    "pactl": ("pulseaudio-utils", "pulseaudio-utils", "libpulse"),
    "Xvfb": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    **{name: (name, name, name) for name in ("xdotool", "curl", "jq", "playerctl")},
    "spd-say": ("speech-dispatcher", "speech-dispatcher-utils", "speech-dispatcher"),
}
ALSA_TO_PULSE = ("libasound2-plugins", "alsa-plugins-pulseaudio", "alsa-plugins")
VIRTUAL_ENVIRONMENTS = ("python3-venv", "python3", "python")


def missing_packages(for_tests: bool) -> list[tuple[str, str, str]]:
    missing = libraries.missing_packages()
    if not (shutil.which("uv") or importlib.util.find_spec("ensurepip")):
        missing.append(VIRTUAL_ENVIRONMENTS)
    if for_tests:
        missing += [packages for program, packages in TEST_PROGRAMS.items() if not shutil.which(program)]
        plugin = "alsa-lib/libasound_module_pcm_pulse.so"
        if not any([*Path("/usr").glob(f"lib*/{plugin}"), *Path("/usr/lib").glob(f"*/{plugin}")]):
            missing.append(ALSA_TO_PULSE)
    return missing


def install_packages(packages: list[tuple[str, str, str]]) -> bool:
    """Where it lacks the rights, it prints the line to run and returns False."""
    command = libraries.install_command(packages)
    # sudo may ask for a password only where someone can type it.
    elevation = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin and sys.stdin.isatty() else ["sudo", "-n"]
    if not elevation or shutil.which("sudo"):
        print(f"Installing system libraries: {command}", file=sys.stderr)
        if subprocess.call([*elevation, "sh", "-c", command], stdout=sys.stderr) == 0:
            return True
    line = libraries.install_line(packages)
    print(f"System libraries are missing. To install them, run:\n\n  {line}\n", file=sys.stderr)
    return False


def find_uv() -> str:
    """uv installs exactly what the lock file names. Unless the user has it, it gets an environment of its own."""
    tools = ROOT / ".tools"
    uv = shutil.which("uv") or shutil.which("uv", path=tools / PROGRAMS)
    if uv is None:
        subprocess.run([sys.executable, "-m", "venv", "--clear", tools], check=True)
        subprocess.run([tools / PROGRAMS / "python", "-m", "pip", "install", "--quiet", UV_REQUIREMENT], check=True)
    return uv or str(tools / PROGRAMS / "uv")


def installed_python(uv: str, versions: Sequence[str], places: Sequence[Path] = ()) -> str | None:
    """The newest of `versions` that uv finds. It does not see those of pyenv's that are switched off."""
    of_pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv").glob("versions/3.*[0-9]/bin")
    path = os.pathsep.join(map(str, [*places, *of_pyenv, os.environ.get("PATH", "")]))
    for version in reversed(versions):
        command = [uv, "python", "find", "--system", "--no-project", "--no-python-downloads", f"cpython@{version}"]
        found = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, encoding="utf-8")
        if found.returncode == 0:
            return found.stdout.strip()
    return None


def find_python(uv: str) -> str:
    """The one that is running, if it will do."""
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    if running in PYTHONS and not sysconfig.get_config_var("Py_GIL_DISABLED"):
        return sys.executable
    return installed_python(uv, PYTHONS) or sys.exit(
        f"Hwamei needs Python {PYTHONS[0]} to {PYTHONS[-1]}, not free-threaded. Install one and run this again."
    )


def set_up(for_development: bool) -> Path:
    """Returns the folder of the environment's programs."""
    missing = missing_packages(for_development) if sys.platform == "linux" else []
    # Much of the app works with a library missing, but the tests need them all.
    if missing and not install_packages(missing) and for_development:
        sys.exit(1)
    environment, uv = ROOT / ".venv", find_uv()
    # --inexact keeps the development tools when the app is started after the tests.
    sync = [
        uv,
        "sync",
        "--python",
        find_python(uv),
        "--frozen",
        "--inexact",
        *([] if for_development else ["--no-dev"]),
    ]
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
        if os.name == "nt":  # Off the screen, Qt finds no font there by itself.
            os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
        runs = [arguments[1:]] if arguments[1:] else WHOLE_SUITE
        return max((subprocess.call([programs / "pytest", *run], cwd=ROOT) for run in runs), key=abs)
    # Ctrl-C reaches Hwamei too, which needs a moment to end cleanly.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([programs / "hwamei", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(map(str, error.cmd))}")
