"""With no key, the server answers only its own account. Every call goes to this test's own server, on loopback."""

import contextlib
import http.client
import json
import os
import socket
import sys

import psutil
import pytest

from hwamei.server import peers
from hwamei.voices.voice import VoiceSettings
from support.wine import wine_lacks

NOBODY = 65534
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's tables of sockets")


@pytest.fixture
def as_stranger(monkeypatch):
    """Gives a function that calls from another uid. Without root, the server is told that its own uid is another."""

    def as_stranger(served, method, path, headers=None):
        if (uid := os.geteuid()) == 0:
            os.seteuid(NOBODY)
            try:
                line = socket.socket()
            finally:
                os.seteuid(0)
        else:
            line = socket.socket()
        with line, monkeypatch.context() as patch:
            if uid:
                patch.setattr(os, "geteuid", lambda: uid + 1)
            line.settimeout(60)
            line.connect(("127.0.0.1", served.port))
            connection = http.client.HTTPConnection("127.0.0.1", served.port)
            connection.sock = line
            connection.request(method, path, json.dumps({"input": "Hello."}), headers or {})
            with connection.getresponse() as reply:
                return reply.status, reply.read()

    return as_stranger


@pytest.fixture
def connected():
    """Both ends of a connection, as the caller's socket has them, and that socket."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as line:
        yield line.getsockname(), line.getpeername(), line


@linux_only
def test_another_account_gets_nothing(served, as_stranger, tone_engine):
    voice = served.studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1}), "en")
    for route in (
        "POST /v1/audio/speech",
        "GET /v1/audio/voices",
        "POST /v1/audio/voices",
        "DELETE /v1/audio/voices/Mine",
    ):
        status, body = as_stranger(served, *route.split())
        assert (status, json.loads(body)["error"]["code"]) == (403, "account_not_allowed")
    assert (tone_engine.sentences, served.studio.voices.scan().voices) == ([], (voice,))
    assert served.speech().status == 200


@linux_only
def test_a_key_lets_another_account_in(tone_engine, serve, as_stranger):
    served = serve("sesame")
    assert as_stranger(served, "POST", "/v1/audio/speech")[0] == 401
    assert as_stranger(served, "POST", "/v1/audio/speech", {"Authorization": "Bearer sesame"})[0] == 200


@linux_only
@pytest.mark.parametrize("path", ["/v1/audio/voices", "/v1/audio/voices/hwamei"])
def test_the_open_lists_keep_the_owners_voices_from_strangers(tone_engine, serve, as_stranger, path):
    served = serve("sesame")
    served.studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1}), "en")
    status, body = as_stranger(served, "GET", path)
    assert (status, b"tone_en" in body, b"Mine" in body) == (200, True, False)
    assert b"Mine" in as_stranger(served, "GET", path, {"Authorization": "Bearer sesame"})[1]
    assert b"Mine" in served.request("GET", path).content


def test_a_caller_that_has_closed_its_socket_is_nobody(connected):
    local, remote, line = connected
    assert peers.is_own_socket(local, remote)
    line.close()
    assert not peers.is_own_socket(local, remote)


def test_the_owner_is_known_through_an_ipv6_socket():
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        try:
            line = stack.enter_context(socket.create_connection(("::ffff:127.0.0.1", listener.getsockname()[1])))
        except OSError:
            pytest.skip("needs sockets that speak both IPv4 and IPv6")
        assert peers.is_own_socket(("127.0.0.1", line.getsockname()[1]), listener.getsockname())


@linux_only
def test_a_system_that_lists_no_sockets_still_serves(tone_engine, serve, monkeypatch):
    monkeypatch.setattr(peers, "_SOCKET_TABLES", ())
    assert serve().speech().status == 200


@pytest.mark.parametrize(
    "lists_all_sockets", [True, pytest.param(False, marks=wine_lacks("a listener's owner"))], ids=["Windows", "macOS"]
)
def test_other_systems_go_by_the_account_of_the_process(connected, monkeypatch, lists_all_sockets):
    def deny(_):
        raise psutil.AccessDenied

    local, remote, _ = connected
    monkeypatch.setattr(psutil, "process_iter", lambda: [psutil.Process()])
    if not lists_all_sockets:
        monkeypatch.setattr(psutil, "net_connections", deny)
    assert peers._is_held_by_own_process(remote, None)
    assert peers._is_held_by_own_process(local, remote)
    names = iter(["me", "another"])
    monkeypatch.setattr(psutil.Process, "username", lambda _: next(names))
    assert not peers._is_held_by_own_process(local, remote)
