"""The routes that list, create and delete voices."""

import base64
import binascii
import contextlib
import io
import shutil
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from hwamei.errors import InputError, Message, UnknownVoiceError
from hwamei.job import Job
from hwamei.server import limits
from hwamei.server.failures import ApiError
from hwamei.server.worker import OnNotice, worker_for
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import is_refined
from hwamei.system import storage
from hwamei.voices.voice import Voice

_MAX_FORM_FIELDS = 16


@dataclass(frozen=True)
class _Upload:
    name: str
    transcript: str | None
    audio: BinaryIO


class _JsonUpload(BaseModel):
    """The form that qwentts.cpp's clients send."""

    name: str
    wav_b64: str
    ref_text: str | None = None


class _Deletion(BaseModel):
    forever: bool = False


def voice_routes(studio: Studio, on_notice: OnNotice | None) -> APIRouter:
    router = APIRouter()
    limit = limits.RequestLimit(limits.MAX_UPLOADS, limits.MAX_UPLOAD_BYTES)

    def listed(request: Request) -> list[Voice]:
        return [voice for voice in studio.voices.all() if voice.kind == "builtin" or not request.get("is_stranger")]

    @router.get("/v1/audio/voices")
    def list_voices(request: Request) -> dict[str, object]:
        return {"voices": [_described(voice) for voice in listed(request)]}

    @router.get("/v1/audio/voices/{model}")
    def list_voices_for_sillytavern(request: Request) -> dict[str, object]:
        return {"voices": [{"value": voice.id, "label": voice.name} for voice in listed(request)]}

    @router.post("/v1/audio/voices")
    async def create_voice(request: Request) -> dict[str, object]:
        notices: list[Message] = []

        def note(notice: Message) -> None:
            notices.append(notice)
            if on_notice:
                on_notice(notice)

        with limit.admit(request):
            async with _upload(request, limit) as upload, worker_for(request.receive, note) as worker:
                voice = await worker.run(lambda: _clone(studio, upload, worker.job))
        return {**_described(voice), "notices": [str(notice) for notice in notices]}

    @router.delete("/v1/audio/voices/{name:path}")
    def delete_voice(name: str, request: Request) -> dict[str, object]:
        forever = _Deletion.model_validate(dict(request.query_params)).forever
        try:
            voice_id = studio.voices.id_to_delete(name, forever=forever)
            studio.voices.delete(voice_id, forever=forever, job=Job(on_notice=on_notice))
        except UnknownVoiceError as error:
            raise ApiError(HTTPStatus.NOT_FOUND, error.message, param="voice") from error
        return {"object": "audio.voice", "id": voice_id, "deleted": True, "status": "deleted"}

    return router


def _described(voice: Voice) -> dict[str, object]:
    created_at = 0
    with contextlib.suppress(ValueError, OverflowError, OSError):
        created_at = int(datetime.fromisoformat(voice.created).timestamp())
    return {
        "object": "audio.voice",
        "type": "audio_sample",
        "id": voice.id,
        "name": voice.name,
        "title": voice.title,
        "kind": voice.kind,
        "language": voice.language,
        "refined": is_refined(voice),
        "created_at": created_at,
    }


@contextlib.asynccontextmanager
async def _upload(request: Request, limit: limits.RequestLimit) -> AsyncIterator[_Upload]:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        yield _from_json(await limit.json_body(request))
        return
    parser = MultiPartParser(request.headers, limit.pieces(request), max_files=2, max_fields=_MAX_FORM_FIELDS)
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError) as error:
        raise InputError("The form cannot be read. Send name and audio_sample as multipart/form-data.") from error
    try:
        name, transcript, audio = form.get("name"), form.get("transcript"), form.get("audio_sample")
        if not isinstance(name, str):
            raise ApiError(HTTPStatus.BAD_REQUEST, Message("A voice needs a name."), param="name")
        if not isinstance(audio, UploadFile):
            message = Message("Send the recording as a file in the field audio_sample.")
            raise ApiError(HTTPStatus.BAD_REQUEST, message, param="audio_sample")
        yield _Upload(name, transcript if isinstance(transcript, str) and transcript else None, audio.file)
    finally:
        await form.close()


def _from_json(body: bytes) -> _Upload:
    fields = _JsonUpload.model_validate_json(body)
    try:
        audio = base64.b64decode(fields.wav_b64.rpartition(",")[2])
    except (binascii.Error, ValueError) as error:
        raise ApiError(HTTPStatus.BAD_REQUEST, Message("The recording is not Base64."), param="wav_b64") from error
    return _Upload(fields.name, fields.ref_text or None, io.BytesIO(audio))


def _clone(studio: Studio, upload: _Upload, job: Job) -> Voice:
    """The client's file name is never used. The content tells the format."""
    folder = storage.draft_path(Path(tempfile.gettempdir()))
    try:
        with storage.storage_errors(folder.parent):
            storage.clear_leftovers(folder.parent)
            folder.mkdir(mode=0o700)
            with (folder / "audio_sample").open("wb") as file:
                shutil.copyfileobj(upload.audio, file)
        return studio.cloning.clone(folder / "audio_sample", upload.name, transcript=upload.transcript, job=job)
    finally:
        storage.remove(folder)
