"""Runs the local server on the window's studio."""

import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from hwamei.job import Job
from hwamei.ui.core.services import Controller, Services

if TYPE_CHECKING:
    from hwamei.server.running import BackgroundServer


class Serving(Controller):
    """Keeps the server running as the settings say."""

    changed = Signal()
    _noticed = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.url = ""
        """Empty unless the server is listening."""
        self._server: BackgroundServer | None = None
        self._lock = threading.Lock()
        self._job = Job()
        self._noticed.connect(services.notices.warn)
        services.preferences.watch(self.apply, "server_enabled", "server_port")

    def apply(self) -> None:
        """Starts, moves or stops the server as the settings say."""
        settings = self.services.preferences.values
        port = settings.server_port if settings.server_enabled else None
        self._job.cancel()
        self._job = self.services.tasks.start(
            lambda job: self._run_on(port, job), self._on_running, on_failure=self._on_failed
        )

    def stop(self) -> None:
        """Stops the server and waits for it, so call it from a worker or at exit."""
        self._run_on(None, Job())

    def _run_on(self, port: int | None, job: Job) -> str:
        with self._lock:
            job.check()
            server, self._server = self._server, None
            if server:
                server.stop()
            if port is None:
                return ""
            from hwamei.server.running import BackgroundServer

            server = BackgroundServer(self.services.studio, port=port, on_notice=self._noticed.emit)
            server.start()
            self._server = server
            return f"{server.url}/v1"

    def _on_running(self, url: str) -> None:
        self.url = url
        self.changed.emit()

    def _on_failed(self, error: Exception) -> None:
        self.services.preferences.change(server_enabled=False)
        self.services.notices.report(error)
