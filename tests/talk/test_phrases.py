import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.errors import InputError, StorageError
from hwamei.job import Job
from hwamei.talk.lines import tidied
from hwamei.ui.talk.controllers.history import MAX_LINES, HistoryFile
from hwamei.ui.talk.controllers.phrase_book import PhraseBook
from hwamei.ui.talk.controllers.phrases import KEYS, Phrase, grouped, parse, to_text, with_phrase

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "talk-format-1" / "talk"
STORED = (
    Phrase("Yes, please.", "Everyday", "F1"),
    Phrase("谢谢你。", "Everyday", "Ctrl+2"),
    Phrase("I need a moment.", "Everyday"),
    Phrase("[laughs]", "医院"),
    Phrase("F2 = a key on the keyboard", "医院"),
    Phrase("[[pause 1s]] It hurts here.", "医院", "Alt+0"),
)
NAME = "recording-0123456789abcdef.flac"
PIECES = ["|", NAME, "[", "]", "【", "】", "\\", "F1", "Ctrl+", "=", " ", "\n", "Hwamei phrases, format 2", "好", "a"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=6).map("".join)
SOME_KEYS = st.sampled_from(["", "", *KEYS[:3], *KEYS[-2:]])


def test_format_1_opens_whole():
    assert PhraseBook(FORMAT_1).load(Job()) == STORED
    assert HistoryFile(FORMAT_1).load() == ["我们明天见。", "See you tomorrow."]


@settings(max_examples=150)
@given(st.lists(st.builds(Phrase, TEXTS.filter(tidied), TEXTS, SOME_KEYS, st.sampled_from(["", "", NAME]))))
def test_whatever_is_saved_reads_back_the_same(written):
    phrases = ()
    for phrase in written:
        phrases = with_phrase(phrases, phrase)
    assert list(grouped(parse(to_text(phrases))).items()) == list(grouped(phrases).items())


@given(st.lists(TEXTS).map("\n".join))
def test_any_text_is_read_or_refused_with_its_line(text):
    try:
        phrases = parse(text)
    except InputError as error:
        assert str(error).startswith("Line ")
    else:
        assert grouped(parse(to_text(phrases))) == grouped(phrases)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_list_saved_on_windows_is_added_and_its_keys_win(tmp_path, encoding):
    book = PhraseBook(shutil.copytree(FORMAT_1, tmp_path / "talk"))
    typed = "Good morning.\r\n\r\n【家里】\r\nf1＝请把窗户打开，我想透透气。\r\n 我有点累了，想休息一会儿。 \r\n"
    (tmp_path / "mine.txt").write_bytes(typed.encode(encoding))
    book.import_file(tmp_path / "mine.txt", Job())
    assert book.load(Job()) == (
        Phrase("Yes, please.", "Everyday"),
        *STORED[1:],
        Phrase("Good morning."),
        Phrase("请把窗户打开，我想透透气。", "家里", "F1"),
        Phrase("我有点累了，想休息一会儿。", "家里"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hwamei phrases, format 3\nYes.", "newer Hwamei"),
        ("Yes.\nF12 = No.", "Line 2: F12 cannot"),
        ("F1 = Yes.\nF1 = No.", "Line 2: F1 is the key of an earlier"),
        ("F1 =", "Line 1: There is nothing"),
        ("long " * 500, "2499 characters"),
    ],
    ids=["newer", "reserved key", "key twice", "empty", "long"],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, text, cause):
    book = PhraseBook(tmp_path)
    book.path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        book.change(lambda saved: with_phrase(saved, Phrase("Hello.")), Job())
    assert book.path.read_text("utf-8") == text


def test_exporting_replaces_only_a_list_of_phrases(tmp_path):
    book, target = PhraseBook(FORMAT_1), tmp_path / "out.txt"
    for _ in range(2):
        book.export(target, Job())
    assert target.read_bytes() == book.path.read_bytes()
    target.write_text("My diary.")
    with pytest.raises(InputError, match="not a list of phrases"):
        book.export(target, Job())
    assert target.read_text() == "My diary."


def test_the_history_is_bounded_and_a_newer_one_is_left_alone(tmp_path):
    history = HistoryFile(tmp_path)
    history.add([*map(str, range(MAX_LINES + 5)), "7"])
    assert history.load()[:2] == ["7", str(MAX_LINES + 4)]
    assert len(set(history.load())) == len(history.load()) == MAX_LINES
    history.path.write_text('{"format": 2, "lines": []}')
    with pytest.raises(StorageError, match="newer"):
        history.add(["More."])
    assert history.path.read_text() == '{"format": 2, "lines": []}'
