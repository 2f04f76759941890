"""Numbers typed in ways that hide them: in groups with spaces between, or with a circle for zero."""

import re

GROUPED = r"(?<![0-9A-Za-z.,:/#+])[0-9]{1,3}(?:\.[0-9]{3})?(?:[ \xa0\u2009\u202f][0-9]{1,4}(?![0-9])){1,7}"
_NAMES_A_NUMBER = (
    r"(?:\b(?i:rooms?|pages?|chapters?|steps?|day|week|level|route|bus|flight|call|dial|tel|phone|number|code|no"
    r"|version|windows|table|figure|(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:ry|ber)|ch|il|e|y"
    r"|ust|t)?|may)\.?|\b(?!USD|EUR|GBP|RMB|GDP)\w*[A-Z]|\bi[A-Z]\w+|电话|热线|拨打|号码?|房间|码|[图表第]"
    r"|[0-9])[:：]? {0,2}\Z"
)
CIRCLES = "○◯OＯΟО"
_NUMERALS = frozenset("一二三四五六七八九十百千")


def is_one_number(found: re.Match[str]) -> bool:
    """Tells whether spaced digits are one number, as 1 234 567 is, rather than a row or a label and a number."""
    first, *groups = found[0].split()
    if "." in first:
        return all(len(group) == 3 for group in groups[:-1]) and len(groups[-1]) <= 3 and len(groups[0]) == 3
    if first.startswith("0") or any(len(group) != 3 for group in groups):
        return False
    if " " not in found[0] or "000" in groups:
        return True
    is_series = len(first) == 3 and (abs(int(first) - int(groups[0])) <= 10 or first[1:] == groups[0][1:] == "00")
    before = found.string[max(found.start() - 16, 0) : found.start()]
    is_memory = found.string.startswith(("M", "G"), found.end())
    return not is_series and not is_memory and not re.search(_NAMES_A_NUMBER, before, re.ASCII)


def is_zero(text: str, index: int) -> bool:
    """Tells whether a circle or a letter O stands for 〇, which few keyboards have."""
    before = text[max(index - 4, 0) : index].rstrip(CIRCLES)[-1:]
    after = text[index + 1 : index + 5].lstrip(CIRCLES)[:1]
    if text[index] in "○◯" and re.match("[一二三四五六七八九]年", text[index + 1 : index + 3]):
        return True
    return before in _NUMERALS and (after in _NUMERALS or after in tuple("年号號届") or text[index] in "○◯")
