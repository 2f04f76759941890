"""Bare numbers in English: counts, years, telephone numbers, versions and labels."""

import re

from hwamei.text.spoken.english.numerals import cardinal, digits, label, number, ordinal, pair, plural, year
from hwamei.text.spoken.rule import (
    DASH,
    LONG_DIGITS,
    NUMBER,
    Match,
    Rule,
    after,
    before,
    follows,
    mentions,
    precedes,
    roman_value,
    rule,
)
from hwamei.text.spoken.shared import STANDARD, VERSIONED, is_in_code

_LINK = r"(?: is| was|:)? ?#? ?"
_CALLING = (
    rf"\b(?i:call(?:ed|ing|s)?|dial(?:l?ed|ing)?|text|ring|phoned?|tel\.?|fax|hotline|mobile)(?: (?:me|us))?(?: at"
    rf"| on)?{_LINK}"
)
_EMERGENCY = r"\b(?i:call(?:ed|ing)?|dial\w*|r[ai]ng|emergenc\w+|ambulance|NHS)\b"
_CODE = (
    r"\b(?i:pin|code|zip|passcode|password|otp|id|isbn|ext\.?|extension|account|order|invoice|ticket|serial"
    r"|ending(?: in| with)?"
    rf"|(?:phone|card|account|order|tracking|serial|reference|confirmation|my|your|his|her|our) (?:number|no\.)){_LINK}"
)
_LABEL = (
    r"\b(?i:room|rm\.?|suite|ste\.?|apt\.?|apartment|flight|route|highway|hwy\.?|gate|bus|error|http|status|boeing"
    r"|model|form|interstate|airbus|porsche|peugeot|xbox|nokia|snapdragon|intel) #?|\b[Ff]light [A-Z]{2} ?"
)
_VERSIONED = rf"{VERSIONED}|\b(?i:section|chapter|figure|fig\.|table) "
_STREET = (
    r" (?:[NSEW]\.? )?(?:[A-Z0-9]\w+ ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Dr|Drive|Lane|Ln|Way"
    r"|Court|Ct|Place|Pl|Pkwy|Expy)\b"
)
_YEAR_CUE = r"\b(?i:in|since|until|till|by|year|during|before|after|early|late|mid|circa|the|its|his|her|their|a)[ -]"
_COUNT_CUE = (
    r"\b(?i:about|over|nearly|almost|only|than|least|most|total of|approximately|roughly|plus|minus|times|page"
    r"|(?:population|average|mean|median|maximum|minimum|capacity|score|sample|crowd|staff|rating) (?:of|was|is)) "
    r"|[=+×*÷] ?"
)
_COUNTING = (
    r"\b(?:identified|included|enrolled|recruited|screened|analy[sz]ed|explored|examined|collected|surveyed|retrieved"
    r"|interviewed|tested|yielded|comprised|employs|contains|[Tt]here (?:are|were)) "
)
_CHANGE = (
    r"\b(?i:f[ae]ll(?:s|en|ing)?|r[io]s(?:e[sn]?|ing)|gr[eo]w\w*|(?:in|de)creas\w+|drop\w*|declin\w+|climb\w*|jump\w*"
    r"|soar\w*|shr[aiu]nk|reduc\w+|cut|rais\w+|doubled|halved|rang\w+|var(?:y|ie[sd])|(?:up|down)(?= from))"
    r"(?: [a-z]+ly| by [0-9.]+%?,?)? "
)
_COUNTED = (
    r" (?:people|men|women|children|feet|yuan|yen|percent|more|[mb]illion|staff|personnel|of (?:them|whom|these)|"
    r"(?!(?:was|has|is|as|his|its|this|does|thus|[a-z]+wards|always|perhaps"
    r"|plus)\b)[a-z]+s)\b| ?[%=+×*÷]"
)
_NUMBERED = (
    r"\b(?i:chapter|part|book|volume|vol\.|act|scene|section|article|title|phase|stage|type|class|level|grade|episode"
    r"|war|bowl|appendix|round|division|table|figure|mark|apollo|vatican|canto|psalm|plate|schedule|annex|unit|lesson"
    r"|season|tier|page|p\.|pp\.)s? (?:[IVXLivxl]+(?:, |,? and | to |[-–]))*"
)
_NUMBERED_FROM_ONE = (
    r"\b(?i:chapter|ch\.|part|book|volume|vol\.|episode|lesson|step|section|unit|day|season|track"
    r"|scene|act|level) "
)
_MONARCH = (
    r"\b(?:(?:King|Queen|Pope|Emperor|Tsar|Prince) \w+|Henry|Edward|George|Charles|James|William|Richard|Elizabeth"
    r"|Louis"
    r"|Philip|John|Paul|Pius|Leo|Benedict|Gregory|Napoleon|Alexander|Nicholas|Peter|Catherine|Frederick|Ramses"
    r"|Wilhelm|Mary|David|Robert|Ferdinand|Francis|Joseph|Ivan|Otto|Constantine|Clement|Innocent|Urban|Darius|Abbas"
    r"|Ptolemy|Thutmose|Mehmed|Felipe|Carlos|Gustav|Leopold|Albert|Rama) "
)
_FULL_NAME = (
    r"\b(?:(?:Mr\.|Dr\.|John|James|Robert|William|Richard|Thomas|Charles|George|Joseph|Henry|Edward|David|Michael|Paul"
    r"|Daniel|Frank|Walter|Arthur|Samuel|Harry|Martin|Peter|Andrew|Albert|Louis|Howard|Benjamin|Stephen|Kenneth|Donald"
    r"|Anthony|Mark|Bill|Tom|Jack|Fred|Carl|Ralph|Lawrence) (?:[A-Z][a-z]+ )?|[A-Z][a-z]+ [A-Z]\. )[A-Z][A-Za-z']+,? "
)
_HEADING = r"\. (?:The |[A-Z][a-z]+(?:tions?|sions?|ults|ods?|ology|ground|ary|ysis|ences|ments?|ing|view|work)\b)"


@rule(
    r"(?:\+[0-9]{1,3}[ .-]?|1[ .-])?(?:\([0-9]{2,4}\)[ -]?|[0-9]{3}[ .-])[0-9]{3,4}[ .-][0-9]{4}(?!-?[0-9])"
    r"|\+[0-9]{1,3}(?:[ -][0-9]{1,5}){2,5}(?!-?[0-9])|\+[0-9]{8,15}(?![0-9])"
    r"|0[0-9]{1,4}(?:[ -][0-9]{3,8}){1,3}(?![0-9])"
    r"|[0-9]{4}(?: [0-9]{4}){3}(?![0-9])|1-8[0-9]{2}(?=-[A-Z])"
)
def telephone(found: Match) -> str:
    groups = ["eight hundred" if group == "800" else digits(group) for group in re.findall("[0-9]+", found[0])]
    return "plus " * found[0].startswith("+") + ", ".join(groups)


@rule(r"[0-9]{3}-[0-9]{4}(?![0-9])|[0-9]{5}-[0-9]{4}(?![0-9])|[0-9]{1,6}(?:-[0-9]{1,8}){2,6}(?![0-9])")
def digit_groups(found: Match) -> str | None:
    groups = found[0].split("-")
    if len(groups) == 2 and all(group.endswith("0") for group in groups) and not follows(found, _CALLING):
        return None
    if all(len(group) <= 2 for group in groups):
        return ", ".join(map(number, groups))
    return ", ".join(map(digits, groups))


@rule(r"[0-9]{1,6}(?:\.[0-9]{1,6}){1,7}(?![0-9])")
def dotted_number(found: Match) -> str | None:
    parts = found[0].split(".")
    if len(parts) == 4 and all(int(part) < 256 for part in parts) and not follows(found, _VERSIONED):
        return " dot ".join(map(digits, parts))
    return " point ".join(map(number, parts)) if len(parts) > 2 or follows(found, _VERSIONED) else None


@rule(r"[0-9]{1,6}(?:\.[0-9]{1,3})?(?:[-–—:][0-9]{1,4}){1,3}(?![0-9])")
def compound_label(found: Match) -> str | None:
    """Says Figure 3-1 or ISO 9001:2015 as one label, and leaves figures 3-5 to be a range."""
    parts = re.split("[-–—:]", found[0])
    if follows(found, rf"{STANDARD}|\b(?:Boeing|Airbus) [A-Z]?"):
        return ", ".join(number(part) if "." in part else label(part) for part in parts)
    names_one = r"\b(?i:figure|fig\.|table|eq\.|equation|example|exercise|problem|listing|exhibit|theorem|form) \(?"
    return " dash ".join(map(number, parts)) if follows(found, names_one) and ":" not in found[0] else None


@rule(r"[vV]\.?(?=[0-9]+\.[0-9])")
def version_prefix(found: Match) -> str | None:
    return None if follows(found, r"\w") else "" if follows(found, "(?i:version) ") else "version"


@rule(rf"(1[0-9]{{3}}|20[0-9]{{2}}){DASH}(1[0-9]{{3}}|20[0-9]{{2}}|[0-9]{{2}})(?![0-9]|[.,][0-9])")
def year_range(found: Match) -> str | None:
    if precedes(found, _COUNTED) and not follows(found, _YEAR_CUE):
        return None
    return f"{year(found[1])} to {year(found[2])}"


@rule(rf"{NUMBER}(?::{NUMBER}){{1,3}}")
def ratio(found: Match) -> str:
    is_verse = follows(found, r"[0-9]{4};|\b(?:Psalms?|John|Luke|Mark|Matthew|Genesis|Exodus|Romans|Acts|Isaiah) ")
    return (" " if is_verse else " to ").join(map(number, found[0].split(":")))


@rule(r"([0-9]{1,4})['’]?s\b")
def plural_number(found: Match) -> str | None:
    is_plural = "'" in found[0] or "’" in found[0] or found[1] in ("100", "1000") or follows(found, r"[0-9]s and ")
    is_plural |= follows(found, r"\b(?i:over|under)-")
    is_plural |= len(found[1]) == 1 and follows(found, r"\b(?:[2-9]|two|three|four|five) ")
    if not (is_plural or precedes(found, " and [0-9]s") or follows(found, r"[a-z] ?[A-Z]\w+ ")):
        return None
    return plural(label(found[1]).removeprefix("one " * (len(found[1]) > 2 and found[1].endswith("00"))))


@rule(r"[0-9]{1,16}(?![0-9]|\.[0-9]|,[0-9]{3}(?![0-9]))")
def whole_number(found: Match) -> str:
    written = found[0]
    is_counted = precedes(found, _COUNTED)
    if re.fullmatch("0[1-9]00", written) and (follows(found, r"\b(?i:at|by) ") or precedes(found, " h(?:ou)?rs")):
        return f"oh {cardinal(int(written[1]))} hundred"
    if written.startswith("0"):
        if follows(found, _NUMBERED_FROM_ONE):
            return cardinal(int(written))
        return pair(written) if len(written) == 2 and written != "00" and follows(found, r"[0-9] ") else digits(written)
    if len(written) < 3:
        return cardinal(int(written))
    if not is_counted and (follows(found, _CODE) or follows(found, _CALLING) or follows(found, r", [A-Z]{2},? ")):
        return digits(written)
    if written in ("999", "112", "111", "101") and not is_counted and mentions(found, _EMERGENCY):
        return digits(written)
    if written == "911" and not (is_counted and not precedes(found, " call")) and not follows(found, "Porsche "):
        return digits(written)
    is_model = follows(found, r"[A-Za-z]|[A-Z]-|\b[A-Z]{2,4} ") or precedes(found, r"[A-Za-z]\b|\(k\)")
    if len(written) == 5 and is_in_code(found):
        return f"{cardinal(int(written[:2]))} {label(written[2:])}"
    is_named = follows(found, _LABEL) or is_in_code(found) or precedes(found, " stainless| alumin")
    if is_named or precedes(found, _STREET) or (is_model and not is_counted):
        return label(written)
    if len(written) == 4 and "1000" < written < "2100":
        is_year = follows(found, _YEAR_CUE) or not (is_counted or follows(found, _COUNT_CUE))
        is_tally = follows(found, _COUNTING) and precedes(found, r" (?!as |and |to )[a-z]")
        is_tally |= is_counted and follows(found, r"\b[Oo]f the ") and written < "1800"
        is_year = is_year and not (is_tally or _is_changing_amount(found))
        return year(written) if is_year else cardinal(int(written))
    is_identifier = len(written) > 9 and not written.endswith("000") and not is_counted
    return digits(written) if is_identifier else cardinal(int(written))


def _is_changing_amount(found: Match) -> bool:
    """Tells "fell from 1340 to 910" from "fell from 1990 to 2000", where both numbers can be years, in order."""
    if follows(found, rf"{_CHANGE}to ") or (follows(found, rf"{_CHANGE}by ") and found[0] < "1800"):
        return True
    earlier = re.search(rf"{_CHANGE}(?:from|between) ([0-9,]+)(?: [a-z]+| in [0-9]{{4}})? (?:to|and) \Z", before(found))
    later = re.match(rf"( in [0-9]{{4}})? (?:to|and) ({NUMBER})\b(?! [A-Z])", after(found))
    if not (earlier or (later and follows(found, rf"{_CHANGE}(?:from|between) "))):
        return False
    first, last = (earlier[1], found[0]) if earlier else (found[0], later[2] if later else "")
    is_dated = " in " in earlier[0][-12:] if earlier else bool(later and later[1])
    return is_dated or not "1000" < first < last < "2100" or len(first) != 4 or len(last) != 4


@rule(NUMBER)
def any_number(found: Match) -> str:
    return number(found[0])


@rule(r"\.[0-9]{1,20}")
def bare_decimal(found: Match) -> str | None:
    return None if follows(found, r"[A-Za-z.)]") else number(found[0])


long_digits = Rule(LONG_DIGITS, lambda found: digits(found[0]))


@rule(r"[IVXLC]{1,9}\b(?![-&+#]|['’](?:m|d|ll|ve)\b)|[Ⅰ-Ⅻ]")
def roman_numeral(found: Match) -> str | None:
    written = found[0]
    value = roman_value(written) if written.isascii() else ord(written) - ord("Ⅰ") + 1
    if value is None or follows(found, r"\w") or (written in ("C", "L") and not follows(found, "(?i:chapter) ")):
        return None
    is_pronoun = written == "I" and precedes(found, r" (?!(?:of|and|was|is|in|ended|began|had|started)\b)[a-z]")
    is_heir = written in ("II", "III", "IV") and _follows_full_name(found)
    if is_heir or (follows(found, _MONARCH) and not is_pronoun):
        return f"the {ordinal(value)}"
    is_alone = re.fullmatch(rf"{written}\.?", found.string) and written not in ("I", "X", "XL", "XXX")
    if is_alone or (not found.start() and precedes(found, r"\. [A-Z]" if len(written) > 1 else _HEADING)):
        return cardinal(value)  # A heading.
    is_titled = follows(found, r"[A-Z][a-z]+\.? ")
    if follows(found, _NUMBERED) and (written != "I" or (is_titled and not is_pronoun) or follows(found, "War ")):
        return cardinal(value)
    is_unmistakable = re.fullmatch(r"I{2,3}|VI{2,3}|X{1,3}(?:I{2,3}|IV|VI{1,3}|IX)|[Ⅰ-Ⅻ]", written)
    is_sequel = is_titled and written in ("IV", "VI", "IX", "XI", "XV") and not follows(found, r"\b(?:An|The) ")
    return cardinal(value) if is_unmistakable or is_sequel else None


def _follows_full_name(found: Match) -> bool:
    """A title such as Final Fantasy begins with an ordinary word."""
    from hwamei.text.english import lexicon  # Its table loads on first use.

    name = re.search(r"\b([A-Z][a-z]+) [A-Z][a-z]+,? \Z", before(found))
    return follows(found, _FULL_NAME) or bool(
        name and not follows(found, _NUMBERED) and not lexicon.listed(name[1].lower())
    )


@rule(r"[ivxl]{1,7}\b(?!['’-])")
def small_roman_numeral(found: Match) -> str | None:
    """Says the lower-case numeral of a scene, a page of the preface or an item in a list."""
    value = roman_value(found[0].upper())
    is_item = (
        precedes(found, r"\)") and follows(found, r"\A|[:;,] |(?:\A| )\(") and found[0] not in ("x", "l", "xl", "xxx")
    )
    is_numbered = follows(found, _NUMBERED) and (len(found[0]) > 1 or follows(found, "(?i:scene) "))
    return cardinal(value) if value and (is_item or is_numbered) else None


@rule(r"(MM|MCM|MDCCC|MDCC)([IVXLC]{1,8})\b")
def roman_year(found: Match) -> str | None:
    rest = roman_value(found[2])
    if rest is None or rest > 99 or len(found[0]) < 4:
        return None
    return year(str({"MM": 2000, "MCM": 1900, "MDCCC": 1800, "MDCC": 1700}[found[1]] + rest))
