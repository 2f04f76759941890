"""Dictionary look-up of one English word, with its regular inflections."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from hwamei.text.english.symbols import PRIMARY, SECONDARY
from hwamei.text.table import Table

LEXICON_FILES = {False: "english.tsv.gz", True: "english_british.tsv.gz"}
NAMES_FILE = "english_names.tsv.gz"
UNSURE = "?"

_SOUNDS_BEFORE_FLAP = frozenset("AIOWYiuæɑəɛɪɹʊʌ")
_ROLES_WITH_S = ("NOUN", "VERB", "OTHER")
_DOUBLED_ENDING = re.compile(r"(?:([bcdgklmnprstvxz])\1|ck)$")


@dataclass(frozen=True)
class LexiconEntry:
    """The sounds of one word."""

    usual: str
    by_role: Mapping[str, str] = field(default_factory=dict)
    """Other sounds: under one of the tagger's tags, OTHER (another sense) or FINAL (ends a phrase)."""
    is_unsure: bool = False

    def sound(self, *roles: str) -> str:
        """Returns the sound of the first of the roles that it has, or else the usual one."""
        return next((self.by_role[role] for role in roles if role in self.by_role), self.usual)


open_table = cache(Table)


def table(is_british: bool = False) -> Table:
    return open_table(LEXICON_FILES[is_british])


def listed_name(word: str) -> LexiconEntry | None:
    """Looks a name up in CMUdict's American table, which is opened only when the lexicon lacks one."""
    fields = open_table(NAMES_FILE).get(word.lower())
    return LexiconEntry(fields[0], is_unsure=UNSURE in fields) if fields else None


def listed(word: str, is_british: bool = False) -> LexiconEntry | None:
    """Returns the entry of exactly this spelling."""
    fields = table(is_british).get(word)
    return None if fields is None else LexiconEntry(fields[0], dict(text.split("=") for text in fields[1:]))


@lru_cache(maxsize=8192)
def look_up(word: str, is_british: bool = False) -> LexiconEntry | None:
    """Returns the entry of a word in lower case or with a capital, or makes one from its stem."""
    if entry := _in_either_case(word, is_british):
        return entry
    for stem, inflect in _stems(word):
        if len(stem) > 1 and (entry := _in_either_case(stem, is_british)):
            if inflect is with_s:
                plurals = {role: with_s(entry.sound(role), is_british) for role in entry.by_role.keys() & _ROLES_WITH_S}
                return LexiconEntry(with_s(entry.usual, is_british), dict(sorted(plurals.items())))
            regains_r = is_british and inflect is _with_ing and stem.endswith(("r", "re"))
            return LexiconEntry(inflect(entry.sound("VERB") + "ɹ" * regains_r, is_british))
    return None


def spelled(letters: str, is_british: bool = False) -> str:
    """Returns the names of the letters, with the main stress on the last."""
    entries = (listed(letter, is_british) for letter in letters.upper() if letter.isalpha())
    names = "".join(entry.usual.replace(SECONDARY, "") for entry in entries if entry)
    return names.replace(PRIMARY, SECONDARY, names.count(PRIMARY) - 1)


def with_s(stem: str, is_british: bool = False) -> str:
    if stem.endswith(tuple("szʃʒʧʤ")):
        return stem + ("ɪz" if is_british else "ᵻz")
    return stem + ("s" if stem.endswith(tuple("ptkfθ")) else "z")


def _with_ed(stem: str, is_british: bool) -> str:
    if stem.endswith(("t", "d")):
        return stem + "ɪd" if is_british else _flapped(stem) + "ᵻd"
    return stem + ("t" if stem.endswith(tuple("pkfθʃsʧ")) else "d")


def _with_ing(stem: str, is_british: bool) -> str:
    return (stem if is_british else _flapped(stem)) + "ɪŋ"


def _flapped(stem: str) -> str:
    return stem[:-1] + "ɾ" if stem.endswith("t") and stem[-2:-1] in _SOUNDS_BEFORE_FLAP else stem


def _in_either_case(word: str, is_british: bool) -> LexiconEntry | None:
    return listed(word, is_british) or listed(word.lower(), is_british) or listed(word.capitalize(), is_british)


def _stems(word: str) -> Iterator[tuple[str, Callable[[str, bool], str]]]:
    """Each stem that the word could have, and how its ending sounds."""
    if word.endswith("s") and not word.endswith(("ss", "'s")):
        yield word[:-1], with_s
        if word.endswith("ies"):
            yield word[:-3] + "y", with_s
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            yield word[:-2], with_s
    elif word.endswith("ed") and len(word) > 3:
        yield word[:-1], _with_ed
        if word.endswith("ied"):
            yield word[:-3] + "y", _with_ed
        if len(word) > 4 and not word.endswith("eed"):
            yield word[:-2], _with_ed
        if _DOUBLED_ENDING.search(word[:-2]):
            yield word[:-3], _with_ed
    elif word.endswith("ing") and len(word) > 4:
        if len(word) > 5:
            yield word[:-3], _with_ing
        yield word[:-3] + "e", _with_ing
        if _DOUBLED_ENDING.search(word[:-3]):
            yield word[:-4], _with_ing
