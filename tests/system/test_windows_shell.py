"""What an installation writes into the Start menu and the registry."""

import sys

import pytest

from hwamei.job import Job
from hwamei.system import installation
from support.single_file import account, build, running  # noqa: F401

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="the Start menu and the registry are Windows' own")


def stored(key, name=""):
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Software\Hwamei tests\{key}") as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def test_the_shortcut_open_with_and_the_list_of_apps_come_and_go(tmp_path, account):  # noqa: F811
    def registered():
        return [
            stored(r"_CLASSES\Hwamei.File\shell\open\command"),
            stored(r"_CLASSES\.epub\OpenWithProgids", "Hwamei.File"),
            stored("_APP_KEY", "UninstallString"),
            stored("_APP_KEY", "DisplayVersion"),
        ]

    with running(build(tmp_path, "1.2.3")):
        program = installation.install(Job())
    shortcut = account / "Start Menu" / "Hwamei.lnk"
    assert shortcut.read_bytes().startswith(b"L\0\0\0")
    assert b"hwamei.exe" in shortcut.read_bytes()
    assert registered() == [f'"{program}" "%1"', "", f'"{program}" uninstall', "1.2.3"]
    assert stored(r"_CLASSES\.epub") in (None, ""), "the default program must stay"
    installation.uninstall()
    assert registered() == [None] * 4
    assert not shortcut.exists()
