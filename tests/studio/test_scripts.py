from hwamei.studio.cloning.scripts import reading_script
from hwamei.text.sentences.reader import read_sentences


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
