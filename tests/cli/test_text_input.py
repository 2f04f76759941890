import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.cli import text_input
from hwamei.errors import InputError
from hwamei.job import Job

TEXT = "Title\r\n我们今天在银行等了很长时间。\r\n"


def decoded(arrivals, encoding=None, notices=None):
    return text_input.decoded(arrivals, encoding, Job(on_notice=None if notices is None else notices.append))


def arriving(*pieces):
    return iter([*pieces, b""])


@given(st.text(st.sampled_from("a 你😀é\r\n."), max_size=30), st.sets(st.integers(1, 100)))
def test_utf8_is_the_same_text_wherever_the_pipe_cuts_it(text, cuts):
    data = text.encode("utf-8-sig")
    pieces = [data[start:end] for start, end in itertools.pairwise([0, *sorted(cuts), None])]
    assert "".join(decoded(arriving(*filter(None, pieces)))) == text.replace("\r\n", "\n").replace("\r", "\n")


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le"])
def test_what_a_windows_shell_pipes_is_understood(encoding):
    data = TEXT.encode(encoding)
    assert "".join(decoded(arriving(data[:7], data[7:]))) == TEXT.replace("\r\n", "\n")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_quiet_ends_a_line_once_but_never_a_half_written_one(line_end):
    pieces = decoded(arriving(b"Door", None, b" open" + line_end, None, None, b"Next"))
    assert "".join(pieces) == "Door open\n\nNext"


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="UTF-8"):
        list(decoded(arriving(bytes(range(256)))))


def test_damage_part_of_the_way_through_is_reported_and_the_rest_is_read():
    notices = []
    assert "".join(decoded(arriving("你好".encode(), b"\xff" + "再见".encode()), None, notices)) == "你好\ufffd再见"
    assert ["not UTF-8" in str(notice) for notice in notices] == [True]


def test_a_named_encoding_is_passed_on_as_it_arrives():
    assert next(decoded(iter(["你好。".encode("big5")]), "big5")) == "你好。"


def test_the_flags_choose_the_encoding_and_the_language(run, tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n今天天气很好。\nA fine day.\n", "gb18030")
    guessed = run("read", "-f", str(tmp_path / "a.srt"))
    assert guessed.out.startswith("今天天气很好。")
    assert all(words in guessed.err for words in ("GB18030", "--encoding", "--subtitle-language en"))
    chosen = run("read", "-f", str(tmp_path / "a.srt"), "--encoding", "gbk", "--subtitle-language", "en")
    assert (chosen.out.strip(), chosen.err) == ("A fine day.", "")
