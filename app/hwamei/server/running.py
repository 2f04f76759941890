"""Runs the server on a thread of its own, for the window and the command line alike."""

import asyncio
import os
import socket
import threading
from collections.abc import Iterable

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from hwamei.errors import InputError
from hwamei.server import DEFAULT_HOST, DEFAULT_PORT
from hwamei.server.access import Access
from hwamei.server.app import create_app
from hwamei.server.worker import OnNotice
from hwamei.studio.core import Studio

_STOP_WAIT_S = 1.0


class BackgroundServer:
    """Starts and stops the server. Importing it lasts half a second, so the window does so off its main thread."""

    def __init__(
        self,
        studio: Studio,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        api_key: str | None = None,
        *,
        origins: Iterable[str] = (),
        default_voice_id: str = "",
        on_notice: OnNotice | None = None,
    ) -> None:
        """Raises InputError for a host other than loopback with no key. `on_notice` is called from any thread."""
        self._host = host.removeprefix("[").removesuffix("]")
        self._port = port
        self._access = Access(self._host, api_key, origins)
        self._app = create_app(studio, self._access, on_notice, default_voice_id)
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None

    @property
    def url(self) -> str:
        """The address, to which clients add /v1. Port 0 has been replaced once the server has started."""
        return f"http://[{self._host}]:{self._port}" if ":" in self._host else f"http://{self._host}:{self._port}"

    def start(self) -> None:
        """Starts listening before it returns. Raises InputError if the address cannot be used."""
        if self._running:
            return
        listener = self._listen()
        self._port = listener.getsockname()[1]
        self._access.listening_on(listener.getsockname()[:2])
        # Without log_config, uvicorn leaves logging alone and needs no standard streams.
        config = uvicorn.Config(
            self._app,
            http=H11Protocol,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        server = _Server(config)
        thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])), name="server", daemon=True)
        thread.start()
        self._running = server, thread

    def stop(self) -> None:
        """Stops within a second, breaking off the replies that are under way."""
        if self._running:
            server, thread = self._running
            self._running = None
            server.should_exit = True
            thread.join(_STOP_WAIT_S)

    def _listen(self) -> socket.socket:
        host = DEFAULT_HOST if self._host.lower() == "localhost" else self._host
        try:
            if not 0 <= self._port <= 65535:
                raise InputError("A port is a number from 0 to 65535.")
            listener = socket.create_server(
                (host, self._port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except (OSError, TypeError, ValueError) as error:
            # os.strerror does not know Windows' socket errors, whose own text is short enough.
            number = error.errno if isinstance(error, OSError) and os.name != "nt" else None
            raise InputError(
                "Cannot listen on {url}: {reason}. Choose another port or host.",
                url=self.url,
                reason=os.strerror(number) if number and number > 0 else error,
            ) from error
        # Connections inherit this. Without it the first sound can wait 40 ms for the headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Aborts the connections, so that every request sees its client leave and stops its work."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
