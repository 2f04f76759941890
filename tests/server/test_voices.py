import base64
import io
import urllib.parse

import openai
import pytest
import soundfile

from support.made_speech import made_speech

VOICES = "/v1/audio/voices"
WORDS = "These are my words."


@pytest.fixture(scope="module")
def recording():
    clip, content = made_speech(5), io.BytesIO()
    soundfile.write(content, clip.samples, clip.rate_hz, format="WAV")
    return content.getvalue()


def upload(served, content, **fields):
    return served.client.post(
        "/audio/voices",
        cast_to=object,
        body={"transcript": WORDS, **fields},
        files=[("audio_sample", ("../me.mp3", content))],
        options={"headers": {"Content-Type": "multipart/form-data"}},
    )


def test_the_lists_have_the_shapes_that_each_client_reads(served):
    assert [model.id for model in served.client.models.list()] == ["hwamei"]
    assert served.request("GET", "/v1/audio/models").json()["models"][0]["id"] == "hwamei"
    assert served.request("GET", "/health").json() == {"status": "ok", "speaking": 0}
    voices = served.request("GET", VOICES).json()["voices"]
    assert [(voice["id"], voice["name"]) for voice in voices] == [("tone_en", "Hum"), ("tone_zh", "哼")]
    assert served.request("GET", f"{VOICES}/hwamei").json()["voices"][1] == {"value": "tone_zh", "label": "哼"}


@pytest.mark.parametrize(("path", "status"), [("/", 404), ("/docs", 404), ("/v1/audio/speech", 405)])
def test_other_routes_answer_with_the_error_body(served, path, status):
    reply = served.request("GET", path)
    assert reply.status == status
    assert "/v1/audio/speech" in reply.error()["message"]


def test_an_uploaded_voice_is_listed_speaks_and_can_be_deleted(served, tone_engine, recording):
    name = '小雨/"x"'
    made = upload(served, recording, name=name, consent="cons_1")

    assert (made["object"], made["name"], made["kind"]) == ("audio.voice", name, "recorded")
    assert made["type"] == "audio_sample"
    assert made["created_at"] > 1e9
    assert served.request("GET", VOICES).json()["voices"][0]["id"] == made["id"]
    assert served.studio.voices.find(name).transcript == WORDS
    assert served.speech(voice={"id": made["id"]}).status == 200
    assert tone_engine.speakers[-1].enrolment
    with pytest.raises(openai.BadRequestError, match="already a voice"):
        upload(served, recording, name=name)

    path = f"{VOICES}/{urllib.parse.quote(name, safe='')}"
    assert served.request("DELETE", path).json()["status"] == "deleted"
    assert served.request("DELETE", path).status == 404
    assert served.speech(voice=made["id"]).status == 400
    assert [voice.name for voice in served.studio.voices.deleted().voices] == [name]
    assert served.request("DELETE", f"{path}?forever=perhaps").status == 400
    assert served.request("DELETE", f"{path}?forever=true").json()["id"] == made["id"]
    assert not served.studio.voices.deleted().voices


def test_the_json_form_makes_a_voice_too(served, recording):
    body = {"name": "Me", "ref_text": WORDS, "wav_b64": base64.b64encode(recording).decode()}
    assert served.request("POST", VOICES, body).json()["id"] == served.studio.voices.find("Me").id


def test_a_built_in_voice_cannot_be_deleted(served):
    reply = served.request("DELETE", f"{VOICES}/Hum")
    assert (reply.status, "built in" in reply.error()["message"]) == (400, True)


def test_a_bad_upload_leaves_no_voice_and_names_no_folder(served, recording, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for content, fields in [
        (b"text", {"name": "A"}),
        (b"", {"name": "A"}),
        (recording[:9000], {"name": "A"}),
        (recording, {}),
    ]:
        with pytest.raises(openai.BadRequestError) as failure:
            upload(served, content, **fields)
        assert tmp_path.name not in failure.value.message
    for body, headers in [
        ({"name": "A", "wav_b64": "é"}, {}),
        ({"name": "A"}, {}),
        (b"junk", {"Content-Type": "multipart/form-data"}),
        (b"junk", {"Content-Type": "multipart/form-data; boundary=x"}),
    ]:
        reply = served.request("POST", VOICES, body, headers)
        assert (reply.status, reply.error()["type"]) == (400, "invalid_request_error")
    assert not served.studio.voices.scan().voices
    assert not list(tmp_path.iterdir())
