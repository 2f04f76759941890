"""Cuts a sentence into captions of a width, at the breaks that a reader would make, and times them by its words."""

import itertools
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from hwamei.export.timeline import TimedSentence
from hwamei.text.markdown import shown_text
from hwamei.text.markup import without_markup
from hwamei.text.scripts import HAN, is_wide, word_set
from hwamei.text.spoken.language import language_of
from hwamei.text.spoken.rule import any_of
from hwamei.text.spoken.units import UNITS

_CLAUSE_ENDS = ",;:.!?…—–，；：。！？、"
_OPENERS = "([{“‘「『（《〈【¿¡"
_CLOSERS = ")]}”’」』）》〉】%％·～"
_HAN_RUN = re.compile(f"[{HAN}]+")
_WORD = re.compile(r"\w(?:.*\w)?")

_OPENS_CLAUSE = word_set(
    "and but or nor so yet because although though while when whenever where which who whom whose that if unless until "
    "since whether as than "
    "但是 但 可是 不过 然而 而且 而 并且 并 因为 所以 因此 如果 虽然 即使 或者 还是 然后 于是 以及 以便 为了 却 就 才"
)
_OPENS_PHRASE = word_set(
    "to in on at for with from by about into through after before between under over without during "
    "在 把 被 从 向 对 给 让 和 与 跟 比 用 对于 关于 通过 根据"
)
_LEANS_FORWARD = word_set(
    "a an the of my your his its our their every each very no not i we he she they "
    "am is are was were be been has have had will would shall should can could may might must "
    "不 没 很 最 更 太 第 每 各 这 那 一个 这个 那个 一种 这种 这些 那些 非常 也 都 还 又 再"
)
_TITLES = word_set("mr. mrs. ms. dr. prof. st. e.g. i.e. vs.")
_LEANS_BACK = word_set("的 地 得 了 着 过 们 吗 呢 吧 啊 呀 嘛 儿 里 上 下 中 时 后 前 内 者")

_CHINESE_UNITS = {unit.chinese for unit in UNITS.values()} | word_set(
    """美元 欧元 日元 港币 英镑 人民币 块钱 周岁 周年 世纪 年代 星期 季度 百分点 秒钟 点钟 公斤 公分 摄氏度 人次 月份 月
    个 個 元 块 塊 角 毛 年 日 号 號 天 周 点 點 时 時 分 岁 歲 斤 两 里 亩 度 倍 折 成 次 名 位 人 件 台 辆 张 本 只
    条 份 页 章 集 期 届 层 楼 家 场 % ％ ℃"""
)
_NOT_A_UNIT = "|".join(sorted(filter(str.isascii, _OPENS_CLAUSE | _OPENS_PHRASE | _LEANS_FORWARD)))
_QUANTITY = re.compile(
    r"(?:(?:第|百分之|[$€£¥￥]) ?)?(?:[0-9]+(?:[.,:~～–-][0-9]+)*|[零〇一二两兩三四五六七八九十百千万萬亿億]+)"
    r"(?: ?(?:[百千万萬亿億多余]|(?:hundred|thousand|[mb]illion)\b))*"
    rf"(?: ?(?:个?(?:平方|立方)?(?:{any_of(_CHINESE_UNITS)})"
    rf"|(?!(?i:{_NOT_A_UNIT})\b)(?:square |cubic |per )?[A-Za-z°μ]+(?:/[a-z]+)?))?"
)
"""A number with its unit, or with the noun that it counts."""
_CLOSING_PUNCTUATION = re.compile(r"(?:[，。、；：,;:]+|(?<!\.)(?<!\.[A-Za-z])(?<!\betc)\.)(?=[”’」』）)\"']*\Z)")
"""Marks of a question, an exclamation or a trailing off are no part of it, and nor is the stop of p.m."""
_SAMPLED_CHARACTERS = 20_000

# What a break costs. A caption costs `_CAPTION`, and up to `_RAGGED` more for being short.
_AT_CLAUSE_END, _AT_LIST_COMMA, _BEFORE_CLAUSE, _BEFORE_PHRASE, _BETWEEN_WORDS = 0.0, 0.5, 1.5, 2.0, 3.0
_IN_PHRASE, _BETWEEN_BOUND_WORDS, _IN_WORD = 6.0, 10.0, 12.0
_IN_QUANTITY = 30.0
_CAPTION, _RAGGED, _PER_COLUMN_TOO_WIDE = 1.0, 3.0, 100.0
_ACROSS_CLAUSES = 3.0
"""For a caption with part of one clause and some or all of another."""
_SHORTEST_S = 0.01


@dataclass(frozen=True)
class Caption:
    text: str
    start_s: float
    end_s: float


def captions_of(sentence: TimedSentence, text: str, width: int, *, drops_punctuation: bool = False) -> list[Caption]:
    """Cuts a sentence into captions of `width` columns. Only a longer word in Latin letters makes a wider one."""
    shown = shown_text(text[sentence.start : sentence.end])
    trimmed = _without_closing_punctuation if drops_punctuation else str.strip
    if columns(trimmed(shown)) <= width:
        return [Caption(trimmed(shown), sentence.start_s, sentence.end_s)] if shown else []
    cuts = _cheapest_cuts(shown, width, trimmed)
    times_s = _times_at(cuts, shown, sentence, text)
    return [
        Caption(trimmed(shown[start:end]), *span_s)
        for (start, end), span_s in zip(itertools.pairwise(cuts), itertools.pairwise(times_s), strict=True)
    ]


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def columns_per_character(text: str) -> int:
    """Returns 2 for a text that is mostly Chinese, whose captions are counted in Chinese characters, and else 1."""
    return 2 if language_of(without_markup(text[:_SAMPLED_CHARACTERS])) == "zh" else 1


def _without_closing_punctuation(caption: str) -> str:
    return _CLOSING_PUNCTUATION.sub("", caption.strip()).strip() or caption.strip()


def _cheapest_cuts(shown: str, width: int, trimmed: Callable[[str], str]) -> list[int]:
    """Gives the indices at which captions begin, and the end."""
    bound = {index for found in _QUANTITY.finditer(shown) for index in range(found.start() + 1, found.end())}
    inner = ((index, cost + _IN_QUANTITY * (index in bound)) for index, cost in _breaks(shown))
    breaks = [(0, 0.0), *inner, (len(shown), 0.0)]
    edges = [0, *itertools.accumulate(map(columns, shown))]
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for number, (end, break_cost) in enumerate(breaks[1:], 1):
        best[end] = math.inf, 0
        spans_clauses, unseen = False, edges[end] - columns(trimmed(shown[:end]))
        for start, start_cost in reversed(breaks[:number]):
            spare = width - (edges[end] - edges[start] - unseen)
            shape_cost = _RAGGED * (spare / width) ** 2 if spare >= 0 else -spare * _PER_COLUMN_TOO_WIDE
            if spans_clauses and max(start_cost, break_cost) > _AT_LIST_COMMA:
                shape_cost += _ACROSS_CLAUSES
            spans_clauses = spans_clauses or start_cost == _AT_CLAUSE_END
            best[end] = min(best[end], (best[start][0] + _CAPTION + shape_cost + break_cost, start))
            if spare < 0:
                break
    cuts = [len(shown)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def _breaks(shown: str) -> Iterator[tuple[int, float]]:
    """Yields each index at which a caption may begin, and how awkward that is."""
    before = ""
    for index, word in _words(shown):
        if before:
            yield index, _awkwardness(before, word, is_spaced=shown[index - 1] == " ")
        for inside in range(1, len(word)):
            if _HAN_RUN.fullmatch(word, inside - 1, inside + 1):
                yield index + inside, _IN_WORD
        before = word


def _words(shown: str) -> Iterator[tuple[int, str]]:
    """Yields the words with their indices, and with the punctuation that clings to them."""
    from hwamei.text.mandarin.segment import segment  # Its tables load on first use.

    starts = {0}
    for run in _HAN_RUN.finditer(shown):
        starts.update(itertools.accumulate(map(len, segment(run[0])), initial=run.start()))
    for index, (before, after) in enumerate(itertools.pairwise(shown), 1):
        is_after_dash = before in "—–/" or (before == "-" and shown[index - 2 : index + 1].replace("-", "").isalpha())
        if before == " " or is_after_dash or (columns(before + after) > 2 and not _HAN_RUN.fullmatch(before + after)):
            starts.add(index)
    kept = {0}
    for index in starts - {0, len(shown)}:
        while index and shown[index - 1] in _OPENERS:
            index -= 1
        is_mark = unicodedata.category(shown[index]) in ("Mn", "Cf", "Sk")
        if not (is_mark or shown[index] in " " + _CLAUSE_ENDS + _CLOSERS):
            kept.add(index)
    yield from ((start, shown[start:end].rstrip()) for start, end in itertools.pairwise([*sorted(kept), len(shown)]))


def _awkwardness(before: str, after: str, *, is_spaced: bool) -> float:
    last, first = before.lower().lstrip(_OPENERS), after.lower().rstrip(_CLAUSE_ENDS)
    end = before.rstrip(_CLOSERS + "\"'")
    if last in _TITLES:
        return _BETWEEN_BOUND_WORDS
    if last in _LEANS_FORWARD:
        return _IN_PHRASE
    if end.endswith(tuple(_CLAUSE_ENDS)):
        return _AT_LIST_COMMA if end.endswith("、") else _AT_CLAUSE_END
    if is_spaced and is_wide(before[-1]) and is_wide(after[0]):
        return _AT_CLAUSE_END  # Chinese subtitles have spaces for commas.
    if first in _LEANS_BACK or before[-1] in "-/":
        return _BETWEEN_BOUND_WORDS
    is_name = before != before.lower() and (after[0].isupper() or after[0].isdigit())
    if last in _OPENS_CLAUSE or last in _OPENS_PHRASE or before[-1].isnumeric() or is_name:
        return _IN_PHRASE
    if first in _OPENS_CLAUSE or after[0] in _OPENERS or before[-1] in _CLOSERS:
        return _BEFORE_CLAUSE
    return _BEFORE_PHRASE if first in _OPENS_PHRASE or last == "了" else _BETWEEN_WORDS


def _times_at(cuts: list[int], shown: str, sentence: TimedSentence, text: str) -> list[float]:
    """Times the cuts. Where no word time is known, the time is shared out by how much there is to say."""
    weights = np.cumsum([0, *map(_weight, shown)])
    known, position = [(0, sentence.start_s)], 0
    for word in sentence.words:
        letters = _WORD.search(shown_text(text[word.start : word.end]))
        if letters and (index := shown.find(letters[0], position)) >= 0:
            # What opens a word, such as a quotation mark or a currency sign, appears with it.
            opening = len(re.sub(r"[^\w\s]+\Z", "", shown[position:index])) + position
            begins = min((cut for cut in cuts if opening <= cut <= index), default=index)
            position = index + len(letters[0])
            known += [(begins, word.start_s)] if begins > known[-1][0] else []
    indices, known_s = zip(*known, (len(shown), sentence.end_s), strict=True)
    times_s = np.interp(weights[cuts], weights[list(indices)], known_s)
    # Words may share a time, but a caption of no length would never be seen.
    steps_s = np.arange(len(cuts)) * min(_SHORTEST_S, (sentence.end_s - sentence.start_s) / len(cuts))
    rising_s = np.maximum.accumulate(times_s - steps_s).clip(max=sentence.end_s - steps_s[-1]) + steps_s
    return [float(time_s) for time_s in rising_s]


def _weight(character: str) -> float:
    """Estimates how long a character lasts, in Latin letters."""
    return 3.5 if is_wide(character) or character.isdigit() or character in _CLAUSE_ENDS else 1
