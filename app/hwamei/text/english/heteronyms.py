"""Which sound a word with several has in its sentence: by set phrases first, then by part of speech and sense."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from hwamei.text.english.lexicon import LexiconEntry
from hwamei.text.english.tagger import TAGS, TOKEN, tagger
from hwamei.text.layers import Floats
from hwamei.text.table import rule_file

RULES_FILE = "english_rules.txt"
MARKS_INSIDE_PHRASE = frozenset("\"'‘’“”")

_REACH_WORDS = 12
_SURE_SHARE = 0.85
# The roles that lend a tag their sound where the entry has none for it. "Import duty" is often taken for an adjective.
_ROLES = {
    "NAME": ("NAME", "NOUN"), "ADJ": ("ADJ", "NOUN"), "ADV": ("ADV", "ADJ"),
    "PAST": ("PAST", "VERB"), "PARTICIPLE": ("PARTICIPLE", "PAST", "VERB"),
}  # fmt: skip
_NOMINAL_TAGS = ("NOUN", "NAME", "ADJ")


class Context:
    """A sentence as its marks and words, in plain letters and cut at hyphens. It is tagged only if need be."""

    def __init__(self, parts: Sequence[str]) -> None:
        self.parts = parts

    def choose(self, entry: LexiconEntry, index: int) -> LexiconEntry:
        """Narrows the entry of the part at `index` to the one sound that it has here."""
        if all(sound == entry.usual or role == "FINAL" for role, sound in entry.by_role.items()):
            return LexiconEntry(entry.usual, is_unsure=entry.is_unsure)
        around = self._phrase_around(index)
        for role, pattern in _set_phrases().get(self.parts[index].lower(), ()):
            if re.search(pattern, around):
                return LexiconEntry(entry.sound(role))
        shares = self._shares_of_sounds(entry, index)
        sound = max(shares, key=shares.__getitem__)
        # That is the same word with or without its stress.
        return LexiconEntry(sound, is_unsure=shares[sound] < _SURE_SHARE and "DT" not in entry.by_role)

    def _shares_of_sounds(self, entry: LexiconEntry, index: int) -> dict[str, float]:
        tokens, starts = self._tokens
        other_role, other_share = tagger().other_sense(tokens, starts[index]) or ("", 0.0)
        shares: dict[str, float] = defaultdict(float)
        for tag, share in zip(TAGS, self._tags[starts[index]].tolist(), strict=True):
            moved = share * other_share if tag in _NOMINAL_TAGS else 0.0
            shares[entry.sound(*_ROLES.get(tag, (tag,)))] += share - moved
            shares[entry.sound(other_role)] += moved
        return shares

    @cached_property
    def _tokens(self) -> tuple[list[str], list[int]]:
        """As the tagger cuts them, and where each part begins."""
        cut = [TOKEN.findall(part) for part in self.parts]
        return [token for tokens in cut for token in tokens], [0, *itertools.accumulate(map(len, cut))]

    @cached_property
    def _tags(self) -> Floats:
        return tagger().tags(self._tokens[0])

    def _phrase_around(self, index: int) -> str:
        def words(parts: Sequence[str]) -> list[str]:
            kept = (part.lower() for part in parts if part != "-" and part not in MARKS_INSIDE_PHRASE)
            return list(itertools.islice(itertools.takewhile(lambda part: part[:1].isalpha(), kept), _REACH_WORDS))

        return " ".join([*words(self.parts[:index][::-1])[::-1], "_", *words(self.parts[index + 1 :])])


@cache
def _set_phrases() -> dict[str, list[tuple[str, str]]]:
    """The roles and patterns of each word."""
    phrases = defaultdict(list)
    for words, role, pattern in (line.split(maxsplit=2) for line in rule_file(RULES_FILE)):
        for word in words.split(","):
            phrases[word].append((role, pattern))
    return phrases
