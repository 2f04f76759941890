"""Calls a speech server's routes. Every failure is a TransferError whose reason is fit to show."""

import base64
import contextlib
import dataclasses
import json
import re
import time
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from hwamei.engines.remote.connection import Connection, ServerVoice
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.transfer import Answer, Request, TransferError, answer_to, asked_wait_s

REGISTERED_PREFIX = "hwamei-"
BUSY_WAITS_S = (1.0, 3.0)

_LISTING_WAIT_S = 15
_REMOVING_WAIT_S = 5
# A server may first have to load, or even download, what it clones with.
_REGISTERING_WAITS = 5
_WAITS_IN_A_REPLY = 5
_LARGEST_JSON_BYTES = 4_000_000
_LONGEST_NAME_CHARACTERS = 200
_LONGEST_REASON_CHARACTERS = 300
_MOST_VOICES = 1_000
_BUSY = (429, 503)
_NO_ROUTE = (404, 405, 501)
_DENIED = (401, 403)
_OWN_KINDS = ("registered", "recorded", "designed")
_UNLISTED_MODEL = "tts-1"
# OpenAI has no route that lists them, and servers that copy it take the same names.
_UNLISTED_VOICES = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")


class Client:
    """Lists a server's models and voices, uploads and deletes voices, and requests speech."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def survey(self, chosen: str, job: Job) -> Connection:
        """Returns the connection with the server's model and voices. With none chosen, it keeps its model if it can."""
        models = {
            self._printable(entry.get("id")): entry.get("owned_by") for entry in self._listed("models", job) or ()
        }
        models.pop("", None)
        if chosen and models and chosen not in models:
            known = ", ".join(models)[:_LONGEST_REASON_CHARACTERS]
            raise TransferError(Message("it has no model “{name}”, only: {known}", name=chosen, known=known))
        before = self._connection.model
        ranked = sorted(models, key=lambda name: (name != before, "tts" not in name.lower()))
        model = chosen or next(iter(ranked), before or _UNLISTED_MODEL)
        listed, is_hwamei = self._listed("audio/voices", job), models.get(model) == "hwamei"
        # Hwamei's lists need no key, so they do not show that the key is right.
        if is_hwamei or (listed is None and not models):
            self._probe_speech_route(model, job)
        voices = [ServerVoice(name, name) for name in _UNLISTED_VOICES] if listed is None else self._voices(listed)
        return dataclasses.replace(self._connection, model=model, voices=tuple(voices), follows_speed=is_hwamei)

    def has_voice(self, name: str, job: Job) -> bool:
        listed = self._listed("audio/voices", job)
        if listed is None:
            raise _cannot_clone()
        return any(name in (entry.get("name"), entry.get("id")) for entry in listed)

    def register(self, name: str, wav: bytes, transcript: str, wait_s: float, job: Job) -> None:
        """Uploads a recording, which becomes the server's voice of that name."""
        fields = {"name": name, "wav_b64": base64.b64encode(wav).decode()}
        fields |= {"ref_text": transcript} if transcript else {}
        try:
            with self._request("audio/voices", fields, wait_s * _REGISTERING_WAITS, job):
                pass
        except TransferError as error:
            if error.status in _NO_ROUTE:
                raise _cannot_clone() from error
            raise TransferError(Message("it did not take the recording: {reason}", reason=error.reason)) from error

    def unregister(self, name: str, job: Job) -> None:
        """Deletes a voice from the server. One that it does not have counts as deleted."""
        connection, listed = self._connection, self._listed("audio/voices", job, _REMOVING_WAIT_S) or ()
        entry = next((entry for entry in listed if name in (entry.get("name"), entry.get("id"))), {})
        route = f"audio/voices/{quote(self._printable(entry.get('id')) or name, safe='')}"
        # Another Hwamei would keep the voice in its bin.
        route += "?forever=true" if connection.follows_speed else ""
        try:
            with self._request(route, None, _REMOVING_WAIT_S, job, "DELETE"):
                pass
        except TransferError as error:
            if entry or error.status not in _NO_ROUTE:
                raise

    @contextlib.contextmanager
    def speech(self, fields: Mapping[str, object], wait_s: float, largest_bytes: int, job: Job) -> Iterator[Answer]:
        """Requests speech, and yields the answer with its size and its waiting time bounded."""
        with self._request("audio/speech", {"model": self._connection.model, **fields}, wait_s, job) as answer:
            if re.match(r"text/|application/json", answer.media_type):
                said = self._error_text(answer, wait_s)
                raise TransferError(Message("it answered with text in place of sound: {said}", said=said))
            if left_out := self._printable(unquote(answer.headers.get("X-Hwamei-Left-Out", ""))):
                job.notify(Message("The speech server cannot say “{words}”, so that is left out.", words=left_out))
            yield dataclasses.replace(answer, blocks=_bounded(answer.blocks, largest_bytes, wait_s))

    def _probe_speech_route(self, model: str, job: Job) -> None:
        """Checks the key and the speech route with an empty text, which a server refuses once it accepts the key."""
        try:
            with self._request("audio/speech", {"model": model, "input": ""}, _LISTING_WAIT_S, job) as answer:
                is_there = answer.media_type != "text/html"
        except TransferError as error:
            if error.status < 400 or error.status in _DENIED:
                raise
            is_there = error.status not in _NO_ROUTE
        if not is_there:
            raise TransferError(Message("it does not offer OpenAI's speech API at this address"))

    def _listed(self, route: str, job: Job, wait_s: float = _LISTING_WAIT_S) -> list[dict[str, object]] | None:
        """Returns the entries of one of the server's lists, or None if it has no such list."""
        try:
            with self._request(route, None, wait_s, job) as answer:
                found = json.loads(b"".join(_bounded(answer.blocks, _LARGEST_JSON_BYTES, wait_s)))
        except TransferError as error:
            if error.status in _NO_ROUTE:
                return None
            raise
        except (ValueError, RecursionError):
            return None
        entries = found.get("voices", found.get("data")) if isinstance(found, dict) else found
        if not isinstance(entries, list):
            return None
        return [entry if isinstance(entry, dict) else {"id": entry} for entry in entries]

    def _voices(self, listed: list[dict[str, object]]) -> list[ServerVoice]:
        """Returns the voices to offer. The first is the default, so it is never somebody's own voice."""
        stock: dict[str, ServerVoice] = {}
        own: dict[str, ServerVoice] = {}
        for entry in listed:
            voice_id = entry.get("id") or entry.get("name")
            name = self._printable(entry.get("name") or voice_id, _LONGEST_NAME_CHARACTERS)
            is_usable = (
                isinstance(voice_id, str) and voice_id.isprintable() and len(voice_id) <= _LONGEST_NAME_CHARACTERS
            )
            if is_usable and name and not re.fullmatch(f"{REGISTERED_PREFIX}[0-9a-f]{{16}}", name):
                voice = ServerVoice(str(voice_id), name, "zh" if entry.get("language") == "zh" else "en")
                (own if entry.get("kind") in _OWN_KINDS else stock)[voice.id] = voice
        return [*(stock.values() or [ServerVoice("", self._connection.address)]), *own.values()][:_MOST_VOICES]

    @contextlib.contextmanager
    def _request(
        self, route: str, body: Mapping[str, object] | None, wait_s: float, job: Job, method: str = ""
    ) -> Iterator[Answer]:
        """Sends a request, again while the server is busy, and yields a successful answer."""
        connection = self._connection
        headers = self._authorisation() | ({"Content-Type": "application/json"} if body else {})
        content = json.dumps(body).encode() if body else None
        # A redirect or a proxy would take the key and the recording to a place that the user has not named.
        url, is_direct = f"{connection.url}/{route}", connection.is_nearby
        method = method or ("POST" if body else "GET")
        request = Request(url, headers, wait_s, content, follows_redirects=False, is_direct=is_direct, method=method)
        waits_s = list(BUSY_WAITS_S)
        while True:
            with answer_to(request, job) as answer:
                if 200 <= answer.status < 300:
                    yield answer
                    return
                asked_s = asked_wait_s(answer.headers)
                if answer.status not in _BUSY or not waits_s or asked_s > wait_s:
                    raise TransferError(self._refusal(answer, wait_s), status=answer.status)
            job.sleep(max(asked_s, waits_s.pop(0)))

    def _authorisation(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._connection.key}"} if self._connection.key else {}

    def _refusal(self, answer: Answer, wait_s: float) -> Message:
        if answer.status == 401:
            return Message("it refused the key") if self._connection.key else Message("it needs a key")
        if 300 <= answer.status < 400:
            place = self._printable(answer.headers.get("Location"))
            return Message("it has moved to “{address}”; connect to that address if you trust it", address=place)
        if said := self._error_text(answer, wait_s):
            return Message("the server answered HTTP {status}: {said}", status=answer.status, said=said)
        return Message("the server answered HTTP {status}", status=answer.status)

    def _error_text(self, answer: Answer, wait_s: float) -> str:
        said: object = ""
        with contextlib.suppress(TransferError, ValueError, RecursionError):
            said = b"".join(_bounded(answer.blocks, _LARGEST_JSON_BYTES, wait_s)).decode(errors="replace")
            said = json.loads(said)
        for name in ("error", "detail", "message"):
            said = said.get(name, said) if isinstance(said, dict) else said
        return "" if answer.media_type == "text/html" else self._printable(str(said))

    def _printable(self, text: object, longest_characters: int = _LONGEST_REASON_CHARACTERS) -> str:
        """Returns the server's words as one short line, without terminal codes or the key."""
        if not isinstance(text, str):
            return ""
        if key := self._connection.key:
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(key)}(?![A-Za-z0-9])", "…", text)
        return "".join(filter(str.isprintable, " ".join(text.split())))[:longest_characters]


def _bounded(blocks: Iterator[bytes], largest_bytes: int, wait_s: float) -> Iterator[bytes]:
    """Yields a reply's blocks up to a size and a time. The reader's own time, as in a pause, does not count."""
    left_s, asked_at = wait_s * _WAITS_IN_A_REPLY, time.monotonic()
    for block in blocks:
        largest_bytes -= len(block)
        left_s -= time.monotonic() - asked_at
        if largest_bytes < 0:
            raise TransferError(Message("its reply is far too long"))
        if left_s < 0:
            raise TransferError(Message("it sends too slowly"))
        yield block
        asked_at = time.monotonic()


def _cannot_clone() -> TransferError:
    return TransferError(Message("it cannot clone, so choose one of its own voices"))
