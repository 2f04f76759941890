"""Tracks which recordings are on a speech server, and removes those that are no longer wanted there."""

import contextlib
import hashlib
from collections.abc import Collection
from pathlib import Path

from hwamei.engines.remote.connection import Connection
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.system import storage

_KEPT, _UNWANTED = ".kept", ".unwanted"


class Uploads:
    """The recordings on one server. Each is an empty file, named as it is there, so processes need no lock."""

    def __init__(self, home: Path, connection: Connection) -> None:
        self.folder = home / "remote-uploads" / hashlib.sha256(connection.url.encode()).hexdigest()[:16]
        self._connection = connection

    def is_kept(self, name: str) -> bool:
        return name in self._names(_KEPT)

    def unwanted(self) -> set[str]:
        return self._names(_UNWANTED)

    def keep(self, *names: str) -> None:
        """Notes that the server has these recordings, or is about to get them."""
        with storage.storage_errors(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            for name in names:
                (self.folder / f"{name}{_KEPT}").touch()
                (self.folder / f"{name}{_UNWANTED}").unlink(missing_ok=True)

    def keep_only(self, names: Collection[str]) -> None:
        """Marks every other recording for removal."""
        with storage.storage_errors(self.folder):
            for name in self._names(_KEPT).difference(names):
                with contextlib.suppress(FileNotFoundError):  # Another process has just marked it.
                    storage.rename(self.folder / f"{name}{_KEPT}", self.folder / f"{name}{_UNWANTED}")

    def remove_unwanted(self, job: Job) -> None:
        """Removes the marked recordings from the server. After a failure they stay marked, and the user is told."""
        if not (names := self.unwanted()):
            return
        from hwamei.engines.remote.client import Client
        from hwamei.models.transfer import TransferError

        try:
            for name in names:
                Client(self._connection).unregister(name, job)
                storage.remove(self.folder / f"{name}{_UNWANTED}")
        except TransferError as error:
            job.notify(
                Message(
                    "A voice's recording is still on {address}: {reason}. "
                    "Hwamei will try to remove it again when it next connects to that server or speaks through it.",
                    address=self._connection.address,
                    reason=error.reason,
                )
            )

    def _names(self, suffix: str) -> set[str]:
        return {path.stem for path in self.folder.glob(f"*{suffix}")}
