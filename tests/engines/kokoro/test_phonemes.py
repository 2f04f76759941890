import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.kokoro.phonemes import syllable_symbols
from hwamei.models.store import ModelStore
from hwamei.system import paths
from hwamei.text.english import lexicon
from hwamei.text.english.symbols import BRITISH_SYMBOLS, SYMBOLS
from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.syllables import parse_syllable
from support.pronouncing import kokoro_symbols


@pytest.fixture(scope="module")
def vocabulary():
    store = ModelStore(paths.models_folder())
    if not store.is_installed("kokoro"):
        pytest.skip("needs the model: hwamei models install kokoro")
    return set(json.loads(store.path("kokoro", "tokenizer.json").read_bytes())["model"]["vocab"])


@pytest.mark.parametrize(
    ("syllable", "as_in_misaki"),
    [("zhi1", "ꭧɨ→"), ("ci2", "ʦʰɨ↗"), ("ri4", "ɻɨ↘"), ("xuan3", "ɕɥɛ↓n"), ("de5", "tɤ"), ("you3", "jou↓"),
     ("yong4", "jʊ↘ŋ"), ("lv4", "ly↘"), ("jun1", "ʨy→n"), ("dui4", "twei↘"), ("bo1", "pwo→"), ("er2", "ɚ↗")],
)  # fmt: skip
def test_syllables_are_written_as_in_training(syllable, as_in_misaki):
    assert syllable_symbols(syllable) == as_in_misaki


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他说：“你好！”", "tʰa→ ʂwo→: “ni↗xau↓!”"),
        ("猫、狗（和鱼）。", "mau→, kou↓ (xɤ↗ y↗)."),
        ("打开App吧", "ta↓kʰai→ ˈæp pa"),
        ('Say "water" now.', "sˈA “wˈɔTəɹ” nˈW."),
        ("cats да dogs", "kˈæts dˈɔɡz"),
    ],
)
def test_words_and_marks_are_spaced_as_in_training(text, expected):
    assert kokoro_symbols(text) == expected


def test_every_listed_sound_has_an_id(vocabulary):
    syllables = {syllable for row in dictionary.characters().rows() for syllable in row[2].split()}
    syllables |= {syllable for row in dictionary.words().rows() for field in row[3:] for syllable in field.split()}
    assert set("".join(map(syllable_symbols, syllables))) <= vocabulary
    for is_british, symbols in ((False, SYMBOLS), (True, BRITISH_SYMBOLS)):
        sounds = (field.rpartition("=")[2] for row in lexicon.table(is_british).rows() for field in row[1:])
        assert set("".join(sounds)) <= symbols <= vocabulary


@given(text=st.text(max_size=30), written=st.text("aeiouvnghzrywmê135", max_size=6))
def test_any_text_and_any_forced_syllable_have_ids(vocabulary, text, written):
    assert set(kokoro_symbols(text)) <= vocabulary
    assert set(syllable_symbols(parse_syllable(written) or "a1")) <= vocabulary
