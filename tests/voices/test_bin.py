"""Deleted voices and removed recordings wait in the bin for 30 days."""

import dataclasses
import os
import shutil
import time
from pathlib import Path

import pytest

from hwamei.errors import InputError, UnknownVoiceError
from hwamei.job import Job
from hwamei.voices.library import VoiceLibrary

VOICES = Path(__file__).parents[1] / "fixtures" / "voice-format-2" / "voices"
VOICE_ID = "0123456789ab"


@pytest.fixture
def library(tmp_path):
    return VoiceLibrary(shutil.copytree(VOICES, tmp_path / "voices"))


def remove_first_recording(library, **choices):
    return library.remove_recordings(VOICE_ID, [library.get(VOICE_ID).further_recordings[0].digest], **choices)


def test_another_run_restores_a_deleted_voice_and_then_its_removed_recording(library):
    before = library.get(VOICE_ID)
    voice = remove_first_recording(library)
    library.delete(VOICE_ID)
    library = VoiceLibrary(library.folder)
    assert VOICE_ID not in library.ids() and library.deleted().voices == (voice,)
    assert library.restore(VOICE_ID) == voice
    (removed,) = library.removed_recordings(voice)
    assert library.restore_recording(removed) == before
    assert not list(library.damaged_files()) and not list((library.folder / ".deleted").iterdir())


def test_a_restored_voice_whose_name_was_taken_gets_a_number_and_a_notice(library):
    voice, notices = library.get(VOICE_ID), []
    library.delete(VOICE_ID)
    library.rename("ba9876543210", voice.name)
    assert library.restore(VOICE_ID, Job(on_notice=notices.append)) == dataclasses.replace(voice, name="小雨 (2)")
    assert "小雨 (2)" in str(notices[0])


@pytest.mark.parametrize("deletes_again", [False, True])
def test_a_folder_put_back_from_a_backup_does_not_displace_the_deleted_one(library, deletes_again):
    library.delete(VOICE_ID)
    shutil.copytree(VOICES / VOICE_ID, library.folder / VOICE_ID)
    if deletes_again:
        library.delete(VOICE_ID)
    for voice in library.deleted().voices:
        library.restore(voice.id)
    assert sorted(voice.name for voice in library.scan().voices if voice.kind == "recorded") == ["小雨", "小雨 (2)"]


@pytest.mark.parametrize("is_in_bin", [False, True])
def test_erasing_a_voice_leaves_no_recording_behind(library, is_in_bin):
    remove_first_recording(library)
    if is_in_bin:
        library.delete(VOICE_ID)
    library.delete(VOICE_ID, forever=True)
    assert not list(library.folder.rglob("*.flac"))
    with pytest.raises(UnknownVoiceError):
        library.restore(VOICE_ID)


@pytest.mark.parametrize(("days", "recordings_left"), [(29, 3), (31, 0)])
def test_the_bin_is_emptied_after_30_days(library, days, recordings_left):
    remove_first_recording(library)
    library.delete(VOICE_ID)
    for path in (library.folder / ".deleted").iterdir():
        os.utime(path, (time.time() - days * 24 * 3600,) * 2)
    library.scan()
    assert len(list(library.folder.rglob("*.flac"))) == recordings_left


def test_a_recording_that_no_longer_fits_stays_in_the_bin(library, monkeypatch):
    voice = remove_first_recording(library)
    (removed,) = library.removed_recordings(voice)
    monkeypatch.setattr("hwamei.voices.metadata.MAX_SPEECH_S", 1)
    with pytest.raises(InputError, match="at most"):
        library.restore_recording(removed)
    assert (library.get(VOICE_ID), library.removed_recordings(voice)) == (voice, [removed])
