"""Mends what the drawing of a line takes apart: pieces drawn out of turn, accents, and the spaces between words."""

import bisect
import itertools
import re
import statistics
import unicodedata
from typing import NamedTuple

from hwamei.text.english.lexicon import look_up

_WIDEST_SPACE_EM = 0.74
_NARROWEST_SPACE_EM = 0.14
_TALLEST_LINE_PT = 30
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_LETTER_SPACED = re.compile(r"(?=.*\b[B-HJ-Zb-z]\b)(?:[A-Za-z]{1,3} ){2,}[A-Za-z]{1,3}")


class Glyph(NamedTuple):
    """A character and its box, in points, with y growing downwards."""

    character: str
    space: str
    """What precedes it: a space, or nothing."""
    number: int
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def continues(run: list[Glyph], glyph: Glyph) -> bool:
    """Tells whether a glyph is the next of a run. A wide gap ends a run, and a drop capital is one by itself."""
    last = run[-1]
    if glyph.top == last.top and glyph.bottom == last.bottom and last.left < glyph.left < last.right + 0.5:
        return True  # Most glyphs, which need none of the sums below.
    height, next_height = last.bottom - last.top, glyph.bottom - glyph.top
    if len(run) == 1 and height > 2 * next_height > 0 and glyph.character.isalpha():
        return False
    overlap = min(last.bottom, glyph.bottom) - max(last.top, glyph.top)
    # Some fonts give a hyphen or a comma no more height than its ink.
    is_level = overlap > 0.25 * max(height, next_height) or overlap >= min(height, next_height)
    height = max(height, next_height)
    return is_level and last.left - height < glyph.left < last.right + _WIDEST_SPACE_EM * height


def merged(runs: list[list[Glyph]]) -> list[list[Glyph]]:
    """Puts each run that was drawn out of turn into the longer one that it touches, or whose gap it fills."""
    hosts: list[tuple[Glyph, list[Glyph]]] = []
    for run in sorted(runs, key=len, reverse=True):
        samples = sorted(run[:: len(run) // 5 + 1], key=lambda glyph: glyph.height)
        typical = samples[len(samples) // 2]
        level = (typical.top + typical.bottom) / 2
        if not _absorbed(run, typical, level, hosts):
            bisect.insort(hosts, (typical, run), key=lambda host: host[0].top)
    return [run for run in runs if run]


def _absorbed(run: list[Glyph], typical: Glyph, level: float, hosts: list[tuple[Glyph, list[Glyph]]]) -> bool:
    """Moves a run's glyphs into a host on its level. A short run may be all that parts two hosts, which then join."""
    start, end = (bisect.bisect(hosts, y, key=lambda host: host[0].top) for y in (level - _TALLEST_LINE_PT, level))
    guest = run
    for model, host in hosts[start:end]:
        reach = _WIDEST_SPACE_EM * model.height
        if (
            host
            and level < model.bottom
            and typical.height < 1.8 * model.height
            and guest[0].left < host[-1].right + reach
            and guest[-1].right > host[0].left - reach
            and not _collide(guest, host)
        ):
            both = sorted(host + guest, key=lambda glyph: glyph.middle)
            host[:] = both[:1] + [
                glyph if 0 < glyph.number - last.number <= 2 else _spaced_by_gap(last, glyph)
                for last, glyph in itertools.pairwise(both)
            ]
            guest.clear()
            guest = host
    return not run


def _collide(run: list[Glyph], other: list[Glyph]) -> bool:
    """Tells whether letters stand over one another, as in a fraction or under a stamp."""
    return any(
        min(one.right, two.right) - max(one.left, two.left) > 0.3 * min(one.right - one.left, two.right - two.left)
        for one in run
        if one.character.isalnum() and other[0].left < one.right and one.left < other[-1].right
        for two in other
        if two.character.isalnum() or two.character in "()"
    )


def mended(run: list[Glyph]) -> list[Glyph]:
    """Puts accents on their letters, and removes the false spaces of a letter-spaced heading or a last hyphen."""
    run = list(run)
    for accent in [glyph for glyph in run if glyph.character in _ACCENTS]:
        _attach(accent, run)
    if len(run) > 1 and run[-1].character == "-":
        run[-1] = _spaced_by_gap(*run[-2:])
    if _LETTER_SPACED.fullmatch(written(run).strip()):
        gaps = [glyph.left - last.right for last, glyph in itertools.pairwise(run)]
        widest = statistics.median(gaps) + _NARROWEST_SPACE_EM * run[0].height
        closed = run[:1] + [
            glyph._replace(space=" " * (gap > widest)) for glyph, gap in zip(run[1:], gaps, strict=True)
        ]
        if any(len(word) > 2 and look_up(word) for word in written(closed).lower().split()):
            return closed
    return run


def written(glyphs: list[Glyph]) -> str:
    return "".join([glyph.space + glyph.character for glyph in glyphs])


def _attach(accent: Glyph, run: list[Glyph]) -> None:
    letters = (glyph for glyph in run if glyph.character.isalpha() and glyph.character not in _ACCENTS)
    if letter := next((glyph for glyph in letters if glyph.left < accent.middle < glyph.right), None):
        after_accent = run.index(accent)
        del run[after_accent]
        index = run.index(letter)
        composed = unicodedata.normalize("NFC", letter.character.replace("ı", "i") + _ACCENTS[accent.character])
        run[index] = letter._replace(character=composed)
        for changed in {index, index + 1, after_accent} & {*range(1, len(run))}:
            run[changed] = _spaced_by_gap(run[changed - 1], run[changed])


def _spaced_by_gap(last: Glyph, glyph: Glyph) -> Glyph:
    is_apart = glyph.left - last.right > _NARROWEST_SPACE_EM * max(last.height, glyph.height)
    return glyph._replace(space=" " * is_apart)
