import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from hwamei.audio.files.cover import cover_of
from hwamei.audio.files.encode import FileEncoder, Tags, set_chapters
from hwamei.documents.document import Chapter, Document
from hwamei.documents.formats import read_document
from hwamei.errors import Cancelled, InputError
from hwamei.export.request import OutputExistsError
from hwamei.job import Job
from support.books import opened
from support.commands import run  # noqa: F401
from support.decoded import decoded, is_same_sound, sounding_spans_s
from support.media import measured_lufs, picture, tags_of, write_epub

BOOK = "# Dawn\n\nApple one.\n\n# Noon 🐦\n\nBanana two.\n\n# 尾声\n\nCherry three.\n"


@pytest.fixture
def book(tmp_path, run_export, tone_engine):
    """Exports the book, and gives the fruit of the chapters that had to be spoken."""

    def book(text=BOOK, name="book.m4b", overwrite=True, **choices):
        tone_engine.sentences.clear()
        run_export(opened(tmp_path, "book.md", text)[0], name, overwrite=overwrite, **choices)
        return re.findall("Apple|Banana|Cherry", " ".join(sentence.text for sentence in tone_engine.sentences))

    return book


def test_marks_subtitles_and_word_times_lie_where_the_speech_does(book, tmp_path):
    book(subtitles="srt", word_times=True)

    assert {path.name for path in tmp_path.iterdir()} == {"book.m4b", "book.srt", "book.words.json"}
    clip, marks = decoded(tmp_path / "book.m4b"), tags_of(tmp_path / "book.m4b")["chapters"]
    heard_s = [start_s for start_s, _ in sounding_spans_s(clip)]
    assert [title for title, *_ in marks] == ["Dawn", "Noon 🐦", "尾声"]
    assert [start_s for _, start_s, _ in marks] == pytest.approx(heard_s[::2], abs=0.01)
    assert [end_s for *_, end_s in marks] == pytest.approx([*heard_s[2::2], clip.duration_s], abs=0.01)
    assert [cue.start_s for cue in read_document(tmp_path / "book.srt").cues] == pytest.approx(heard_s, abs=0.01)
    last = json.loads((tmp_path / "book.words.json").read_bytes())["sentences"][-1]
    assert (BOOK[last["start"] : last["end"]], last["words"][0]["text"]) == ("Cherry three.", "Cherry")
    assert last["words"][0]["start_s"] == pytest.approx(heard_s[-1], abs=0.01)


def test_a_cancelled_book_resumes_and_comes_out_the_same(book, tone_engine, tmp_path):
    job = Job(lambda _: any("Banana" in sentence.text for sentence in tone_engine.sentences) and job.cancel())
    with pytest.raises(Cancelled):
        book(job=job)
    assert [path.name for path in tmp_path.iterdir()] == ["book.m4b.unfinished"]

    assert book(overwrite=False, tags=Tags("A")) == ["Banana", "Cherry"]
    book(name="whole.m4b", tags=Tags("A"))
    assert {path.name for path in tmp_path.iterdir()} == {"book.m4b", "whole.m4b"}
    assert (tmp_path / "book.m4b").read_bytes() == (tmp_path / "whole.m4b").read_bytes()


def test_a_finished_book_gives_back_the_chapters_that_have_not_changed(book, tmp_path):
    book()
    edited = "# Before\n\nNew.\n\n" + BOOK.replace("two", "number two")
    with pytest.raises(OutputExistsError):
        book(edited, overwrite=False, confirmed=frozenset())
    assert book(edited, overwrite=False) == ["Banana"]
    assert book(edited, tags=Tags("Renamed", cover=cover_of(picture()))) == []
    assert book(edited) == []
    book(edited, "whole.m4b")
    assert is_same_sound(decoded(tmp_path / "book.m4b"), decoded(tmp_path / "whole.m4b"))

    (tmp_path / "book.m4b").write_bytes((tmp_path / "book.m4b").read_bytes()[:5_000])
    assert len(book()) == 3


def test_a_second_export_to_one_book_waits_for_the_first(run_export, tmp_path):
    document, is_waiting, second = opened(tmp_path, "book.md", BOOK)[0], threading.Event(), []

    def start_second(progress):
        if progress.stage.template == "Joining the chapters" and not second:
            job = Job(lambda progress: "Waiting" in progress.stage.template and is_waiting.set())
            second.append(pool.submit(run_export, document, "book.m4b", job, speed=2))
            assert is_waiting.wait(30)

    with ThreadPoolExecutor() as pool:
        run_export(document, "book.m4b", Job(start_second))
        (path,) = second[0].result().files
    assert list(tmp_path.iterdir()) == [path]
    assert is_same_sound(decoded(path), decoded(run_export(document, "alone.m4b", speed=2).files[0]))


def test_an_unfinished_chapter_that_was_altered_is_not_lost(book, tone_engine, tmp_path):
    job = Job(lambda _: any("Cherry" in sentence.text for sentence in tone_engine.sentences) and job.cancel())
    with pytest.raises(Cancelled):
        book(job=job)
    (altered := tmp_path / "book.m4b.unfinished" / "002.m4b").write_text("mine")
    with pytest.raises(OutputExistsError, match="002"):
        book(overwrite=False)
    book("Apple.", overwrite=False)
    assert altered.read_text() == "mine"


@pytest.mark.parametrize("count", [255, 256])
def test_no_list_of_chapters_is_cut_short(tmp_path, count):
    with FileEncoder(tmp_path / "a.m4b", "m4b", 24_000) as book:
        marks = [{"id": n, "start": n, "end": n + 1, "time_base": Fraction(1, 100)} for n in range(count)]
        set_chapters(book.container, [mark | {"metadata": {"title": "A"}} for mark in marks])
        book.write(np.zeros(72_000, np.float32))
    assert len(tags_of(tmp_path / "a.m4b")["chapters"]) == count
    assert (b"chpl" in (tmp_path / "a.m4b").read_bytes()) == (count == 255)


def test_a_book_without_the_nero_list_is_resumed(book, tmp_path, monkeypatch):
    monkeypatch.setattr("hwamei.audio.files.encode._MOST_NERO_CHAPTERS", 2)
    book()
    assert book(BOOK.replace("two", "number two")) == ["Banana"]
    assert b"chpl" not in (tmp_path / "book.m4b").read_bytes()
    assert len(tags_of(tmp_path / "book.m4b")["chapters"]) == 3


def test_a_book_has_the_loudness(book, tmp_path):
    text = BOOK[: BOOK.index("# 尾声")].replace(".", " and on" * 10 + ".")
    book(text)
    assert book(text, loudness_lufs=-19) == ["Apple", "Banana"]
    assert measured_lufs(tmp_path / "book.m4b") == pytest.approx(-19, abs=0.3)


def test_the_chapters_in_a_book_of_the_first_format_are_found(book, tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "audiobook-v1.m4b", tmp_path / "book.m4b")
    before = decoded(tmp_path / "book.m4b")
    monkeypatch.setattr("hwamei.export.resume.InputDigest.digest", "0" * 64)
    assert book("Apple.", overwrite=False) == []
    assert is_same_sound(decoded(tmp_path / "book.m4b").between(0, 0.3), before.between(0, 0.3))


def test_directions_given_in_one_chapter_hold_in_the_next(book, tone_engine):
    text = BOOK.replace("one.", "one. [[speed 2]] [[cast ANNA=哼]]").replace("Cherry", "ANNA: Cherry")
    book(text)
    assert book(text.replace("three", "four")) == ["Cherry"]
    assert (tone_engine.sentences[-1].voice, tone_engine.deliveries[-1].speed) == ("哼", 2)
    assert book(text.replace("three", "four").replace("speed 2", "speed 1.5")) == ["Banana", "Cherry"]


def test_a_text_without_chapters_is_one_and_an_empty_one_leaves_nothing(run_export, tmp_path):
    with pytest.raises(InputError, match="nothing to say"):
        run_export(Document("…", (Chapter("", 0, 1),)), "empty.m4b")
    (path,) = run_export("Just this.", "Short.m4b").files
    assert [title for title, *_ in tags_of(path)["chapters"]] == ["Short"]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", ["mp3", "m4a", "flac", "opus"])
def test_chapter_files_are_tagged_as_parts_of_the_book(book, tmp_path, suffix):
    book(name=f"book.{suffix}", by_chapter=True, tags=Tags("The Mill", "磨坊主", cover=cover_of(picture())))
    tags = tags_of(tmp_path / "book" / f"03 尾声.{suffix}")
    assert [tags[name] for name in ("title", "album", "artist", "track")] == ["尾声", "The Mill", "磨坊主", "3"]
    assert tags["cover"] == (None if suffix == "opus" else picture())


def test_chapter_files_follow_a_change_of_author(book, tmp_path):
    for author in ("One", "Another"):
        book("Apple.", "book.flac", by_chapter=True, tags=Tags(author=author))
        assert tags_of(tmp_path / "book" / "01.flac")["artist"] == author


def test_the_command_takes_an_epubs_details_unless_it_is_given_others(run, tone_engine, tmp_path):  # noqa: F811
    def details(*arguments):
        assert run("say", *arguments, "-o", "book.m4b").status == 0
        return [tags_of(tmp_path / "book.m4b")[name] for name in ("title", "artist", "cover")]

    source = write_epub(tmp_path / "book.epub")
    document_id = run("documents", "add", source).out.strip()
    source.unlink()
    assert details("--document", document_id) == ["The Mill", "磨坊主", picture()]
    (tmp_path / "mine.jpg").write_bytes(picture("mjpeg"))
    given = ("--title", "T", "--author", "A", "--cover", "mine.jpg")
    assert details("--document", document_id, *given) == ["T", "A", picture("mjpeg")]


def test_a_damaged_cover_stops_the_command_only_if_it_was_asked_for(run, tone_engine, tmp_path):  # noqa: F811
    outcome = run("say", "-f", write_epub(tmp_path / "book.epub", picture()[:30]), "-o", "book.m4b")
    tags = tags_of(tmp_path / "book.m4b")
    assert (outcome.status, tags["title"], tags["cover"]) == (0, "The Mill", None)
    assert "cover cannot be read" in outcome.err
    assert run("say", "Hi.", "-o", "a.m4b", "--cover", "book.epub").fails_with("not a picture")
    assert run("say", "Hi.", "-o", "a.m4b", "--cover", "absent.png").fails_with("Cannot read")


def test_the_command_mentions_a_listeners_speed(run, studio):  # noqa: F811
    document_id = studio.documents.add(Document("Hello."), speed=2.0).id
    assert "speed is 2×" in run("say", "--document", document_id, "-o", "a.wav").err
    assert run("say", "--document", document_id, "-o", "a.wav", "--speed", "1").err == ""


@pytest.mark.parametrize(
    ("naming", "is_found"),
    [
        ({"item": 'id="art"', "metadata": '<meta name="cover" content="art"/>'}, True),
        ({"item": 'id="art"', "metadata": '<meta content="art work.png" name="cover"/>'}, True),
        ({"item": 'id="art"', "guide": '<reference type="cover" href="front.xhtml"/>'}, True),
        ({"item": 'id="Cover1"', "metadata": '<meta name="cover" content="gone"/>'}, True),
        ({"item": 'id="discovery"', "guide": '<reference type="cover" href="gone.xhtml"/>'}, False),
    ],
)
def test_a_cover_is_found_however_the_book_names_it(tmp_path, naming, is_found):
    document, _ = opened(tmp_path, "a.epub", write_epub(tmp_path / "a.epub", **naming).read_bytes())
    assert document.cover == (picture() if is_found else b"")


def test_a_cover_that_players_would_not_take_becomes_a_small_upright_jpeg():
    large = cover_of(picture("bmp", 2800, 200))
    assert (large.content[:2], large.width, large.height) == (b"\xff\xd8", 1400, 100)
    assert large.thumbnail(28)[1, 14].tolist() == pytest.approx((200, 30, 30), abs=4)
    exif = b"\xff\xe1\x00\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    turned = cover_of(b"\xff\xd8" + exif + picture("mjpeg")[2:])
    assert (turned.width, turned.height) == (60, 40)
