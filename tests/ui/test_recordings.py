"""Opening a recording, retyping it and hearing it. A stand-in recognises the words, and the engine hums."""

import numpy as np
import pytest
import soundfile

from hwamei.audio.devices.player import Player
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.speech.transcribing import Transcribing
from support.media import write_film
from support.transcripts import hummed, words_of
from support.window import click, wait


@pytest.fixture
def talk(monkeypatch, tmp_path):
    monkeypatch.setattr(Models, "missing_recogniser", lambda _: None)
    monkeypatch.setattr(ModelPool, "fetch", lambda *_: None)
    monkeypatch.setattr(Transcribing, "words_in", lambda *_: list(words_of()))
    (tmp_path / "in").mkdir()
    soundfile.write(tmp_path / "in" / "talk.flac", hummed(24_000).samples, 24_000)
    return tmp_path / "in" / "talk.flac"


def retype(app, old, new):
    app.select(old)
    app.type(new)


def test_a_retyped_phrase_is_marked_heard_and_exported_and_a_misheard_one_is_not(
    app, talk, tone_engine, fake_devices, monkeypatch, tmp_path
):
    line = app.open(talk).recording_line
    retype(app, "Monday", "Friday")
    retype(app, "coat", "boat")
    wait(lambda: app.marked == "We met on Friday,Nobody had a boat.")
    assert line.status.text() == "Changes to talk.flac: 2"
    app.click("It was misheard")
    wait(lambda: app.marked == "We met on Friday,")
    assert " boat." in [
        word.text for word in app.studio.documents.load(app.session.documents.entry.id)[1].recording.words
    ]

    played, put = [], Player.put
    monkeypatch.setattr(Player, "put", lambda self, samples, job: (played.append(samples), put(self, samples, job)))
    fake_devices.speed = 100
    app.speak()
    wait(lambda: played)
    app.settle()
    dialog = app.dialog(app.commands.library.export)
    dialog.folder.setText(str(tmp_path))
    click(dialog.confirm)
    app.told("Saved")
    mended, original = soundfile.read(tmp_path / "talk mended.flac")[0], soundfile.read(talk)[0]
    assert np.concatenate(played) == pytest.approx(mended, abs=1e-3)
    assert np.array_equal(mended[-120_000:], original[-120_000:]) and not np.array_equal(mended, original)
    assert not any("boat" in sentence.text for sentence in tone_engine.sentences)

    played.clear()
    app.select("Nobody had a boat.")
    app.commands.read.selection.trigger()
    wait(lambda: played)
    app.settle()
    assert 0.96 < sum(map(len, played)) / 24_000 < 1.6


def test_a_voice_made_from_the_recording_needs_consent_and_becomes_the_documents(app, talk, recording):
    app.open(recording)
    app.click("Make a voice from it")
    dialog = app.dialog()
    wait(lambda: app.session.voice_controllers.cloner.recording)
    assert not dialog.confirm.isEnabled()
    dialog.name.setText("Me")
    click(dialog.consent)
    app.session.voice_controllers.cloner.create("Me", consent=True, fetch_recogniser=False)
    wait(lambda: app.session.voices.selected.name == "Me")
    app.click("Back to the text")
    assert (app.place, app.session.voices.selected.name) == ("write", "Me")


def test_a_moved_recording_is_asked_for_and_another_file_is_refused(app, talk, recording, tmp_path):
    app.open(talk)
    document_id, moved = app.session.documents.entry.id, talk.rename(tmp_path / "moved.flac")
    app.session.documents.new()
    app.session.documents.select(document_id)
    for path in (recording, moved):
        app.click("Find the recording…")
        dialog = app.dialog()
        dialog.fileSelected.emit(str(path))
        dialog.reject()
    assert any("is not the recording that this document was made from" in each for each in app.notices), app.notices
    wait(lambda: app.page.recording_line.status.text() == "moved.flac")
    app.session.documents.new()
    app.open(moved.rename(talk))
    assert app.session.documents.entry.id == document_id


def test_a_video_is_saved_as_subtitles_and_remembers_that_it_is_all_to_be_said(app, talk, tmp_path):
    page = app.open(write_film(tmp_path / "film.mp4", 8, speech=hummed()))
    page.recording_commands.subtitles.trigger()
    app.choose_file(tmp_path / "film.srt")
    app.told("Saved")
    assert "00:00:03,960 --> 00:00:04,920\nNobody had a coat." in (tmp_path / "film.srt").read_text()
    page.recording_line.fate.setCurrentIndex(1)
    page.recording_line.fate.activated.emit(1)
    assert not app.studio.documents.load(app.session.documents.entry.id)[1].recording.keeps_sound
    dialog = app.dialog(app.commands.library.export)
    assert (dialog.format.currentData(), dialog.original.isVisible(), dialog.video.isVisible()) == ("mp4", True, False)


def test_cancelling_adds_no_document(app, talk, monkeypatch):
    monkeypatch.setattr(Transcribing, "words_in", lambda _, clip, start_s, job: job.sleep(600))
    app.window.open_path(talk)
    wait(lambda: any(each.progress.total for each in app.services.activities.running.values()))
    app.click("Cancel")
    app.settle()
    assert not app.studio.documents.scan().entries


def test_the_recogniser_is_not_downloaded_before_its_terms_were_shown(app, recording):
    app.window.open_path(recording)
    assert "291" in app.told("Opening a recording downloads")
    assert not app.services.activities.running
