"""Makes HTTP requests, each on a thread of its own so that Cancel works even while the server says nothing."""

import contextlib
import email.utils
import functools
import re
import socket
import ssl
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx2

from hwamei.errors import Message
from hwamei.job import Job

_QUEUED_BLOCKS = 64
_LONGEST_CONNECTING_S = 30
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)

# Reading the trusted certificates would otherwise delay every sentence of a speech server.
_tls_context = functools.cache(httpx2.create_ssl_context)


class TransferError(Exception):
    def __init__(self, reason: Message, may_pass: bool = True, status: int = 0, wait_s: float = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.may_pass = may_pass
        self.status = status
        self.wait_s = wait_s
        """How long the server asks to be left alone."""


class NoAnswerError(TransferError):
    """The attempt to connect ran out of time, as it does where the server is blocked."""


@dataclass(frozen=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(repr=False)
    timeout_s: float
    content: bytes | None = field(default=None, repr=False)
    follows_redirects: bool = True
    is_direct: bool = False
    """It passes by the system's proxy."""
    method: str = "GET"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx2.Headers
    blocks: Iterator[bytes]

    @property
    def media_type(self) -> str:
        return str(self.headers.get("Content-Type", "")).partition(";")[0].strip().lower()


@contextlib.contextmanager
def answer_to(request: Request, job: Job) -> Iterator[Answer]:
    """Sends the request and yields the answer. Leaving the block closes the connection, at any stage."""
    job.check()
    exchange = _Exchange(request)
    exchange.start()
    try:
        head = exchange.next_item(job)
        assert isinstance(head, httpx2.Response)
        yield Answer(head.status_code, head.headers, exchange.blocks(job))
    finally:
        exchange.abandon()


def read_url(url: str, from_byte: int, timeout_s: float, job: Job) -> Generator[tuple[int, bytes]]:
    """Yields blocks with their offsets, which begin at 0 if the server cannot resume."""
    # No token is sent: the models are public, and the address may be anyone's mirror.
    headers = {"Range": f"bytes={from_byte}-"} if from_byte else {}
    with answer_to(Request(url, headers, timeout_s), job) as answer:
        offset = _first_byte(answer)
        for block in answer.blocks:
            yield offset, block
            offset += len(block)


_Item = httpx2.Response | bytes | TransferError | None


class _Exchange(threading.Thread):
    def __init__(self, request: Request) -> None:
        super().__init__(name="hwamei-request", daemon=True)
        self._items: deque[_Item] = deque()
        self._changed = threading.Condition()
        self._request = request
        self._is_abandoned = False
        self._socket: socket.socket | None = None

    def next_item(self, job: Job) -> _Item:
        job.check()
        with self._changed:
            job.wait(self._changed, lambda: self._items)
            item = self._items.popleft()
            self._changed.notify_all()
        if isinstance(item, TransferError):
            raise item
        return item

    def blocks(self, job: Job) -> Iterator[bytes]:
        while isinstance(block := self.next_item(job), bytes):
            yield block

    def abandon(self) -> None:
        with self._changed:
            self._is_abandoned = True
            self._changed.notify_all()
        if connection := self._socket:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def run(self) -> None:
        try:
            self._read()
            self._hand_over(None)
        except TransferError as error:
            self._hand_over(error)
        # The SOCKS and TLS libraries let exceptions of their own through.
        except Exception as error:
            self._hand_over(_explained(error))

    def _read(self) -> None:
        request = self._request
        with (
            httpx2.Client(transport=_Router(request.is_direct)) as client,
            client.stream(
                request.method,
                request.url,
                content=request.content,
                headers={"User-Agent": "hwamei", "Accept-Encoding": "identity", **request.headers},
                timeout=httpx2.Timeout(request.timeout_s, connect=min(request.timeout_s, _LONGEST_CONNECTING_S)),
                follow_redirects=request.follows_redirects,
                extensions={"trace": self._note_socket},
            ) as response,
        ):
            if self._hand_over(response):
                for block in response.iter_bytes():
                    if not self._hand_over(block):
                        return
            self._socket = None

    def _note_socket(self, event: str, details: Mapping[str, Any]) -> None:
        """As soon as it is open, so that a server which has not begun to answer is hung up on too."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self._is_abandoned:
                self.abandon()

    def _hand_over(self, item: _Item) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._is_abandoned or len(self._items) < _QUEUED_BLOCKS)
            self._items.append(item)
            self._changed.notify_all()
        return not self._is_abandoned


class _Router(httpx2.BaseTransport):
    """Chooses the system's proxy for each address. httpx would refuse to start over a proxy that it never uses."""

    def __init__(self, is_direct: bool) -> None:
        self._is_direct = is_direct
        self._opened = contextlib.ExitStack()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = None if self._is_direct else _proxy_for(request.url)
        transport = self._opened.enter_context(httpx2.HTTPTransport(verify=_tls_context(), proxy=proxy))
        return transport.handle_request(request)

    def close(self) -> None:
        self._opened.close()


def _proxy_for(url: httpx2.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    scheme, _, address = proxy.rpartition("://")
    # GNOME writes plain "socks" for a SOCKS5 proxy.
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme.lower())
    if scheme not in ("http", "https", "socks5", "socks5h"):
        raise TransferError(Message("the proxy is of the kind {scheme}, not HTTP or SOCKS5", scheme=scheme), False)
    return f"{scheme}://{address}"


def _first_byte(answer: Answer) -> int:
    status = answer.status
    if status == 200 and answer.media_type == "text/html":
        raise TransferError(Message("it answered with a web page; the network may want you to sign in"), may_pass=False)
    if status == 200:
        return 0
    if status == 206 and (span := re.match(r"bytes (\d+)-", answer.headers.get("Content-Range", ""))):
        return int(span[1])
    if status in (401, 403):
        reason = Message("the server refused access (HTTP {status})", status=status)
    elif status == 404:
        reason = Message("the server does not have it (HTTP 404)")
    else:
        reason = Message("the server answered HTTP {status}", status=status)
    raise TransferError(reason, status in _PASSING_STATUSES, status, asked_wait_s(answer.headers))


def asked_wait_s(headers: httpx2.Headers) -> float:
    """Returns the wait that a server asks for: in Retry-After (RFC 9110), or in the Hugging Face hub's RateLimit."""
    asked = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}", asked):
        return int(asked)
    if until := _moment_of(asked):
        # By the server's own clock, since this computer's may be wrong.
        return max(0, until - (_moment_of(headers.get("Date", "")) or time.time()))
    spent = re.search(r"\br\s*=\s*0\s*;\s*t\s*=\s*([0-9]{1,9})", headers.get("RateLimit", ""))
    return int(spent[1]) if spent else 0


def _moment_of(date: str) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        if parts := email.utils.parsedate_tz(date):
            return email.utils.mktime_tz(parts)
    return None


def _explained(error: Exception) -> TransferError:
    if _is_caused_by(error, ssl.SSLCertVerificationError):
        return TransferError(Message("the server's certificate is not trusted"), may_pass=False)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        kind = NoAnswerError if isinstance(error, httpx2.ConnectTimeout) else TransferError
        return kind(Message("the server cannot be reached"))
    if isinstance(error, httpx2.TimeoutException):
        return TransferError(Message("the server stopped sending"))
    if isinstance(error, httpx2.NetworkError | httpx2.RemoteProtocolError):
        return TransferError(Message("the connection was cut off"))
    detail = " ".join(str(error).split()) or type(error).__name__
    return TransferError(Message("the request failed ({detail})", detail=detail), may_pass=False)


def _is_caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None
