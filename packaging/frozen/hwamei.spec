"""PyInstaller's recipe. One analysis gives the single file, the folder and, on macOS, the app. Run ../build.py."""

import secrets
import sys
from importlib.metadata import distribution, version
from pathlib import Path

HERE = Path(SPECPATH)
WORK = Path(workpath)
sys.path.insert(0, str(HERE))

import artwork
import contents
import linux_libraries
import notices
import windows_libraries
from splash import WindowOnlySplash

from hwamei.system import installer_payload

LINUX, MACOS, WINDOWS = (sys.platform == name for name in ("linux", "darwin", "win32"))

analysis = Analysis(
    [str(HERE / "launcher.py")],
    binaries=contents.binaries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.EXCLUDED_MODULES,
)
binaries, datas = contents.pruned(analysis.binaries), contents.pruned(analysis.datas)
if WINDOWS:
    binaries = windows_libraries.with_runtime(binaries, Path(distribution("shiboken6").locate_file("shiboken6")))
icon = artwork.draw_icon(WORK / "icon.png")
# PyInstaller has no splash screen for macOS, where the Dock shows that the app is starting.
splash = None if MACOS else WindowOnlySplash(artwork.draw_splash(WORK / "splash.png"), binaries, datas)
folder_files = single_files = [*binaries, *datas]
if LINUX:
    binaries = linux_libraries.without_debug_symbols(binaries, WORK / "stripped")
    folder_files = linux_libraries.arranged(binaries, datas, [], WORK / "folder")
    single_files = linux_libraries.arranged(binaries, datas, splash.binaries, WORK / "single")
    linux_libraries.extract_for_splash(splash, single_files)
elif splash:
    single_files = [*single_files, *splash.binaries]

modules = PYZ(analysis.pure)
notice = notices.write(WORK / "THIRD-PARTY-NOTICES.txt", [*analysis.pure, *single_files])
notice_files = [(notice.name, str(notice), "DATA")]
settings = {
    "upx": False,
    "icon": None if LINUX else str(icon),
    "entitlements_file": str(HERE / "entitlements.plist") if MACOS else None,
}
program = [modules, analysis.scripts]

consoles = {"hwamei": LINUX}
if WINDOWS:
    # A shell does not wait for a windowed program, so scripts get one of their own.
    consoles["hwamei-cli"] = True


def folder_programs(prefix="", **options):
    return [
        EXE(*program, exclude_binaries=True, name=prefix + name, console=console, **settings, **options)
        for name, console in consoles.items()
    ]


def installer_files():
    """Builds the programs of an installed copy, and returns the entries by which the single file carries them."""
    contents_name = f"hwamei-{version('hwamei')}-{secrets.token_hex(4)}"
    paths = [Path(built.name) for built in folder_programs("installed-", contents_directory=contents_name)]
    programs = {path.name.removeprefix("installed-"): path.read_bytes() for path in paths}
    files = installer_payload.write(WORK / "installer", contents_name, programs, Path(modules.name).read_bytes())
    return [(f"{installer_payload.FOLDER_NAME}/{file.name}", str(file), "DATA") for file in files]


carried = [*single_files, *notice_files, *([] if MACOS else installer_files())]
EXE(*program, *filter(None, [splash]), carried, name="hwamei", console=not WINDOWS, **settings)
folder = COLLECT(*folder_programs(), folder_files, notice_files, name="hwamei-folder", upx=False)

if MACOS:
    BUNDLE(
        folder,
        name="Hwamei.app",
        icon=str(icon),
        bundle_identifier="app.hwamei.Hwamei",
        version=version("hwamei"),
        info_plist={
            # Without this text and the entitlement, macOS asks nothing and the microphone gives only zeros.
            "NSMicrophoneUsageDescription": "Hwamei records your voice to make a copy of it, on this computer only.",
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "zh-Hans"],
        },
    )
