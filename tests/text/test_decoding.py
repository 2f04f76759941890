import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.errors import InputError
from hwamei.text.decoding import ENCODINGS, codec_name, decode
from hwamei.text.pronunciations import Pronunciations

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SAMPLES = [
    *((text, "gb18030") for text in ("你好", "今天天气很好。\n我们去公园吧！", "用 Python 写代码")),
    *((text, "big5hkscs") for text in ("你好", "今天天氣很好。\n我們去公園吧！", "臺灣高鐵")),
    *((text, "cp1252") for text in ("Don’t go", "A naïve café—“très” chic, €5.\nSeñor Müller", "It’s 20°C")),
    ("今日はいい天気ですね。\n公園へ行きましょう。", "cp932"),
    ("오늘은 날씨가 좋습니다.\n공원에 갑시다.", "cp949"),
    *((text, encoding) for text in ("Plain words.\nMore.", "中文 and 😀\nok") for encoding in UNICODE),
    ("\x1b[31mred\x1b[0m", "utf-8"),
]


@pytest.mark.parametrize(("text", "encoding"), SAMPLES)
def test_text_is_the_same_however_it_was_saved(text, encoding):
    for line_end in ("\n", "\r\n", "\r"):
        decoded = decode(text.replace("\n", line_end).encode(encoding))
        assert (decoded.text, decoded.damage) == (text, None)
        assert (decoded.encoding, bool(decoded.guess)) == (("", False) if encoding in UNICODE else (encoding, True))


def test_stray_zeros_and_the_end_mark_of_dos_are_dropped():
    assert decode(b"An ordinary line with a\x00 fault in it.\x1a").text == "An ordinary line with a fault in it."


@pytest.mark.parametrize("plain", ["Plain words.\n" * 17_000, "One long line. " * 70_000], ids=["lines", "line"])
@pytest.mark.parametrize(
    ("end", "encoding"),
    [
        ("你好", "utf-8"),
        ("It’s £5", "cp1252"),
        ("今天天气很好，我们去公园吧。", "gbk"),
        ("今天天氣很好，我們去公園吧。", "big5"),
    ],
)
def test_a_long_text_may_be_ascii_until_its_end(plain, end, encoding):
    assert decode((plain + end).encode(encoding)).text[len(plain) :] == end


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_damaged_byte_far_into_a_book_costs_one_character(encoding):
    text = "小雨推开门，看见院子里落满了叶子。\n" * 10_000
    decoded = decode(text.encode(encoding) + b"\xff\n")
    assert (decoded.text == text + "\ufffd\n", "line 10001" in str(decoded.damage)) == (True, True)


@pytest.mark.parametrize("name", ["klingon", "base64", "idna"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(InputError, match=f"{name} is not an encoding"):
        decode(b"text", name)


def test_the_encodings_on_offer_have_the_names_that_documents_report():
    assert tuple(map(codec_name, ENCODINGS)) == ENCODINGS


@settings(derandomize=True)
@given(st.binary(), st.sampled_from([None, *ENCODINGS]))
def test_any_bytes_give_text_or_a_clear_error(data, encoding):
    with contextlib.suppress(InputError):
        assert not set(decode(data, encoding).text) & {"\r", "\x00", "\ufeff"}


@pytest.mark.parametrize(
    ("entries", "encoding"),
    [
        ({"单田芳": "shan4 tian2 fang1", "银行": "yin2 hang2", "SQL": "sequel"}, "gb18030"),
        ({"乐": "yue4"}, "gb18030"),
        ({"單田芳": "shan4 tian2 fang1", "銀行": "yin2 hang2"}, "big5"),
        ({"Nestlé": "nestlay"}, "cp1252"),
        ({"银行": "yin2 hang2"}, "utf-16-le"),
    ],
)
def test_a_short_list_from_a_spreadsheet_keeps_its_characters(tmp_path, entries, encoding):
    rows = ["written,reading,Hwamei pronunciation list version 1", *map(",".join, entries.items())]
    (tmp_path / "list.csv").write_bytes("\r\n".join(rows).encode(encoding))
    assert Pronunciations.load(tmp_path / "list.csv").entries == entries
