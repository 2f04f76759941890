"""The single file's offer to install itself."""

import sys

import pytest

from hwamei.system import installation
from support.single_file import account, build, running  # noqa: F401
from support.window import wait

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has an app, and no installer")


@pytest.fixture
def start(tone_engine, fake_devices, open_window, tmp_path):
    """Returns a window of that version's single file, and its offer if it makes one."""
    files = {version: build(tmp_path, version) for version in ("1.0", "1.1")}

    def start(version):
        with running(files[version]):
            app = open_window()
        offers = [notice for notice in app.services.notices.shown if str(notice.offer) == "Install"]
        return app, next(iter(offers), None)

    start.files = files
    return start


def test_the_offer_installs_and_comes_again_only_from_a_newer_file(start):
    app, offer = start("1.0")
    with running(start.files["1.0"]):
        app.services.notices.accept(offer)
        wait(lambda: any("is installed" in notice for notice in app.notices))
    assert installation.installed_version() == "1.0"
    assert start("1.0")[1] is None
    assert "Hwamei 1.0 with this one, 1.1" in str(start("1.1")[1].message)


def test_a_dismissed_offer_stays_away_and_the_help_menu_keeps_it(start):
    app, offer = start("1.0")
    app.services.notices.dismiss(offer)
    app, offer = start("1.0")
    assert offer is None
    assert app.workspace.commands.install.isVisible()
    assert not installation.folder().exists()
