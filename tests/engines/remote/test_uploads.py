"""A recording does not outstay its voice on a speech server."""

import shutil

import pytest

from hwamei.job import Job
from hwamei.studio.core import Studio
from support.commands import run  # noqa: F401  # noqa: F401
from support.made_speech import made_speech
from support.qwen_server import qwen  # noqa: F401
from support.speaking import speak

# ruff: noqa: F811

OUT_OF_ORDER = 500, {}, b""


@pytest.fixture
def studio(tone_engine, qwen):
    studio = Studio()
    studio.models.remote.connect(qwen.url, None, None, Job())
    return studio


@pytest.fixture
def voice(studio, qwen):
    voice = studio.cloning.clone(made_speech(5), "Me", transcript="Hello there.", engine="remote")
    say(studio, voice)
    assert len(qwen.registered) == 1
    return voice


def say(studio, voice=None, job=None):
    assert list(speak(studio, "Hello.", voice, engine="remote", job=job))


def test_deleting_removes_it_and_a_restored_voice_is_sent_again_before_it_speaks(studio, qwen, voice, run):
    run("voices", "delete", "Me")
    assert not qwen.registered
    qwen.requests.clear()
    say(studio, studio.voices.restore(voice.id))
    assert len(qwen.registered) == len(qwen.bodies("speech")) == 1


def test_it_stays_while_a_copy_of_the_voice_uses_it(studio, qwen, voice, tmp_path):
    studio.voices.export(voice.id, tmp_path / "me.hwamei")
    copy = studio.voices.import_file(tmp_path / "me.hwamei")
    say(studio, copy)
    studio.voices.delete(voice.id)
    assert len(qwen.registered) == 1
    studio.voices.delete(copy.id, forever=True)
    assert not qwen.registered


def test_a_newer_upload_replaces_it(studio, qwen, voice):
    (before,) = qwen.registered
    say(studio, studio.cloning.set_transcript(voice, "Other words."))
    (after,) = qwen.registered
    assert after != before


@pytest.mark.parametrize("next_contact", ["speaking", "connecting"])
def test_a_server_that_fails_is_named_and_tried_again(studio, qwen, voice, run, next_contact):
    qwen.routes["/v1/audio/voices"] = OUT_OF_ORDER
    outcome = run("voices", "delete", "Me")
    assert outcome.status == 0 and f"still on 127.0.0.1:{qwen.server_port}" in outcome.err
    assert qwen.registered and not studio.voices.scan().voices
    qwen.routes.clear()
    if next_contact == "speaking":
        say(studio)
    else:
        run("models", "connect", qwen.url)
    assert not qwen.registered


def test_a_server_that_is_down_does_not_keep_a_voice_from_being_deleted(studio, qwen, voice, run):
    qwen.shutdown()
    qwen.server_close()
    assert "cannot be reached" in run("voices", "delete", "Me", "--forever").err
    assert not studio.voices.ids(with_deleted=True)


def test_a_server_that_cannot_delete_is_not_asked_at_every_sentence(studio, qwen, voice):
    (name,), notices = qwen.registered, []
    qwen.routes[f"/v1/audio/voices/{name}"] = 404, {}, b""
    studio.voices.delete(voice.id)
    for _ in range(3):
        say(studio, job=Job(on_notice=notices.append))
    assert ["HTTP 404" in str(notice) for notice in notices] == [True]


def test_disconnecting_removes_it_now_or_at_the_next_connection(studio, qwen, voice, run):
    server, notices = studio.models.remote, []
    qwen.routes["/v1/audio/voices"] = OUT_OF_ORDER
    server.disconnect(Job(on_notice=notices.append))
    assert notices and not server.file.usable()
    qwen.routes.clear()
    server.connect(qwen.url, None, None, Job())
    assert not qwen.registered
    say(studio, voice)
    run("models", "disconnect")
    assert not qwen.registered


def test_connecting_to_another_address_removes_it(studio, qwen, voice):
    studio.models.remote.connect(qwen.url.replace("127.0.0.1", "localhost"), None, None, Job())
    assert not qwen.registered


def test_what_a_release_without_a_list_of_uploads_sent_is_removed_too(studio, qwen, voice, home):
    shutil.rmtree(home / "remote-uploads")
    Studio().voices.delete(voice.id)
    assert not qwen.registered


def test_deleting_a_voice_that_was_never_sent_contacts_no_server(studio, qwen):
    voice = studio.cloning.clone(made_speech(5), "Me", transcript="Hello there.", engine="remote")
    qwen.requests.clear()
    studio.voices.delete(voice.id)
    assert not qwen.requests
