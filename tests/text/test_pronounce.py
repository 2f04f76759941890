import gzip
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.errors import InputError, StorageError
from hwamei.text import table
from hwamei.text.english.symbols import SYMBOLS, english_reading
from hwamei.text.pronounce import pronounce, readings_of
from hwamei.text.units import Piece
from support.pronouncing import words_of

TRICKY_TEXT = st.text(st.sampled_from("aAeIsxZé\u0301ßŉ'’- .一不儿了得行好々〇乾著𠮷я7"), max_size=24)


def outline(words):
    return [(word.spoken, word.kind, word.start, word.end) for word in words]


def test_mixed_text_needs_no_switch():
    assert outline(words_of("打开App，看 да")) == [
        ("打开", "zh", 0, 2),
        ("App", "en", 2, 5),
        ("，", "mark", 5, 6),
        ("看", "zh", 6, 7),
        ("да", "foreign", 8, 10),
    ]


def test_words_written_out_from_a_number_share_its_offsets():
    words = pronounce([Piece(0, 3, "two hundred"), Piece(3, 8, " cats")])
    assert outline(words) == [("two", "en", 0, 3), ("hundred", "en", 0, 3), ("cats", "en", 4, 8)]


def test_a_word_may_run_across_pieces():
    assert outline(pronounce([Piece(2, 3, "b"), Piece(5, 8, "old")])) == [("bold", "en", 2, 8)]


def test_spelled_letters_keep_their_ending():
    [word] = pronounce([Piece(0, 4, "US", spelled=True), Piece(4, 6, "'s")])
    assert (word.spoken, word.phonemes) == ("US's", "jˌuˈɛsᵻz")


def test_forced_phonemes_cover_their_whole_piece():
    [word] = pronounce([Piece(0, 20, "Le Mans", phonemes="lə ˈmɑn")])
    assert word.phonemes == "lə mˈɑn"


def test_a_reading_without_a_stress_mark_is_stressed():
    assert english_reading("rɛd") == "ɹˈɛd"


def test_sounds_that_english_lacks_are_refused():
    with pytest.raises(InputError, match="not an English reading"):
        pronounce([Piece(0, 5, "rouge", phonemes="ʁuʒ")])


def test_other_readings_are_offered():
    assert readings_of("行") == ["xing2", "hang2"]
    assert [english_reading(reading.strip("/")) for reading in readings_of("live")] == ["lˈIv", "lˈɪv"]
    assert [readings_of(word) for word in ("猫", "cat", "can", "", "-", "да", "银行")] == [[]] * 7


def test_a_table_finds_every_row_and_nothing_between_them():
    names = table.Table("english_names.tsv.gz")
    with gzip.open(table.TABLES / "english_names.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    assert list(names.rows()) == rows
    for key, *fields in rows:
        assert (names.get(key), names.has_prefix(key[:-1]), names.has_prefix(key + "~")) == (fields, True, False)
    assert names.get("\x01") is names.get("猫") is None


@pytest.mark.parametrize("kept_bytes", [0, 5, 1000, 100_000])
def test_a_damaged_table_is_named(tmp_path, monkeypatch, kept_bytes):
    (tmp_path / "cut.tsv.gz").write_bytes((table.TABLES / "english.tsv.gz").read_bytes()[:kept_bytes])
    monkeypatch.setattr(table, "TABLES", tmp_path)
    with pytest.raises(StorageError, match=r"cut\.tsv\.gz"):
        table.Table("cut.tsv.gz")


@given(st.text(max_size=40) | TRICKY_TEXT)
def test_every_letter_is_in_one_word_and_every_word_has_a_sound(text):
    words = words_of(text)
    covered = [offset for word in words for offset in range(word.start, word.end)]
    assert covered == sorted(set(covered))
    assert {i for i, character in enumerate(text) if unicodedata.category(character)[0] in "LN"} - {*covered} == set()
    for word in words:
        assert word.spoken == text[word.start : word.end]
        if word.kind == "en":
            assert word.phonemes and set(word.phonemes) <= SYMBOLS | {" "}
        if word.kind == "zh":
            assert len(word.pinyin) == len(word.sounded_pinyin) == len(word.spoken) and all(word.pinyin)
