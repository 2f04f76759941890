import pytest

from support.fake_engine import WORD_S

pytestmark = pytest.mark.usefixtures("tone_engine")

BOOK = """Chapter 1

[[cast Ann = 哼]][[speed 2]]One.[[pause 9s]]

Chapter 2

Two.

Chapter 3

Three.

Chapter 4

Ann: Four.
"""
BYTES_PER_S = 48_000


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.txt").write_text(BOOK, encoding="utf-8")
    return tmp_path / "book.txt"


@pytest.mark.parametrize("numbers", ["2,4", "4, 2-2", "２，４"])
def test_only_the_chosen_chapters_are_spoken_under_the_markup_of_all(run, book, tone_engine, numbers):
    outcome = run("say", "-f", book, "--only-chapters", numbers, "-o", "-", "--format", "pcm")
    said = [(sentence.text, sentence.speed, sentence.voice) for sentence in tone_engine.sentences]
    assert said == [("Chapter 2", 2, None), ("Two.", 2, None), ("Chapter 4", 2, None), ("Four.", 2, "哼")]
    assert 0 < len(outcome.raw) < 5 * BYTES_PER_S


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ("5", "no chapter 5. The last is chapter 4"),
        ("1-999999999", "no chapter 999999999"),
        ("0-2", "counted from 1"),
        ("3-2", "runs backwards"),
        *((typed, "such as 2,5-7") for typed in ("", "two", "1,,2", "1.5", "1-2-3")),
    ],
)
def test_a_bad_choice_of_chapters_is_explained(run, book, numbers, words):
    assert run("say", "-f", book, "--only-chapters", numbers, "-o", "out.wav").fails_with(words)


def test_a_text_without_chapters_has_none_to_choose(run):
    assert run("say", "Hello.", "--only-chapters", "1", "-o", "out.wav").fails_with("No chapters were found")


def test_pauses_are_scaled_unless_they_are_timed(run):
    def silence_s(scale):
        text = "One. Two.\n\nThree.[[pause 2s]] Four.[[pause 1s]]"
        return len(run("say", text, "--pauses", scale, "-o", "-", "--format", "pcm").raw) / BYTES_PER_S - 4 * WORD_S

    assert [silence_s(scale) for scale in (0, 0.5, 1, 2)] == pytest.approx([3, 3.6, 4.2, 5.4])
    assert run("say", "One.", "--pauses", "nan").fails_with("from 0 to 4")
