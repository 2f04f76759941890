"""English words in their sentence, which decides heteronyms and the weak forms of function words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby

from hwamei.text.english import lexicon
from hwamei.text.english.heteronyms import MARKS_INSIDE_PHRASE, Context
from hwamei.text.english.lexicon import LexiconEntry
from hwamei.text.english.pinyin_names import sound_of_name
from hwamei.text.english.symbols import PRIMARY, SECONDARY, at_least, starts_with_vowel
from hwamei.text.english.words import Setting, entry_for, plain_letters
from hwamei.text.units import Word

_NEVER_AFTER_ARTICLE = frozenset({"and", "or", "is", "was", "to", "of", "in", "the", "has", "equals", "plus"})
_PLAIN_MARKS = str.maketrans("“”。、", '"".,')


def with_english_sounds(words: Sequence[Word], is_british: bool) -> tuple[Word, ...]:
    """Gives phonemes to the English words that lack them, a phrase at a time."""

    def in_phrase(index: int) -> bool:
        return words[index].kind == "en" or words[index].spoken in MARKS_INSIDE_PHRASE

    parts = [_parts_of(word) for word in words]
    context = Context([part for of_word in parts for part in of_word])
    starts = [0, *accumulate(map(len, parts))]
    sounded = list(words)
    for _, group in groupby(range(len(words)), in_phrase):
        phrase = [index for index in group if words[index].kind == "en"]
        settings = [Setting(is_british, choose=partial(_choose, context, starts[i], starts[i + 1])) for i in phrase]
        for index, entry in zip(phrase, _sound_phrase([words[i] for i in phrase], settings), strict=True):
            unsure = tuple(range(len(words[index].spoken))) if entry.is_unsure else ()
            sounded[index] = replace(words[index], phonemes=entry.usual, unsure=unsure)
    return tuple(sounded)


def _parts_of(word: Word) -> list[str]:
    if word.kind in ("zh", "foreign"):
        return ["…"]
    return [part for part in re.split("(-)", plain_letters(word.spoken).translate(_PLAIN_MARKS)) if part]


def _choose(context: Context, start: int, end: int, part: str, entry: LexiconEntry) -> LexiconEntry:
    """For a part of the word that lies between `start` and `end`. Of a listed compound, the last part decides."""
    index = next((index for index in range(start, end) if context.parts[index] == part), end - 1)
    return context.choose(entry, index)


def _sound_phrase(words: Sequence[Word], settings: Sequence[Setting]) -> list[LexiconEntry]:
    plain = [plain_letters(word.spoken) for word in words]
    lowered = [word.lower() for word in plain]
    is_shouted = len(words) > 1 and _is_shouted(plain, settings[0].is_british)
    entries: list[LexiconEntry] = []
    for index in reversed(range(len(words))):
        setting = replace(settings[index], is_shouted=is_shouted)
        # A capital A opens a title, as in "the film A Little Inside". As a label it is spelled already.
        opens_title = plain[index] == "A" and re.fullmatch(
            "[a-z]+ A [A-Z][a-z]+", " ".join(plain[index - 1 : index + 2])
        )
        cased = lowered[index] if is_shouted or opens_title else plain[index]
        next_sound = entries[-1].usual if entries else ""
        if sound := (
            words[index].phonemes
            or _function_word(cased, lowered, index, next_sound, setting.is_british)
            or sound_of_name(plain, index, setting.is_british)
        ):
            entries.append(LexiconEntry(sound))
            continue
        entry = entry_for(words[index].spoken, setting)
        ends_phrase = not next_sound and "FINAL" in entry.by_role
        entry = LexiconEntry(entry.sound("FINAL")) if ends_phrase else setting.choose(plain[index], entry)
        entries.append(replace(entry, usual=_stressed_by_capitals(cased, entry.usual)))
    if len(words) == 1 and not words[0].phonemes:
        # A weak form is barely audible on its own.
        return [replace(entries[0], usual=at_least(PRIMARY, entries[0].usual))]
    return entries[::-1]


def _is_shouted(words: Sequence[str], is_british: bool) -> bool:
    """Whether this is ordinary text in capitals rather than a row of acronyms."""
    if not all(word.isupper() for word in words):
        return False
    ordinary = [word for word in words if len(word) > 1 and lexicon.look_up(word.lower(), is_british)]
    return 2 * len(ordinary) > len(words)


def _stressed_by_capitals(word: str, sound: str) -> str:
    if word == word.lower():
        return sound
    return at_least(PRIMARY if word.isupper() else SECONDARY, sound)


def _function_word(word: str, phrase: Sequence[str], index: int, next_sound: str, is_british: bool) -> str:
    """The forms that misaki gives these words, or nothing for any other word."""
    next_word = phrase[index + 1] if next_sound else ""
    before_vowel = starts_with_vowel(next_sound)
    match word:
        case "a" | "A" if word == "a" or index == 0:
            begins_alphabet = next_word == "b" and (index == 0 or "c" in phrase[index + 2 : index + 3])
            names_the_letter = next_word in _NEVER_AFTER_ARTICLE or not next_word or begins_alphabet
            return "" if names_the_letter else "ɐ"
        case "an" | "An":
            return "ɐn"
        case "am" if next_word:
            return "ɐm"
        case "I" | "i":
            return "ˌI"
        case "the" | "The":
            return "ði" if before_vowel else "ðə"
        case "to" | "To":
            return "tʊ" if before_vowel else "tə" if next_word else "tuː" if is_british else "tu"
        case "in" | "In":
            return "ɪn" if next_word else "ˈɪn"
    return ""
