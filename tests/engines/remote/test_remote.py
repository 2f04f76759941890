"""Speaking through a fake of qwentts.cpp's server, and through Hwamei's own."""

import dataclasses
import json
import threading
import zipfile

import numpy as np
import pytest

from hwamei.errors import Cancelled, EngineError, InputError, ModelError
from hwamei.job import Job
from hwamei.server.running import BackgroundServer
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.cache import SentenceCache
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.voices.voice import VoiceSettings
from support.commands import run  # noqa: F401
from support.made_speech import made_speech
from support.qwen_server import RATE_HZ, hum, pcm, qwen, sound_file  # noqa: F401
from support.speaking import speak

# ruff: noqa: F811

TEXT = "Please close the garden gate."
TRANSCRIPT = "It was 10 already. 我们走吧。"


@pytest.fixture
def studio(tone_engine, qwen):
    studio = Studio()
    studio.models.remote.connect(qwen.url, None, None, Job())
    return studio


def cloned(studio):
    return studio.cloning.clone(made_speech(5), "Me", transcript=TRANSCRIPT, engine="remote")


def sound(studio, text=TEXT, voice=None, **choices):
    chunks = speak(studio, text, voice, engine="remote", **choices)
    return np.concatenate([chunk.samples for chunk in chunks if not chunk.is_pause])


def test_the_sound_is_the_servers_and_nothing_unasked_is_sent(studio, qwen):
    np.testing.assert_allclose(sound(studio), hum(TEXT), atol=1e-4)
    assert qwen.bodies("speech") == [{"model": "qwen-talker.gguf", "input": TEXT, "response_format": "pcm", "seed": 0}]


def test_the_choices_are_passed_on_and_the_speed_is_applied_here(studio, qwen):
    options = {"description": " 用四川话说\n", "language": "fr", "temperature": "0", "top_k": 5}
    samples = sound(studio, "Il reste 25 places à Noël.", seed=7, speed=2, options=options)
    (body,) = qwen.bodies("speech")
    expected = {"instructions": "用四川话说", "language": "French", "temperature": 0, "top_k": 5, "seed": 7}
    assert body.items() >= {**expected, "input": "Il reste 25 places à Noël."}.items() and "speed" not in body
    assert len(samples) == pytest.approx(len(hum(body["input"])) / 2, rel=0.03)
    with pytest.raises(InputError, match="at most 1000"):
        sound(studio, options={"description": "a" * 1_001})


@pytest.mark.parametrize(
    ("text", "sent"),
    [("I have 2 cats.", "I have two cats."), ("我有2只猫。", "我有两只猫。")]
    + [(text, text) for text in ("人々はコーヒーを2杯飲む。", "У меня 2 кошки.", "고양이 2마리가 있어요.")],
)
def test_no_word_is_left_out(studio, qwen, text, sent):
    notices = []
    sound(studio, text, job=Job(on_notice=notices.append))
    assert [body["input"] for body in qwen.bodies("speech")] == [sent] and not notices


def test_fields_that_the_server_refuses_are_left_out_with_one_notice(studio, qwen):
    qwen.unknown_fields, notices = {"seed", "top_k"}, []
    sound(studio, "One. Two.", options={"top_k": 5, "top_p": 0.5}, job=Job(on_notice=notices.append))
    bodies = qwen.bodies("speech")
    assert len(bodies) == 4 and bodies[-1]["top_p"] == 0.5
    assert [str(notice).rpartition(": ")[2] for notice in notices] == ["top_k"]


def test_a_recorded_voice_is_registered_when_it_speaks_and_again_after_a_restart(studio, qwen):
    voice = cloned(studio)
    assert not qwen.registered
    sound(studio, voice=voice)
    sound(Studio(), voice=voice)
    ((name, wav),) = qwen.registered.items()
    assert (wav.samplerate, wav.channels) == (RATE_HZ, 1) and wav.duration > 3
    assert [body["ref_text"] for body in qwen.bodies("voices")] == [TRANSCRIPT]
    qwen.registered.clear()
    assert len(sound(studio, voice=voice)) == len(hum(TEXT))
    assert list(qwen.registered) == [name] == list({body["voice"] for body in qwen.bodies("speech")})


def test_a_server_that_cannot_clone_says_so(studio, qwen):
    voice, qwen.speakers = cloned(studio), ["vivian"]
    with pytest.raises(EngineError, match=r"did not take the recording.*only base models"):
        sound(studio, voice=voice)
    qwen.routes["/v1/audio/voices"] = 404, {}, b""
    with pytest.raises(EngineError, match="cannot clone"):
        sound(studio, voice=voice)
    assert len(qwen.bodies("voices")) == 1


def test_the_reason_for_an_empty_stream_is_found_out(studio):
    with pytest.raises(EngineError, match="unknown voice 'gone'"):
        sound(studio, voice=studio.voices.find("remote:gone"))


def test_a_designed_voice_keeps_its_description(studio, qwen):
    settings = VoiceSettings("remote", {"description": "an old sailor"}, blend={"remote:": 1})
    sound(studio, voice=studio.voices.design("Captain", settings, "en"))
    assert qwen.bodies("speech")[0]["instructions"] == "an old sailor"


JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("faults", "reason"),
    [
        (["cut"] * 3, "cut off"),
        (["ends early"] * 3, "stopped after 0.1 s"),
        (["endless"], "far too long"),
        (["no answer"], "stopped sending"),
        ([(200, {}, bytes(48_000))] * 2, "no sound"),
        ([(200, {}, sound_file(hum(TEXT))[:-9_000])] * 3, "cut off"),
        ([(200, {}, b"RIFF\0\0\0\0 and no more")], "cannot be read as sound"),
        ([(200, JSON, b'{"detail": "Quota used up"}')], "in place of sound: Quota used up"),
        ([(502, JSON, b'{"error": {"message": "No {memory}\\u001b\\n left"}}')], "HTTP 502: No {memory} left"),
        ([(429, {}, b"")] * 3, "HTTP 429"),
        ([(503, {"Retry-After": 3_600}, b"")], "HTTP 503"),
    ],
)
def test_a_failure_names_the_sentence_and_the_cause(studio, qwen, faults, reason):
    qwen.faults = list(faults)
    with pytest.raises(EngineError) as failure:
        sound(studio, options={"wait": 1} if faults == ["no answer"] else {})
    assert TEXT in str(failure.value) and reason in str(failure.value)
    assert len(qwen.bodies("speech")) == len(faults)


@pytest.fixture
def cached(monkeypatch):
    monkeypatch.setattr(SentenceCache, "limit_bytes", 10**7)


def stated(samples):
    return 200, {}, pcm(samples)


@pytest.mark.parametrize(
    "fault",
    ["cut", "ends early", "ends late", stated(-hum(TEXT)[:4_800]), stated(-hum(TEXT)[:-4_800]), stated(hum("Please"))],
    ids=["broken", "short", "in mid-sound", "short and stated", "in mid-sound and stated", "short with a clean end"],
)
def test_a_reply_that_is_cut_is_asked_for_again_and_only_the_whole_is_cached(studio, qwen, fault, cached):
    qwen.faults = [fault]
    for each in (studio, Studio()):
        np.testing.assert_allclose(sound(each), hum(TEXT), atol=1e-4)
    assert len(qwen.bodies("speech")) == 2


def test_a_model_that_stops_early_with_one_seed_is_given_another(studio, qwen):
    qwen.faults = [stated(hum("Please"))] * 2
    assert len(sound(studio, seed=6)) == len(hum(TEXT))
    assert [body["seed"] for body in qwen.bodies("speech")] == [6, 6, 7]


def test_a_stream_that_cannot_be_continued_is_an_error_and_is_whole_the_next_time(studio, qwen, cached):
    qwen.faults = [pcm(-hum(TEXT)[:-4_800]), None] * 2
    with pytest.raises(EngineError, match=r"stopped after 1\.2 s"):
        sound(studio)
    np.testing.assert_allclose(sound(studio), hum(TEXT), atol=1e-4)


def test_a_server_that_ends_every_sentence_abruptly_is_found_out_once(studio, qwen):
    whole = hum(TEXT * 3)[:-1_200]
    qwen.faults = [stated(whole[: len(whole) // 3]), *[stated(whole)] * 3]
    assert len(sound(studio)) == len(sound(studio, seed=2)) == len(whole)
    assert len(qwen.bodies("speech")) == 4


def test_a_server_that_is_down_is_named(studio, qwen):
    qwen.shutdown()
    qwen.server_close()
    with pytest.raises(EngineError, match=f"{qwen.server_port}: the server cannot be reached"):
        sound(studio)


@pytest.mark.parametrize(
    "answer",
    [
        (503, {}, b""),
        (200, {}, sound_file(np.stack([hum(TEXT, 44_100)] * 2, axis=1), 44_100)),
        (200, {"Content-Type": "audio/mpeg"}, sound_file(hum(TEXT), kind="MP3")),
        (200, {"Content-Type": "audio/pcm; rate=16000"}, pcm(hum(TEXT, 16_000))),
        (200, {}, pcm(np.pad(hum(TEXT), RATE_HZ))),
    ],
    ids=["busy at first", "stereo WAV", "MP3", "another rate", "silent ends"],
)
def test_other_answers_give_the_same_speech(studio, qwen, answer):
    qwen.faults = [answer]
    samples = sound(studio)
    assert len(samples) / RATE_HZ == pytest.approx(len(hum(TEXT)) / RATE_HZ, abs=0.1)
    assert samples.std() == pytest.approx(0.1, abs=0.01)


def test_sound_streams_and_closing_it_hangs_up(studio, qwen):
    qwen.faults = ["stall"]
    chunks = speak(studio, TEXT, engine="remote")
    assert len(next(chunks).samples) and qwen.stalled.wait(30)
    chunks.close()
    assert qwen.hung_up_on.wait(30)


def test_a_silent_server_holds_up_no_other_voice_and_is_hung_up_on_by_stop(studio, qwen):
    qwen.faults, job, heard = ["no answer"], Job(), []

    def speak_and_stop():
        qwen.stalled.wait(30)
        heard.extend(speak(studio, "Hello."))
        job.cancel()

    other = threading.Thread(target=speak_and_stop)
    other.start()
    with pytest.raises(Cancelled):
        sound(studio, job=job)
    other.join()
    assert heard and qwen.hung_up_on.wait(30)


def test_a_book_goes_on_where_the_server_failed(studio, qwen, run, tmp_path):
    (tmp_path / "book.md").write_text("# First\n\nOne.\n\n# Second\n\nTwo.\n")
    command = ("say", "-f", "book.md", "--engine", "remote", "--chapters", "-o", "book.wav")
    qwen.faults = [None, None, None, "cut", "cut", "cut"]
    assert "cut off" in run(*command).err
    assert len(list((tmp_path / "book").glob("0*"))) == 1
    qwen.requests.clear()
    assert run(*command, "--option", "wait=120").status == 0
    assert [body["input"].rstrip(".") for body in qwen.bodies("speech")] == ["Second", "Two"]


def test_the_key_is_in_no_message_and_no_exported_voice(studio, qwen, tmp_path):
    qwen.key = "sesame"
    studio.models.remote.connect(qwen.url, "sesame", None, Job())
    voice = cloned(studio)
    qwen.faults = [(403, JSON, json.dumps({"error": "sesame has expired"}).encode())]
    with pytest.raises(EngineError, match="403: … has expired"):
        sound(studio, voice=voice)
    studio.voices.export(voice.id, tmp_path / "me.hwamei", Job())
    with zipfile.ZipFile(tmp_path / "me.hwamei") as archive:
        assert not any(b"sesame" in archive.read(name) for name in archive.namelist())


def test_a_proxy_is_not_used_for_a_nearby_server(studio, qwen, monkeypatch):
    monkeypatch.setenv("http_proxy", qwen.url)
    monkeypatch.setenv("no_proxy", "")
    sound(studio)
    assert qwen.requests[-1][0] == "/v1/audio/speech"


def test_another_server_or_model_does_not_reuse_the_sound(studio):
    options, server = SpeechOptions(engine="remote"), studio.models.remote
    before = studio.speech.fingerprint(options)
    server.file.save(dataclasses.replace(server.connection(), model="larger"))
    assert studio.speech.fingerprint(options) != before


def test_through_hwameis_own_server(tone_engine, tmp_path):
    studio, other = Studio(), Studio(tmp_path)
    server = BackgroundServer(other, port=0, api_key="sesame")
    server.start()
    try:
        with pytest.raises(ModelError, match="refused the key"):
            studio.models.remote.connect(server.url, "barley", None, Job())
        studio.models.remote.connect(server.url, "sesame", None, Job())
        assert studio.voices.default("你好。", "remote").id == "remote:tone_zh"
        assert len(sound(studio, speed=2, seed=7)) == pytest.approx(0.5 * RATE_HZ, rel=0.1)
        assert (tone_engine.deliveries[-1].speed, tone_engine.deliveries[-1].seed) == (2, 7)
        notices = []
        sound(studio, "She said да to me.", job=Job(on_notice=notices.append))
        assert "cannot say “да”" in str(notices[0])
        voice = cloned(studio)
        for _ in range(2):
            sound(studio, voice=voice)
            (copy,) = other.voices.scan().voices
            assert tone_engine.speakers[-1].enrolment and copy.transcript == TRANSCRIPT
            other.voices.delete(copy.id)
        sound(studio, voice=voice)
        studio.voices.delete(voice.id)
        assert (len(other.voices.scan().voices), len(other.voices.deleted().voices)) == (0, 2)
        with pytest.raises(EngineError, match="cut off"):
            sound(studio, "These words come first and then we explode.")
    finally:
        server.stop()
