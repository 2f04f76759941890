"""Dictionary look-up of one English word, with its regular inflections."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache

from hwamei.text.english.symbols import PRIMARY, SECONDARY
from hwamei.text.table import Table

LEXICON_FILE = "english.tsv.gz"
NAMES_FILE = "english_names.tsv.gz"

Entry = Mapping[str, str]
"""Phonemes by role: always DEFAULT, and maybe NOUN, VERB, ADJ, ADV, PAST, DT, OTHER or FINAL (ends a phrase)."""

_SOUNDS_BEFORE_FLAP = frozenset("AIOWYiuæɑəɛɪɹʊʌ")
_ROLES_WITH_S = ("DEFAULT", "NOUN", "VERB", "OTHER")
_DOUBLED_ENDING = re.compile(r"(?:([bcdgklmnprstvxz])\1|ck)$")


@cache
def table() -> Table:
    return Table(LEXICON_FILE)


@cache
def _names() -> Table:
    return Table(NAMES_FILE)


def listed_name(word: str) -> str | None:
    """From a second table, which is opened only when a name is not in the first."""
    fields = _names().get(word.lower())
    return fields[0] if fields else None


def listed(word: str) -> Entry | None:
    """The entry of exactly this spelling."""
    fields = table().get(word)
    if fields is None:
        return None
    return {"DEFAULT": fields[0]} | dict(field.split("=") for field in fields[1:])


@lru_cache(maxsize=8192)
def look_up(word: str) -> Entry | None:
    """The entry of a word in lower case or with a capital, or one made from its stem."""
    if entry := _in_either_case(word):
        return entry
    for stem, inflect, is_verb in _stems(word):
        if len(stem) > 1 and (entry := _in_either_case(stem)):
            if is_verb:
                return {"DEFAULT": inflect(entry.get("VERB", entry["DEFAULT"]))}
            return {role: inflect(phonemes) for role, phonemes in entry.items() if role in _ROLES_WITH_S}
    return None


def spelled(letters: str) -> str:
    """The names of the letters, with the main stress on the last."""
    entries = (listed(letter) for letter in letters.upper() if letter.isalpha())
    names = "".join(entry["DEFAULT"].replace(SECONDARY, "") for entry in entries if entry)
    return names.replace(PRIMARY, SECONDARY, names.count(PRIMARY) - 1)


def with_s(stem: str) -> str:
    if stem.endswith(tuple("szʃʒʧʤ")):
        return stem + "ᵻz"
    return stem + ("s" if stem.endswith(tuple("ptkfθ")) else "z")


def with_ed(stem: str) -> str:
    if stem.endswith(("t", "d")):
        return _flapped(stem) + "ᵻd"
    return stem + ("t" if stem.endswith(tuple("pkfθʃsʧ")) else "d")


def with_ing(stem: str) -> str:
    return _flapped(stem) + "ɪŋ"


def _flapped(stem: str) -> str:
    return stem[:-1] + "ɾ" if stem.endswith("t") and stem[-2:-1] in _SOUNDS_BEFORE_FLAP else stem


def _in_either_case(word: str) -> Entry | None:
    return listed(word) or listed(word.lower()) or listed(word.capitalize())


def _stems(word: str) -> Iterator[tuple[str, Callable[[str], str], bool]]:
    """Each stem that the word could have, how its ending sounds, and whether that makes the stem a verb."""
    if word.endswith("s") and not word.endswith(("ss", "'s")):
        yield word[:-1], with_s, False
        if word.endswith("ies"):
            yield word[:-3] + "y", with_s, False
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            yield word[:-2], with_s, False
    elif word.endswith("ed") and len(word) > 3:
        yield word[:-1], with_ed, True
        if word.endswith("ied"):
            yield word[:-3] + "y", with_ed, True
        if len(word) > 4 and not word.endswith("eed"):
            yield word[:-2], with_ed, True
        if _DOUBLED_ENDING.search(word[:-2]):
            yield word[:-3], with_ed, True
    elif word.endswith("ing") and len(word) > 4:
        if len(word) > 5:
            yield word[:-3], with_ing, True
        yield word[:-3] + "e", with_ing, True
        if _DOUBLED_ENDING.search(word[:-3]):
            yield word[:-4], with_ing, True
