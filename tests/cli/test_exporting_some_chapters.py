import json

import av
import pytest

pytestmark = pytest.mark.usefixtures("tone_engine")

BOOK = "".join(f"Chapter {number}\n\nWords of part {number}.\n\n" for number in (1, 2, 3))


@pytest.fixture
def say(run, tmp_path):
    (tmp_path / "book.txt").write_text(BOOK.replace("Words", "[[speed 2]]Words", 1))
    return lambda *arguments: run("say", "-f", "book.txt", *arguments)


def test_one_track_has_the_chosen_chapters_with_their_offsets_in_the_whole_text(say, tone_engine, tmp_path):
    assert say("--only-chapters", "2", "-o", "out.wav", "--word-times").status == 0
    sentences = json.loads((tmp_path / "out.words.json").read_text())["sentences"]
    text = (tmp_path / "book.txt").read_text()
    assert [text[each["start"] : each["end"]] for each in sentences] == ["Chapter 2", "Words of part 2."]
    assert {sentence.speed for sentence in tone_engine.sentences} == {2}


def test_chapter_files_keep_their_numbers_and_the_others_stay(say, tone_engine, tmp_path):
    def names():
        return sorted(path.stem for path in (tmp_path / "out").glob("*.wav"))

    say("--only-chapters", "3", "--chapters", "-o", "out.wav")
    assert names() == ["03 Chapter 3"]
    say("--only-chapters", "1", "--chapters", "-o", "out.wav")
    assert names() == ["01 Chapter 1", "03 Chapter 3"]
    assert "already finished: 2 of 3" in say("--chapters", "-o", "out.wav").err


def test_an_audiobook_has_only_the_chosen_chapters(say, tmp_path):
    say("--only-chapters", "1,3", "-o", "out.m4b")
    with av.open(tmp_path / "out.m4b") as book:
        assert [chapter["metadata"]["title"] for chapter in book.chapters()] == ["Chapter 1", "Chapter 3"]


@pytest.mark.parametrize(
    ("flags", "name"), [(["--chapters", "-o", "out.wav"], "out/01 Chapter 1.wav"), (["-o", "out.m4b"], "out.m4b")]
)
def test_a_book_is_made_again_with_other_pauses(say, tmp_path, flags, name):
    def duration_us(scale):
        assert say("--pauses", scale, *flags).status == 0
        with av.open(tmp_path / name) as file:
            return file.duration

    assert duration_us(0.5) < duration_us(2) - 1_000_000
