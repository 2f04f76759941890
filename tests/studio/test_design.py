import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines import registry
from hwamei.studio.cloning.design import describe
from hwamei.voices.metadata import checked_settings


def presets_of(design):
    return [preset for preset in registry.engine_info().presets if preset.id in design.settings.blend]


@pytest.mark.parametrize(
    ("description", "understood", "language", "female"),
    [
        ("male, young adult, low pitch", ("male", "young adult", "low pitch"), "en", False),
        ("温柔的女声", ("温柔", "女声"), "zh", True),
        ("A Female pirate, very slow", ("Female", "very slow"), "en", True),
        ("middle-aged Mandarin man", ("middle-aged", "Mandarin", "man"), "zh", False),
        ("golden human", (), "en", True),
    ],
)
def test_it_says_which_words_it_understood(description, understood, language, female):
    design = describe(description)
    assert (design.understood, design.language) == (understood, language)
    assert {(preset.language, preset.female) for preset in presets_of(design)} == {(language, female)}


def test_adverbs_scale_a_word_and_negation_turns_it_round():
    paces = [describe(words).settings.pace for words in ("不要太快", "", "slightly fast", "fast", "very fast")]
    assert paces == sorted(set(paces))


def test_an_accent_chooses_among_the_built_in_voices():
    assert all("british" in preset.traits for preset in presets_of(describe("British woman")))


@given(
    st.lists(st.sampled_from(["very", "deep", "child", "NOT", "快", "男", "-", "İ", "ſoft"]) | st.text(), max_size=30)
)
def test_any_description_gives_usable_settings(words):
    assert checked_settings(describe(" ".join(words)).settings).blend
