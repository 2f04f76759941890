"""The speech server behind the engine `remote`: connecting to it, its voices, and leave to send it recordings."""

import dataclasses
from pathlib import Path

from hwamei.engines.protocol import Engine, EngineInfo
from hwamei.engines.remote import INFO, VOICE_PREFIX
from hwamei.engines.remote.connection import Connection, ConnectionFile, checked_key, checked_url
from hwamei.errors import Message, ModelError
from hwamei.job import Job
from hwamei.voices.voice import Voice, VoiceSettings

_SERVER_SPEED_LIMITS = (0.25, 4.0)


class RemoteServer:
    """Only `connect`, and speaking on this engine, contact it."""

    def __init__(self, home: Path) -> None:
        self.file = ConnectionFile(home)
        self.asks_first = False
        """The window sets this: no recording is then sent until `allow_recordings`."""

    def connect(self, address: str, key: str | None, model: str | None, job: Job) -> Connection:
        """For an address that is connected already, None keeps its key or model. If this fails, nothing changes."""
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
        self.file.save(connection)
        return connection

    def allow_recordings(self, is_allowed: bool = True) -> None:
        self.file.save(dataclasses.replace(self.connection(), window_may_send=is_allowed))

    def connection(self) -> Connection:
        if connection := self.file.load():
            return connection
        raise ModelError("No speech server is connected. Give its address in Settings or to 'hwamei models connect'.")

    def stamp(self) -> str:
        connection = self.file.usable()
        return f"{connection.url} {connection.model}" if connection else ""

    def voices(self) -> list[Voice]:
        listed = connection.voices if (connection := self.file.usable()) else ()
        return [server_voice(voice.id, voice.name, voice.language) for voice in listed]

    def load(self, connection: Connection) -> tuple[EngineInfo, Engine]:
        from hwamei.engines.remote.engine import RemoteEngine

        info = dataclasses.replace(INFO, speed_limits=_SERVER_SPEED_LIMITS) if connection.follows_speed else INFO
        return info, RemoteEngine(connection, lambda: self._check_leave(connection))

    def _check_leave(self, used: Connection) -> None:
        now = self.file.usable()
        if now is None or now.url != used.url:
            raise ModelError("{address} is no longer connected, so the recording is not sent.", address=used.address)
        if self.asks_first and not now.window_may_send:
            raise ModelError(
                "May Hwamei send this voice's recording to {address}? Allow it in Settings ▸ Models ▸ Speech server.",
                address=used.address,
            )


def server_voice(server_id: str, name: str, language: str) -> Voice:
    voice_id = VOICE_PREFIX + server_id
    return Voice(voice_id, name, "builtin", language, settings=VoiceSettings(INFO.id, blend={voice_id: 1}))
