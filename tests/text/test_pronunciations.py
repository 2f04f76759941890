import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.errors import InputError
from hwamei.text.pronunciations import MAX_FILE_BYTES, Pronunciations
from hwamei.text.sentences.reader import read_sentences
from support.reading import said

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "pronunciations" / "version-1.csv"
ENTRIES = {"银行": "yin2 hang2", "SQL": "sequel"}


def test_version_1_loads():
    assert Pronunciations.load(VERSION_1).entries == {
        "单田芳": "shan4 tian2 fang1",
        "SQL": "sequel",
        "Smith, Jr.": "Smith the younger",
        "@home": "at home",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "content",
    [
        "written,reading\r\n银行,yin2 hang2\r\nSQL,sequel",
        'sep=;\n"Written";"Reading";\n"银行";"yin2 hang2";\n;;\n"SQL";"sequel";\n',
        "My words\n\nwritten\treading\n银行\t yin2  hang2 \nSQL\tsequel\n",
        "# names\r银行 = yin2 hang2\rSQL = sequel\r",
        "written,reading\n银行，yin2 hang2\nSQL,sequel\n",
        'written,reading\n银行,"yin2\nhang2"\nSQL,sequel\n',
        "reading,note,written\nyin2 hang2,bank,银行\nsequel,,SQL\n",
        "written,reading,Hwamei pronunciation list version 1\n银行,yin2 hang2,a bank\nSQL,sequel,\n",
    ],
)
def test_loads_however_it_was_saved(tmp_path, content, encoding):
    (tmp_path / "list.csv").write_bytes(content.encode(encoding))
    assert Pronunciations.load(tmp_path / "list.csv").entries == ENTRIES


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("a,b\nalone\n", "line 2"),
        ("a,b\n\n银行,hang2\n", "line 3.*one syllable"),
        ("written,reading,Hwamei pronunciation list version 2\n", "newer version"),
        ("a,b\n" * (MAX_FILE_BYTES // 4 + 1), "larger than"),
    ],
    ids=["no reading", "bad pinyin", "newer", "large"],
)
def test_a_faulty_list_is_explained(tmp_path, content, problem):
    (tmp_path / "list.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=problem):
        Pronunciations.load(tmp_path / "list.csv")


@given(st.lists(st.tuples(st.text(max_size=8) | st.text("'=#\",;a ", max_size=6), st.text("'=-a,\"b ", max_size=6))))
def test_what_is_saved_loads_again(tmp_path_factory, entries):
    pronunciations = Pronunciations()
    for written, reading in entries:
        with contextlib.suppress(InputError):
            pronunciations = pronunciations.with_entry(written, reading)
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    pronunciations.save(path)
    assert Pronunciations.load(path) == pronunciations


def test_a_spreadsheet_finds_no_formula(tmp_path):
    Pronunciations({"=1+1": "-sum"}).save(tmp_path / "list.csv")
    assert (tmp_path / "list.csv").read_text(encoding="utf-8").splitlines()[1] == "'=1+1,'-sum"


def test_editing_leaves_the_original_alone(tmp_path):
    empty = Pronunciations.load(tmp_path / "missing.csv")
    edited = empty.with_entry("a", "x").with_entry("b", "y").without("a").merged(Pronunciations({"b": "z"}))
    assert (empty.entries, edited.entries) == ({}, {"b": "z"})


def test_entries_match_whole_words_longest_first_and_yield_to_markup():
    entries = {"US": "America", "gif": "jif", "gif file": "picture", "2": "deux", "C#": "see sharp"}
    text = "US tells us: GIF, gift, gif file, 2, 2.5, C#, [[gif|ghif]]"
    spoken = "America tells us: jif, gift, picture, deux, two point five, see sharp, ghif"
    assert said(text, pronunciations=Pronunciations(entries)) == spoken


def test_pinyin_from_the_list_is_used():
    (sentence,) = read_sentences("找单先生", pronunciations=Pronunciations({"单先生": "chan2 xian1 sheng1"}))
    assert sentence.pinyin == ["zhao3", "chan2", "xian1", "sheng1"]
