"""Citations by author and year, and the entries of a list of references. Where in doubt, the words are kept."""

import re

from hwamei.text.scripts import HAN, HAN_CHARACTER, LATIN, word_set

_PARTICLE = r"(?:v[ao]n|de[rnl]?|d[aiu]|dos|l[ae]|ter|bin|of|for)\s|al-|d['’]"
_WORD = rf"(?:{_PARTICLE}){{0,2}}[A-ZÀ-ÞĆČİŁŘŚŠŽŻ][{LATIN}'’.-]{{0,30}}+"
_NAME = rf"(?:{_WORD}(?:\s{_WORD}){{0,5}}+|[{HAN}·]{{2,12}}+)"
_AND = r"(?:,?\s(?:and|&)\s|\s?[,，、&和与]\s?)"
_YEAR = r"(?:1[5-9]|20)[0-9]{2}"
_DATE = rf"(?:{_YEAR}(?:/{_YEAR})?[a-z]?\b|n\.d\.|in\spress|forthcoming)"
_PAGES = r"(?:[,，]\s?(?:(?:pp?|ch|chap|sec)\.\s?|第)?|[:：]\s?)[0-9]{1,4}(?:[-–][0-9]{1,4})?(?:页|ff?\.)?"
_LEAD = r"(?:(?:[Ss]ee|also|e\.g\.|i\.e\.|[Cc]f\.|but|for\sexample|as\scited\sin|reviewed\sin),?\s|参?见|例?如){0,3}+"
_SOURCE = (
    rf"{_LEAD}{_NAME}(?:{_AND}{_NAME}){{0,8}}+(?:,?\set\.?\sal\.?|\s?等人?)?(?:\s?[,，]\s?|\s){_DATE}"
    rf"(?:[,，、;]\s?(?:{_DATE}|[a-z]\b(?!\.))){{0,6}}+(?:{_PAGES}){{0,3}}+"
)
_SOURCES = rf"{_SOURCE}(?:[;；,]\s?(?:and\s)?{_SOURCE}){{0,15}}+(?:[,;]\s(?:inter\salia|among\sothers))?"
# Sources may also end a bracket that holds something else: (Fig. 2; Brill, 1995).
CITATION = rf"(?:(?P<opening>[(（\[])|[;；]\s?){_SOURCES}(?(opening)[)）\]](?!\()|(?=[)）]))"
"""Only where `is_citation` agrees."""
CITATION_SIGN = re.compile(rf"{_DATE}[^()（）]{{0,40}}[)）\]]")
"""A quick test that most sentences fail."""

_CONTEXT_LENGTH = 300
_PAPER_REACH = 3_000
_SPEAKS_OF_IT = r"(?:\b(?i:in|see|by|of|from|following|unlike|according to|cf\.)|[参详]见|根据|文献)\s?\Z"
_ONLY_IN_CITATIONS = (
    rf"\bet\.?\sal\b|等人?\s?[,，]|{_YEAR}[a-z]|{_YEAR}(?:[:：]|[,，]\s?p)|\A.(?:e\.g|[Cc]f)\.|\bn\.d\."
)
_SCHOLARLY = (
    rf"{_YEAR}\) (?:show|f[io]u?nd|propos|argu|report|suggest)"
    r"|\b(?i:stud(?:y|ies)|research\w*|evidence|theor\w+|analys\w+|findings"
    r"|hypothes\w+|literature|(?:prior|previous|earlier|recent) work|method\w*|experiment\w*|algorithms?|models?)\b"
)
_TELLS_A_STORY = (
    r"\b(?:I|[Mm]y|[Hh]e|[Ss]he|[Hh]is|[Hh]er|born|died|met|married|held|moved|lived|visited|won|published|printed"
    r"|(?i:festival|conference|congress|games|summit|exhibition|photo\w*|films?|movies?|albums?|novels?|edition))\b"
)
# What else stands before a year in brackets: a time, a place or a publisher.
_NO_AUTHORS = word_set(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
    spring summer autumn fall winter christmas easter since until from in circa ad born died est
    founded revised updated copyright press books house schuster penguin macmillan routledge springer wiley faber
    london paris york berlin rome madrid lisbon vienna moscow tokyo beijing shanghai kong delhi cairo athens istanbul
    sydney melbourne toronto montreal chicago boston angeles francisco washington seattle atlanta oxford cambridge
    edinburgh dublin amsterdam brussels geneva zurich munich milan venice florence barcelona prague warsaw budapest
    stockholm oslo copenhagen helsinki seoul singapore kyoto rio jerusalem england scotland wales ireland britain uk
    usa us america canada mexico brazil france germany italy spain russia china japan india australia africa europe
    california texas"""
)
_SURNAMES_THAT_ARE_WORDS = word_set(
    """smith brown miller white green black gray baker cook hall hill king lee young wood walker turner carter cooper
    parker fisher hunter mason ward bell stone fox wright martin johnson jones wang yang li sun ma he tang park"""
)

_HEADING = (
    r"[#*_\s]*(?:(?:[0-9]{1,2}|[IVX]{1,4}|[一二三四五六七八九十]{1,2})[.、]?\s*)?[\[【]?"
    r"(?i:references?(?: and notes| cited| list)?|(?:select(?:ed)? )?bibliography|(?:works|literature) cited"
    r"|(?:主要)?[参參]\s*考\s*(?:文\s*[献獻]|[书書]目))(?:\s*[(（/]?(?i:references)[)）]?)?[\]】:：*_#=\s-]*"
)
_ENTRY_START = (
    r"(?:[-*•]\s)?(?:[\[［][^\]］]{1,30}[\]］]|[0-9]{1,3}[.)、]?\s?(?=[^\W\d])|[—_-]{2,})?\s*"
    rf"(?:(?:(?:and |& |{_PARTICLE}){{0,2}}[A-ZÀ-ÞČŁŠŽ][\w'’@-]*+ ?){{1,8}}(?:et al)?|[{HAN}·]{{2,12}} ?|(?<=[—_-]))"
    r"[.,:(，．：、（《]\s*+(?!(?!and |et al|v[ao]n |de )[a-z])"
    r"|[\[［][0-9]{1,3}[\]］]"
)
_NAMES_A_SOURCE = (
    rf"(?<![0-9]){_YEAR}(?:[a-z年]?(?:[.,;:)，。．：）(]|\s*\Z)|年[版第0-9]| [A-Z][a-z]{{2}}\b)|https?://|(?i:doi)[:.]"
    r"|\bn\.d\.|\bpp\. ?[0-9]|\bpages [0-9]|\[[A-Z]{1,2}(?:/OL)?\]|\bIn Proc|[0-9]\)?: ?[0-9]+[-–] ?[0-9]"
)
_PROSE = r"\b(?:[Ww]e|our|you|[Tt]his|[Tt]hese|it|is|are|was|were|ha[sd]|have|that|which|be|can)\b|[了是这]|我们"


def is_citation(found: re.Match[str]) -> bool:
    """Tells (Brill and Ngai, 1999) from (Paris, 1999), and from a source that its sentence speaks of."""
    text, typed = found.string, found[0]
    before = text[found.pos : found.start()]
    is_subject = not before.strip() and re.match(rf" ?[a-z{HAN}]", text[found.end() : found.endpos])
    if is_subject or re.search(_SPEAKS_OF_IT, before[-20:]):
        return False
    if re.search(_ONLY_IN_CITATIONS, typed):
        return True
    if HAN_CHARACTER.search(typed):
        return all(map(_is_chinese_author, re.findall(f"[{HAN}·]{{2,}}", re.sub("[(（]参?见", "", typed))))
    names = [name.lower() for name in re.findall(rf"\b[A-ZÀ-Þ][{LATIN}]+", typed) if name != "See"]
    is_no_author = [name in _NO_AUTHORS for name in names]
    if 2 * sum(is_no_author) >= len(names) or (any(is_no_author) and len(re.findall(_YEAR, typed)) == 1):
        return False
    if (event := re.fullmatch(rf".(\w+) {_YEAR}.", typed)) and (event[1].isupper() or _is_common_word(names[0])):
        return False  # Windows 2000, ICML 2019.
    is_paper = " et al" in text[max(found.pos - _PAPER_REACH, 0) : found.endpos + _PAPER_REACH]
    if is_paper or re.search(_SCHOLARLY, text[max(found.pos - _CONTEXT_LENGTH, 0) : found.endpos]):
        return True
    if all(map(_is_common_word, names)) or not re.search("19[0-9]{2}|20[0-9]{2}", typed):
        return False  # More likely a title.
    names_several = re.search(rf"&|\sand\s|;|{_YEAR}, ?[0-9]", typed[1:]) is not None
    return names_several or (len(names) == 1 and not re.search(_TELLS_A_STORY, text[found.pos : found.endpos]))


def _is_common_word(name: str) -> bool:
    from hwamei.text.english import lexicon  # Its table loads on first use.

    return name not in _SURNAMES_THAT_ARE_WORDS and lexicon.listed(name) is not None


def _is_chinese_author(written: str) -> bool:
    """Tells whether these are the names of people or of an institution, which no dictionary has as other words."""
    from hwamei.text.mandarin.dictionary import usual_tag  # Its table loads on first use.

    if written.endswith(tuple("局部院会组署")):
        return len(written) > 2
    names = re.split("(?<=..)[和与](?=..)", written)
    return all(
        (len(name) < 4 or "·" in name) and usual_tag(name).startswith(("x", "nr")) and name[-1] not in "于市省县版年月"
        for name in names
    )


def heads_references(line: str) -> bool:
    """Tells whether a line is the heading of a list of references."""
    return len(line) < 60 and re.fullmatch(_HEADING, line) is not None


def starts_entry(text: str) -> bool:
    """Tells whether a text opens as a reference does, with a label or its authors, and goes on to a source."""
    return bool(re.match(_ENTRY_START, text) and re.search(_NAMES_A_SOURCE, text))


def continues_entry(line: str) -> bool:
    """Tells whether a line in a list of references names a journal, a year or pages, and is no prose."""
    return re.search(_NAMES_A_SOURCE, line) is not None and len(re.findall(_PROSE, line)) < 2


def is_prose(text: str) -> bool:
    """Tells whether a text has more of the words that make sentences than titles would have."""
    return len(re.findall(_PROSE, text)) > 2 + len(text) // 300
