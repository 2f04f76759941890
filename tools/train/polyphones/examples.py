"""Makes the tagger's examples: labelled sentences, public text as the rules read it, and variations on that text."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hwamei.text.mandarin import dictionary
from hwamei.text.mandarin.proposals import Proposal, Proposer
from hwamei.text.mandarin.segment import segment
from hwamei.text.mandarin.traditional import simplify

SENTENCES = Path(__file__).with_name("sentences.txt")
RULE_SENTENCES = Path(__file__).parents[3] / "tests/text/data/everyday_mandarin.txt"
# These must be read right without having been learnt.
REPORTED = RULE_SENTENCES.with_name("reported_readings.tsv")
LABEL = re.compile(r"\(([a-z]+[1-5])\)")
CLAUSE = re.compile("[\u4e00-\u9fff]+")
COMMON_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭田董潘袁蔡蒋余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏"
)
# The commonest stand more than once.
SURNAMES = """
    曾zeng1 曾zeng1 曾zeng1 任ren2 任ren2 任ren2 单shan4 单shan4 解xie4 解xie4 查zha1 查zha1 仇qiu2 区ou1 朴piao2
    华hua4 纪ji3 盖ge3 乐yue4 燕yan1 缪miao4 翟zhai2 覃qin2 宁ning4 葛ge3 肖xiao1 柏bai3 卜bu3 曲qu1 盛sheng4 应ying1
"""
NAME_FORMS = ["{surname}{given}"] * 12 + ["老{surname}", "小{surname}"]
NAME_FORMS += ["{surname}" + title for title in ("先生", "老师", "女士", "医生", "经理", "师傅", "阿姨", "教授")]
NAME_SLOTS = ("汤姆", "玛丽", "他", "她")
NAMED_SENTENCES = 5000
# Words of one reading that stand where a character of several could: its reading, their part of speech, the words.
PLACEHOLDERS = """
    得dei3 VV 必须 需要; 为wei4 P 替 为了; 干gan4 VV 做; 干gan1 VA 湿 干燥
    长chang2 VA 短 宽 久; 长zhang3 VV 生长 成长; 重zhong4 VA 轻 沉重 严重; 重chong2 AD 重新
    种zhong4 VV 栽 种植; 炸zha2 VV 煎 蒸; 炸zha4 VV 爆炸 轰炸; 切qie1 VV 剁
    还huan2 VV 归还 偿还; 教jiao1 VV 教导; 喝he4 VV 吼 嚷; 差cha4 VA 糟 糟糕
    倒dao4 AD 却; 倒dao3 VV 躺 跌; 数shu4 CD 几; 调tiao2 VV 调整 调节
    当dang4 VV 当作 当成 当做; 应ying1 VV 应该 应当; 背bei1 VV 扛; 量liang2 VV 测量
    盛cheng2 VV 舀; 处chu3 VV 相处; 挑tiao1 VV 选; 弹tan2 VV 演奏
    咽yan4 VV 吞; 转zhuan4 VV 逛 旋转; 藏cang2 VV 躲; 撒sa3 VV 洒
    铺pu1 VV 垫; 待dai1 VV 呆 住; 曾ceng2 AD 曾经; 任ren4 VV 担任
    查cha2 VV 检查 调查; 挣zheng4 VV 赚; 薄bao2 VA 厚; 脏zang1 VA 干净
    露lu4 VV 显露; 削xiao1 VV 刮; 塞sai1 VV 插; 钻zuan1 VV 爬
    假jia4 NN 假期; 率shuai4 VV 率领 带领
"""
MOST_USES_OF_A_PLACEHOLDER = 150
PASSAGES_FOR_A_LABEL = 4
PASSAGE_CHARACTERS = range(6, 26)

Tagged = list[tuple[str, str]]


@dataclass
class PolyphoneExample:
    text: str
    labels: dict[int, str]
    tags: list[str] = field(default_factory=list)
    """Each character's part of speech, after B where it begins its word and I elsewhere."""
    proposals: dict[int, Proposal] = field(default_factory=dict)
    trust: dict[int, float] = field(default_factory=dict)
    """How much a label counts, where that is less than 1."""


def with_proposals(text: str, labels: dict[int, str], tags: list[str]) -> PolyphoneExample:
    proposer = Proposer(text)
    proposals = {
        index: proposal
        for clause in CLAUSE.finditer(text)
        for index, proposal in enumerate(proposer.for_clause(clause.start(), segment(clause[0])), clause.start())
        if len(dictionary.readings(text[index])) > 1
    }
    return PolyphoneExample(text, labels, tags, proposals)


def labelled_sentences() -> Iterator[PolyphoneExample]:
    for line in SENTENCES.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            character, reading, *clauses = line.split()
            for clause in clauses:
                text = LABEL.sub("", clause)
                labels = {index: reading for index, other in enumerate(text) if other == character}
                labels |= {len(LABEL.sub("", clause[: own.start()])) - 1: own[1] for own in LABEL.finditer(clause)}
                yield PolyphoneExample(text, labels)
    reported = REPORTED.read_text("utf-8")
    for line in RULE_SENTENCES.read_text("utf-8").splitlines()[1:]:
        labels = {len(LABEL.sub("", line[: own.start()])) - 1: own[1] for own in LABEL.finditer(line)}
        if LABEL.sub("", line) not in reported:
            text = simplify(LABEL.sub("", line)).rstrip("。")
            yield PolyphoneExample(
                text, {at: label for at, label in labels.items() if label in dictionary.readings(text[at])}
            )


def tagged_sentences(path: Path) -> list[Tagged]:
    sentences: list[Tagged] = list(map(json.loads, path.read_text("utf-8").splitlines()))
    random.Random(0).shuffle(sentences)
    return sentences


def hard_passages(sentences: list[Tagged], labelled: list[PolyphoneExample]) -> Iterator[PolyphoneExample]:
    """Finds short passages in which a labelled character stands outside any word, for each of its parts of speech."""
    labels = Counter(example.text[index] for example in labelled for index in example.labels)
    uses: Counter[tuple[str, str]] = Counter()
    for passage in (passage for sentence in sentences for passage in _passages(sentence)):
        lone = [(character, tag) for word, tag in passage if not _is_listed(word) for character in word]
        if any(uses[use] < PASSAGES_FOR_A_LABEL * labels[use[0]] for use in lone):
            uses.update(lone)
            yield _example(passage)


def _passages(sentence: Tagged) -> Iterator[Tagged]:
    passage: Tagged = []
    for number, (word, tag) in enumerate(sentence, 1):
        passage.append((word, tag))
        length = sum(len(word) for word, _ in passage)
        if number == len(sentence) or (word in "，：" and length >= PASSAGE_CHARACTERS.start):
            if length in PASSAGE_CHARACTERS:
                yield passage
            passage = []


def _is_listed(word: str) -> bool:
    entry = dictionary.word(word) if len(word) > 1 else None
    return bool(entry and entry.readings)


def public_text(sentences: list[Tagged]) -> Iterator[PolyphoneExample]:
    yield from _with_names(sentences)
    yield from _with_placeholders(sentences)
    yield from (_example(sentence) for sentence in sentences)


def _example(
    sentence: Tagged, number: int = 0, word: tuple[str, str] | None = None, label: str = ""
) -> PolyphoneExample:
    """`word` replaces the word of that number. `label` is a character of it, followed by its reading."""
    if word:
        sentence = [*sentence[:number], word, *sentence[number + 1 :]]
    text = "".join(word for word, _ in sentence)
    start = sum(len(word) for word, _ in sentence[:number])
    tags = [("I" if offset else "B") + tag for word, tag in sentence for offset in range(len(word))]
    return with_proposals(text, {text.index(label[0], start): label[1:]} if label else {}, tags)


def _is_chinese_name(word: str, tag: str) -> bool:
    return tag == "PERSON" and len(word) in (2, 3) and word[0] in COMMON_SURNAMES and bool(CLAUSE.fullmatch(word))


def _with_names(sentences: list[Tagged]) -> Iterator[PolyphoneExample]:
    chance = random.Random(0)
    given_names = sorted({word[1:] for sentence in sentences for word, tag in sentence if _is_chinese_name(word, tag)})
    slots = [
        (sentence, number)
        for sentence in sentences
        for number, (word, tag) in enumerate(sentence)
        if len(sentence) < 20 and (word in NAME_SLOTS or _is_chinese_name(word, tag))
    ]
    for sentence, number in chance.sample(slots, NAMED_SENTENCES):
        surname = chance.choice(SURNAMES.split())
        name = chance.choice(NAME_FORMS).format(surname=surname[0], given=chance.choice(given_names))
        if name[:2] != surname[0] * 2 and dictionary.usual_tag(name[:2]).startswith(("x", "nr")):
            yield _example(sentence, number, (name, "PERSON"), surname)


def _with_placeholders(sentences: list[Tagged]) -> Iterator[PolyphoneExample]:
    items = map(str.split, re.split("[;\n]", PLACEHOLDERS.strip()))
    labels = {(word, tag): label for label, tag, *words in items for word in words}
    uses: Counter[str] = Counter()
    for sentence in sentences:
        for number, (word, tag) in enumerate(sentence):
            if (label := labels.get((word, tag))) and uses[word] < MOST_USES_OF_A_PLACEHOLDER and len(sentence) < 25:
                uses[word] += 1
                yield _example(sentence, number, (label[0], tag), label)
