"""Cuts a sentence that is too long for an engine to say in one go."""

import itertools
import math
from collections.abc import Sequence

from hwamei.text import pauses
from hwamei.text.scripts import word_set
from hwamei.text.units import Word

MAX_PHONEMES = 400

_STRONG_MARKS = frozenset(";:；：—….!?。！？")
_WEAK_MARKS = frozenset(",，、)）")
_OPENING_MARKS = frozenset("(（“‘「『《〈【[")
_CLAUSE_OPENERS = word_set(
    """and but or because which who when while where although though so if unless until after before that
    但是 但 可是 不过 然后 所以 因为 而且 并且 如果 虽然 于是 或者 以及 同时 然而"""
)
_PHRASE_OPENERS = word_set("in on at with for from to by into through about as 在 从 把 对 向 和 为了")
_LEANS_FORWARD = word_set("a an the of to in on at my his her our their your and or 第 不 很 在 把 被")
_LEANS_BACK = word_set("的 地 得 了 着 过 们 吗 呢 吧 啊 儿")


def phoneme_count(word: Word) -> int:
    """Estimates, from above, a word's phonemes and the space after it."""
    if word.kind == "zh":
        return sum(len(syllable) + 1 for syllable in word.pinyin) + 1
    return len(word.phonemes if word.kind == "en" else word.spoken[:20]) + 1


def cut_points(words: Sequence[Word]) -> list[tuple[int, float]]:
    """Chooses cuts that give parts of about equal length: the index of the word after each, and the pause there."""
    totals = [0, *itertools.accumulate(map(phoneme_count, words))]
    cuts: list[tuple[int, float]] = []
    first = 0
    while (remaining := totals[-1] - totals[first]) > MAX_PHONEMES and first + 1 < len(words):
        ideal = remaining / math.ceil(remaining / MAX_PHONEMES)
        best, best_score = first + 1, -math.inf
        for index in range(first + 1, len(words)):
            length = totals[index] - totals[first]
            if length > MAX_PHONEMES:
                break
            score = _fitness(words, index) - 4 * abs(length - ideal) / ideal
            if score > best_score:
                best, best_score = index, score
        cuts.append((best, pauses.CLAUSE_S if words[best - 1].kind == "mark" else pauses.WORD_S))
        first = best
    return cuts


def _fitness(words: Sequence[Word], index: int) -> float:
    before, after = words[index - 1], words[index]
    if after.start < before.end:
        return -20  # Inside one number or symbol.
    if before.spoken in _OPENING_MARKS or (after.kind == "mark" and after.spoken not in _OPENING_MARKS):
        return -10
    if before.spoken in _STRONG_MARKS:
        return 4
    if before.spoken in _WEAK_MARKS or (before.kind == "mark" and index > 1 and words[index - 2].kind == "mark"):
        return 3.2
    if before.spoken.lower() in _LEANS_FORWARD or after.spoken in _LEANS_BACK:
        return -1
    if after.spoken.lower() in _CLAUSE_OPENERS or (before.kind == after.kind == "zh" and before.end < after.start):
        return 1.2
    return 0.5 if after.spoken.lower() in _PHRASE_OPENERS else 0
