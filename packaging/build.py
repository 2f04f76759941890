"""Builds Hwamei for the system that this runs on. It needs nothing but Python.

dist/hwamei            the single file
dist/hwamei-folder/    the same program unpacked, which starts sooner
dist/hwamei-offline/   the folder with the default models beside the program
"""

import argparse
import ctypes.util
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from run import PROGRAMS, ROOT, find_python, find_uv, install_packages, missing_packages

BUILD = ROOT / "build"
DIST = ROOT / "dist"
ENVIRONMENT = BUILD / "environment"
PROGRAM = "hwamei.exe" if os.name == "nt" else "hwamei"
LARGEST_FILE_MB = 170
DEFAULT_MODELS = ("kokoro", "whisper-base")

# Prints where the model store has each file, which it checks against the catalogue's hash.
_LIST_MODEL_FILES = """
import sys
from hwamei.studio.core import Studio
store = Studio().models.store
for model in map(store.model, sys.argv[1:]):
    for file in model.files:
        print(f"{model.id}/{file.path}", store.path(model.id, file.path), sep="\\t")
"""


def missing_for_building() -> list[tuple[str, str, str]]:
    """The Linux build carries the system's own libraries and font, and its splash screen is drawn by Python's Tk."""
    has_font = shutil.which("fc-list") and subprocess.check_output(["fc-list", "WenQuanYi Micro Hei"])
    present = {
        ("binutils", "binutils", "binutils"): shutil.which("objdump"),
        ("fonts-wqy-microhei", "wqy-microhei-fonts", "wqy-microhei"): has_font,
        ("python3-tk", "python3-tkinter", "tk"): importlib.util.find_spec("_tkinter"),
        ("libpython3-dev", "python3-libs", "python"): has_shared_python(),
    }
    return missing_packages(for_tests=False) + [package for package, found in present.items() if not found]


def has_shared_python() -> bool:
    """Debian's own Python keeps its shared library in a package apart."""
    return sys.base_prefix != "/usr" or bool(ctypes.util.find_library(f"python3.{sys.version_info.minor}"))


def make_environment() -> None:
    """Hwamei is installed as a wheel, without the development tools, so that only what users get can be collected."""
    options = ["--frozen", "--no-dev", "--group", "build", "--no-editable", "--reinstall-package", "hwamei"]
    uv, environment = find_uv(), {**os.environ, "UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT)}
    subprocess.run(
        [uv, "sync", "--quiet", "--python", find_python(uv), *options], cwd=ROOT, env=environment, check=True
    )


def freeze() -> None:
    folders = ["--workpath", BUILD / "work", "--distpath", DIST]
    spec = ROOT / "packaging" / "frozen" / "hwamei.spec"
    pyinstaller = ENVIRONMENT / PROGRAMS / "pyinstaller"
    subprocess.run([pyinstaller, "--noconfirm", "--clean", "--log-level", "WARN", *folders, spec], check=True)
    for folder in (DIST, DIST / "hwamei-folder"):
        shutil.copy(BUILD / "work" / "hwamei" / "THIRD-PARTY-NOTICES.txt", folder)


def bundle_models() -> None:
    bundle = DIST / "hwamei-offline"
    shutil.copytree(DIST / "hwamei-folder", bundle, symlinks=True)
    subprocess.run([ENVIRONMENT / PROGRAMS / "hwamei", "models", "install", *DEFAULT_MODELS], check=True)
    command = [ENVIRONMENT / PROGRAMS / "python", "-X", "utf8", "-c", _LIST_MODEL_FILES, *DEFAULT_MODELS]
    for line in subprocess.check_output(command, encoding="utf-8").splitlines():
        name, source = line.split("\t", 1)
        target = bundle / "models" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def size_mb(path: Path) -> float:
    files = [file for file in [path, *path.rglob("*")] if file.is_file() and not file.is_symlink()]
    return sum(file.stat().st_size for file in files) / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-models", action="store_true", help="leave out the offline bundle")
    arguments = parser.parse_args()
    if sys.platform == "linux" and (missing := missing_for_building()) and not install_packages(missing):
        return 1
    shutil.rmtree(DIST, ignore_errors=True)
    make_environment()
    freeze()
    if not arguments.no_models:
        bundle_models()
    for product in sorted(DIST.iterdir()):
        print(f"{size_mb(product):6.1f} MB  {product.relative_to(ROOT)}")
    if size_mb(DIST / PROGRAM) > LARGEST_FILE_MB:
        print(f"The single file is larger than {LARGEST_FILE_MB} MB.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"The build stopped, because this failed: {' '.join(map(str, error.cmd))}")
