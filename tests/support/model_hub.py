"""A model hub on the loopback interface that fails on request, and catalogue entries for made-up files."""

import hashlib
import http.server
import re
import threading

import pytest

from hwamei.models.catalogue import Model, ModelFile

REVISION = "0123456789abcdef0123456789abcdef01234567"


def model_of(model_id, contents, engine=""):
    """The catalogue entry for `contents`, which maps each path to its bytes."""
    files = tuple(ModelFile(path, hashlib.sha256(data).hexdigest(), len(data)) for path, data in contents.items())
    return Model(model_id, model_id.title(), engine, f"makers/{model_id}", REVISION, "MIT", files)


class Hub(http.server.ThreadingHTTPServer):
    """Each request takes the next of `faults`, and is served well once they are used up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = []
        self.requests = []
        """The path and the first byte that each one asked for."""
        self.headers = []
        self.speaks_socks = False
        """It is then its own SOCKS5 proxy, and answers nothing else."""
        self.stalled = threading.Event()
        self.released = threading.Event()

    def publish(self, model, contents):
        for path, data in contents.items():
            self.files[f"/{model.repository}/resolve/{model.revision}/{path}"] = data

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(http.server.BaseHTTPRequestHandler):
    def handle(self):
        if self.server.speaks_socks:
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            request = self.rfile.read(10)
            assert request.startswith(b"\5\1\0\1")
            self.wfile.write(b"\5\0" + request[2:])
        super().handle()

    def do_GET(self):
        hub = self.server
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked else 0
        hub.requests.append((self.path, start))
        hub.headers.append(self.headers)
        fault = hub.faults.pop(0) if hub.faults else None
        data = hub.files.get(self.path.removeprefix("/moved"))
        if isinstance(fault, int) or data is None:
            self.send_error(fault or 404)
        elif isinstance(fault, dict):
            self._answer(429, fault, b"")
        elif fault == "redirect":
            self._answer(302, {"Location": f"/moved{self.path}"}, b"")
        elif fault == "sign-in page":
            self._answer(200, {"Content-Type": "text/html"}, b"<html>Welcome to the hotel</html>")
        elif fault == "no answer":
            self._stall()
        elif start >= len(data):
            self.send_error(416)
        else:
            self._send(data, 0 if fault == "no ranges" else start, fault)

    def _send(self, data, start, fault):
        body = {"wrong bytes": data[::-1], "too long": data * 3}.get(fault, data)[start:]
        headers = {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"} if start else {}
        if fault != "ends early":
            headers["Content-Length"] = len(body)
        is_cut = fault in ("cut", "stall", "ends early")
        self._answer(206 if start else 200, headers, body[: len(body) // 2] if is_cut else body)
        if fault == "stall":
            self._stall()

    def _answer(self, status, headers, body):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def _stall(self):
        self.server.stalled.set()
        self.server.released.wait(60)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    for name in ("HF_ENDPOINT", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    for name in ("all_proxy", "http_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr("hwamei.models.download.RECONNECTION_WAITS_S", (0.01,) * 6)
    monkeypatch.setattr("hwamei.models.download.RETRY_WAITS_S", (0.01, 0.01))
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
