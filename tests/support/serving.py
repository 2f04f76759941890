"""A real server on a loopback socket, and clients for it."""

import contextlib
import http.client
import json
import socket
from dataclasses import dataclass, field

import openai
import pytest

from hwamei.server.running import BackgroundServer
from hwamei.studio.core import Studio


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    def json(self):
        return json.loads(self.content)

    def error(self):
        """Checks that the body is OpenAI's."""
        error = self.json()["error"]
        assert error.keys() == {"message", "type", "param", "code"}
        return error


@dataclass
class Served:
    server: BackgroundServer
    studio: Studio
    client: openai.OpenAI
    notices: list = field(default_factory=list)

    @property
    def port(self):
        return int(self.server.url.rpartition(":")[2])

    def request(self, method, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def speech(self, text="Hello there.", headers=None, **fields):
        return self.request("POST", "/v1/audio/speech", {"input": text, **fields}, headers)

    def begin(self, path, body=b"", declared_bytes=None, content_type="application/json"):
        """Sends a request, or only its start, and gives the socket with nothing read."""
        connection = socket.socket()
        connection.settimeout(60)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", self.port))
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: {content_type}\r\n"
        connection.sendall(f"{head}Content-Length: {declared_bytes or len(body)}\r\n\r\n".encode() + body)
        return connection

    def begin_speech(self, text, **fields):
        return self.begin("/v1/audio/speech", json.dumps({"input": text, "response_format": "pcm", **fields}).encode())

    def speaking(self):
        return self.request("GET", "/health").json()["speaking"]


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:

        def serve(api_key=None, **settings):
            studio, notices = Studio(), []
            server = BackgroundServer(studio, port=0, api_key=api_key, on_notice=notices.append, **settings)
            server.start()
            stack.callback(server.stop)
            client = openai.OpenAI(
                base_url=f"{server.url}/v1",
                api_key=api_key or "unused",
                http_client=openai.DefaultHttpxClient(trust_env=False),
            )
            return Served(server, studio, stack.enter_context(client), notices)

        yield serve


@pytest.fixture
def served(tone_engine, serve):
    return serve()
