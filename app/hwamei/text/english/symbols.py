"""The English symbols of the misaki dictionaries: IPA, with one letter for each diphthong and affricate."""

import re

from hwamei.errors import InputError

PRIMARY = "ˈ"
SECONDARY = "ˌ"
VOWELS = frozenset("AIOQWYaiuæɐɑɒɔəɛɜɪʊʌᵻ")
_EITHER_ACCENT = VOWELS | frozenset("bdfhjklmnpstvwzðŋɡɹɾʃʒʤʧθᵊʔː" + PRIMARY + SECONDARY)
SYMBOLS = _EITHER_ACCENT - frozenset("Qaɒː")
BRITISH_SYMBOLS = _EITHER_ACCENT - frozenset("Oæɾʔᵻ")

_FROM_IPA = {
    "aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "əʊ": "O", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ",
    "ɜːɹ": "ɜɹ", "ɜːr": "ɜɹ", "ɜː": "ɜɹ", "ɝ": "ɜɹ", "ɚ": "əɹ",
    "a": "ɑ", "ɒ": "ɑ", "e": "ɛ", "o": "ɔ", "g": "ɡ", "r": "ɹ", "ɫ": "l", "x": "k", "T": "ɾ", "Q": "O",
    "'": PRIMARY, "ː": "", ".": "", "\u0361": "",
}  # fmt: skip
_KEPT_IF_BRITISH = {"a": "a", "ɒ": "ɒ", "ː": "ː", "ɜː": "ɜː", "ɜːɹ": "ɜːɹ", "ɜːr": "ɜːɹ"}
_IPA_SPELLING = re.compile("|".join(map(re.escape, _FROM_IPA)))
_STRESS_BEFORE_ONSET = re.compile(f"([ˈˌ])([^ˈˌ {''.join(sorted(VOWELS))}]+)")
_STRONG_FORMS = {
    "a": ("ˈA", "ˈA"), "an": ("ˈæn", "ˈan"), "am": ("ˈæm", "ˈam"), "the": ("ðˈi", "ðˈiː"), "to": ("tˈu", "tˈuː"),
}  # fmt: skip
"""American, then British."""
_TO_IPA = str.maketrans({"I": "aɪ", "W": "aʊ", "A": "eɪ", "O": "oʊ", "Q": "əʊ", "Y": "ɔɪ"})


def from_ipa(written: str, is_british: bool = False) -> str | None:
    """Converts a transcription as a dictionary prints it. None if it holds a sound that English lacks.

    They are American, but `is_british` keeps the sounds that only a British voice has.
    """
    spellings = _FROM_IPA | _KEPT_IF_BRITISH if is_british else _FROM_IPA
    phonemes = _IPA_SPELLING.sub(lambda match: spellings[match[0]], " ".join(written.split()))
    if not _EITHER_ACCENT.issuperset(phonemes.replace(" ", "")) or not phonemes.strip("ˈˌː "):
        return None
    # Dictionaries put the stress before the syllable, misaki before its vowel.
    return _STRESS_BEFORE_ONSET.sub(r"\2\1", phonemes)


def english_reading(written: str, is_british: bool = False) -> str:
    """Converts what the user wrote between slashes, in IPA or misaki's symbols, or raises InputError."""
    phonemes = from_ipa(written, is_british)
    if phonemes is None:
        raise InputError("/{reading}/ is not an English reading. Write it in IPA, such as /rɛd/.", reading=written)
    return phonemes if SECONDARY in phonemes else at_least(PRIMARY, phonemes)


def to_ipa(phonemes: str) -> str:
    return phonemes.translate(_TO_IPA)


def weakened(phonemes: str) -> str:
    """Makes the main stress secondary, as in the lesser part of a compound."""
    if PRIMARY not in phonemes:
        return phonemes
    return phonemes.replace(SECONDARY, "").replace(PRIMARY, SECONDARY)


def at_least(stress: str, phonemes: str) -> str:
    """Gives the phonemes a stress no weaker than `stress`."""
    if PRIMARY in phonemes:
        return phonemes
    if SECONDARY in phonemes:
        return phonemes.replace(SECONDARY, stress)
    for index, symbol in enumerate(phonemes):
        if symbol in VOWELS:
            return phonemes[:index] + stress + phonemes[index:]
    return phonemes


def stressed_form(word: str, phonemes: str, is_british: bool) -> str:
    """Gives a word a main stress, and a function word its full vowel in place of the weak one."""
    if PRIMARY in phonemes or word.lower() not in _STRONG_FORMS:
        return at_least(PRIMARY, phonemes)
    return _STRONG_FORMS[word.lower()][is_british]


def starts_with_vowel(phonemes: str) -> bool:
    return phonemes.lstrip("ˈˌᵊ")[:1] in VOWELS
