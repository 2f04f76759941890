import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.cli.text_input import decoded
from hwamei.errors import InputError

TEXT = "Title\r\n我们今天在银行等了很长时间。\r\n"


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


@pytest.mark.parametrize("pieces", [["你好".encode(), b"\xff\xff"], [bytes(range(256))]])
def test_what_is_not_text_is_refused(pieces):
    with pytest.raises(InputError, match="UTF-8"):
        list(decoded(arriving(*pieces)))
