"""Readings that follow from a character's neighbours. The rules and their syntax are in the rules file."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from hwamei.text.table import rule_file

RULES_FILE = "mandarin_rules.txt"

_REACH_CHARACTERS = 16
_NAME = re.compile(r"@[a-z]+")


@dataclass(frozen=True)
class Place:
    """One character in its clause."""

    sentence: str
    clause: str
    index: int
    previous_tag: str
    next_tag: str
    """The parts of speech of the words on either side, empty at the ends of the clause."""
    in_listed_word: bool


@dataclass(frozen=True)
class PolyphoneRule:
    """A reading, and the neighbours that call for it."""

    reading: str
    left: re.Pattern[str]
    right: re.Pattern[str]
    previous_tags: tuple[str, ...]
    next_tags: tuple[str, ...]
    overrides_words: bool
    near: re.Pattern[str]
    is_final: bool
    """Not even the tagger overrules it."""

    def applies(self, place: Place) -> bool:
        return bool(
            (self.overrides_words or not place.in_listed_word)
            and place.previous_tag.startswith(self.previous_tags)
            and place.next_tag.startswith(self.next_tags)
            and self.right.match(place.clause, place.index + 1, place.index + _REACH_CHARACTERS)
            and self.left.search(place.clause, max(0, place.index - _REACH_CHARACTERS), place.index)
            and self.near.search(place.sentence)
        )


def rule_at(place: Place) -> PolyphoneRule | None:
    return next((rule for rule in rules_for(place.clause[place.index]) if rule.applies(place)), None)


@cache
def rule_lines() -> dict[str, list[str]]:
    """Returns the rules by character, with named patterns and groups filled in."""
    patterns: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    by_character = defaultdict(list)
    for line in rule_file(RULES_FILE):
        first, rest = line.split(maxsplit=1)
        rest = _NAME.sub(lambda name: patterns[name[0]], rest)
        if first.startswith("@"):
            patterns[first] = f"(?:{rest})"
        elif "【" not in rest:
            groups.setdefault(first, []).extend(rest.split())
        elif first in groups:
            for member in groups[first]:
                by_character[member[0]].append(f"{member[1:]} {rest.replace('【】', f'【{member[0]}】')}")
        else:
            by_character[rest[rest.index("【") + 1]].append(f"{first} {rest}")
    return dict(by_character)


@cache
def rules_for(character: str) -> tuple[PolyphoneRule, ...]:
    rules = []
    for line in rule_lines().get(character, ()):
        reading, pattern, *words = line.split()
        left, right = pattern.split(f"【{character}】")
        options = {name: value for name, _, value in (word.partition(":") for word in words)}
        previous_tags, next_tags = (tuple(options.get(name, "").split(",")) for name in ("after", "before"))
        left_pattern, right_pattern = re.compile(f"(?:{left})$"), re.compile(right)
        near, is_final = re.compile(options.get("near", "")), "final" in options
        is_firm = is_final or "always" in options
        rules.append(
            PolyphoneRule(reading, left_pattern, right_pattern, previous_tags, next_tags, is_firm, near, is_final)
        )
    return tuple(rules)
