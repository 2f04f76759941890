"""Pinyin in brackets after a word, as in 鄱(pó)阳湖, which is that word's reading."""

import re

from hwamei.text.forced import pinyin_syllables
from hwamei.text.scripts import HAN

TONE_MARKED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
GLOSS = rf"(?<=[{HAN}]) ?[(（\[](?=[^)）\]]{{0,40}}[{TONE_MARKED}])[A-Za-zɑɡü'’ {TONE_MARKED}]{{1,60}}[)）\]]"
"""Only where `glossed` finds its characters."""

_LONGEST_WORD = 12


def glossed(found: re.Match[str]) -> tuple[int, tuple[str, ...]] | None:
    """Returns how many characters before the bracket the glossed ones begin, and their syllables."""
    from hwamei.text.mandarin.dictionary import readings  # Its table loads on first use.

    syllables = pinyin_syllables(found[0].strip()[1:-1].replace("ɑ", "a").replace("ɡ", "g"))
    run = re.search(f"[{HAN}]+\\Z", found.string[max(found.start() - _LONGEST_WORD, found.pos) : found.start()])
    if not run or not 0 < len(syllables) <= len(run[0]):
        return None
    # One syllable after a word may be for any of its characters: 龟裂(jūn).
    for distance in range(len(syllables), min(len(run[0]), 4) + 1 if len(syllables) == 1 else len(syllables) + 1):
        pairs = zip(run[0][-distance:], syllables, strict=False)
        if any(syllable[:-1] == reading[:-1] for character, syllable in pairs for reading in readings(character)):
            return distance, syllables
    is_other = run[0].endswith(tuple("作读念音为是如成声调法")) or any(each.endswith("5") for each in syllables)
    return None if is_other else (len(syllables), syllables)
