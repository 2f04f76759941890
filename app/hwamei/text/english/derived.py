"""Unlisted words that are made of listed ones, such as posttraumatic and catheterisation."""

import re

from hwamei.text.english import lexicon

_LONGEST_PREFIX = 9
# With less, names and chance splits get through: Re-gina.
_FEWEST_LETTERS, _SHORTEST_STEM = 8, 4
_MOST_AFFIXES = 3
_SUFFIXES = {"ly": "li", "ness": "nəs", "less": "ləs", "like": "lˌIk", "wise": "wˌIz"}
_BRITISH_SPELLING = re.compile(r"(?<=[iy])s(?=(?:e[drs]?|ers|ing|ations?)$)|[ao](?=e[^s])")


def derived(word: str, is_british: bool, most_affixes: int = _MOST_AFFIXES) -> str | None:
    """Builds a word's sound from a listed stem and its affixes. The lexicon lists a prefix with a hyphen."""
    respelled = _BRITISH_SPELLING.sub(lambda found: "z" if found[0] == "s" else "", word)
    for spelling in dict.fromkeys([word, respelled] if len(word) >= _FEWEST_LETTERS else [word]):
        if entry := lexicon.look_up(spelling, is_british):
            return entry.usual
    if not most_affixes or len(word) < _FEWEST_LETTERS:
        return None
    if word.endswith("ic") and (entry := lexicon.listed(word + "al", is_british)):
        return re.sub("[əɪ]k[ᵊə]?l$", "ɪk", entry.usual)
    for length in range(min(_LONGEST_PREFIX, len(word) - _SHORTEST_STEM), 1, -1):
        prefix = lexicon.listed(word[:length] + "-", is_british)
        if prefix and (stem := derived(word[length:], is_british, most_affixes - 1)):
            return prefix.usual + stem
    for suffix, sound in _SUFFIXES.items():
        if word.endswith(suffix) and (stem := derived(word.removesuffix(suffix), is_british, most_affixes - 1)):
            return stem.removesuffix(sound[0]) + sound
    return None
