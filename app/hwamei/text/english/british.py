"""American sounds as a British voice says them, for the words that misaki's British dictionaries lack."""

import re

_VOWEL = "[AIOQWYaiuæɐɑɒɔəɛɜɪʊʌᵻᵊ]"
_VOWEL_SOUND = re.compile(rf"{_VOWEL}ː?")
_VOWEL_LETTERS = re.compile(r"w?(?:[aeiou]+|y)(?:rr|r(?![aeiouy])|r|l[lkt])?")
_LAST_R = rf"ɹ(?![ˈˌ]?{_VOWEL})"
# In order: each rule sees what those above it have left.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"ɛə?ː?{_LAST_R}|ɛə", "ɛː"),
        (rf"([ɪʊ])ə?{_LAST_R}", r"\1ə"),
        (rf"ɜɹ(?={_VOWEL})", "ʌɹ"),
        (_LAST_R, ""),
        (r"([ɑɔɜ])(?!ː)", r"\1ː"),
        ("ʔn", "tᵊn"),
        (r"(?<![ˈˌ])i(?=[ˈˌ]?[əQOAæ])|(?<=ˈ)i(?=ə)", "ɪ"),
        (r"(?<=[ˈˌ])i(?!ː)", "iː"),
        (r"u(?!ː)(?!$)|(?<=[ˈˌ])u$", "uː"),
    )
]
_SYMBOLS = str.maketrans("æOɾʔᵻ", "aQttɪ")


def to_british(phonemes: str, written: str) -> str:
    """Converts American phonemes. The spelling tells the vowel of lot from those of palm and thought."""
    spellings = _VOWEL_LETTERS.findall(written.lower())
    sound_count = len(_VOWEL_SOUND.findall(phonemes))
    if len(spellings) < sound_count:
        spellings = re.findall("[aeiouy]", written.lower())
    letters = iter(spellings)

    def vowel(sound: re.Match[str]) -> str:
        spelling = next(letters, "")
        is_before_r = phonemes.startswith("ɹ", sound.end())
        is_short = spelling in ("orr", "worr") if is_before_r else spelling in ("o", "wo", "oll", "olt")
        return "ɒ" if is_short and sound[0] in ("ɑ", "ɔ") else sound[0]

    british = _VOWEL_SOUND.sub(vowel, phonemes)
    for pattern, replacement in _RULES:
        british = pattern.sub(replacement, british)
    return british.translate(_SYMBOLS)
