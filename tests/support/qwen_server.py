"""A speech server on the loopback interface with the habits of qwentts.cpp's, which hums and fails on request.

Like it, this one ignores the speed, forgets its voices when it restarts, and answers a stream that fails with 200 and
no sound.
"""

import base64
import http.server
import io
import json
import threading

import numpy as np
import pytest
import soundfile

from hwamei.text.scripts import is_han

RATE_HZ = 24_000
CHARACTER_S = 0.05


def hum(text, rate_hz=RATE_HZ):
    """Like speech, it takes longer over a Chinese character and dies away at its end."""
    duration_s = sum(CHARACTER_S * (3 if is_han(character) else 1) for character in text)
    time_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    return np.where(time_s < duration_s - 0.02, 0.14, 0.02) * np.cos(2 * np.pi * 200 * time_s)


def pcm(samples):
    return np.round(samples * 2**15).astype("<i2").tobytes()


def sound_file(samples, rate_hz=RATE_HZ, kind="WAV"):
    content = io.BytesIO()
    soundfile.write(content, samples, rate_hz, format=kind)
    return content.getvalue()


class QwenServer(http.server.ThreadingHTTPServer):
    """With `speakers` it has a CustomVoice model, and without them a Base model, which clones."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.speakers = []
        self.registered = {}
        self.key = ""
        self.routes = {}
        """By path: a status, headers and a body that take the place of the usual answer."""
        self.faults = []
        """Each speech request takes the next: a name, sound to stream, or an answer as in `routes`."""
        self.unknown_fields = set()
        self.requests = []
        self.stalled = threading.Event()
        self.hung_up_on = threading.Event()

    def bodies(self, route):
        return [body for path, body in self.requests if path == f"/v1/audio/{route}" and body]

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        server, length = self.server, int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length)) if length else None
        server.requests.append((self.path, body))
        if self.headers.get("Authorization", "") != (server.key and f"Bearer {server.key}"):
            self._refuse(401, f"Incorrect key: {self.headers['Authorization']}")
        elif self.path in server.routes:
            self._answer(*server.routes[self.path])
        elif self.path == "/v1/models":
            self._json(200, {"object": "list", "data": [{"id": "qwen-talker.gguf", "owned_by": "local"}]})
        elif self.path == "/v1/audio/voices" and body:
            self._register(body)
        elif self.path == "/v1/audio/voices":
            kinds = dict.fromkeys(server.speakers, "speaker") | dict.fromkeys(server.registered, "registered")
            self._json(200, {"voices": [{"name": name, "kind": kind} for name, kind in kinds.items()]})
        elif self.path == "/v1/audio/speech":
            self._speak(body, server.faults.pop(0) if server.faults else None)
        else:
            self._answer(404, {}, b"")

    def do_POST(self):
        self.do_GET()

    def do_DELETE(self):
        server, name = self.server, self.path.removeprefix("/v1/audio/voices/")
        server.requests.append((self.path, None))
        if self.path in server.routes:
            self._answer(*server.routes[self.path])
        elif server.registered.pop(name, None):
            self._json(200, {"status": "deleted"})
        else:
            self._refuse(404, "no such voice")

    def _register(self, body):
        if self.server.speakers:
            self._refuse(400, "only base models take a voice")
        else:
            self.server.registered[body["name"]] = soundfile.info(io.BytesIO(base64.b64decode(body["wav_b64"])))
            self._json(200, {"name": body["name"], "status": "registered"})

    def _speak(self, body, fault):
        server, voice = self.server, body.get("voice")
        is_unknown = voice and voice not in (*server.speakers, *server.registered)
        if isinstance(fault, tuple):
            self._answer(*fault)
        elif fault == "no answer":
            self._stall()
        elif unknown := server.unknown_fields & body.keys():
            self._refuse(400, f"Unrecognized argument: {min(unknown)}")
        elif not body["input"]:
            self._refuse(400, "no input")
        elif body["response_format"] == "pcm":
            self._stream(b"" if is_unknown else pcm(hum(body["input"])), fault)
        elif is_unknown:
            self._refuse(400, f"unknown voice '{voice}'")
        else:
            self._answer(200, {"Content-Type": "audio/wav"}, sound_file(hum(body["input"])))

    def _stream(self, data, fault):
        if isinstance(fault, bytes):
            data, fault = fault, None
        self._head(200, {"Content-Type": "audio/pcm", "Transfer-Encoding": "chunked"})
        data = data[
            : {
                "cut": len(data) // 2,
                "stall": len(data) // 2,
                "ends early": 4_800,
                "ends late": len(data) // 10 * 8,
            }.get(fault)
        ]
        while True:
            # An odd size, so that samples are split between chunks.
            for start in range(0, len(data), 3_841):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(data[start : start + 3_841]), data[start : start + 3_841]))
            if fault != "endless":
                break
        if fault == "stall":
            self._stall()
        elif fault != "cut":
            self.wfile.write(b"0\r\n\r\n")

    def _stall(self):
        self.server.stalled.set()
        try:
            self.rfile.read(1)
        finally:
            self.server.hung_up_on.set()

    def _refuse(self, status, message):
        self._json(status, {"error": {"message": message, "type": "invalid_request_error"}})

    def _json(self, status, fields):
        self._answer(status, {"Content-Type": "application/json"}, json.dumps(fields).encode())

    def _answer(self, status, headers, body):
        self._head(status, {"Content-Length": len(body), **headers})
        self.wfile.write(body)

    def _head(self, status, headers):
        self.send_response_only(status)
        for name, value in {**headers, "Connection": "close"}.items():
            self.send_header(name, str(value))
        self.end_headers()


@pytest.fixture
def qwen(monkeypatch):
    monkeypatch.setattr("hwamei.engines.remote.client.BUSY_WAITS_S", (0.01, 0.01))
    with QwenServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
