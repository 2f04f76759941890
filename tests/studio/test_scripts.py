import dataclasses

import pytest

from hwamei.studio.cloning.scripts import all_scripts, next_script, reading_script, sounds_of
from hwamei.text.sentences.reader import read_sentences
from hwamei.voices.voice import FurtherRecording, Voice


def words_of(language):
    return [word for sentence in read_sentences(reading_script(language), language) for word in sentence.words]


def test_the_english_script_has_every_consonant_and_vowel():
    phonemes = set("".join(word.phonemes for word in words_of("en")))
    assert set("bdfhjklmnpstvwzɡŋɹʃʒðθʤʧ" + "iɪɛæɑɔʊuʌəɜAIOWY") - phonemes == set()


def test_the_chinese_script_has_every_initial_and_tone():
    syllables = [syllable for word in words_of("zh") for syllable in word.pinyin]
    initials = {syllable[:2] if syllable[1] == "h" else syllable[0] for syllable in syllables}
    assert {"zh", "ch", "sh", *"bpmfdtnlgkhjqxrzcsyw"} - initials == set()
    assert {syllable[-1] for syllable in syllables} == set("12345")


def having_read(language, *scripts):
    further = tuple(FurtherRecording("", 14, language, script) for script in scripts)
    return Voice("", "Ann", "recorded", language, further_recordings=further)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_further_scripts_bring_new_sounds_sooner_than_in_their_own_order_and_none_twice(language):
    def kinds(scripts):
        return len({sound for script in scripts for sound in sounds_of(script, language)})

    scripts, chosen = all_scripts(language), [reading_script(language)]
    while len(chosen) < 4:
        chosen.append(next_script(having_read(language, *chosen), language))
    assert kinds(chosen) > kinds(scripts[:4])
    assert next_script(having_read(language, *scripts[:-1]), language) == scripts[-1]
    assert next_script(having_read(language, *scripts), language) is None
    assert len(scripts) > 20


def test_a_voice_gets_a_script_in_the_language_that_it_has_not_heard():
    voice = dataclasses.replace(having_read("en"), transcript="Hello [[pause x]] there.")
    assert next_script(voice, "zh") in all_scripts("zh")
