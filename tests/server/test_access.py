"""Nothing here listens on or calls any address but loopback: other addresses appear only as text."""

import socket

import openai
import pytest

from hwamei.errors import InputError
from hwamei.server.access import Access
from hwamei.server.running import BackgroundServer
from hwamei.studio.core import Studio
from hwamei.voices.voice import VoiceSettings

KEY = {"Authorization": "Bearer sesame"}
PAGE = "http://localhost:8000"


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::", "[::]", "192.0.2.1", "example.test", "127.0.0.1.example.test"])
@pytest.mark.parametrize("key", [None, ""])
def test_any_address_but_loopback_is_refused_without_a_key_before_a_socket_exists(monkeypatch, host, key):
    monkeypatch.delattr(socket, "socket")
    with pytest.raises(InputError, match="needs an API key"):
        BackgroundServer(Studio(), host, api_key=key)
    assert Access(host, "sesame").origins == ()


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "[::1]", "LocalHost"])
def test_loopback_needs_no_key(host):
    assert host.strip("[]") in BackgroundServer(Studio(), host).url


def test_the_default_address_is_loopback():
    assert BackgroundServer(Studio()).url == "http://127.0.0.1:8880"


def test_a_key_guards_speech_and_changes_but_not_the_lists(tone_engine, serve):
    served = serve("sesame")
    voice = served.studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1}), "en")

    assert served.client.audio.speech.create(model="x", voice="Mine", input="Hello.").content
    for wrong in ("sesam", "sesame2"):
        with pytest.raises(openai.AuthenticationError):
            served.client.with_options(api_key=wrong).audio.speech.create(model="x", voice="Mine", input="Hello.")
    for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": "Bearer sésame"}, {"Authorization": "sesame"}):
        assert served.speech(headers=headers).error()["code"] == "invalid_api_key"
    assert served.request("POST", "/v1/audio/voices", {}).status == 401
    assert served.request("DELETE", f"/v1/audio/voices/{voice.id}").status == 401
    for path in ("/v1/audio/voices", "/v1/audio/models", "/v1/models", "/health"):
        assert served.request("GET", path).status == 200


@pytest.mark.parametrize(
    ("host", "without_key", "list_with_key_set"),
    [
        ("localhost:8880", 200, 200),
        ("[::1]:8880", 200, 200),
        ("host.docker.internal:8880", 200, 200),
        ("192.0.2.1:8880", 403, 200),
        ("desk.local", 403, 200),
        ("page.example.test:8880", 403, 401),
        ("localhost.example.test", 403, 401),
        ("page.example.test@localhost", 403, 401),
    ],
)
def test_a_name_that_a_page_could_point_at_this_machine_gets_nothing(
    tone_engine, serve, host, without_key, list_with_key_set
):
    headers, open_server, locked_server = {"Host": host}, serve(), serve("sesame")
    assert open_server.request("GET", "/v1/audio/voices", headers=headers).status == without_key
    assert open_server.speech(headers=headers).status == without_key
    assert locked_server.request("GET", "/v1/audio/voices", headers=headers).status == list_with_key_set
    assert locked_server.speech(headers=headers | KEY).status == 200


@pytest.mark.parametrize("origin", ["https://page.example.test", "null", "http://localhost:8001", ""])
@pytest.mark.parametrize("allowed", [[], [PAGE]])
def test_no_other_web_page_can_use_or_change_the_voices(tone_engine, serve, origin, allowed):
    served = serve(origins=allowed)
    voice = served.studio.voices.design("Mine", VoiceSettings(blend={"tone_en": 1}), "en")
    headers = {"Origin": origin, "Content-Type": "text/plain"}
    replies = [
        served.speech(headers=headers),
        served.request("GET", "/v1/audio/voices", headers=headers),
        served.request("POST", "/v1/audio/voices", {}, headers),
        served.request("DELETE", f"/v1/audio/voices/{voice.id}", headers=headers),
        served.request("OPTIONS", "/v1/audio/speech", headers=headers | {"Access-Control-Request-Method": "POST"}),
    ]
    assert [(reply.status, reply.headers["access-control-allow-origin"]) for reply in replies] == [(403, None)] * 5
    assert not tone_engine.sentences
    assert served.studio.voices.scan().voices == (voice,)


def test_a_named_origin_passes_the_preflight_and_can_read_replies_and_errors(tone_engine, serve):
    served, page = serve("sesame", origins=[PAGE.upper() + "/"]), {"Origin": PAGE}
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,cache-control"}
    preflight = served.request("OPTIONS", "/v1/audio/speech", headers=page | asked)

    assert "cache-control" in preflight.headers["access-control-allow-headers"]
    replies = [preflight, served.speech(headers=page | KEY), served.speech(headers=page)]
    seen = [(reply.status, reply.headers["access-control-allow-origin"]) for reply in replies]
    assert seen == [(200, PAGE), (200, PAGE), (401, PAGE)]


@pytest.mark.parametrize("origin", ["*", "null", "localhost:8000", "http://*.example.test", "http://a.test/page"])
def test_only_one_whole_origin_can_be_named(origin):
    with pytest.raises(InputError, match="not one web origin"):
        Access("127.0.0.1", None, [origin])
