"""Who speaks: the labels of a script, and the quoted dialogue of a novel."""

import unicodedata
from collections import Counter
from typing import NamedTuple

from hwamei.text.markup import without_markup
from hwamei.text.patterns import deferred
from hwamei.text.scripts import HAN, LATIN, LINE_BREAK, LINE_BREAKS, SPACE, word_set
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.stage_directions import BRACKETED, is_stage_direction

QUOTES = "quotes"
"""The role of whatever is said in quotation marks."""
MAX_LABEL_LENGTH = 120

_CHINESE_QUOTES = word_set("对白 對白")
_WORD = rf"[{LATIN}](?:[{LATIN}0-9.'’-]|_(?=[0-9])){{0,20}}"
# A name of two characters is often padded to the width of three.
_NAME = (
    rf"[{HAN}]{SPACE}{{1,2}}[{HAN}]|[A-Z0-9]{{0,2}}[{HAN}][{HAN}·]{{0,9}}(?:{SPACE}?[A-Za-z0-9]{{1,2}})?"
    rf"|{_WORD}(?:{SPACE}(?:{_WORD}|#?[0-9]{{1,2}})){{0,3}}"
)
_CAPITALS = rf"[A-Z][A-Z'’-]{{1,20}}(?:\.?{SPACE}[A-Z][A-Z'’-]{{0,20}}){{0,3}}"
_ASIDE = rf"(?:{SPACE}?[(（][^()（）{LINE_BREAKS}]{{1,40}}[)）])?"
_STRESS = r"[*_]{0,2}"
_LABEL = deferred(
    rf"(?:[-*>]{SPACE})?{_STRESS}(?:"
    rf"(?P<name>{_NAME}){_STRESS}{_ASIDE}{_STRESS}{SPACE}{{0,4}}(?:[：︰﹕∶]|:(?![/:]|(?<=[0-9]:)[0-9]))"
    rf"|[【\[](?P<boxed>{_NAME})[】\]](?![\]】(\[]){_ASIDE}{SPACE}?[:：]?"
    # A play or a screenplay.
    rf"|(?P<shouted>{_CAPITALS}){_ASIDE}(?:\.(?=\s)|(?={_STRESS}[ \t]*[{LINE_BREAKS}]))"
    r")(?:[*_]{2}|[*_](?=\s))?"
)
_MAY_BECOME_LABEL = deferred(rf"[^{LINE_BREAKS}。！？!?]{{0,{MAX_LABEL_LENGTH}}}\Z")
_NO_NAMES = word_set(
    """warning note caution attention danger error important breaking news update tip hint remember listen look question
    answer step rule chapter part lesson example fact problem reason first second third one two three p.s ps yes no ok
    注意 警告 提示 记住 記住 听着 聽著 例如 比如 问题 問題 答案 原因 结果 結果 结论 結論 总之 首先 其次 最后 然后 所以
    但是 重点 时间 時間 地点 地點 地址 电话 任务 目标 备注 作词 作詞 作曲 编曲 編曲 词 詞 曲"""
)
_SETS_THE_SCENE = word_set(
    """act scene int ext cut fade title author date time place setting characters cast source end
    场景 場景 人物 标题 標題 作者 日期 来源 來源 画面 畫面 镜头 鏡頭 字幕 音效 音乐 音樂 背景 简介 簡介"""
)
_CHINESE_CLAUSE = deferred("[我你他她它这這那第]|[说說道问問答是有下了着想喊叫]$")
_ONE_LETTER_ROLES = word_set("我 问 問 答")
_MOST_SPEAKERS = 60
_LEAST_SCRIPT_SHARE = 1 / 3

_LONGEST_QUOTATION = 3_000
_OPENING_QUOTE = deferred(r"""[“「]|(?<![0-9=])"(?!/?>| [\w:-]+=)|(?<![\w.,!?])[‘'](?=[A-Z…])""")
_PARAGRAPH_END = rf"(?>{LINE_BREAK.pattern})[ \t]*[{LINE_BREAKS}]|(?<=[{HAN}。！？…])[{LINE_BREAKS}]"
_SINGLE_CLOSER = r"(?<=[.,!?…—-])[’'](?!\w)"
_DOUBLE_CLOSER = r'”|(?<!=)"(?!/?>| [\w:-]+=)'  # Not those of an SSML attribute.
_CLOSERS = {"“": _DOUBLE_CLOSER, "「": "」", '"': _DOUBLE_CLOSER, "‘": _SINGLE_CLOSER, "'": _SINGLE_CLOSER}
_QUOTATION_ENDS = {
    opener: deferred(rf"(?P<closer>{closer})[，。,.;；]?|{_PARAGRAPH_END}") for opener, closer in _CLOSERS.items()
}
_ENDS_SPEECH = tuple(".,!?…—-~。，！？～")


class Label(NamedTuple):
    name: str
    end: int


class Quotation(NamedTuple):
    start: int
    end: int
    is_dialogue: bool
    """It is not where a term or a title is merely set in quotation marks."""


def role_of(name: str) -> str:
    """Returns a key that is the same for every way of typing a name."""
    role = "".join(unicodedata.normalize("NFKC", name).casefold().split()).replace(".", "").replace("’", "'")
    return QUOTES if role in _CHINESE_QUOTES else role


def label_at(buffer: TextBuffer, index: int) -> Label | None:
    """Finds what has the shape of a speaker's label, at the start of a line."""
    found = _LABEL.match(buffer.text, index)
    if _MAY_BECOME_LABEL.match(buffer.text, index):
        buffer.require(found.end() + 2 if found else len(buffer.text))
    return found and Label(found[found.lastgroup or 0], found.end())


def is_name(words: str) -> bool:
    """Tells whether the words before a colon can be a name, rather than part of what is said."""
    return _NO_NAMES.isdisjoint(words.lower().rstrip(".").split()) and not _CHINESE_CLAUSE.search(words)


def find_speakers(text: str) -> dict[str, int]:
    """Counts the lines of each name that labels some, under its first spelling."""
    lines = [*filter(None, map(_from_first_word, text.splitlines()))]
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    for line in lines:
        if (found := _LABEL.match(line + "\n")) and _is_speaker(name := found[found.lastgroup or 0]):
            counts[names.setdefault(role_of(name), name)] += 1
    # Where labels are the text's habit, one that occurs once is a speaker too.
    fewest = 1 if counts.total() >= max(2, _LEAST_SCRIPT_SHARE * len(lines)) else 2
    kept = {name for name, count in counts.most_common(_MOST_SPEAKERS) if count >= fewest}
    return {name: count for name, count in counts.items() if name in kept}


def next_quotation(buffer: TextBuffer, start: int, end: int) -> Quotation | None:
    """Finds the first quotation that opens between two indices. It ends with its paragraph at the latest."""
    text = buffer.text
    if not (opener := _OPENING_QUOTE.search(text, start, end)):
        return None
    limit = opener.end() + _LONGEST_QUOTATION
    if not (closer := _QUOTATION_ENDS[opener[0]].search(text, opener.end(), limit)):
        buffer.require(limit)
    elif closer["closer"] and closer[0] == closer["closer"]:
        buffer.require(closer.end())
    before = without_markup(text[max(opener.start() - MAX_LABEL_LENGTH, 0) : opener.start()]).rstrip(" \t\u3000")
    is_introduced = before.endswith((":", "："))
    stop = closer.start() if closer else min(limit, len(text))
    if closer and closer["closer"]:
        is_dialogue = is_introduced or without_markup(text[opener.end() : stop]).rstrip(" *_’'』").endswith(
            _ENDS_SPEECH
        )
        opens_line = not before or LINE_BREAK.match(before[-1]) is not None
        return Quotation(opener.start(), closer.end(), is_dialogue or (opens_line and closer[0] != closer["closer"]))
    if opener[0] in "“「" or is_introduced or not before or LINE_BREAK.match(before[-1]):
        return Quotation(opener.start(), stop, is_dialogue=True)
    return Quotation(*opener.span(), is_dialogue=False)


def _from_first_word(line: str) -> str:
    """Returns a line without its tags, and without the stage directions that open it."""
    line = without_markup(line).strip("\ufeff \t\u3000")
    while (bracketed := BRACKETED.match(line)) and is_stage_direction(bracketed):
        line = line[bracketed.end() :].lstrip()
    return line


def _is_speaker(name: str) -> bool:
    words = name.split()
    is_phrase = any(word[0].islower() for word in words) and len(words) > 1
    is_scene = not _SETS_THE_SCENE.isdisjoint(word.lower().rstrip(".0123456789") for word in words)
    return name in _ONE_LETTER_ROLES or (is_name(name) and not is_phrase and not is_scene)
