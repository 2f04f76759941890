"""English words in their sentence, which decides heteronyms and the weak forms of function words."""

from collections.abc import Sequence

from hwamei.text.english.symbols import PRIMARY, SECONDARY, at_least, starts_with_vowel
from hwamei.text.english.words import entry_for


def sound_phrase(words: Sequence[str], given: Sequence[str]) -> list[str]:
    """Phonemes for each word of a phrase. Those that are `given` stay as they are."""
    sounds = list(given)
    following = ""
    for index in reversed(range(len(words))):
        word = words[index]
        if not sounds[index]:
            entry = entry_for(word)
            sound = entry["DEFAULT"] if following else entry.get("FINAL", entry["DEFAULT"])
            if word != word.lower():
                sound = at_least(PRIMARY if word.isupper() else SECONDARY, sound)
            weak = {"a": "ɐ", "an": "ɐn", "i": "ˌI", "the": "ði" if starts_with_vowel(following) else "ðə"}
            sounds[index] = weak.get(word.lower(), sound)
        following = sounds[index]
    return sounds
