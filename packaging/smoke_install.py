"""Installs the single file, speaks with the installed copy, and removes that again. `smoke.py --install` runs it.

On Linux everything goes into a home folder of its own. Windows has one Start menu and registry for each account, so
there it refuses to run if Hwamei is installed already.
"""

import os
import sys
import time
from pathlib import Path

from smoke import VOICE, Program, expect, expect_speech

_APP_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Hwamei"
_REMOVAL_S = 120


def registrations() -> list[bool]:
    """Returns whether each of the things that an installation tells the desktop is there."""
    if sys.platform != "win32":
        entry = Path("account/.local/share/applications/hwamei.desktop")
        return [entry.exists(), Path("account/.local/bin/hwamei").is_symlink()]
    import winreg

    def has_key(path: str) -> bool:
        try:
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path).Close()
        except FileNotFoundError:
            return False
        return True

    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Hwamei.lnk")
    return [shortcut.exists(), has_key(_APP_KEY), has_key(r"Software\Classes\Hwamei.File\shell\open\command")]


def install_and_remove(single_file: Program) -> None:
    """Needs the voice that `clone_and_speak` made. The command may begin with a wrapper, such as chroot."""
    *wrapper, file = single_file.command
    if sys.platform == "win32":
        folder, name = Path(os.environ["LOCALAPPDATA"], "Programs", "Hwamei"), "hwamei-cli.exe"
    else:
        folder, name = Path("account/.local/lib/hwamei"), "hwamei"
        # The models stay where they are. $PWD is the folder's name as the program sees it, inside any wrapper.
        models = "${HWAMEI_MODELS:-${XDG_DATA_HOME:-$HOME/.local/share}/hwamei/models}"
        own_home = f'export HWAMEI_MODELS="{models}" HOME="$PWD/account"; unset XDG_DATA_HOME XDG_CONFIG_HOME'
        wrapper += ["sh", "-c", f'{own_home}; exec "$@"', "sh"]
    expect(not any(registrations()), "Hwamei is installed for this account, and the check would remove it")
    installer, installed = Program([*wrapper, file]), Program([*wrapper, str(folder / name)])

    installer.run("install")
    expect(all(registrations()), f"it is not registered with the desktop: {registrations()}")
    expect(installed.run("--version") == installer.run("--version"), "the installed copy has another version")
    installed.run("say", "Zorblatt is installed. 安装好了。", "--voice", VOICE, "-o", "installed.wav")
    expect_speech(Path("installed.wav").read_bytes(), 1.5)
    Path("installed.md").write_text("# Read by a second process", "utf-8")
    installed.run("documents", "add", "installed.md")

    installed.run("uninstall")
    deadline_s = time.monotonic() + _REMOVAL_S
    while folder.exists():  # On Windows it goes after the program has ended.
        expect(time.monotonic() < deadline_s, f"{folder} is still there")
        time.sleep(0.2)
    expect(not any(registrations()), f"it is still registered with the desktop: {registrations()}")
    expect(VOICE in single_file.run("voices"), "the voice went with the program")
