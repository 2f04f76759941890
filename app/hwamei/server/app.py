"""Assembles the routes, and the checks around them."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route
from starlette.types import ASGIApp

from hwamei.errors import Cancelled, HwameiError, Message
from hwamei.server.access import Access, guarded
from hwamei.server.failures import ApiError
from hwamei.server.speech import SpeechEndpoint
from hwamei.server.voices import voice_routes
from hwamei.server.worker import OnNotice
from hwamei.studio.core import Studio

# A voice's own settings choose its engine, so there is only one model to name.
_MODEL: Mapping[str, object] = {"id": "hwamei", "object": "model", "created": 0, "owned_by": "hwamei"}


def create_app(
    studio: Studio, access: Access, on_notice: OnNotice | None = None, default_voice_id: str = ""
) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    speech = SpeechEndpoint(studio, on_notice, default_voice_id)
    app.router.routes.append(Route("/v1/audio/speech", speech, methods=["POST"]))
    app.include_router(voice_routes(studio, on_notice))

    @app.get("/health")
    async def health() -> dict[str, object]:
        return {"status": "ok", "speaking": speech.limit.active}

    @app.get("/v1/models")
    async def list_models() -> dict[str, object]:
        return {"object": "list", "data": [_MODEL]}

    @app.get("/v1/audio/models")
    async def list_models_for_open_webui() -> dict[str, object]:
        return {"models": [{**_MODEL, "name": "Hwamei"}]}

    for kind in (ApiError, HwameiError, ValidationError, HTTPException, Cancelled, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _error_response)

    return guarded(app, access)


async def _error_response(request: Request, error: Exception) -> Response:
    return _as_api_error(request, error).response()


def _as_api_error(request: Request, error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case HwameiError():
            return ApiError.caused_by(error)
        case ValidationError():
            return ApiError.for_invalid_body(error)
        case HTTPException():
            message = Message(
                "There is no route {method} {path}. Speech is at POST /v1/audio/speech.",
                method=request.method,
                path=request.url.path,
            )
            return ApiError(error.status_code, message, headers=error.headers)
        case Cancelled() | ClientDisconnect():
            return ApiError(HTTPStatus.SERVICE_UNAVAILABLE, Message("The request was stopped."))
    return ApiError(HTTPStatus.INTERNAL_SERVER_ERROR, Message("The server failed unexpectedly. Please report it."))
