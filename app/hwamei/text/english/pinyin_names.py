"""Chinese names in English text, such as Xiaoming, which English spelling rules would garble."""

import re

from hwamei.text.english.symbols import PRIMARY, SECONDARY, at_least
from hwamei.text.mandarin.syllables import parse_syllable, split

# Spellings that mark a name as pinyin. Without one, a name such as Lena could be from anywhere.
_TELLTALE = re.compile(r"zh|^x[iu]|xi(?:a|ng?$|$)|qi|iao|[iu]ang|iong|[^q]uo|uai|[xy]u[ae]n|[cz]eng|hui")
_LONGEST_SYLLABLE = 6
_MOST_SYLLABLES = 4
_INITIALS = {"g": "ɡ", "j": "ʤ", "q": "ʧ", "x": "ʃ", "zh": "ʤ", "ch": "ʧ", "sh": "ʃ", "r": "ɹ", "z": "z", "c": "ts"}
_FINALS = {
    "a": "ɑ", "ai": "I", "an": "ɑn", "ang": "ɑŋ", "ao": "W", "e": "ʌ", "ei": "A", "en": "ʌn", "eng": "ʌŋ", "er": "ɑɹ",
    "i": "i", "ia": "jɑ", "ian": "jɛn", "iang": "jɑŋ", "iao": "jW", "ie": "jɛ", "in": "ɪn", "ing": "ɪŋ",
    "iong": "jʊŋ", "iou": "jO", "o": "O", "ong": "ʊŋ", "ou": "O", "u": "u", "ua": "wɑ", "uai": "wI", "uan": "wɑn",
    "uang": "wɑŋ", "uei": "wA", "uen": "wʌn", "ueng": "wʌŋ", "uo": "wɔ", "v": "ju", "van": "jwɛn", "ve": "jwɛ",
    "vn": "jun",
}  # fmt: skip


def sound_of_name(name: str) -> str | None:
    """As an English speaker who knows pinyin says it, or None if the lower-case name is not clearly pinyin."""
    syllables = _syllables(name, _MOST_SYLLABLES) if _TELLTALE.search(name) else None
    if not syllables:
        return None
    sounds = [_sound(syllable) for syllable in syllables]
    return "".join(at_least(SECONDARY, sound) for sound in sounds[:-1]) + at_least(PRIMARY, sounds[-1])


def _syllables(letters: str, most: int) -> list[str] | None:
    if not letters:
        return []
    for length in range(min(len(letters), _LONGEST_SYLLABLE), 0, -1) if most else ():
        first, rest = letters[:length], letters[length:]
        if parse_syllable(first) and split(first)[1] in _FINALS and not rest.startswith(tuple("aeiou")):
            others = _syllables(rest, most - 1)
            if others is not None:
                return [first, *others]
    return None


def _sound(syllable: str) -> str:
    initial, final = split(syllable)
    if final == "i" and initial in ("z", "c", "s", "zh", "ch", "r"):
        return _INITIALS.get(initial, initial) + "ɜɹ"
    rhyme = _FINALS[final].removeprefix("j") if initial in ("j", "q", "x") else _FINALS[final]
    return _INITIALS.get(initial, initial) + rhyme
