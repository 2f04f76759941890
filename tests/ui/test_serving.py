"""The window's own server."""

import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

from support.window import wait


def test_the_window_tells_of_words_that_its_server_left_out(app):
    session = app.session
    session.services.preferences.change(server_enabled=True, server_port=free_port())
    wait(lambda: session.serving.url)
    connection = HTTPConnection(urlsplit(session.serving.url).netloc, timeout=60)
    connection.request("POST", "/v1/audio/speech", json.dumps({"input": "Hi. Say привет."}))
    assert connection.getresponse().read()
    connection.close()
    app.told("привет")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
