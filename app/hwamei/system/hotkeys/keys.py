"""Reads keys as Qt spells them, such as Ctrl+Alt+H, and gives each system's code for those that have names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Codes(NamedTuple):
    virtual_key: int
    """On Windows."""
    keysym: int
    """Under X11."""


_SPARE_KEYS = {
    **{f"F{number}": Codes(0x6F + number, 0xFFBD + number) for number in range(1, 25)},
    "Pause": Codes(0x13, 0xFF13),
    "ScrollLock": Codes(0x91, 0xFF14),
    "Media Next": Codes(0xB0, 0x1008FF17),
    "Media Previous": Codes(0xB1, 0x1008FF16),
    "Media Stop": Codes(0xB2, 0x1008FF15),
    "Media Play": Codes(0xB3, 0x1008FF14),
}
NAMED_KEYS = {
    **_SPARE_KEYS,
    "Backspace": Codes(0x08, 0xFF08),
    "Tab": Codes(0x09, 0xFF09),
    "Return": Codes(0x0D, 0xFF0D),
    "Enter": Codes(0x0D, 0xFF8D),
    "Esc": Codes(0x1B, 0xFF1B),
    "Space": Codes(0x20, 0x20),
    "PgUp": Codes(0x21, 0xFF55),
    "PgDown": Codes(0x22, 0xFF56),
    "End": Codes(0x23, 0xFF57),
    "Home": Codes(0x24, 0xFF50),
    "Left": Codes(0x25, 0xFF51),
    "Up": Codes(0x26, 0xFF52),
    "Right": Codes(0x27, 0xFF53),
    "Down": Codes(0x28, 0xFF54),
    "Ins": Codes(0x2D, 0xFF63),
    "Del": Codes(0x2E, 0xFFFF),
}
_SPELLING = re.compile(r"(?P<modifiers>(?:(?:Ctrl|Alt|Shift|Meta)\+)*)(?P<name>.+)")


@dataclass(frozen=True)
class Hotkey:
    modifiers: frozenset[str]
    name: str
    """One character, or one of NAMED_KEYS."""

    def mask(self, bits: Mapping[str, int]) -> int:
        """Returns the modifiers in a system's own bits."""
        return sum(bits[modifier] for modifier in self.modifiers)


def parse(spelling: str) -> Hotkey | None:
    """Returns None for an unknown key, and for one of ordinary typing, which other programs must go on getting."""
    if not (found := _SPELLING.fullmatch(spelling)):
        return None
    key = Hotkey(frozenset(found["modifiers"].split("+")) - {""}, found["name"])
    is_known = key.name in NAMED_KEYS or len(key.name) == len(key.name.lower()) == 1
    return key if is_known and (key.name in _SPARE_KEYS or key.modifiers - {"Shift"}) else None
