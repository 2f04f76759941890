"""The tones that are sounded: the changes of 一, 不 and the third tone."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate

from hwamei.text.mandarin.segment import parts_of
from hwamei.text.patterns import deferred

_DIGITS = "零〇一二三四五六七八九幺"
_NUMERALS = _DIGITS + "十百千万亿两"
# Where 一 names a place in an order, and so keeps its first tone.
_BEFORE_ORDINAL_ONE = re.compile(rf"(?:第|初|星期|礼拜|[{_DIGITS}十廿卅]|[{_DIGITS}十]点|分之)$")
_BEFORE_SCORE = re.compile(rf"[{_NUMERALS}]比$")
_AFTER_ORDINAL_ONE = deferred(
    rf"[{_DIGITS}十]|月|号|楼|年级|等[奖功舱]|级(?!一级)|班(?![人车])|季度|线城市"
    rf"|[加减乘除比送赠][{_NUMERALS}]|点[钟半整]|是|来二去"
)
_DAY_OF_MONTH = re.compile(rf"[{_DIGITS}十]月一日")
_DECIMAL = re.compile(rf"一点[{_DIGITS}]")
# These were third tones before they became neutral, and still raise the syllable before them: 哪里, 小姐, 想起.
_LIGHT_THIRD_TONES = re.compile(r".[里起手鼠点法]|小姐|([想走洗写找跑数等比讲躺舔挤理])\1")


def sounded_tones(
    words: Sequence[str], readings: Sequence[str], numeric: Sequence[bool], kept: Collection[int]
) -> list[str]:
    """Applies tone sandhi to one clause. `kept` holds the indices of characters whose reading the user chose."""
    clause = "".join(words)
    word_ends = list(accumulate(map(len, words)))
    closing_ones = {end - 1 for word, end in zip(words, word_ends, strict=True) if _ends_with_bound_one(word)}
    sounded = list(readings)
    for index, character in enumerate(clause):
        if character == "一" and readings[index] == "yi1" and index not in closing_ones:
            sounded[index] = _tone_of_one(clause, readings, index, numeric[index])
        elif character == "不" and readings[index] == "bu4":
            sounded[index] = _tone_of_not(clause, readings, index)
    for boundary in _boundaries_tightest_first(words):
        before = boundary - 2 if sounded[boundary - 1] == "r5" and boundary > 1 else boundary - 1
        is_light_third = sounded[boundary][-1] == "5" and _LIGHT_THIRD_TONES.match(clause, boundary - 1)
        if sounded[before][-1] == "3" and (sounded[boundary][-1] == "3" or is_light_third):
            sounded[before] = sounded[before][:-1] + "2"
    for index in kept:
        if clause[index] in "一不":
            sounded[index] = readings[index]
    return sounded


def _ends_with_bound_one(word: str) -> bool:
    """As in 统一 and 唯一, but not 这一 or 另一, where 一 counts what follows."""
    return len(word) > 1 and word[-1] == "一" and word[-2] not in "这那哪每另某同上下前后又再有是了的"


def _tone_of_one(clause: str, readings: Sequence[str], index: int, numeric: bool) -> str:
    before, after = clause[max(0, index - 3) : index], clause[index + 1 : index + 5]
    if not after:
        return "yi1"
    if before[-1:] == after[0] and after[0] not in _NUMERALS + "点" and before[-2:-1] != "一":
        return "yi5"
    multiplies = after[0] in "百千万亿" and not before.endswith(("十", "第", "零", "点"))
    is_ordinal = (
        _BEFORE_ORDINAL_ONE.search(before)
        or _BEFORE_SCORE.search(before)
        or _AFTER_ORDINAL_ONE.match(after)
        or _DAY_OF_MONTH.search(clause, max(0, index - 2), index + 2)
        or (numeric and _DECIMAL.match(clause, index))
        or (numeric and before.endswith(tuple(_NUMERALS)))
    )
    if is_ordinal and not multiplies:
        return "yi1"
    return "yi2" if readings[index + 1][-1] == "4" or after[0] == "个" else "yi4"


def _tone_of_not(clause: str, readings: Sequence[str], index: int) -> str:
    if index + 1 == len(clause):
        return "bu4"
    if index > 0 and clause[index - 1] == clause[index + 1] != "不" and clause[index - 2 : index - 1] != "不":
        return "bu5"
    return "bu2" if readings[index + 1][-1] == "4" else "bu4"


def _boundaries_tightest_first(words: Sequence[str]) -> list[int]:
    """Third tones change within words, then within pairs of lone syllables, then across the rest."""
    inner: list[int] = []
    paired: list[int] = []
    outer: list[int] = []
    start = 0
    for number, word in enumerate(words):
        inner += [start + boundary for boundary in _inner_boundaries(word)]
        if number > 0:
            makes_pair = len(word) == len(words[number - 1]) == 1 and paired[-1:] != [start - 1]
            (paired if makes_pair else outer).append(start)
        start += len(word)
    return inner + paired + outer


def _inner_boundaries(word: str) -> list[int]:
    if len(word) <= 2:
        return [1] * (len(word) - 1)
    return _boundaries_tightest_first(parts_of(word))
