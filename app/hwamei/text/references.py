"""Marks that point to a note or a source, such as [12] and ³, which a reader passes over."""

import re

from hwamei.text.scripts import HAN, LINE_BREAKS, word_set
from hwamei.text.spoken.units import UNITS

_NUMBERS = r"[1-9][0-9]{0,2}(?: ?[-–—~～,，、;] ?[1-9][0-9]{0,2}){0,12}"
_NAMED = (
    r"(?:[Nn]ote|nb|[注註][释釋]?|[参參]考?) ?[0-9]{1,3}|[注註]|(?:[a-z]{2,12} ){1,3}needed|(?:by |according to )?"
    r"(?:who|whom|when|which|where|why)\?|edit|update|[来來]源[请請]求|[编編][辑輯]"
)
_BRACKETED = rf"[\[［【〔](?:{_NUMBERS}|[a-h]|{_NAMED})[\]］】〕](?!\((?! ))"
_RAISED = r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}"

AFTER_STOP = (
    rf"(?![【〔]){_BRACKETED}(?:(?:[-–]|, ?)\[[0-9]{{1,3}}\](?!\()){{0,12}}"
    rf"|{_RAISED}(?:[,˒⁻–]{_RAISED}){{0,12}}+(?![⁰¹²³⁴-⁹⁺⁻A-Za-z])"
)
"""Those that still belong to a sentence after its full stop."""
REFERENCE = rf"{AFTER_STOP}|{_BRACKETED}|[①-⑳](?=[，。；！？”])"
"""Only where `is_reference` agrees."""

_CONTEXT_LENGTH = 40
_NAMES_THE_SOURCE = (
    r"(?:\b(?i:in|of|see|by|from|to|on|at|with|is|are|cf\.|refs?\.|references?|eq\.|equation|interval|range|list|array"
    r"|press|option|choose|select|returns?|read|type|enter|click|tap|hit|pick|dial|consult|check|between|than|equals)"
    # A part of a text is named by its number, unless an article shows that it is named already.
    r"|(?<!\b[Tt]he )(?<!\b[Tt]his )(?<!\b[Tt]hat )(?<!\b[Aa] )(?<!\b[Aa]n )(?<!\bnext )(?<!\blast )(?<!\bprevious )"
    r"\b(?i:(?:sub)?section|chapter|page|paragraph|para|clause|article|item|step|figure|fig\.|table|appendix|line|verse"
    r"|(?:foot)?note|question|answer|exercise|example|rule|part|number|no\.|key|button|slide|room|version|exhibit|entry"
    r"|choice|task|lesson|column|channel|track|level|point|theorem|lemma|formula)s?"
    r"|步[骤驟]|章[节節]|小[节節]|[条條]款|附[录錄]|[输輸]入|[点點][击擊]|按[下键鍵]|回[复覆]|[编編序][号號]|答案|[阅閱][读讀]"
    r"|(?<![地试意企蓝代发外手列])[图表]|文[献獻]|[参參]考|(?<![意常罕少可看遇偏])[见見]|[区區][间間]|范围|数组"
    r"|列表|[选選][项項择擇]?|[按由在第如和与與及或]|[是为為]|公式|代入|[=∈]) ?"
)
_NAMES_AN_ARRAY = (
    r"(?:\b(?i:values|numbers|shape|sizes?|vector|inputs?|outputs?|sort\w*|gives|get|scores|ages)|[:：]) ?\Z"
)
_HOLDS_ITEMS = word_set("arr args argv array list row rows col items nums data matrix buf vec tuple dict lst str")
_SHORT_WORDS = word_set("it is be he me we us up so do go no")
_TAKES_A_POWER = word_set("sin cos tan cot sec csc log inch chi abc xyz")


def is_reference(found: re.Match[str]) -> bool:
    """Tells a citation from an exponent, an index, an interval, a label, or a thing that the sentence names."""
    mark, text, (start, end) = found[0], found.string, found.span()
    if re.fullmatch(rf".(?:{_NAMED}).", mark):  # Unless it is a button: click [edit].
        return (
            not re.search(rf"{_NAMES_THE_SOURCE}\Z", text[max(start - _CONTEXT_LENGTH, 0) : start]) or "needed" in mark
        )
    numbers = [int(number) for number in re.findall("[0-9]+", mark)]
    if mark.count("[") == 1 and numbers != sorted(set(numbers)):
        # Papers cite out of order too, but never one source twice, and seldom only their first few.
        is_named = re.search(_NAMES_AN_ARRAY, text[max(start - _CONTEXT_LENGTH, 0) : start])
        if is_named or len(set(numbers)) < len(numbers) or not 9 < max(numbers) < 200:
            return False
    # In a row of marks, the first decides.
    before = re.sub(rf"(?:{_BRACKETED}(?:[-–,，、] ?| and )?)+\Z", "", text[max(start - _CONTEXT_LENGTH, 0) : start])
    if before.endswith((";", "; ")) and mark[1].isdigit() and mark[0] == "[":
        return not re.search(r"(?:\A|: ?)\[[0-9]", text[found.pos : start])  # Unless it parts a list's items.
    if mark[0] not in "¹²³⁴⁵⁶⁷⁸⁹":
        return _is_set_apart(before, mark, text[end : end + 3])
    if word := re.search(r"[A-Za-z]+\Z", before):
        is_base = word[0] in _TAKES_A_POWER or word[0] in UNITS or re.search(r"[0-9=+][a-z]{1,3}\Z", before)
        return (len(word[0]) > 2 or word[0] in _SHORT_WORDS) and not is_base
    if mark in "²³" and before.endswith(tuple("米里尺寸秒径长")):
        return False
    return bool(re.search(rf"(?:[.,;:!?\"”’%，。；：！？》」』{HAN}]|[a-z]{{3}}\)|\b[12][0-9]{{3}}\)?)\Z", before))


def _is_set_apart(before: str, mark: str, following: str) -> bool:
    if re.search(rf"(?:\A|[{LINE_BREAKS}：；:;(（“]|(?<!\S)[\"'])[\s>*-]*\Z|{_NAMES_THE_SOURCE}\Z|[\]①-⑳]\Z", before):
        return False
    if mark[0] in "【〔" and before.endswith(tuple("，。！？ ")):
        return False
    if mark[1:2].isalpha():  # A quotation changes a letter's case in the same way: "[t]he".
        return re.search(r"(?:[a-z]{3}|[.,。，])\Z", before) is not None and not _is_index(before, following)
    opens_sentence = re.search(r"(?<! al)[.!?] \Z", before) and re.match(r" ?[\w“\"]", following)
    return not opens_sentence and not _is_index(before, following)


def _is_index(before: str, following: str) -> bool:
    name = re.search(r"[A-Za-z_][\w.]*(?<!\.)\Z", before, re.ASCII)
    if name is None:
        return False
    is_code = name[0] in _HOLDS_ITEMS or re.search(r"_|[a-z]\.[a-z]|^[a-z]+[A-Z]", name[0])
    is_variable = len(name[0]) == 1 or (len(name[0]) == 2 and name[0].islower() and name[0] not in _SHORT_WORDS)
    return bool(is_code or is_variable or re.match(r" ?[=+*]|\.[a-z]|[a-z]", following))
