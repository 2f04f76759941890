"""Phrases that play the user's own recordings: their level, their files, the bin, and exports."""

import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.audio.loudness import loudness_lufs
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.ui.talk.controllers import recordings
from hwamei.ui.talk.controllers.phrase_book import PhraseBook
from hwamei.ui.talk.controllers.phrases import Phrase, moved, with_phrase

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "talk-format-2" / "talk"
NAME = "recording-eb859e8e40229184.flac"
LAUGH = Phrase("[笑声]", "Everyday", "F7", NAME)
STORED = (Phrase("Yes, please.", "Everyday", "F1"), LAUGH, Phrase("Either |", "Everyday"))
RATE_HZ = 44_100


@pytest.fixture
def book(tmp_path):
    return PhraseBook(shutil.copytree(FORMAT_2, tmp_path / "talk"))


def breath(level):
    """A second of sound with no vowel, between two seconds of a quiet room."""
    noise = np.random.default_rng(0).normal(size=3 * RATE_HZ).astype(np.float32)
    return Clip(noise * np.repeat(np.float32([level / 50, level, level / 50]), RATE_HZ), RATE_HZ)


def told(work):
    notices = []
    work(Job(on_notice=notices.append))
    return " ".join(map(str, notices))


def test_format_2_opens_whole():
    book = PhraseBook(FORMAT_2)
    assert book.load(Job()) == STORED
    assert book.recordings.clip(NAME).duration_s == 0.25


@pytest.mark.parametrize("level", [0.004, 0.1, 2.0])
def test_a_recording_starts_at_once_and_is_as_loud_as_speech(level):
    clip = recordings.prepared(breath(level))
    assert 1 < clip.duration_s < 1.35
    assert np.argmax(np.abs(clip.samples) > 0.05) / clip.rate_hz < 0.1
    assert loudness_lufs([clip.samples], clip.rate_hz) == pytest.approx(recordings.SPEECH_LUFS, abs=0.5)
    assert np.abs(clip.samples).max() < 1


@pytest.mark.parametrize(("samples", "cause"), [(np.zeros(8000), "silent"), (np.ones(8000 * 31) / 9, "longer than 30")])
def test_a_silent_or_long_file_is_refused(tmp_path, samples, cause):
    soundfile.write(tmp_path / "a.wav", samples, 8000)
    with pytest.raises(InputError, match=cause):
        recordings.prepared(recordings.from_file(tmp_path / "a.wav", Job()))


def test_a_recording_survives_renaming_reordering_and_a_list_that_has_its_text(book, tmp_path):
    book.change(lambda saved: with_phrase(saved, Phrase("Ha!", "Everyday", "F2"), LAUGH), Job())
    renamed = Phrase("Ha!", "Everyday", "F2", NAME)
    book.change(lambda saved: moved(saved, renamed, -1), Job())
    (tmp_path / "list.txt").write_text("[Everyday]\nF3 = Ha!")
    assert book.import_file(tmp_path / "list.txt", Job()) == (replace(renamed, key="F3"), STORED[0], STORED[2])
    assert (book.recordings.folder / NAME).exists()
    assert book.deleted() == []


def test_a_removed_or_replaced_recording_stays_private_in_the_bin_for_30_days(book):
    name, flac = recordings.named(recordings.prepared(breath(0.1)))
    other = replace(LAUGH, recording=name)
    book.change(lambda saved: with_phrase(saved, other), Job(), {name: flac})
    assert book.deleted() == [LAUGH]
    assert not (book.recordings.folder / NAME).exists()
    assert book.restore(LAUGH, Job()) == STORED
    assert book.deleted() == [other]
    assert os.name != "posix" or not any(path.stat().st_mode & 0o077 for path in book.recordings.folder.rglob("*"))
    (binned,) = book.recordings.folder.glob(".deleted/*")
    os.utime(binned, (0, binned.stat().st_mtime - 31 * 24 * 3600))
    assert (book.deleted(), book.recordings.read(name)) == ([], None)


def test_an_archive_carries_the_recordings_also_if_it_is_unpacked_or_packed_again(book, tmp_path):
    for _ in range(2):
        book.export(tmp_path / "out.zip", Job())
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path / "unpacked")
    again = Path(shutil.make_archive(tmp_path / "again", "zip", tmp_path, "unpacked"))
    for number, path in enumerate((tmp_path / "out.zip", tmp_path / "unpacked" / "phrases.txt", again)):
        other = PhraseBook(tmp_path / str(number))
        assert other.import_file(path, Job()) == STORED
        assert other.recordings.read(NAME) == book.recordings.read(NAME)


def test_a_list_without_its_recordings_says_so_both_ways(book, tmp_path):
    path, other = tmp_path / "out.txt", PhraseBook(tmp_path / "other")
    assert "without the recordings of: “[笑声]”" in told(lambda job: book.export(path, job))
    assert "missing or damaged: “[笑声]”" in told(lambda job: other.import_file(path, job))
    assert other.load(Job())[1] == replace(LAUGH, recording="")
    assert told(lambda job: book.import_file(path, job)) == ""
    assert book.load(Job()) == STORED


def test_damage_is_named(book, tmp_path):
    (book.recordings.folder / NAME).write_bytes(b"fLaC")
    with pytest.raises(InputError, match="missing or damaged"):
        book.recordings.clip(NAME)
    assert "missing or damaged: “[笑声]”" in told(lambda job: book.export(tmp_path / "out.zip", job))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "out.zip").read_bytes()[:50])
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("cat.jpg", b"cat")
    for name in ("cut.zip", "photos.zip"):
        with pytest.raises(InputError, match="not an export"):
            book.import_file(tmp_path / name, Job())
    with pytest.raises(InputError, match="left as it is"):
        book.export(tmp_path / "photos.zip", Job())
