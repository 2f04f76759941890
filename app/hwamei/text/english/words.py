"""The ways to say one written word: from the lexicon, its parts, its letters or the fallback."""

import itertools
import re
import unicodedata
from collections.abc import Callable

from hwamei.text.english import lexicon
from hwamei.text.english.fallback import guess
from hwamei.text.english.heteronyms import sound_by_set_phrase
from hwamei.text.english.lexicon import Entry
from hwamei.text.english.pinyin_names import sound_of_name
from hwamei.text.english.symbols import PRIMARY, SECONDARY, VOWELS, weakened
from hwamei.text.scripts import word_set

_PLAIN_LETTERS = str.maketrans({
    "ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L",
    "đ": "d", "Đ": "D", "ð": "th", "Ð": "Th", "þ": "th", "Þ": "Th", "ı": "i", "ħ": "h", "Ħ": "H", "ŋ": "ng",
    "Ŋ": "Ng", "’": "'", "‘": "'", "ʼ": "'", "‐": "-",
})  # fmt: skip
_CASE_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z']+")
_CLITIC = re.compile(r"(.+)'(s|d|ll|ve|re)", re.IGNORECASE)
_CLITIC_SOUNDS: dict[str, Callable[[str], str]] = {
    "s": lexicon.with_s,
    "d": lambda stem: stem + ("əd" if stem.endswith(("t", "d")) else "d"),
    "ll": lambda stem: stem + ("l" if stem[-1] in VOWELS else "əl"),
    "ve": lambda stem: stem + ("v" if stem[-1] in VOWELS else "əv"),
    "re": lambda stem: stem + "əɹ",
}
_UNSAYABLE_CAPITALS = re.compile(
    r"[^AEIOUY]{4}|[^AEIOUY]{3}$|^(?![BCFGPS]L|[BCDFGKPT]R|[CPSTW]H|S[CKMNPTW])[^AEIOUY]{2}"
)
_REPEATED_LETTER = re.compile(r"([a-z])\1+")
_TOOL_NAME = re.compile(r"((?i:git|py|npm|docker|lib|json|sql|dev|env|web|config|eslint|node))([a-z]{3,})")
_OFTEN_STAMMERED = word_set(
    """what what's why where who when how wait well we yes yeah no not nothing but because sorry stop so sir sure thank
    thanks that that's the this there they you you're your please hello hi hey help he she it it's just don't do did
    can can't my me maybe really okay"""
)
_MOST_HELD_LETTERS = 4
_LONGEST_SPELLED_WORD = 4
_LONGEST_ANALYSED_WORD = 64


def plain_letters(written: str) -> str:
    """Without accents, ligatures and full-width forms."""
    decomposed = unicodedata.normalize("NFKD", written).translate(_PLAIN_LETTERS)
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def entry_for(written: str, *, shouted: bool = False) -> Entry:
    """Never silent. `shouted` says that the words around it are in capitals too, so capitals mark no acronym."""
    word = plain_letters(written)
    if not written.isascii() and (entry := lexicon.listed(unicodedata.normalize("NFC", written).lower())):
        return entry
    if len(word) > _LONGEST_ANALYSED_WORD:
        return _guessed(word)
    if (shouted or "'" in word) and word.isupper() and (entry := lexicon.look_up(word.lower())):
        return entry
    if entry := _whole(word):
        return entry
    if entry := _drawn_out(word) or _stammered(word):
        return entry
    if word[:3].lower() == "re-" and len(word) > 4:
        entry = entry_for(word[3:], shouted=shouted)
        return {
            role: "ɹˌi" + sound for role, sound in {**entry, "DEFAULT": entry.get("VERB", entry["DEFAULT"])}.items()
        }
    if "-" in word:
        return {"DEFAULT": _compound([part for part in word.split("-") if part], shouted)}
    if clitic := _CLITIC.fullmatch(word):
        return with_clitic(entry_for(clitic[1], shouted=shouted), clitic[2])
    if word.endswith("in'") and (entry := lexicon.look_up(word[:-1] + "g")):
        return {"DEFAULT": entry["DEFAULT"].removesuffix("ŋ") + "n"}
    if word != word.strip("'"):
        return entry_for(word.strip("'"), shouted=shouted)
    if word.isupper():
        return _capitals(word)
    if word.endswith("s") and len(word) > 2 and word[:-1].isupper():
        return with_clitic(entry_for(word[:-1]), "s")
    parts = _CASE_PART.findall(word)
    if len(parts) > 1 and "'" not in word and not word.startswith(("Mc", "Mac")):
        return {"DEFAULT": _compound(parts, shouted)}
    if word[0].isupper() and (name := sound_of_name([word], 0) or lexicon.listed_name(word)):
        return {"DEFAULT": name}
    if (tool := _TOOL_NAME.fullmatch(word)) and lexicon.look_up(tool[2]):
        return {"DEFAULT": _compound([tool[1], tool[2]], shouted)}
    # The accents tell espeak-ng how a borrowed word sounds.
    has_known_accents = all(letter < "ÿ" for letter in written)
    return _guessed(written if has_known_accents else word)


def with_clitic(entry: Entry, clitic: str) -> Entry:
    return {"DEFAULT": _CLITIC_SOUNDS[clitic.lower()](entry["DEFAULT"])}


def _whole(word: str) -> Entry | None:
    if len(word) == 1:
        return {"DEFAULT": lexicon.spelled(word)}
    if word[1:] == word[1:].lower():
        return lexicon.look_up(word)
    return lexicon.listed(word) or (None if word.rstrip("s").isupper() else lexicon.listed(word.lower()))


def _drawn_out(word: str) -> Entry | None:
    """Sooo and goood. A letter that is held at the end of a word is more often single, and inside it double."""
    lowered = word.lower()
    runs = list(_REPEATED_LETTER.finditer(lowered))
    if not 0 < len(runs) <= _MOST_HELD_LETTERS or all(len(run[0]) < 3 for run in runs) or runs[0][0] == lowered:
        return None
    template = _REPEATED_LETTER.sub("{}", lowered)
    choices = [(run[1], run[1] * 2)[:: 1 if run.end() == len(word) and len(run[0]) > 2 else -1] for run in runs]
    usual = (template.format(*letters) for letters in itertools.product(*choices))
    return next(filter(None, map(lexicon.look_up, usual)), None)


def _stammered(word: str) -> Entry | None:
    """W-what and b-b-but repeat a sound, whereas T-test and R-rated name a letter."""
    *starts, whole = word.lower().split("-")
    if not starts or not all(0 < len(start) < min(3, len(whole)) and whole.startswith(start) for start in starts):
        return None
    if whole not in _OFTEN_STAMMERED and len(starts) == 1:
        return None
    sound = entry_for(whole)["DEFAULT"]
    first = sound.lstrip(PRIMARY + SECONDARY)[0]
    return {"DEFAULT": (first if first in VOWELS else first + "ə") * len(starts) + sound}


def _capitals(word: str) -> Entry:
    """A word stressed by its capitals, an acronym said as a word, or a string of letters."""
    if len(word) > _LONGEST_SPELLED_WORD:
        if entry := lexicon.look_up(word.lower()):
            return entry
        if not _UNSAYABLE_CAPITALS.search(word):
            return _guessed(word.lower())
    elif entry := lexicon.listed(word.lower()) or (lexicon.look_up(word.lower()) if len(word) > 3 else None):
        return entry
    return {"DEFAULT": lexicon.spelled(word)}


def _guessed(word: str) -> Entry:
    return {"DEFAULT": guess(word) or lexicon.spelled(plain_letters(word))}


def _compound(parts: list[str], shouted: bool) -> str:
    """Joins the parts into one word, in which the lighter half of them give up their main stress."""
    lowered = [part.lower() for part in parts]
    entries = [entry_for(part, shouted=shouted) for part in parts]
    sounds = [sound_by_set_phrase(entry, lowered, index) or entry["DEFAULT"] for index, entry in enumerate(entries)]
    for index, part in enumerate(parts[1:-1], start=1):
        if part == "a" and len(parts[index - 1]) > 1:
            sounds[index] = "ə"
    if len(parts) == 2 and len(parts[0]) == 1:
        return sounds[0] + weakened(sounds[1])
    if sum(PRIMARY in sound for sound in sounds) > (len(sounds) + 1) // 2:
        lightest_first = sorted(range(len(sounds)), key=lambda index: _weight(sounds[index]))
        for index in lightest_first[: len(sounds) // 2]:
            sounds[index] = weakened(sounds[index])
    return "".join(sounds)


def _weight(phonemes: str) -> tuple[bool, int]:
    return PRIMARY in phonemes, len(phonemes) + sum(symbol in "AIOWYʤʧ" for symbol in phonemes)
