"""Decides who may use the server, by its address, the caller's account, the API key and web pages' origins."""

import asyncio
import hashlib
import hmac
import ipaddress
import re
from collections.abc import Awaitable, Callable, Iterable
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from hwamei.errors import InputError, Message
from hwamei.server import peers
from hwamei.server.failures import ApiError

# What Docker and Podman call the machine that runs their containers.
_CONTAINER_HOST_NAMES = ("host.docker.internal", "host.containers.internal")
_PRIVATE_SUFFIXES = (".local", ".internal", ".home.arpa")
_HOST_HEADER = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]*)?", re.ASCII)
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(?:[\w.-]+|\[[0-9a-f:]+\])(?::[0-9]+)?", re.ASCII)


class Access:
    """Checks each request's origin and caller, and raises ApiError to refuse it."""

    def __init__(self, host: str, api_key: str | None, origins: Iterable[str] = ()) -> None:
        if api_key and not re.fullmatch(r"[!-~]+", api_key):
            raise InputError("An API key can hold only ASCII letters, digits and punctuation. Choose another.")
        if not api_key and not is_loopback(host):
            raise InputError(
                "Other machines could reach “{host}”, so it needs an API key. Set HWAMEI_API_KEY or use --api-key.",
                host=host,
            )
        self._key_digest = _digest(api_key) if api_key else None
        self.origins = tuple(map(_checked_origin, origins))
        self._is_owner_only = True

    def listening_on(self, address: peers.Address) -> None:
        """Learns whether callers' accounts can be checked on this system."""
        self._is_owner_only = self._key_digest is None and peers.can_identify_callers(address)

    async def _check_account(self, scope: Scope) -> None:
        """Without a key, refuses a connection from any other account. Root is one: its proxies serve anyone."""
        if self._is_owner_only and not await _is_owner(scope):
            message = Message("Only the account that started this server may use it. For others, set an API key.")
            raise ApiError(HTTPStatus.FORBIDDEN, message, code="account_not_allowed")

    async def check_origin(self, scope: Scope) -> None:
        if any(origin not in self.origins for origin in Headers(scope=scope).getlist("origin")):
            message = Message("Web pages may not use this server. Start it with --allow-origin to let one in.")
            raise ApiError(HTTPStatus.FORBIDDEN, message, code="origin_not_allowed")

    async def check_caller(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        # A page whose own name has been pointed at this machine sends no Origin with a GET, but it sends that name.
        host = _host_name(headers.get("host", ""))
        if self._key_digest is None:
            if not (is_loopback(host) or host in _CONTAINER_HOST_NAMES):
                message = Message("The Host header does not name this machine. Use 127.0.0.1, or set an API key.")
                raise ApiError(HTTPStatus.FORBIDDEN, message, code="host_not_allowed")
            await self._check_account(scope)
            return
        # Open WebUI asks for its lists without the key, so they are open, but hold only the built-in voices.
        is_open_list = scope["method"] == "GET" and _is_private_name(host)
        if self._has_key(headers):
            return
        if not is_open_list:
            raise ApiError(
                HTTPStatus.UNAUTHORIZED,
                Message("The API key is missing or wrong. Send it as “Authorization: Bearer KEY”."),
                code="invalid_api_key",
                headers={"WWW-Authenticate": "Bearer"},
            )
        scope["is_stranger"] = not await _is_owner(scope)

    def _has_key(self, headers: Headers) -> bool:
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if self._key_digest is None or scheme.lower() != "bearer":
            return False
        # Digests are of one length, so not even the key's length shows in the time taken.
        return hmac.compare_digest(_digest(key.strip()), self._key_digest)


async def _is_owner(scope: Scope) -> bool:
    return bool(scope["client"]) and await asyncio.to_thread(peers.is_own_socket, scope["client"], scope["server"])


def guarded(app: ASGIApp, access: Access) -> ASGIApp:
    """Puts the checks around `app`. A named origin's preflight needs no key, and its page can read a refusal."""
    app = _checking(app, access.check_caller)
    if access.origins:
        app = CORSMiddleware(
            app,
            access.origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["x-hwamei-left-out"],
        )
    return _checking(app, access.check_origin)


def _checking(app: ASGIApp, check: Callable[[Scope], Awaitable[None]]) -> ASGIApp:
    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await check(scope)
        except ApiError as error:
            await error.response()(scope, receive, send)
        else:
            await app(scope, receive, send)

    return checked


def is_loopback(host: str) -> bool:
    """Tells a loopback host by its spelling alone, since what any other name resolves to can change."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _is_private_name(host: str) -> bool:
    """Tells whether this is an address, or a name that nobody can register on the internet."""
    return bool(host) and bool(_address(host) or "." not in host or host.endswith(_PRIVATE_SUFFIXES))


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _host_name(header: str) -> str:
    found = _HOST_HEADER.fullmatch(header.lower())
    return (found["address"] or found["name"]) if found else ""


def _checked_origin(typed: str) -> str:
    """Spells an origin as a browser would send it."""
    origin = typed.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InputError("“{origin}” is not one web origin. Write it like http://localhost:8000.", origin=typed)
    return origin.removesuffix({"http": ":80", "https": ":443"}.get(origin.partition(":")[0], ""))


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
