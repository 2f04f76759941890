"""One HTTP request, read on a thread of its own so that Cancel works even while the server says nothing."""

import contextlib
import queue
import re
import socket
import ssl
import threading
from collections.abc import Generator
from typing import Any

from hwamei.errors import Message
from hwamei.job import Job

_POLL_S = 0.05
_QUEUED_BLOCKS = 64
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


class TransferError(Exception):
    def __init__(self, reason: Message, may_pass: bool = True, status: int = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.may_pass = may_pass
        self.status = status


def read_url(url: str, from_byte: int, timeout_s: float, job: Job) -> Generator[tuple[int, bytes]]:
    """Yields blocks with their offsets, which begin at 0 if the server cannot resume."""
    request = _Request(url, from_byte, timeout_s)
    request.start()
    try:
        while True:
            job.check()
            try:
                item = request.items.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if item is None:
                return
            if isinstance(item, TransferError):
                raise item
            yield item
    finally:
        request.abandon()


class _Request(threading.Thread):
    def __init__(self, url: str, from_byte: int, timeout_s: float) -> None:
        super().__init__(name="hwamei-download", daemon=True)
        self.items: queue.Queue[tuple[int, bytes] | TransferError | None] = queue.Queue(_QUEUED_BLOCKS)
        self._url = url
        self._from_byte = from_byte
        self._timeout_s = timeout_s
        self._abandoned = threading.Event()
        self._socket: socket.socket | None = None

    def abandon(self) -> None:
        self._abandoned.set()
        if connection := self._socket:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        try:
            self._read()
            self._hand_over(None)
        except TransferError as error:
            self._hand_over(error)
        # The hub client's exceptions belong to an HTTP library that differs between its releases.
        except Exception as error:
            self._hand_over(_explained(error))

    def _read(self) -> None:
        from huggingface_hub import get_session

        # No token is sent: the models are public, and the address may be anyone's mirror.
        headers = {"User-Agent": "hwamei", "Accept-Encoding": "identity"}
        if self._from_byte:
            headers["Range"] = f"bytes={self._from_byte}-"
        with get_session().stream(
            "GET", self._url, headers=headers, timeout=self._timeout_s, follow_redirects=True
        ) as response:
            offset = _first_byte(response)
            if network_stream := response.extensions.get("network_stream"):
                self._socket = network_stream.get_extra_info("socket")
            if self._abandoned.is_set():
                return
            for block in response.iter_bytes():
                if not self._hand_over((offset, block)):
                    return
                offset += len(block)
            self._socket = None

    def _hand_over(self, item: tuple[int, bytes] | TransferError | None) -> bool:
        while not self._abandoned.is_set():
            with contextlib.suppress(queue.Full):
                self.items.put(item, timeout=_POLL_S)
                return True
        return False


def _first_byte(response: Any) -> int:
    status = response.status_code
    if status == 200 and response.headers.get("Content-Type", "").startswith("text/html"):
        raise TransferError(Message("it answered with a web page; the network may want you to sign in"), may_pass=False)
    if status == 200:
        return 0
    if status == 206 and (span := re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))):
        return int(span[1])
    if status in (401, 403):
        reason = Message("the server refused access (HTTP {status})", status=status)
    elif status == 404:
        reason = Message("the server does not have it (HTTP 404)")
    else:
        reason = Message("the server answered HTTP {status}", status=status)
    raise TransferError(reason, status in _PASSING_STATUSES, status)


def _explained(error: Exception) -> TransferError:
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if _is_caused_by(error, ssl.SSLCertVerificationError):
        return TransferError(Message("the server's certificate is not trusted"), may_pass=False)
    if kinds & {"ConnectError", "ConnectTimeout", "ProxyError"}:
        return TransferError(Message("the server cannot be reached"), may_pass=False)
    if "TimeoutException" in kinds:
        return TransferError(Message("the server stopped sending"))
    if kinds & {"NetworkError", "RemoteProtocolError"}:
        return TransferError(Message("the connection was cut off"))
    detail = " ".join(str(error).split()) or type(error).__name__
    return TransferError(Message("the request failed ({detail})", detail=detail), may_pass=False)


def _is_caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None
