"""Answers POST /v1/audio/speech."""

import asyncio
import base64
import contextlib
import json
import tempfile
import urllib.parse
from collections.abc import Generator, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal

import numpy as np
from fastapi import Request
from pydantic import BaseModel, Field, model_validator
from starlette.types import Message as AsgiMessage
from starlette.types import Receive, Scope, Send

from hwamei.audio.files.formats import STREAM_FORMATS
from hwamei.errors import Cancelled, HwameiError, InputError, Message
from hwamei.export.stream import EncodedSpeech
from hwamei.server import limits
from hwamei.server.failures import ApiError
from hwamei.server.voice_choice import chosen_voice
from hwamei.server.worker import OnNotice, Worker, worker_for
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import MAX_SEED, SPEED_LIMITS, SpeechOptions
from hwamei.system.storage import storage_errors
from hwamei.text.moods import mood_of_instructions

_SILENCE_S = 0.25
_WAV_HEADER_BYTES = 44
_FILE_PIECE_BYTES = 256 * 1024
_MAX_HELD_BYTES = 16 * 1024 * 1024


class SpeechRequest(BaseModel):
    """The body of a request. Any other field, `model` among them, is accepted and has no effect."""

    input: str
    voice: str = ""
    instructions: str = ""
    response_format: Literal[*STREAM_FORMATS] = "mp3"  # type: ignore[valid-type]
    stream_format: Literal["audio", "sse"] = "audio"
    stream: bool = True
    speed: float = Field(1.0, ge=SPEED_LIMITS[0], le=SPEED_LIMITS[1])
    seed: int = Field(0, ge=0, le=MAX_SEED)
    citations: bool = False
    engine_options: dict[str, int | float | str] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _simplify(cls, fields: Any) -> Any:
        """Null stands for the default, and a voice object for its id."""
        if not isinstance(fields, dict):
            return fields
        given = {name: value for name, value in fields.items() if value is not None}
        if isinstance(voice := given.get("voice"), dict):
            given["voice"] = voice.get("id") or voice.get("name") or voice
        return given


class SpeechEndpoint:
    """Streams speech. As plain ASGI, it decides when the headers leave, and can break off a reply that has begun."""

    def __init__(self, studio: Studio, on_notice: OnNotice | None, default_voice_id: str) -> None:
        self._default_voice_id = default_voice_id
        self._studio = studio
        self._on_notice = on_notice
        self.limit = limits.RequestLimit(limits.MAX_SPEECH_REQUESTS, limits.MAX_SPEECH_BODY_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        http = Request(scope, receive)
        with self.limit.admit(http):
            request = SpeechRequest.model_validate_json(await self.limit.json_body(http))
            if len(request.input) > limits.MAX_INPUT_CHARACTERS:
                message = Message(
                    "The input is longer than {limit:,} characters. Send it in parts.",
                    limit=limits.MAX_INPUT_CHARACTERS,
                )
                raise ApiError(HTTPStatus.BAD_REQUEST, message, param="input", code="string_above_max_length")
            async with worker_for(receive, self._on_notice) as worker:
                await self._reply(request, worker, send)

    async def _reply(self, request: SpeechRequest, worker: Worker, send: Send) -> None:
        # Whatever fails before there is sound gets a status of its own.
        try:
            headers, pieces = await worker.run(lambda: self._begin(request, worker))
        except HwameiError as error:
            raise ApiError.caused_by(error, param="input") from error
        await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers})
        # Returning early closes the connection without the last chunk, which tells any client that speech is missing.
        with contextlib.suppress(TimeoutError, Cancelled):
            try:
                while (piece := await worker.run(lambda: next(pieces, None))) is not None:
                    await _send_body(send, piece)
            except HwameiError as error:
                worker.job.notify(error.message)
                if request.stream_format == "sse":
                    await _send_body(send, _event({"type": "error", **ApiError.caused_by(error, "input").body()}))
            else:
                await _send_body(send, b"", is_last=True)

    def _begin(self, request: SpeechRequest, worker: Worker) -> tuple[list[tuple[bytes, bytes]], Iterator[bytes]]:
        try:
            voice = chosen_voice(self._studio.voices, request.voice, request.input, self._default_voice_id)
        except HwameiError as error:
            raise ApiError.caused_by(error, param="voice") from error
        try:
            options = SpeechOptions(
                voice,
                request.speed,
                request.seed,
                None,
                request.engine_options,
                citations=request.citations,
                mood=mood_of_instructions(request.instructions),
            )
        except HwameiError as error:
            raise ApiError.caused_by(error, param="engine_options" if request.engine_options else "voice") from error
        speech = self._speech(request, options, worker)
        pieces: Iterator[bytes] = worker.cleanups.enter_context(contextlib.closing(speech.pieces()))
        headers = {"cache-control": "no-store", "x-accel-buffering": "no"}
        if left_out := " ".join(self._studio.speech.unspeakable_words(request.input, options)):
            headers["x-hwamei-left-out"] = urllib.parse.quote(left_out[: limits.MAX_LEFT_OUT_CHARACTERS], safe="")
        if request.stream_format == "sse":
            headers["content-type"] = "text/event-stream"
            pieces = _events(pieces, len(request.input))
        else:
            file_name = urllib.parse.quote(f"{voice.name}.{request.response_format}", safe="")
            headers["content-type"] = speech.media_type
            headers["content-disposition"] = f"inline; filename*=UTF-8''{file_name}"
            if not request.stream:
                size_bytes, pieces = _gathered(pieces, request.response_format == "wav", worker)
                headers["content-length"] = str(size_bytes)
        return [(name.encode(), value.encode()) for name, value in headers.items()], pieces

    def _speech(self, request: SpeechRequest, options: SpeechOptions, worker: Worker) -> EncodedSpeech:
        """Begins the speech. A text with no words gives a short silence, as clients send pieces such as `...`."""
        speech = self._studio.speech
        options = speech.for_text(request.input, options)
        try:
            chunks = worker.cleanups.enter_context(contextlib.closing(speech.speak(request.input, options, worker.job)))
            return EncodedSpeech(chunks, request.response_format)
        except InputError:
            if any(word.kind != "mark" for sentence in speech.read(request.input, options) for word in sentence.words):
                raise
        rate_hz = speech.rate_hz(options, worker.job)
        silence = Chunk(np.zeros(round(_SILENCE_S * rate_hz), np.float32), rate_hz, 0.0, 0, 0, is_pause=True)
        return EncodedSpeech([silence], request.response_format)


def _gathered(pieces: Iterator[bytes], is_wav: bool, worker: Worker) -> tuple[int, Iterator[bytes]]:
    """Waits for the whole reply, and returns its length and its pieces. A WAV's header gets the true length."""
    file = worker.cleanups.enter_context(tempfile.SpooledTemporaryFile(_MAX_HELD_BYTES))  # noqa: SIM115
    with storage_errors(Path(tempfile.gettempdir())):
        size_bytes = sum(map(file.write, pieces))
        # The RIFF chunk and the data chunk each state how many bytes follow their size field.
        for field_end in (8, _WAV_HEADER_BYTES) if is_wav else ():
            file.seek(field_end - 4)
            file.write(min(size_bytes - field_end, 0xFFFFFFFF).to_bytes(4, "little"))
        file.seek(0)
    return size_bytes, iter(lambda: file.read(_FILE_PIECE_BYTES), b"")


async def _send_body(send: Send, content: bytes, *, is_last: bool = False) -> None:
    message: AsgiMessage = {"type": "http.response.body", "body": content, "more_body": not is_last}
    await asyncio.wait_for(send(message), limits.READING_STALL_S)


def _events(pieces: Iterator[bytes], characters: int) -> Generator[bytes, None, None]:
    for piece in pieces:
        yield _event({"type": "speech.audio.delta", "audio": base64.b64encode(piece).decode()})
    usage = {"input_tokens": characters, "output_tokens": 0, "total_tokens": characters}
    yield _event({"type": "speech.audio.done", "usage": usage})


def _event(fields: dict[str, object]) -> bytes:
    return f"data: {json.dumps(fields)}\n\n".encode()
