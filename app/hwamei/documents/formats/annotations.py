"""Tells speakers' names in subtitles from spoken words. When in doubt, words count as spoken."""

import re

from hwamei.text.english.lexicon import listed, look_up
from hwamei.text.mandarin import dictionary
from hwamei.text.scripts import word_set
from hwamei.text.sentences.speakers import is_name

_ROLES = word_set(
    """narrator man woman boy girl child announcer reporter interviewer host speaker both all crowd
    男 女 合 旁白 画外音 畫外音 主持人 记者 記者"""
)
_KINDS_OF_PEOPLE = word_set(
    """mr mrs ms miss dr doctor nurse officer captain teacher student mom mum dad mother father waiter driver customer
    bob tom mark bill jack sam joe tim jim ben dan max mike nick rose grace amy ann sue kate frank harry jenny sally
    妈妈 媽媽 爸爸 爷爷 爺爺 奶奶 老师 老師 学生 學生 医生 醫生 甲 乙"""
)
_CALENDAR = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary"
    r"|march|april|may|ju(?:ne|ly)|august|(?:septem|octo|novem|decem)ber"
)


def is_role(label: str) -> bool:
    """Tells whether a label is one that only speakers have, such as `MAN 2` or `旁白`."""
    role = label.lower().rstrip("#0123456789 ")
    return role in _ROLES and (role not in ("both", "all", "host", "speaker", "child") or label.isupper())


def may_be_person(label: str) -> bool:
    """Tells whether a label could name someone, unlike `Never`, `Monday`, `Day 2` and `优点`."""
    words = label.lower().replace(".", " ").split()
    if words[0] in _KINDS_OF_PEOPLE or words[0] in _ROLES:
        return True
    if not is_name(label) or re.search("[0-9]", label):
        return False
    if label.isascii():
        first = words[0]
        is_initials = len(first) < 2 or not re.search("[aeiouy]", first) or (label.isupper() and len(first) == 3)
        return not (is_initials or _CALENDAR.fullmatch(first)) and bool(listed(first.title()) or not look_up(first))
    if entry := dictionary.word(label):
        return entry.tag.startswith("nr") or (len(label) == 2 and entry.tag == "x")
    # What is not in the dictionary is a name, unless it is made from a common word: 步骤一.
    parts = (dictionary.word(part) for part in (label[:2], label[-2:]))
    return len(label) > 1 and all(part is None or part.tag.startswith(("nr", "x")) for part in parts)
