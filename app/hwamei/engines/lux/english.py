"""Writes English in espeak-ng's IPA, on which LuxTTS was trained, but with the readings that Hwamei has decided."""

import re
from collections.abc import Sequence

from hwamei.text import espeak
from hwamei.text.english.symbols import VOWELS, starts_with_vowel
from hwamei.text.pronounce import pronounce, readings_of
from hwamei.text.units import Piece, Word

_VOWEL = f"[{''.join(sorted(VOWELS))}]"
# In order: each rule sees what those above it have left.
_TO_ESPEAK = (
    (rf"ɜɹ(?={_VOWEL})", "ɜːɹ"),
    (r"ɜɹ", "ɜː"),
    (rf"(?<![ˈˌ])əɹ(?=[ˈˌ]?{_VOWEL})", "ɚɹ"),
    (r"(?<![ˈˌ])əɹ", "ɚ"),
    (r"(?<=[ˈˌ])i(?!ː)", "iː"),
    (r"([uɑɔ])(?!ː)", r"\1ː"),
)
# It learnt American English, so the British vowels of goat, trap and lot become the nearest that it knows.
_SYMBOLS = str.maketrans({
    "A": "eɪ", "I": "aɪ", "O": "oʊ", "W": "aʊ", "Y": "ɔɪ", "ʤ": "dʒ", "ʧ": "tʃ", "ᵊ": "ə",
    "Q": "oʊ", "a": "æ", "ɒ": "ɑː",
})  # fmt: skip

# Nonsense that holds a word's place, so that its neighbours sound as they would beside it ("the" before a vowel).
_PLACEHOLDERS = {True: "ezbizz", False: "zezbizz"}
_PLACEHOLDER_IPA = re.compile(r"z?[ˈˌ]?[ɛɪᵻɐ]zb[ˈˌ]?ɪz")


def phrase_ipa(words: Sequence[Word]) -> str:
    """Returns the IPA of English words that have no punctuation between them."""
    decided = _decided(words)
    written = [
        _PLACEHOLDERS[starts_with_vowel(word.phonemes)] if is_decided else word.spoken
        for word, is_decided in zip(words, decided, strict=True)
    ]
    between = _PLACEHOLDER_IPA.split(" ".join(espeak.ipa_by_clause(" ".join(written))))
    own = [as_espeak(word.phonemes) for word, is_decided in zip(words, decided, strict=True) if is_decided]
    ipa = "".join(before + sound for before, sound in zip(between, [*own, ""], strict=False))
    # espeak-ng brackets a word that it takes for another language.
    if len(between) != len(own) + 1 or "(" in ipa or not ipa:
        return " ".join(as_espeak(word.phonemes) for word in words)
    return ipa


def as_espeak(phonemes: str) -> str:
    for pattern, replacement in _TO_ESPEAK:
        phonemes = re.sub(pattern, replacement, phonemes)
    return phonemes.translate(_SYMBOLS)


def _decided(words: Sequence[Word]) -> list[bool]:
    """The words that espeak-ng might read another way: heteronyms, capitals, accents, and forced readings."""
    text = " ".join(word.spoken for word in words)
    unforced = {word.phonemes for word in pronounce([Piece(0, len(text), text)])}
    return [
        word.phonemes not in unforced
        or (word.spoken[1:] != word.spoken[1:].lower())
        or not word.spoken.replace("’", "'").isascii()
        or bool(readings_of(word.spoken))
        for word in words
    ]
