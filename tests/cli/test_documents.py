import json

import pytest

from hwamei.cli.parser import parse
from hwamei.studio.core import Studio

BOOK = "# One\n\nFirst 😀 part.\n\n# 二\n\n第二部分。\n"


@pytest.fixture
def book(run, tone_engine, tmp_path):
    (tmp_path / "我的书.md").write_bytes(BOOK.encode())
    return run("documents", "add", "我的书.md").out.strip()


def test_a_document_is_added_listed_renamed_deleted_and_restored(run, book):
    (listed,) = json.loads(run("documents", "--json").out)
    assert (listed["id"], listed["title"]) == (book, "我的书")
    assert [chapter["title"] for chapter in listed["chapters"]] == ["One", "二"]
    assert run("documents", "text", book).out.strip() == BOOK.strip()
    assert run("documents", "rename", book, "Mine").status == run("documents", "delete", "Mine").status == 0
    assert run("documents", "text", book).fails_with("no document")
    assert book in run("documents", "--deleted").out
    assert run("documents", "restore", book).status == 0
    assert "Mine" in run("documents").out


def test_a_document_is_spoken_with_its_own_voice_and_speed_unless_others_are_given(run, book, tone_engine, tmp_path):
    Studio().documents.update(book, voice="tone_zh", speed=1.5)
    for flags, expected in (((), ("tone_zh", 1.5)), (("--voice", "Hum", "--speed", 1), ("tone_en", 1))):
        assert run("say", "--document", book, "-o", "book.wav", "--chapters", *flags).status == 0
        assert (*tone_engine.speakers[-1].blend, tone_engine.deliveries[-1].speed) == expected
    assert len(list((tmp_path / "book").glob("*.wav"))) == 2
    Studio().documents.update(book, voice="gone")
    outcome = run("read", "--document", book)
    assert ("第二部分" in outcome.out, "no longer there" in outcome.err) == (True, True)


def test_an_example_title_chooses_the_chapters(run, tone_engine, tmp_path):
    (tmp_path / "diary.txt").write_text("Day 1\nWe left.\nDay 2: Rain\nWe slept.\n")
    assert run("documents", "add", "diary.txt", "--chapter-pattern", "Night 1").fails_with("No line looks like")
    run("documents", "add", "diary.txt", "--chapter-pattern", "Day 1")
    (listed,) = json.loads(run("documents", "--json").out)
    assert [chapter["title"] for chapter in listed["chapters"]] == ["Day 1", "Day 2: Rain"]
    assert run("say", "-f", "diary.txt", "--chapter-pattern", "Day 1", "--chapters", "-o", "days.wav").status == 0
    assert len(list((tmp_path / "days").glob("*.wav"))) == 2


def test_a_file_in_place_of_a_command_is_for_the_window(run, tmp_path):
    for name in ("book.epub", "notes", "voices"):
        (tmp_path / name).touch()
    assert [parse([name]).file for name in ("book.epub", "notes")] == [tmp_path / "book.epub", tmp_path / "notes"]
    assert parse(["voices"]).command == "voices"
    assert run("missing.epub").fails_with("no file or command")
    assert run("sya").fails_with("invalid choice")


def test_the_doctor_names_a_damaged_document(run, book, home):
    (home / "documents" / book / "document.json").write_text("{")
    outcome = run("doctor")
    assert (outcome.status, book in outcome.out) == (1, True)


@pytest.mark.parametrize("is_in_bin", [False, True])
def test_a_document_is_erased_at_once_on_request(run, book, home, is_in_bin):
    if is_in_bin:
        run("documents", "delete", book)
    assert run("documents", "delete", "我的书", "--forever").status == 0
    assert not list(home.rglob("text.txt"))
    assert run("documents", "delete", book, "--forever").fails_with("no document")


def test_a_chapter_rule_applies_to_a_stored_document_too(run, tone_engine, tmp_path):
    (tmp_path / "diary.txt").write_text("Dawn one\n\nIt rained.\n\nDawn two\n\nIt snowed.\n")
    diary = run("documents", "add", "diary.txt").out.strip()
    assert run("say", "--document", diary, "-o", "days.wav", "--chapters", "--chapter-pattern", "Dawn *").status == 0
    assert len(list((tmp_path / "days").glob("*.wav"))) == 2
