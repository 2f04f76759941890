"""Cuts a sentence that is too long for an engine that reads letters."""

import re
from collections.abc import Callable

# In order of preference: after a sentence or clause, between words, anywhere.
_CUTS = (re.compile(r"[.!?;:,][\"')]*\s+|[。！？；、，]"), re.compile(r"\s+"), re.compile(r".", re.DOTALL))
# A cut leaves at least this share on either side, so that no word is stranded.
_SMALLEST_SHARE = 0.2


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Splits text into pieces that each fit, at the best breaks. Nothing but white space is lost."""
    text = text.strip()
    if len(text) < 2 or fits(text):
        return [text]
    middle, reach = len(text) / 2, len(text) * (0.5 - _SMALLEST_SHARE)
    places = ([cut.end() for cut in pattern.finditer(text) if abs(cut.end() - middle) <= reach] for pattern in _CUTS)
    place = min(next(filter(None, places)), key=lambda place: abs(place - middle))
    return split_to_fit(text[:place], fits) + split_to_fit(text[place:], fits)
