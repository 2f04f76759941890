import dataclasses
import re
import shutil
from pathlib import Path, PureWindowsPath

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.documents.document import Chapter, Document
from hwamei.documents.formats import read_document
from hwamei.errors import Cancelled, InputError
from hwamei.export.request import OutputExistsError
from hwamei.export.resume import MANIFEST_NAME, Manifest
from hwamei.export.targets import TrackFiles, chapter_stem
from hwamei.job import Job
from hwamei.text import pronounce as pronouncing
from hwamei.voices.voice import VoiceSettings
from support.commands import spawn, wait_until  # noqa: F401
from support.decoded import decoded, is_same_sound, joined
from support.speaking import speak

BOOK = "# Dawn\n\nApple one.\n\n# CON: a/b?\n\nBanana two.\n\n# 尾声\n\nCherry three.\n"


@pytest.fixture
def book(tmp_path, run_export, tone_engine):
    """Exports the book, and gives the fruit of the chapters that had to be spoken."""

    def book(text=BOOK, **choices):
        (tmp_path / "book.md").write_text(text, "utf-8")
        tone_engine.sentences.clear()
        book.result = run_export(read_document(tmp_path / "book.md"), "book.flac", by_chapter=True, **choices)
        return re.findall("Apple|Banana|Cherry", " ".join(sentence.text for sentence in tone_engine.sentences))

    return book


def test_each_chapter_gets_a_numbered_file_with_its_title_and_its_own_subtitles(book, studio, tmp_path):
    book(subtitles="srt")

    names = [path.relative_to(tmp_path).as_posix() for path in book.result.files[::2]]
    assert names == ["book/01 Dawn.flac", "book/02 CON a b.flac", "book/03 尾声.flac"]
    audio, subtitles = book.result.files[2:4]
    with av.open(str(audio)) as container:
        assert container.metadata["title"] == "CON: a/b?"
    assert subtitles.read_text("utf-8").startswith("1\n00:00:00,000")
    assert "Banana two." in subtitles.read_text("utf-8")
    assert is_same_sound(decoded(book.result.files[0]), joined(speak(studio, BOOK[: BOOK.index("# CON")])))


def test_a_text_without_headings_is_one_chapter_and_an_empty_one_is_refused(book):
    book("Apple one.")
    assert [path.name for path in book.result.files] == ["01.flac"]
    with pytest.raises(InputError, match="nothing to say"):
        book("\n")


def test_a_cancelled_book_resumes_and_counts_only_what_is_left(book, tone_engine, tmp_path):
    job = Job(lambda _: any("Banana" in sentence.text for sentence in tone_engine.sentences) and job.cancel())
    with pytest.raises(Cancelled):
        book(job=job)
    assert sorted(path.name for path in (tmp_path / "book").iterdir()) == [MANIFEST_NAME, "01 Dawn.flac"]

    reports = []
    assert book(job=Job(reports.append)) == ["Banana", "Cherry"]
    assert reports[-1].done == reports[-1].total == len(BOOK) - BOOK.index("# CON")
    assert book() == []
    assert len(book.result.files) == 3


def test_a_book_starts_and_resumes_without_reading_its_other_chapters(book, monkeypatch):
    read, pronounce = [], pronouncing.pronounce
    monkeypatch.setattr(pronouncing, "pronounce", lambda *given: read.append(given) or pronounce(*given))
    with pytest.raises(Cancelled):
        book(job=(job := Job(lambda progress: progress.stage.template == "Exporting" and job.cancel())))
    assert len(read) == 1

    book()
    read.clear()
    assert (book(), read) == ([], [])


def test_a_chapter_without_words_gets_no_file(book, run_export):
    text = "One.\n\n* * *\n\nTwo."
    chapters = (Chapter("A", 0, 6), Chapter("B", 6, 13), Chapter("C", 13, len(text)))
    files = run_export(Document(text, chapters), by_chapter=True).files
    assert [path.stem for path in files] == ["01 A", "02 C"]


def test_a_killed_book_resumes_and_its_leftovers_are_cleared(book, spawn, tmp_path):  # noqa: F811
    (tmp_path / "book.md").write_text(BOOK.replace("two", "forever"), "utf-8")
    process = spawn("say", "-f", "book.md", "-o", "book.flac", "--chapters")
    folder = tmp_path / "book"
    wait_until(lambda: (folder / MANIFEST_NAME).exists() and any(folder.glob("*.part")))
    process.kill()
    process.wait()

    assert book() == ["Banana", "Cherry"]
    assert set(folder.iterdir()) == {*book.result.files, folder / MANIFEST_NAME}


def test_only_the_chapters_that_changed_are_made_again(book, studio):
    book()
    edited = BOOK.replace("Apple one", "Apple number one")
    with pytest.raises(OutputExistsError, match="01 Dawn"):
        book(edited, confirmed=frozenset())
    assert book(edited) == ["Apple"]

    studio.pronunciations.change(lambda saved: saved.with_entry("two", "too late"))
    assert book(edited, overwrite=True) == ["Banana"]

    book.result.files[2].write_bytes(book.result.files[2].read_bytes()[:-1] + b"?")
    book.result.files[0].unlink()
    with pytest.raises(OutputExistsError, match="03 尾声"):
        book(edited)
    assert not book.result.files[0].exists()
    assert book(edited, overwrite=True) == ["Apple", "Cherry"]


def test_chapters_that_the_book_no_longer_has_go_unless_they_were_changed(book, tmp_path):
    book(subtitles="srt")
    folder, notices = tmp_path / "book", []
    (folder / "03 尾声.srt").write_text("corrected", "utf-8")
    (folder / "04 mine.flac").write_text("not exported")
    longer = BOOK.replace("# CON", "# New\n\nDate.\n\n# CON")
    with pytest.raises(OutputExistsError):
        book(longer, subtitles="srt", confirmed=frozenset())

    book(longer, subtitles="srt", job=Job(on_notice=notices.append))

    others = {path.name for path in folder.iterdir() if path not in book.result.files}
    assert others == {MANIFEST_NAME, "03 尾声.srt", "04 mine.flac"}
    assert "03 尾声.srt is no longer part" in str(notices[-1])


def test_a_manifest_cannot_have_a_file_outside_its_folder_deleted(book, tmp_path):
    book()
    (outside := tmp_path / "outside.flac").write_bytes(book.result.files[0].read_bytes())
    manifest = tmp_path / "book" / MANIFEST_NAME
    manifest.write_text(manifest.read_text("utf-8").replace("01 Dawn", "../outside"), "utf-8")
    book(overwrite=True)
    assert outside.exists()


@pytest.mark.parametrize("change", [{"speed": 1.1}, {"seed": 1}, {"options": {"steps": 8}}, {"subtitles": "vtt"}])
def test_other_choices_make_every_chapter_again(book, change):
    book()
    assert len(book(overwrite=True, **change)) == 3


def test_a_change_to_a_voice_remakes_the_chapters_that_it_speaks(book, studio):
    guest = studio.voices.design("Guest", VoiceSettings(blend={"tone_en": 1}), "en")
    text = BOOK.replace("Cherry", "[[voice Guest]] Cherry")
    book(text)
    studio.voices.adjust(guest, dataclasses.replace(guest.settings, pitch_semitones=2))
    assert book(text, overwrite=True) == ["Cherry"]
    assert len(book(text, overwrite=True, voice=studio.voices.find("Guest"))) >= 2


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1, "chapters": 3}', '{"format": 2, "chapters": {}}'])
def test_a_manifest_that_cannot_be_read_means_starting_over(book, tmp_path, content):
    book()
    (tmp_path / "book" / MANIFEST_NAME).write_text(content)
    assert len(book(overwrite=True)) == 3


def test_a_manifest_of_the_first_format_is_understood(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "chapter-ledger-v1.json", tmp_path / MANIFEST_NAME)
    files = TrackFiles(tmp_path / "01 Dawn.mp3")
    files.audio.write_bytes(b"abc")
    assert Manifest(tmp_path).is_finished(files, "book", lambda: "0" * 64)
    assert not Manifest(tmp_path).is_finished(files, "book", lambda: "1" * 64)


@given(st.text(st.characters() | st.sampled_from('./\\: *"\ud800章'), max_size=300))
def test_any_title_gives_a_name_that_every_system_takes(title):
    name = chapter_stem(7, 120, title) + ".words.json"
    assert name.startswith("007")
    assert len(name.encode()) < 255
    assert PureWindowsPath(name).name == name
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]', name)
