"""Many clients, clients that leave or stall, and the limits."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hwamei.errors import InputError
from hwamei.server import limits
from hwamei.server.running import BackgroundServer
from support.commands import wait_until
from support.decoded import decoded, is_same_sound, joined
from support.speaking import speak

LONG_TEXT = "One two three four. " * 200
SPEECH, VOICES = "/v1/audio/speech", "/v1/audio/voices"


def status_of(connection):
    return int(connection.recv(12).split()[1])


def request_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("request")]


def test_eight_clients_at_once_each_get_their_own_speech(served):
    texts = [f"{'word ' * count}ends. And again." for count in range(1, 9)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda text: served.speech(text, response_format="flac"), texts))
    for text, reply in zip(texts, replies, strict=True):
        assert is_same_sound(decoded(reply.content), joined(speak(served.studio, text)))


def test_a_client_that_leaves_stops_its_work(served, tone_engine):
    with served.begin_speech("On forever. Never said.") as connection:
        assert status_of(connection) == 200
    wait_until(lambda: served.speaking() == 0 and not request_threads())
    assert len(tone_engine.sentences) == 1


def test_a_client_that_leaves_before_the_first_sound_stops_its_work(served, tone_engine, monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(tone_engine, "speak", lambda *given: started.set() or given[-1].sleep(200))
    with served.begin_speech("Hello."):
        assert started.wait(60)
    wait_until(lambda: served.speaking() == 0 and not request_threads())


def test_a_client_that_stalls_holds_up_nobody_and_its_speech_is_not_piled_up(served, tone_engine):
    def has_come_to_rest():
        before = tone_engine.blocks_made
        assert served.speech("Hello.").status == 200
        return tone_engine.blocks_made == before + 1

    with served.begin_speech(LONG_TEXT, speed=0.5) as connection:
        assert status_of(connection) == 200
        wait_until(lambda: all(has_come_to_rest() for _ in range(5)))
        assert served.speaking() == 1
        assert sum(sentence.text != "Hello." for sentence in tone_engine.sentences) < 150


def test_stalled_clients_are_dropped_in_the_end(served, monkeypatch):
    monkeypatch.setattr(limits, "READING_STALL_S", 0.2)
    monkeypatch.setattr(limits, "SENDING_STALL_S", 0.2)
    with served.begin_speech(LONG_TEXT, speed=0.5) as reader, served.begin(SPEECH, b"{", 100) as sender:
        assert (status_of(reader), status_of(sender)) == (200, 408)
        wait_until(lambda: served.speaking() == 0)


def test_a_full_queue_refuses_at_once_and_recovers(served):
    with contextlib.ExitStack() as stack:
        for _ in range(limits.MAX_SPEECH_REQUESTS):
            stack.enter_context(served.begin(SPEECH, b"{", 100))
        wait_until(lambda: served.speaking() == limits.MAX_SPEECH_REQUESTS)
        with served.begin(SPEECH, b"", 100) as bodiless:
            assert status_of(bodiless) == 429
        reply = served.speech()
        assert (reply.error()["code"], reply.headers["retry-after"]) == ("queue_full", "2")
    wait_until(lambda: served.speaking() == 0)
    assert served.speech().status == 200


@pytest.mark.parametrize(("path", "limit"), [(SPEECH, limits.MAX_SPEECH_BODY_BYTES), (VOICES, limits.MAX_UPLOAD_BYTES)])
def test_a_body_that_is_too_large_is_refused_before_it_is_sent(served, path, limit):
    with served.begin(path, b"", limit + 1) as connection:
        assert status_of(connection) == 413


def test_a_body_of_undeclared_length_is_held_to_the_limit(tone_engine, serve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 100_000)
    served = serve()
    part = b'--x\r\nContent-Disposition: form-data; name="audio_sample"; filename="a"\r\n\r\n'
    for path, headers in [(SPEECH, {}), (VOICES, {}), (VOICES, {"Content-Type": "multipart/form-data; boundary=x"})]:
        reply = served.request("POST", path, iter([part, *[b" " * 50_000] * 4]), headers)
        assert (reply.status, reply.error()["code"]) == (413, "request_too_large")


def test_the_longest_input_fits_the_body_limit_however_it_is_escaped(served):
    text = "Hi. " + "😀" * (limits.MAX_INPUT_CHARACTERS - 4)
    with served.begin_speech(text, instructions=text) as connection:
        assert status_of(connection) == 200


def test_stopping_ends_the_work_and_frees_the_port(served, tone_engine):
    with served.begin_speech("On forever. Never said.") as connection:
        assert status_of(connection) == 200
        served.server.stop()
        wait_until(lambda: not request_threads() and "server" not in [thread.name for thread in threading.enumerate()])
    assert len(tone_engine.sentences) == 1
    served.server.start()
    assert served.speech().status == 200


def test_a_port_that_is_taken_is_explained(served):
    with pytest.raises(InputError, match=f"{served.port}.*another port"):
        BackgroundServer(served.studio, port=served.port).start()
    with pytest.raises(InputError, match="0 to 65535"):
        BackgroundServer(served.studio, port=70_000).start()


def test_it_runs_with_no_standard_streams(tone_engine, serve, monkeypatch):
    with monkeypatch.context() as windowed:
        windowed.setattr(sys, "stdout", None)
        windowed.setattr(sys, "stderr", None)
        status = serve().speech().status
    assert status == 200
