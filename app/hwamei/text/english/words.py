"""The ways to say one written word: from the lexicon, its parts, its letters or the fallback."""

import itertools
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from hwamei.text.english import lexicon
from hwamei.text.english.british import to_british
from hwamei.text.english.derived import derived
from hwamei.text.english.fallback import guess
from hwamei.text.english.lexicon import LexiconEntry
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
_BARE_CONTRACTION = re.compile(r"(?:[Yy]ou|[Tt]hey|[Ww]e|[Ii]t|[Tt]hat|[A-Za-z][a-z]+n(?=t)|I(?=m))(t|ll|ve|re|d|m)")
"""One that was typed without its apostrophe: youll, isnt."""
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
_SHORTEST_WORDS = word_set("an at by do go ha if my no of on ow so to up we")
_MOST_HELD_LETTERS = 4
_LONGEST_SPELLED_WORD = 4
_LONGEST_ANALYSED_WORD = 64


@dataclass(frozen=True)
class Setting:
    """What a word's sound depends on besides its spelling."""

    is_british: bool = False
    is_shouted: bool = False
    """The words around it are in capitals too, so capitals mark no acronym."""
    choose: Callable[[str, LexiconEntry], LexiconEntry] = lambda _, entry: entry
    """Narrows the entry of a part of the word to the sound that it has in its sentence."""


def plain_letters(written: str) -> str:
    """Removes accents, ligatures and full-width forms."""
    decomposed = unicodedata.normalize("NFKD", written).translate(_PLAIN_LETTERS)
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def entry_for(written: str, setting: Setting) -> LexiconEntry:
    """Finds the sounds of a written word. The result is never silent."""
    word, is_british = plain_letters(written), setting.is_british
    if not written.isascii() and (entry := lexicon.listed(unicodedata.normalize("NFC", written).lower(), is_british)):
        return entry
    if len(word) > _LONGEST_ANALYSED_WORD:
        return _guessed(word, is_british)
    is_plain_word = (setting.is_shouted or "'" in word) and word.isupper()
    if is_plain_word and (entry := lexicon.look_up(word.lower(), is_british)):
        return entry
    # misaki lists some drawn-out words, letter for letter, but also acronyms that look like them: Ahhh, IEEE.
    first, second = (_whole, _drawn_out) if word.isupper() else (_drawn_out, _whole)
    if entry := first(word, is_british) or second(word, is_british) or _stammered(word, setting):
        return entry if _sounds_accents(written, entry) else _guessed(written, is_british)
    if word[:3].lower() == "re-" and len(word) > 4:
        entry, prefix = entry_for(word[3:], setting), "ɹˌiː" if is_british else "ɹˌi"
        by_role = {role: prefix + sound for role, sound in entry.by_role.items()}
        return LexiconEntry(prefix + entry.sound("VERB"), by_role, entry.is_unsure)
    if "-" in word:
        return _compound([part for part in word.split("-") if part], setting)
    if clitic := _CLITIC.fullmatch(word):
        entry = entry_for(clitic[1], setting)
        return LexiconEntry(with_clitic(entry.sound("NOUN"), clitic[2], is_british), is_unsure=entry.is_unsure)
    if word.islower() and word.endswith("in") and (entry := lexicon.look_up(word + "g", is_british)):
        return LexiconEntry(entry.usual.removesuffix("ŋ") + "n")
    if (bare := _BARE_CONTRACTION.fullmatch(word)) and (
        entry := lexicon.look_up(f"{word[: bare.start(1)]}'{bare[1]}", is_british)
    ):
        return entry
    if word != word.strip("'"):
        return entry_for(word.strip("'"), setting)
    if word.isupper():
        return _capitals(word, is_british)
    if word.endswith("s") and len(word) > 2 and word[:-1].isupper():
        entry = entry_for(word[:-1], Setting(is_british))
        return LexiconEntry(lexicon.with_s(entry.usual, is_british), is_unsure=entry.is_unsure)
    parts = _case_parts(word, is_british)
    if len(parts) > 1 and "'" not in word and not word.startswith(("Mc", "Mac")):
        return _mixed_case(parts, is_british)
    if entry := _name(word, is_british) or lexicon.listed(word.upper(), is_british):
        return entry if _sounds_accents(written, entry) else _guessed(written, is_british)
    if sound := _laughter(word.lower(), is_british) or derived(word.lower(), is_british):
        return LexiconEntry(sound)
    if (tool := _TOOL_NAME.fullmatch(word)) and lexicon.look_up(tool[2], is_british):
        return _compound([tool[1], tool[2]], Setting(is_british))
    # The accents tell espeak-ng how a borrowed word sounds.
    has_known_accents = all(letter < "ÿ" for letter in written)
    return _guessed(written if has_known_accents else word, is_british)


def with_clitic(stem: str, clitic: str, is_british: bool) -> str:
    """Adds the sound of 's, 'd, 'll, 've or 're to a stem's phonemes."""
    after_vowel = stem.rstrip("ː")[-1:] in VOWELS
    match clitic.lower():
        case "s":
            return lexicon.with_s(stem, is_british)
        case "d":
            return stem + ("əd" if stem.endswith(("t", "d")) else "d")
        case "ll":
            return stem + ("l" if after_vowel else "əl")
        case "ve":
            return stem + ("v" if after_vowel else "əv")
    return stem + ("ə" if is_british else "əɹ")


def _sounds_accents(written: str, entry: LexiconEntry) -> bool:
    """The entry is that of the word without its accents, which may be another word: lamé, caña."""
    lowered = unicodedata.normalize("NFC", written).lower()
    lacks_e = lowered.endswith(("é", "ée", "és")) and not entry.usual.removesuffix("z").endswith("A")
    return not (lacks_e or ("ñ" in lowered and not re.search("n[ˈˌ]?[jiɪ]", entry.usual)))


def _whole(word: str, is_british: bool) -> LexiconEntry | None:
    if len(word) == 1:
        return LexiconEntry(lexicon.spelled(word, is_british))
    if word[1:] == word[1:].lower():
        return lexicon.look_up(word, is_british)
    if entry := lexicon.listed(word, is_british):
        return entry
    return None if word.rstrip("s").isupper() else lexicon.listed(word.lower(), is_british)


def _name(word: str, is_british: bool) -> LexiconEntry | None:
    """A pinyin name, or one of CMUdict's words. Its shortest are abbreviations unless they have a capital."""
    if word[0].isupper() and (pinyin := sound_of_name([word], 0, is_british)):
        return LexiconEntry(pinyin)
    entry = lexicon.listed_name(word) if word[0].isupper() or len(word) > 3 else None
    return replace(entry, usual=to_british(entry.usual, word)) if entry and is_british else entry


def _drawn_out(word: str, is_british: bool) -> LexiconEntry | None:
    """Sooo and goood. A letter that is held at the end of a word is more often single, and inside it double."""
    lowered = word.lower()
    runs = list(_REPEATED_LETTER.finditer(lowered))
    if not 0 < len(runs) <= _MOST_HELD_LETTERS or all(len(run[0]) < 3 for run in runs) or runs[0][0] == lowered:
        return None
    template = _REPEATED_LETTER.sub("{}", lowered)
    choices = [(run[1], run[1] * 2)[:: 1 if run.end() == len(word) and len(run[0]) > 2 else -1] for run in runs]
    usual = (template.format(*letters) for letters in itertools.product(*choices))
    return next(filter(None, (lexicon.look_up(spelling, is_british) for spelling in usual)), None)


def _laughter(word: str, is_british: bool) -> str | None:
    found = re.fullmatch(r"([ah]?)(h[aeo])\2+h?", word)
    if found is None:
        return None
    vowel = {"a": "ɑː" if is_british else "ɑ", "e": "ɛ", "o": "Q" if is_british else "O"}[found[2][1]]
    return "ə" * (found[1] == "a") + f"h{SECONDARY}{vowel}" * (word.count(found[2]) - 1) + f"h{PRIMARY}{vowel}"


def _stammered(word: str, setting: Setting) -> LexiconEntry | None:
    """W-what and b-b-but repeat a sound, whereas T-test and R-rated name a letter."""
    *starts, whole = word.lower().split("-")
    if not starts or not all(0 < len(start) < min(3, len(whole)) and whole.startswith(start) for start in starts):
        return None
    if whole not in _OFTEN_STAMMERED and len(starts) == 1:
        return None
    sound = entry_for(whole, setting).usual
    first = sound.lstrip(PRIMARY + SECONDARY)[0]
    return LexiconEntry((first if first in VOWELS else first + "ə") * len(starts) + sound)


def _capitals(word: str, is_british: bool) -> LexiconEntry:
    """A word stressed by its capitals, an acronym said as a word, or a string of letters."""
    find = lexicon.look_up if len(word) > 3 else lexicon.listed
    if (len(word) > 2 or word.lower() in _SHORTEST_WORDS) and (entry := find(word.lower(), is_british)):
        return entry
    if len(word) > _LONGEST_SPELLED_WORD and not _UNSAYABLE_CAPITALS.search(word):
        return _guessed(word.lower(), is_british)
    could_be_a_word = len(word) > 3 and re.search("[AEIOU][^AEIOU]", word[1:]) is not None
    return LexiconEntry(lexicon.spelled(word, is_british), is_unsure=could_be_a_word)


def _case_parts(word: str, is_british: bool) -> list[str]:
    """The last of several capitals begins the next word, unless that is a word without it: XMLParser, VODcasts."""
    found = re.fullmatch("([A-Z]{2,})([a-z]{3,})", word)
    if found and lexicon.look_up(found[2], is_british) and not lexicon.look_up(found[1][-1] + found[2], is_british):
        return [found[1], found[2]]
    return _CASE_PART.findall(word)


def _mixed_case(parts: list[str], is_british: bool) -> LexiconEntry:
    """GitHub and MySQL are made of words, whereas IgG and HRQoL are letters."""
    are_letters = (len(part) < 3 + part.isupper() and part.lower() not in _SHORTEST_WORDS for part in parts)
    if all(are_letters) and any(part.isupper() for part in parts):
        return LexiconEntry(lexicon.spelled("".join(parts), is_british))
    return _compound(parts, Setting(is_british))


def _guessed(word: str, is_british: bool) -> LexiconEntry:
    return LexiconEntry(guess(word, is_british) or lexicon.spelled(plain_letters(word), is_british), is_unsure=True)


def _compound(parts: list[str], setting: Setting) -> LexiconEntry:
    prefixes = [lexicon.listed(part.lower() + "-", setting.is_british) for part in parts[:-1]]
    entries = [
        prefix if prefix and not part.isupper() else setting.choose(part, entry_for(part, setting))
        for part, prefix in zip(parts, [*prefixes, None], strict=True)
    ]
    sound = _joined(parts, [entry.usual for entry in entries])
    return LexiconEntry(sound, is_unsure=any(entry.is_unsure for entry in entries))


def _joined(parts: list[str], sounds: list[str]) -> str:
    """As one word, in which the lighter half of the parts give up their main stress."""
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
    return PRIMARY in phonemes, len(phonemes) + sum(symbol in "AIOQWYʤʧ" for symbol in phonemes)
