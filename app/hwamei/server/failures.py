"""Puts every refusal and failure into OpenAI's error body."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi.responses import JSONResponse
from pydantic import ValidationError

from hwamei.errors import HwameiError, InputError, Message


class ApiError(Exception):
    """A refusal or failure, with its HTTP status."""

    def __init__(
        self,
        status: int,
        message: Message,
        *,
        param: str | None = None,
        code: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message.template)
        self.status = status
        self.message = message
        self.param = param
        self.code = code
        self.headers = headers or {}

    @classmethod
    def caused_by(cls, error: HwameiError, param: str | None = None) -> "ApiError":
        if isinstance(error, InputError):
            return cls(HTTPStatus.BAD_REQUEST, error.message, param=param)
        return cls(HTTPStatus.INTERNAL_SERVER_ERROR, error.message)

    @classmethod
    def for_invalid_body(cls, error: ValidationError) -> "ApiError":
        fault = error.errors()[0]
        if not fault["loc"]:
            return cls(HTTPStatus.BAD_REQUEST, Message("The body must be a JSON object in UTF-8."))
        field = str(fault["loc"][0])
        return cls(HTTPStatus.BAD_REQUEST, Message("{name}: {problem}", name=field, problem=fault["msg"]), param=field)

    def body(self) -> dict[str, object]:
        kind = "server_error" if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR else "invalid_request_error"
        # A message may quote a name or a path that UTF-8 cannot hold.
        message = str(self.message).encode(errors="replace").decode()
        return {"error": {"message": message, "type": kind, "param": self.param, "code": self.code}}

    def response(self) -> JSONResponse:
        # OpenAI's clients repeat a failed request twice unless they are told that it is of no use.
        may_retry = self.status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
        return JSONResponse(self.body(), self.status, {"x-should-retry": str(may_retry).lower(), **self.headers})
