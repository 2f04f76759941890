"""English words in their phrase, which decides heteronyms and the weak forms of function words."""

from collections.abc import Sequence

from hwamei.text.english import lexicon
from hwamei.text.english.heteronyms import sound_in_context
from hwamei.text.english.pinyin_names import sound_of_name
from hwamei.text.english.symbols import PRIMARY, SECONDARY, at_least, starts_with_vowel
from hwamei.text.english.words import entry_for, plain_letters

_NEVER_AFTER_ARTICLE = frozenset({"and", "or", "is", "was", "to", "of", "in", "the", "has", "equals", "plus"})
_BEFORE_CLAUSE = frozenset({
    "i", "you", "he", "she", "it", "we", "they", "there", "the", "a", "an", "this", "these", "those", "my", "your",
    "his", "her", "its", "our", "their", "no", "all", "some", "everyone",
})  # fmt: skip
_BEFORE_DEMONSTRATIVE = frozenset({
    "of", "in", "on", "at", "for", "with", "from", "by", "to", "about", "like", "is", "was", "do", "did", "does",
})  # fmt: skip


def sound_phrase(words: Sequence[str], given: Sequence[str]) -> list[str]:
    """Phonemes for each word of a phrase. Those that are `given` stay as they are."""
    plain = [plain_letters(word) for word in words]
    lowered = [word.lower() for word in plain]
    shouted = _is_shouted(plain)
    sounds = list(given)
    next_sound = ""
    for index in reversed(range(len(words))):
        cased = lowered[index] if shouted else plain[index]
        if not sounds[index]:
            sounds[index] = _function_word(cased, lowered, index, next_sound) or sound_of_name(plain, index) or ""
        if not sounds[index]:
            entry = entry_for(words[index], shouted=shouted)
            if not next_sound and "FINAL" in entry:
                sound = entry["FINAL"]
            else:
                sound = sound_in_context(entry, lowered, index) if len(entry) > 1 else entry["DEFAULT"]
            sounds[index] = _stressed_by_capitals(cased, sound)
        next_sound = sounds[index]
    if len(words) == 1 and not given[0]:
        # A weak form is barely audible on its own.
        return [at_least(PRIMARY, sounds[0])]
    return sounds


def _is_shouted(words: Sequence[str]) -> bool:
    """Whether this is ordinary text in capitals rather than a row of acronyms."""
    if len(words) < 2 or not all(word.isupper() for word in words):
        return False
    ordinary = [word for word in words if len(word) > 1 and lexicon.look_up(word.lower())]
    return 2 * len(ordinary) > len(words)


def _stressed_by_capitals(word: str, sound: str) -> str:
    if word == word.lower():
        return sound
    return at_least(PRIMARY if word.isupper() else SECONDARY, sound)


def _function_word(word: str, phrase: Sequence[str], index: int, next_sound: str) -> str:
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
            return "tʊ" if before_vowel else "tə" if next_word else "tu"
        case "in" | "In":
            return "ɪn" if next_word else "ˈɪn"
        case "that" | "That":
            points = index == 0 or phrase[index - 1] in _BEFORE_DEMONSTRATIVE or not next_word
            return "ðˈæt" if points and next_word not in _BEFORE_CLAUSE else "ðæt"
    return ""
