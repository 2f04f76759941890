import base64
import http.client
import io
import json
import threading
import urllib.parse
import wave

import numpy as np
import openai
import pytest

from hwamei.audio.files.encode import STREAM_FORMATS
from hwamei.server.limits import MAX_INPUT_CHARACTERS
from hwamei.server.voice_choice import OPENAI_VOICES, chosen_voice
from hwamei.studio.core import Studio
from hwamei.voices.voice import VoiceSettings
from support.decoded import decoded, is_same_sound, joined
from support.fake_engine import ToneEngine
from support.speaking import speak

TEXT = "One two three. 你好，世界。Four five."
CODECS = {"mp3": b"ID3", "opus": b"OggS", "aac": b"\xff\xf1", "flac": b"fLaC", "wav": b"RIFF", "pcm": b""}


def create(served, text=TEXT, voice="alloy", **fields):
    return served.client.audio.speech.create(model="tts-1", voice=voice, input=text, **fields)


def events(content):
    assert content.endswith(b"\n\n")
    return [json.loads(block.removeprefix(b"data: ")) for block in content.strip().split(b"\n\n")]


@pytest.mark.parametrize("name", STREAM_FORMATS)
def test_every_format_decodes_to_all_the_sentences(served, name):
    expected = joined(speak(served.studio, TEXT))
    content = create(served, response_format=name).content

    assert content.startswith(CODECS[name])
    heard = decoded(content, name)
    if name in ("flac", "wav", "pcm"):
        assert is_same_sound(heard, expected)
    else:
        assert -0.001 < heard.duration_s - expected.duration_s < 0.1
        assert np.std(heard.samples) == pytest.approx(np.std(expected.samples), rel=0.1)


@pytest.mark.parametrize("name", STREAM_FORMATS)
def test_sound_arrives_before_the_second_sentence_is_made(served, tone_engine, monkeypatch, name):
    heard_first, speak = threading.Event(), tone_engine.speak

    def speak_in_step(sentence, *rest):
        assert sentence.start == 0 or heard_first.wait(20)
        return speak(sentence, *rest)

    monkeypatch.setattr(tone_engine, "speak", speak_in_step)
    streaming = served.client.audio.speech.with_streaming_response
    with streaming.create(model="x", voice="alloy", input=TEXT, response_format=name) as response:
        pieces, content = response.iter_bytes(), b""
        while len(content) < 1500:
            content += next(pieces)
        heard_first.set()
        content += b"".join(pieces)
    assert decoded(content, name).duration_s > 2


def test_the_default_is_mp3_and_what_clients_add_is_ignored(served):
    reply = served.speech(model="anything", instructions="Shout.", stream=True, params={}, speed=None, voice=None)
    assert (reply.status, reply.headers["content-type"]) == (200, "audio/mpeg")
    assert reply.headers["transfer-encoding"] == "chunked"
    assert decoded(reply.content).duration_s > 0.4


def test_events_carry_the_same_audio_and_end_with_usage(served):
    response = create(served, response_format="wav", stream_format="sse")
    *deltas, done = events(response.content)

    assert response.response.headers["content-type"] == "text/event-stream"
    assert len(deltas) > 3
    assert {event["type"] for event in deltas} == {"speech.audio.delta"}
    audio = b"".join(base64.b64decode(event["audio"]) for event in deltas)
    assert audio == create(served, response_format="wav").content
    usage = {"input_tokens": len(TEXT), "output_tokens": 0, "total_tokens": len(TEXT)}
    assert done == {"type": "speech.audio.done", "usage": usage}


@pytest.mark.parametrize("speed", [0.25, 0.7, 4.0])
def test_speed_works_over_the_whole_range(served, speed):
    normal, changed = (decoded(create(served, speed=value, response_format="wav").content) for value in (1, speed))
    assert normal.duration_s / changed.duration_s == pytest.approx(speed, rel=0.05)


def test_the_seed_reaches_the_engine(served, tone_engine, monkeypatch):
    seeds, speak = [], tone_engine.speak
    monkeypatch.setattr(tone_engine, "speak", lambda *given: seeds.append(given[2].seed) or speak(*given))
    for seed in (1, 2, 1):
        create(served, "Hello.", extra_body={"seed": seed})
    assert seeds[0] == seeds[2] != seeds[1]


def test_pcm_is_24_khz_whatever_the_engine_makes(served, add_engine):
    add_engine(ToneEngine(44_100), id="wide")
    served.studio.voices.design("Wide", VoiceSettings("wide", blend={"tone_en": 1}), "en")
    pcm, wav = (decoded(create(served, voice="Wide", response_format=name).content, name) for name in ("pcm", "wav"))
    assert wav.rate_hz == 44_100
    assert pcm.duration_s == pytest.approx(wav.duration_s, abs=0.001)


@pytest.mark.parametrize(
    ("voice", "text", "preset"),
    [
        ("tone_zh", "Hello.", "tone_zh"),
        (" 哼 ", "Hello.", "tone_zh"),
        ({"id": "tone_zh"}, "Hello.", "tone_zh"),
        ("alloy", "Hello.", "tone_en"),
        ("Alloy", "你好。", "tone_zh"),
        ("echo", "Hello.", "tone_zh"),
    ],
)
def test_a_voice_is_an_id_a_name_an_object_or_one_of_openais(served, tone_engine, voice, text, preset):
    served.studio.voices.design("Echo", VoiceSettings(blend={"tone_zh": 1}), "zh")
    create(served, text, voice)
    assert list(tone_engine.speakers[-1].blend) == [preset]


@pytest.mark.parametrize(("text", "language"), [("Hello.", "en"), ("你好。", "zh")])
def test_openais_names_give_distinct_voices_of_the_right_sex_in_any_case(text, language):
    voices, women = Studio().voices, {"alloy", "coral", "marin", "nova", "sage", "shimmer"}
    chosen = {name: chosen_voice(voices, name, text, "") for name in ("alloy", *OPENAI_VOICES)}

    assert len({(voice.id, voice.settings.pitch_semitones) for voice in chosen.values()}) == 13
    for name, voice in chosen.items():
        assert (voice.language, voice.id[1]) == (language, "f" if name in women else "m")
        assert chosen_voice(voices, name.title(), text, "") == chosen_voice(voices, name.upper(), text, "") == voice


@pytest.mark.parametrize(("voice", "preset"), [(None, "tone_zh"), ("alloy", "tone_zh"), ("Hum", "tone_en")])
def test_the_servers_default_voice_speaks_unless_another_is_chosen(tone_engine, serve, voice, preset):
    assert serve(default_voice_id="tone_zh").speech(voice=voice).status == 200
    assert list(tone_engine.speakers[-1].blend) == [preset]


@pytest.mark.parametrize(
    "text", ["...", "……", "😊", "👍🏽!", "---", "**", "", " \n", "```", "[[speed 2]]", "<think>Hm.</think>"]
)
def test_a_piece_with_nothing_to_say_gives_a_short_silence(served, text):
    heard = decoded(create(served, text, response_format="wav").content)
    assert heard.duration_s == pytest.approx(0.25) and not heard.samples.any()


@pytest.mark.parametrize("name", STREAM_FORMATS)
def test_silence_comes_in_every_format(served, name):
    assert 0.2 < decoded(create(served, "...", response_format=name).content, name).duration_s < 0.4


@pytest.mark.parametrize("text", [TEXT, "..."])
def test_a_wav_that_is_not_streamed_states_its_length(served, text):
    reply = served.speech(text, response_format="wav", stream=False)
    with wave.open(io.BytesIO(reply.content)) as file:
        assert 2 * file.getnframes() == len(reply.content) - 44
    assert int.from_bytes(reply.content[4:8], "little") + 8 == int(reply.headers["content-length"])
    assert reply.content[44:] == served.speech(text, response_format="pcm").content


def test_a_late_failure_gets_a_status_when_the_reply_is_not_streamed(served):
    assert served.speech("Fine so far. Then explode.", stream=False).status == 500


@pytest.mark.parametrize(
    ("instructions", "mood"), [("Speak in a cheerful tone.", "lively"), ("温柔一点", "calm"), ("Like a pirate.", None)]
)
def test_instructions_choose_a_mood(served, add_engine, instructions, mood):
    engine = add_engine(ToneEngine(), id="moody", follows_directions=True)
    served.studio.voices.design("Moody", VoiceSettings("moody", blend={"tone_en": 1}), "en")
    create(served, "Hello there. [[mood sad]] Goodbye.", "Moody", instructions=instructions)
    assert [sentence.words[0].direction.mood for sentence in engine.sentences] == [mood, "sad"]


def test_ssml_sounds_as_the_same_markup_does(served):
    ssml = '<speak>The <sub alias="big web">WWW</sub> <break time="2s"/> is <prosody rate="50%">slow</prosody>.</speak>'
    markup = "The [[WWW|big web]] [[pause 2s]] is [[speed 0.5]]slow[[speed]]."
    heard, expected = (decoded(create(served, text, response_format="wav").content) for text in (ssml, markup))
    assert heard.duration_s > 2.5
    assert np.array_equal(np.trim_zeros(heard.samples), np.trim_zeros(expected.samples))


def test_a_chinese_name_is_percent_encoded_in_the_header(served):
    served.studio.voices.design('小雨"/', VoiceSettings(blend={"tone_zh": 1}), "zh")
    disposition = served.speech(voice='小雨"/').headers["content-disposition"]
    assert disposition == "inline; filename*=UTF-8''%E5%B0%8F%E9%9B%A8%22%2F.mp3"


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"voice": "Nobody"}, "voice"),
        ({"voice": {"other": 1}}, "voice"),
        ({"voice": 3}, "voice"),
        ({"response_format": "wma"}, "response_format"),
        ({"stream_format": "ws"}, "stream_format"),
        ({"speed": 4.01}, "speed"),
        ({"speed": float("nan")}, "speed"),
        ({"seed": -1}, "seed"),
        ({"text": None}, "input"),
        ({"text": "привет"}, "input"),
        ({"text": "Hi. [[pause forever]]"}, "input"),
        ({"text": "Hi. Ho. [[voice Nobody]] Hum."}, "input"),
        ({"text": "a" * (MAX_INPUT_CHARACTERS + 1)}, "input"),
        ({"text": "\ud800"}, None),
    ],
)
def test_a_bad_request_is_refused_before_any_sound(served, fields, param):
    reply = served.speech(**fields)
    assert (reply.status, reply.error()["type"], reply.error()["param"]) == (400, "invalid_request_error", param)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000], ids=len)
def test_a_body_that_is_no_json_object_is_refused(served, body):
    reply = served.request("POST", "/v1/audio/speech", body)
    assert (reply.status, reply.error()["message"]) == (400, "The body must be a JSON object in UTF-8.")


def test_a_body_saved_by_a_windows_editor_is_read(served):
    assert served.request("POST", "/v1/audio/speech", '{"input": "你好"}\r\n'.encode("utf-8-sig")).status == 200


def test_a_failure_before_sound_is_a_500_that_the_client_does_not_repeat(served, tone_engine):
    with pytest.raises(openai.InternalServerError, match="explode"):
        create(served, "explode")
    assert len(tone_engine.sentences) == 1


@pytest.mark.parametrize("stream_format", ["audio", "sse"])
def test_a_failure_in_the_middle_never_looks_like_a_whole_reply(served, stream_format):
    with pytest.raises(http.client.IncompleteRead) as failure:
        served.speech("Fine so far. Then explode.", stream_format=stream_format)

    assert "Then explode." in str(served.notices[-1])
    if stream_format == "sse":
        assert "Then explode." in events(failure.value.partial)[-1]["error"]["message"]
    assert served.speech().status == 200


def test_the_real_model_streams_the_librarys_own_sound(serve):
    served, text = serve(), "Hello. 你好。"
    heard = decoded(create(served, text, "af_heart", response_format="flac").content)
    assert heard.duration_s > 1
    assert is_same_sound(heard, joined(speak(served.studio, text, served.studio.voices.find("af_heart"))))


@pytest.mark.parametrize(
    ("text", "left_out"),
    [("Café, 你好, π.", ""), ("Hi. Say привет or 안녕.", "привет 안녕"), ("Hi. " + "да " * 500, ("да " * 67)[:200])],
    ids=["none", "some", "many"],
)
def test_words_that_are_left_out_are_named_in_a_header(served, text, left_out):
    headers = create(served, text, response_format="pcm").response.headers
    assert urllib.parse.unquote(headers.get("x-hwamei-left-out", "")) == left_out


def test_engine_options_reach_the_engine_and_wrong_ones_are_named(served, tone_engine):
    assert served.speech(engine_options={"steps": 8}).status == 200
    assert tone_engine.deliveries[-1].options == {"steps": 8}
    reply = served.speech(engine_options={"steps": 99})
    assert (reply.status, reply.error()["param"]) == (400, "engine_options")
