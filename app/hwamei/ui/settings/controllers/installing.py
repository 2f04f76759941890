"""Offers to install the single file, and does so in the background."""

from hwamei.errors import Message
from hwamei.job import Job
from hwamei.system import installation
from hwamei.ui.core.notices import Notice, Scope
from hwamei.ui.core.services import Controller, Services


class Installing(Controller):
    """Asks at every start of the single file, until it is installed or that version's offer has been dismissed."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.version = installation.offered_version()
        """The one that can be installed, if any."""
        self._offer: Notice | None = None
        services.notices.dismissed.connect(self._on_dismissed)

    def offer(self) -> None:
        if self.version in (None, self.services.preferences.values.declined_install):
            return
        if old := installation.installed_version():
            question = Message("Replace the installed Hwamei {old} with this one, {new}?", old=old, new=self.version)
        else:
            question = Message("Install Hwamei for your account? It will start sooner, and be in your menu.")
        self._offer = Notice(question, offer=Message("Install"), accept=self.install)
        with self.services.notices.within(Scope()):
            self.services.notices.post(self._offer)

    def install(self) -> None:
        def work(job: Job) -> None:
            installation.install(job)
            self.services.studio.models.store.keep_placed(job)

        if self._offer:
            self.services.notices.dismiss(self._offer)
        # Accepting dismisses the offer too, and a failed attempt should be offered again.
        self.services.preferences.change(declined_install="")
        with self.services.notices.within(Scope()):
            self.services.activities.start("install", Message("Installing Hwamei"), work, self._on_installed)

    def _on_installed(self, _: None) -> None:
        self.services.notices.warn(
            Message("Hwamei is installed. Start it from the menu next time. You can then delete the downloaded file.")
        )

    def _on_dismissed(self, notice: Notice) -> None:
        if notice == self._offer:
            self.services.preferences.change(declined_install=self.version)
