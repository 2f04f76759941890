"""Limits the size and number of requests. Each limit applies before the body is in memory."""

import asyncio
import codecs
import contextlib
from collections.abc import AsyncGenerator, Iterator
from http import HTTPStatus

from fastapi import Request

from hwamei.errors import Message
from hwamei.server.failures import ApiError

MAX_INPUT_CHARACTERS = 4096
# Percent-encoded, a character takes up to 12 bytes, and some proxies allow 4 KiB for all headers.
MAX_LEFT_OUT_CHARACTERS = 200
# Room for the longest input and instructions with every character escaped.
MAX_SPEECH_BODY_BYTES = 128 * 1024
MAX_SPEECH_REQUESTS = 32
MAX_UPLOAD_BYTES = 32 * 1024 * 1024
MAX_UPLOADS = 4
SENDING_STALL_S = 30.0
# A client that plays as it reads empties the network's buffers only now and then.
READING_STALL_S = 300.0


class RequestLimit:
    """Admits a number of requests of one kind at a time. Used only on the event loop, so it needs no lock."""

    def __init__(self, max_requests: int, max_body_bytes: int) -> None:
        self._max_requests = max_requests
        self._max_body_bytes = max_body_bytes
        self.active = 0

    @contextlib.contextmanager
    def admit(self, request: Request) -> Iterator[None]:
        self._check_size(int(request.headers.get("content-length", 0)))
        if self.active >= self._max_requests:
            raise ApiError(
                HTTPStatus.TOO_MANY_REQUESTS,
                Message("The server is busy with {limit} such requests. Try again soon.", limit=self._max_requests),
                code="queue_full",
                headers={"Retry-After": "2"},
            )
        self.active += 1
        try:
            yield
        finally:
            self.active -= 1

    async def pieces(self, request: Request) -> AsyncGenerator[bytes, None]:
        """Yields the body as it arrives, which may be without a declared length."""
        stream, size_bytes = request.stream(), 0
        while True:
            try:
                piece = await asyncio.wait_for(anext(stream, None), SENDING_STALL_S)
            except TimeoutError:
                message = Message("The request stopped arriving. Send it again.")
                raise ApiError(HTTPStatus.REQUEST_TIMEOUT, message, headers={"Connection": "close"}) from None
            if piece is None:
                return
            size_bytes += len(piece)
            self._check_size(size_bytes)
            yield piece

    async def json_body(self, request: Request) -> bytes:
        # Windows tools begin a UTF-8 file with a byte order mark.
        return b"".join([piece async for piece in self.pieces(request)]).removeprefix(codecs.BOM_UTF8)

    def _check_size(self, size_bytes: int) -> None:
        if size_bytes > self._max_body_bytes:
            message = Message("The request is larger than {limit:,} bytes. Send less.", limit=self._max_body_bytes)
            raise ApiError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message, code="request_too_large")
