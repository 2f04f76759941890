"""Naming a speech server, and what is kept of it."""

import json
import os
import shutil
from pathlib import Path

import pytest

from hwamei.engines.remote.connection import Connection, ConnectionFile, ServerVoice, checked_url, read_key
from hwamei.errors import InputError
from hwamei.studio.core import Studio
from support.commands import run  # noqa: F401
from support.qwen_server import qwen  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        *(
            (f"{start}192.168.1.20:8080{end}", "http://192.168.1.20:8080/v1")
            for start in ("", " HTTP://")
            for end in ("", "/\n", "/v1", "//v1/", "/v1/audio/speech", "/v1/models", "/health")
        ),
        ("１９２。168。1。20：8080", "http://192.168.1.20:8080/v1"),
        ('"gpu-box"', "http://gpu-box/v1"),
        ("0.0.0.0:8080", "http://127.0.0.1:8080/v1"),
        ("[::1]:8080", "http://[::1]:8080/v1"),
        ("speech.example", "https://speech.example/v1"),
        ("speech.example:8080", "https://speech.example:8080/v1"),
        ("http://speech.example:8080", "http://speech.example:8080/v1"),
        ("https://speech.example/tts/", "https://speech.example/tts/v1"),
        ("https://speech.example/v1beta/openai/audio/speech", "https://speech.example/v1beta/openai"),
    ],
)
def test_an_address_is_understood_as_it_is_typed(typed, url):
    assert checked_url(typed) == checked_url(url) == url


@pytest.mark.parametrize(
    "typed", ["", "http://", "ftp://box", "box:port", "box:99999", "my box", "[::1", "me:sesame@box", "box?key=sesame"]
)
def test_a_bad_address_is_refused_and_not_repeated(typed):
    with pytest.raises(InputError, match="address") as refusal:
        checked_url(typed)
    assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["sk-Open_42=", "sk-Open_42=\r\n", '\n "sk-Open_42=" \r\n\r\n', "Bearer sk-Open_42=\n"]
)
def test_a_key_file_is_read_as_it_is_saved(tmp_path, text, encoding):
    (tmp_path / "key").write_bytes(text.encode(encoding))
    assert read_key(tmp_path / "key") == "sk-Open_42="


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (" \n", "empty"), ("a\nb", "one line"), ("芝麻开门", "ASCII")]
)
def test_a_file_that_holds_no_key_says_why(tmp_path, text, cause):
    (tmp_path / "key").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_key(tmp_path / "key")


def test_format_1_opens_and_is_what_is_written(home):
    fixture = Path(__file__).parents[2] / "fixtures" / "remote-format-1" / "remote.json"
    file = ConnectionFile(Path(shutil.copy(fixture, home)).parent)
    voices = (ServerVoice("vivian", "vivian"),)
    assert file.load() == Connection("http://127.0.0.1:8080/v1", "sesame", "qwen3-tts", voices, window_may_send=True)
    file.save(file.load())
    assert json.loads(file.path.read_bytes()) == json.loads(fixture.read_bytes())
    assert "sesame" not in repr(file.load())


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', '{"format": 1, "url": 3}', '{"format": 2}'])
def test_a_damaged_file_stops_only_this_engine(run, tone_engine, home, content):
    (home / "remote.json").write_text(content)
    assert run("voices").status == 0
    assert run("say", "Hi.", "--engine", "remote", "-o", "a.wav").fails_with("remote.json")


def test_connecting_lists_the_voices_and_says_what_will_be_sent(run, tone_engine, qwen, home, tmp_path):
    qwen.speakers, qwen.key = ["vivian", "hum", "\x1b[31m"], "sesame"
    qwen.registered = {"Ann & <b>": None, "hwamei-0123456789abcdef": None}
    (tmp_path / "key").write_text("sesame\n")
    assert run("say", "Hi.", "--engine", "remote", "-o", "a.wav").fails_with("models connect")
    outcome = run("models", "connect", qwen.url, "--key-file", "key")
    assert "sends that voice's recording" in outcome.out and "sesame" not in outcome.out + outcome.err
    assert os.name == "nt" or (home / "remote.json").stat().st_mode & 0o777 == 0o600
    assert run("models", "connect", f"{qwen.url}/v1/").status == 0, "the key is kept for its address"
    qwen.requests.clear()
    listed = [voice["id"] for voice in json.loads(run("voices", "--json").out) if voice["engine"] == "remote"]
    assert listed == ["remote:vivian", "remote:hum", "remote:Ann & <b>"]
    assert [Studio().voices.find(name).id for name in ("hum", "Vivian")] == ["tone_en", "remote:vivian"]
    assert qwen.url in run("models").out and run("say", "Hi.", "-o", "a.wav").status == 0
    assert not qwen.requests
    assert run("say", "Hi.", "--engine", "remote", "--voice", "hum", "-o", "b.wav").status == 0
    assert qwen.bodies("speech")[0]["voice"] == "hum"
    assert run("models", "disconnect").status == 0
    assert not (home / "remote.json").exists() and "remote" not in run("voices").out


def test_a_failure_to_connect_names_its_cause_and_keeps_the_old_connection(run, qwen, home, tmp_path):
    qwen.key = "sesame"
    (tmp_path / "key").write_text("sesame")
    assert run("models", "connect", qwen.url).fails_with("needs a key")
    run("models", "connect", qwen.url, "--key-file", "key")
    stored = (home / "remote.json").read_bytes()
    assert run("models", "connect", qwen.url, "--model", "large").fails_with("only: qwen-talker.gguf")
    assert run("models", "connect", f"{qwen.url}/other").fails_with("needs a key"), "the key stays with its address"
    assert run("models", "connect", f"{qwen.url}/other", "--key-file", "key").fails_with("does not offer")
    qwen.routes["/v1/models"] = 307, {"Location": f"{qwen.url}/moved"}, b""
    assert run("models", "connect", qwen.url).fails_with("has moved")
    assert "/moved" not in dict(qwen.requests)
    assert (home / "remote.json").read_bytes() == stored


@pytest.mark.parametrize(
    ("listing", "first"),
    [
        ((200, {}, b'{"voices": ["af_sky", 3, null]}'), "remote:af_sky"),
        ((200, {}, b'{"data": [{"id": "a", "kind": "recorded"}, {"id": "b", "name": "Bo"}]}'), "remote:b"),
        ((200, {}, b'{"voices": []}'), "remote:"),
        ((404, {}, b""), "remote:alloy"),
    ],
)
def test_other_servers_list_their_voices_in_other_ways(run, qwen, listing, first):
    qwen.routes["/v1/audio/voices"] = listing
    run("models", "connect", qwen.url)
    assert Studio().voices.default("Hello.", "remote").id == first


def test_the_chosen_model_is_kept_for_as_long_as_the_server_has_it(run, qwen):
    qwen.routes["/v1/models"] = 200, {}, b'{"data": [{"id": "chat"}, {"id": "small-tts"}, {"id": "large"}]}'
    assert "model small-tts" in run("models", "connect", qwen.url).out
    run("models", "connect", qwen.url, "--model", "large")
    assert "model large" in run("models", "connect", qwen.url).out
    qwen.routes.clear()
    assert "model qwen-talker.gguf" in run("models", "connect", qwen.url).out
