"""Connects to the speech server behind the engine `remote`, lists its voices, and guards sending it recordings."""

import contextlib
import dataclasses
from collections.abc import Iterator
from pathlib import Path

from hwamei.engines import registry
from hwamei.engines.protocol import Engine, EngineInfo, Preset
from hwamei.engines.remote import INFO
from hwamei.engines.remote.connection import Connection, ConnectionFile, checked_key, checked_url
from hwamei.engines.remote.uploads import Uploads
from hwamei.errors import Message, ModelError, StorageError, UnknownVoiceError
from hwamei.job import Job
from hwamei.voices.library import VoiceLibrary

_SERVER_SPEED_LIMITS = (0.25, 4.0)


class RemoteServer:
    """The connected server. It is contacted only to connect, to speak, and to remove recordings that it was sent."""

    info = INFO

    def __init__(self, home: Path, *, asks_first: bool = False) -> None:
        self.file = ConnectionFile(home)
        self._home = home
        self._library = VoiceLibrary(home / "voices")
        self._asks_first = asks_first
        """Whether no recording is sent until `allow_recordings`."""

    def connect(self, address: str, key: str | None, model: str | None, job: Job) -> Connection:
        """Connects to a server, or changes nothing. For the connected address, None keeps its key or model."""
        from hwamei.engines.remote.client import Client
        from hwamei.models.transfer import TransferError

        url, before = checked_url(address), self.file.usable()
        wanted = before if before and before.url == url else Connection(url)
        wanted = wanted if key is None else dataclasses.replace(wanted, key=checked_key(key))
        job.report(Message("Connecting to {address}", address=wanted.address))
        try:
            connection = Client(wanted).survey((model or "").strip(), job)
        except TransferError as error:
            raise ModelError(
                "Cannot connect to {address}: {reason}. Check the address and the key, and that the server runs.",
                address=url,
                reason=error.reason,
            ) from error
        job.check()
        if not before or before.url != url:
            self._remove_recordings(before, job)
            Uploads(self._home, connection).keep()
        self.file.save(connection)
        self._uploads(connection).remove_unwanted(job)
        return connection

    def disconnect(self, job: Job) -> None:
        """Removes the user's recordings from the server, and forgets its address and key."""
        try:
            self._remove_recordings(self.file.usable(), job)
        finally:
            self.file.delete()

    @contextlib.contextmanager
    def removing_unused(self, job: Job) -> Iterator[None]:
        """Removes from the server, after the block, the recordings that no voice in the library uses any more."""
        uploads = None
        with contextlib.suppress(StorageError):  # A voice can be deleted on a full disk.
            uploads = self._uploads(connection) if (connection := self.file.usable()) else None
        yield
        if uploads:
            uploads.keep_only(self._names_in_use())
            uploads.remove_unwanted(job)

    def allow_recordings(self, is_allowed: bool = True) -> None:
        self.file.save(dataclasses.replace(self.connection(), window_may_send=is_allowed))

    def connection(self) -> Connection:
        if connection := self.file.load():
            return connection
        raise ModelError("No speech server is connected. Give its address in Settings or to 'hwamei models connect'.")

    def stamp(self) -> str:
        connection = self.file.usable()
        return f"{connection.url} {connection.model}" if connection else ""

    def presets(self) -> list[Preset]:
        listed = connection.voices if (connection := self.file.usable()) else ()
        return [Preset(INFO.voice_prefix + voice.id, voice.name, voice.language) for voice in listed]

    def load(self, connection: Connection) -> tuple[EngineInfo, Engine]:
        from hwamei.engines.remote.engine import RemoteEngine

        info = dataclasses.replace(INFO, speed_limits=_SERVER_SPEED_LIMITS) if connection.follows_speed else INFO
        names = {preset.id: preset.name for other in registry.engine_infos().values() for preset in other.presets}
        uploads, check = self._uploads(connection), lambda: self._check_permission(connection)
        return info, RemoteEngine(connection, uploads, self._names_in_use, check, names)

    def _remove_recordings(self, connection: Connection | None, job: Job) -> None:
        if connection:
            uploads = self._uploads(connection)
            uploads.keep_only(())
            uploads.remove_unwanted(job)

    def _uploads(self, connection: Connection) -> Uploads:
        uploads = Uploads(self._home, connection)
        # Version 0.1.0 kept no list of what it sent, so any voice that was prepared for the server may be there.
        if not uploads.folder.is_dir() and (names := self._names_in_use()):
            uploads.keep(*names)
        return uploads

    def _names_in_use(self) -> set[str]:
        """Returns the names under which the library's voices are sent to a server."""
        names = set()
        for voice_id in self._library.ids():
            with contextlib.suppress(UnknownVoiceError):
                if enrolment := self._library.read_cache(voice_id, INFO.id, stamp=None):
                    names.add(str(enrolment["name"]))
        return names

    def _check_permission(self, used: Connection) -> None:
        now = self.file.usable()
        if now is None or now.url != used.url:
            raise ModelError("{address} is no longer connected, so the recording is not sent.", address=used.address)
        if self._asks_first and not now.window_may_send:
            raise ModelError(
                "May Hwamei send this voice's recording to {address}? Allow it in Settings ▸ Models ▸ Speech server.",
                address=used.address,
            )
