"""Whether a full stop, question mark, exclamation mark or ellipsis ends its sentence."""

import re

from hwamei.text.markup import before_tags
from hwamei.text.patterns import deferred
from hwamei.text.references import AFTER_STOP
from hwamei.text.scripts import LINE_BREAK, is_han, is_wide, word_set
from hwamei.text.sentences.buffer import TextBuffer
from hwamei.text.spoken.shared import HONORABLE

STOP_MARKS = ".!?…。！？｡．‼⁇⁈⁉"

_QUOTES = ("“”", "‘’", "「」", "『』", "（）")
_CHINESE_STOPS = frozenset("。！？｡")
_CLOSER = r"['\"”’»)\]）】」』》〉*_`]"
_ENDS_DIRECTION = (
    r"(?:\[\[|【【)(?i:speed|pitch|volume|mood|[语語]速|音[高量]|情[绪緒])[^\[\]【】|]{0,24}(?:\]\]|】】)"
    r"|</prosody>|</emphasis>"
)
_STOP = deferred(
    rf"(?P<marks>[{STOP_MARKS}](?:[{STOP_MARKS}]|[ \xa0]\.(?!\w)){{0,40}})"
    rf"(?P<closers>(?:{_CLOSER}|(?:{_ENDS_DIRECTION}){{1,6}}(?={_CLOSER})(?![\"'*_`]+\w)|\[\^[0-9]{{1,3}}\]"
    rf"|</(?!(?:[ps]|speak|prosody|emphasis|voice|lang)>)[a-z]{{1,10}}>|\x1b\[[0-9;]{{0,20}}m|{AFTER_STOP}){{0,8}})"
)
_SPACE = re.compile(r"\s{0,200}")
_WORD = re.compile(r"['\"“‘«(\[*_]{0,6}(?P<word>\w{0,30}\.?)")
_LAST_WORD = re.compile(r"(?<![A-Za-z°])(?:[A-Za-z]{1,3}\.){0,6}[A-Za-z°]+\Z")
_OPENING_PHRASE = re.compile(r"(?:At|By|Around|About|After|Before|From|Until|In|On)(?: \S+){1,3}")

_TITLES = word_set(
    """mr mrs ms mx messrs mme mlle prof rev hon gen col maj capt lt sgt cpl pvt adm cmdr gov sen rep pres supt fr mt
    sens drs insp cllr cllrs revd rt det brig cdr msgr"""
)
_LEAD_INS = word_set("e.g i.e vs cf viz approx incl esp")
_ABBREVIATIONS = word_set(
    """dr st jr sr co inc ltd corp bros dept univ assn ave blvd rd ln hwy apt ste ft esq al ph.d govt intl misc
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri
    pkg pkgs pkt env doz lg lge sm med tbs tbl tbsps tsps qts pts"""
)
_OFTEN_LAST = word_set("etc a.m p.m oz lb lbs tsp tbsp hr hrs mins yr yrs sq deg")
_BEFORE_NUMBERS = word_set(
    "no nos n° p pp fig figs vol vols ch chap sec art eq eqs ref refs ext tel est c ca op rm mar para"
)
_ALSO_WORDS = word_set("min max in sec sat sun wed ed eds pt qt gal mi")
_BEFORE_NOUN = r"\b(?:an?|one|his|her|my|that|this|to the|old|ripe|good|nice|poor|modern|fine|loved?s?|studied) \Z"
_COUNT = re.compile(
    r"\s+[0-9][0-9,.]{0,8}(?:%| (?:per ?cent|people|men|women|children|others|more|of (?:them|us)|[mb]illion|thousand"
    r"|(?:year|month|week|day|hour|minute|second)s)\b)"
)
_TIME_WORDS = re.compile(r"(?:\w+day|[A-Z]{1,3}T|UTC|Eastern|Central|Pacific|Mountain|Beijing|London|Jan\w*|Feb\w*)\.?")
_SENTENCE_OPENERS = word_set(
    """A An The I It He She We They You This That These Those There Here Then Now But And Or So Yet However If When
    While What Who Why How Where Which Is Are Was Were Do Does Did Can Could Would Should Have Has Had In On At
    For After Before As My His Her Our Their Your Its Please Let Not No Yes Some Many Most All Everyone Nobody One
    Each Both Later Today Tomorrow Yesterday Still Also Meanwhile Because Although Since With By To Thanks Thank
    See Go Come Call Take Turn Bring Just Maybe Nothing People Such Only Even Every Any Other Another Once Until
    Unless During From Next First Second Instead Perhaps Though Sometimes Something Someone Everything Look Get
    Make Keep Use Try Add Don Didn Isn"""
)


def judge_stop(buffer: TextBuffer, start: int, index: int) -> tuple[int, bool]:
    """Returns the end of the marks at `index`, and whether they end the sentence that began at `start`."""
    text = buffer.text
    stop = _STOP.match(text, index)
    assert stop
    marks, end = stop["marks"], stop.end()
    words_end = before_tags(text, max(start, index - 60), index)
    before = text[max(start, words_end - 60) : words_end]
    if not _CHINESE_STOPS.isdisjoint(marks) or (is_han(before[-1:]) and marks[0] in "!?"):
        return _judge_chinese_stop(buffer, stop)

    following = text[(beyond := buffer.past_tags(end)) : beyond + 1]
    # A tag stands for the space after a stop, since directions and SSML are often written without one.
    if following and not following.isspace() and (beyond == end or following in ",;:，；："):
        is_stop = is_han(following) and (is_han(before[-1:]) or marks[0] in "!?")
        return end, is_stop and (marks[0] in "!?" or marks in (".", "．") or bool(stop["closers"]))
    if marks == ". . . ." and before[-1:].isalpha() and _next_word(buffer, end)[:1].isupper():
        return index + 1, True  # The ellipsis opens the next sentence.
    if marks in (".", "．") and not stop["closers"]:
        return end, _is_full_stop(buffer, before, end)

    is_ellipsis = "…" in marks or marks.count(".") in (2, 3)
    is_name = marks == "!" and re.search(r"\w [A-Z]\w+\Z", before) is not None
    if not (is_ellipsis or is_name or stop["closers"]):
        return end, True
    word = _next_word(buffer, end)
    if is_ellipsis and not stop["closers"]:
        return end, not word or (word[0].isupper() and word != "I") or (is_wide(word[0]) and following != " ")
    return end, not (word[:1].islower() or (is_ellipsis and text.startswith(" (", end)))


def _judge_chinese_stop(buffer: TextBuffer, stop: re.Match[str]) -> tuple[int, bool]:
    """Needs no space after it, so it ends the sentence at once unless a quotation has yet to close."""
    text, end = buffer.text, stop.end()
    if stop["closers"].endswith(('"', "'")) and buffer.line_up_to(end).count(stop["closers"][-1]) % 2:
        return end - 1, True  # This straight quote opens the next sentence.
    if end == len(text) or text[end] in "[【<":
        line = buffer.line_up_to(end)
        if line.count('"') % 2 or any(line.rfind(pair[0]) > line.rfind(pair[1]) for pair in _QUOTES):
            buffer.past_tags(end)
    if stop["closers"] and (outer := _STOP.match(text, end)):
        return outer.end(), True
    return end, not (stop["closers"] and text.startswith(tuple("，、；,的地"), end))


def _is_full_stop(buffer: TextBuffer, before: str, end: int) -> bool:
    last = _LAST_WORD.search(before)
    written = last[0] if last else ""
    key = written.lower()
    if last and before[: last.start()].endswith(("'", "’", "@", "/")):
        return True
    if written == "hon" and re.search(rf"{HONORABLE}hon\Z", before):
        return False
    is_title = key in _TITLES or (key in ("dr", "st") and not re.search(r"(?:\w [A-Z]|[0-9])\w* \w+\Z", before))
    if key in _LEAD_INS or written == "v" or (is_title and written.istitle()):
        return bool(re.match(r"[ \t]*(?>\r\n|\n|\r)[ \t]*[\r\n]", buffer.text[end : end + 40]))
    is_initials = re.fullmatch(r"(?:[A-Za-z]\.)*[A-Za-z]", written) is not None and not before[-2:-1].isdigit()
    if not (is_initials or any(key in known for known in (_ABBREVIATIONS, _OFTEN_LAST, _BEFORE_NUMBERS, _ALSO_WORDS))):
        return True

    word = _next_word(buffer, end)
    if not word:
        return not buffer.text[end : end + 3].lstrip(" ").startswith(("&", "-", "–", "$"))
    if word[0].isdigit() and _is_word_before_number(buffer, before, written, end):
        return True
    if written == "no" and re.search(r"\b(?:sa(?:id|ys?|ying)|or|oh|but|answer\w*(?: is| was)?),? no\Z", before, re.I):
        return True
    if re.search(r"(?<![0-9])[1-8½¼¾⅓⅔] [cTt]\Z", before):  # Cups and spoons.
        return word.rstrip(".") in _SENTENCE_OPENERS
    if key in _BEFORE_NUMBERS and not (is_initials and written.isupper()):
        continues = word[0].islower() and key not in ("no", "art")
        return not (continues or word[0].isdigit() or re.fullmatch(r"[IVX]{2,}\.?", word))
    if is_wide(word[0]):
        return key not in _ABBREVIATIONS
    if not word[0].isupper() or re.fullmatch(r"[A-Z]\.", word):
        return False
    if key in ("a.m", "p.m") and (_TIME_WORDS.fullmatch(word) or _OPENING_PHRASE.fullmatch(before)):
        return False
    if (
        key in _OFTEN_LAST
        or key in _ALSO_WORDS
        or re.search(r"\b(?i:plan|vitamin|grade|option|gate|an?) [A-Z]\Z", before)
    ):
        return True
    is_adverb = re.fullmatch(r"\w{3,}(?:al|ful|ous|ent|ate|ab|ing|ed)ly", word) is not None
    return word.rstrip(".") in _SENTENCE_OPENERS or is_adverb or word in ("Mr.", "Mrs.", "Ms.")


def _is_word_before_number(buffer: TextBuffer, before: str, written: str, end: int) -> bool:
    """Whether what could be an abbreviation is an ordinary word, so that the number after it opens a sentence."""
    rest = before.removesuffix(written)
    if written in ("in", "sat", "sun", "wed", "gal", "ed"):
        return not re.search(r"(?:[0-9½¼¾](?:st|nd|rd|th)?[ -]?|\b(?:sq|cu)\.? )\Z", rest)
    if written in ("Max", "Ed", "Art", "Sun") and re.search(r"\b(?:to|with|met|the|for|asked|said|was|is) \Z", rest):
        return True
    if written in ("art", "fig", "chap", "sec", "max") and re.search(_BEFORE_NOUN, rest):
        return True
    if written.lower() not in ("no", "art", "fig", "chap", "mar", "jan", "sat", "sun", "wed"):
        return False
    if not LINE_BREAK.search(buffer.text, end + 2):
        buffer.require(end + 20)
    return _COUNT.match(buffer.text, end) is not None


def _next_word(buffer: TextBuffer, index: int) -> str:
    """Empty at the end of a paragraph, and at the end of the last line that has arrived."""
    text, line_breaks = buffer.text, 0
    while (gap := _SPACE.match(text, index)) and (
        (line_breaks := line_breaks + len(LINE_BREAK.findall(gap[0]))) < (1 if gap.end() == len(text) else 2)
    ):
        if (index := buffer.past_tags(gap.end())) == gap.end():
            found = _WORD.match(text, index)
            assert found
            buffer.require(found.end())
            return found["word"]
    return ""
