"""Abbreviations and symbols in English."""

from hwamei.text.scripts import word_set
from hwamei.text.spoken.english.calendar import MONTH
from hwamei.text.spoken.english.numerals import ordinal
from hwamei.text.spoken.maths_words import OPERATORS, SIGNS
from hwamei.text.spoken.rule import Match, any_of, follows, letters, precedes, rule
from hwamei.text.spoken.shared import HONORABLE, OPERAND_AFTER, OPERAND_BEFORE, closing_stop, is_subtraction
from hwamei.text.spoken.units import CURRENCIES


def _table(entries: str) -> dict[str, str]:
    return {short: long.replace("_", " ") for short, long in (entry.split("=") for entry in entries.split())}


_WITH_OR_WITHOUT_DOT = _table(
    """Mr=Mister Mrs=Missus Ms=Miz Jr=Junior Sr=Senior Sgt=Sergeant Capt=Captain Lt=Lieutenant Cpl=Corporal
    Pvt=Private Cmdr=Commander Prof=Professor Mt=Mount Ltd=Limited Inc=Incorporated Corp=Corporation Bros=Brothers
    Blvd=Boulevard Rd=Road Ct=Court Expy=Expressway Hwy=Highway hwy=highway Pkwy=Parkway Dept=Department
    dept=department govt=government approx=approximately etc=et_cetera vs=versus Vs=versus VS=versus
    e.g=for_example E.g=For_example i.e=that_is I.e=That_is w/o=without b/c=because and/or=and_or c/o=care_of
    WWII=World_War_Two WWI=World_War_One WW2=World_War_Two WW1=World_War_One
    YoY=year_over_year QoQ=quarter_over_quarter thx=thanks Thx=Thanks pls=please Pls=Please plz=please pts=points"""
)
_WITH_DOT = _table(
    """Co=Company co=company Ave=Avenue Ln=Lane Apt=Apartment Univ=University Assn=Association Esq=Esquire
    Approx=Approximately misc=miscellaneous Misc=Miscellaneous incl=including esp=especially cf=compare viz=namely
    avg=average intl=international al=al Etc=Et_cetera Messrs=Messers"""
)
_BEFORE_NAME = _table(
    """Gen=General Col=Colonel Maj=Major Adm=Admiral Gov=Governor Sen=Senator Rep=Representative Rev=Reverend
    Sens=Senators Drs=Doctors Insp=Inspector Cllr=Councillor Cllrs=Councillors Revd=Reverend Rt=Right Det=Detective
    Brig=Brigadier Cdr=Commander Msgr=Monsignor hon=honorable
    Hon=Honorable Pres=President Supt=Superintendent Fr=Father Ft=Fort v=versus"""
)
_BEFORE_NUMBER = _table(
    """no=number nos=numbers n°=number p=page pp=pages pg=page fig=figure figs=figures vol=volume ch=chapter
    chap=chapter sec=section art=article eq=equation eqs=equations ref=reference refs=references
    ext=extension tel=telephone est=established c=circa ca=circa
    op=opus rm=room ste=suite apt=apartment ver=version para=paragraph max=maximum min=minimum"""
)
_STATES = _table(
    """AL=Alabama AK=Alaska AZ=Arizona AR=Arkansas CA=California CO=Colorado CT=Connecticut DE=Delaware FL=Florida
    GA=Georgia HI=Hawaii ID=Idaho IL=Illinois IN=Indiana IA=Iowa KS=Kansas KY=Kentucky LA=Louisiana ME=Maine
    MD=Maryland MA=Massachusetts MI=Michigan MN=Minnesota MS=Mississippi MO=Missouri MT=Montana NE=Nebraska
    NV=Nevada NH=New_Hampshire NJ=New_Jersey NM=New_Mexico NY=New_York NC=North_Carolina ND=North_Dakota OH=Ohio
    OK=Oklahoma OR=Oregon PA=Pennsylvania RI=Rhode_Island SC=South_Carolina SD=South_Dakota TN=Tennessee TX=Texas
    UT=Utah VT=Vermont VA=Virginia WA=Washington WV=West_Virginia WI=Wisconsin WY=Wyoming"""
)
_NOT_ONLY_STATES = word_set("AL AR CT HI ID IN LA ME MD MA MS OH OK OR SD")
_SYMBOLS = {symbol: term.en for symbol, term in OPERATORS.items() if symbol in SIGNS} | _table(
    """%=percent ‰=per_mille &=and @=at °=degrees ²=squared ³=cubed √=the_square_root_of ∞=infinity §=section
    ∛=the_cube_root_of ∜=the_fourth_root_of ¶=paragraph ©=copyright №=number ∑=the_sum_of ∫=the_integral_of"""
)
_SHORT_ALTERNATIVES = _table("s/he=she_or_he y/n=yes_or_no")
_ALTERNATIVES = "s/he|y/n|he/she|she/he|his/her|her/his|him/her|himself/herself|yes/no|true/false|pass/fail"
_COMPASS = _table("N=North S=South E=East W=West")
_STREET_NAME = r" (?:[A-Z0-9]\w+ ){1,2}(?:St|Street|Ave|Avenue|Rd|Road|Blvd)\b"


@rule(rf"(?:{any_of(_WITH_OR_WITHOUT_DOT)})\b\.?|(?:{any_of(_WITH_DOT)})\.")
def abbreviation(found: Match) -> str | None:
    short = found[0].removesuffix(".")
    if follows(found, r"[\w'’]"):
        return None
    return (_WITH_OR_WITHOUT_DOT.get(short) or _WITH_DOT[short]) + closing_stop(found)


@rule(rf"({any_of(_BEFORE_NAME)})(?:\.(?= [A-Z]| and (?:learned|gallant))|(?= [A-Z][a-z'’]))")
def title(found: Match) -> str | None:
    """Says a title before a name. British writing leaves out its dot."""
    is_word = found[0] in ("Gen", "Sen", "Sens", "Rep", "v", "hon", "hon.")
    return None if is_word and not (found[1] == "hon" and follows(found, HONORABLE)) else _BEFORE_NAME[found[1]]


@rule(rf"((?i:{any_of(_BEFORE_NUMBER)}))\.(?= ?[0-9]|(?<=No\.) of | [IVXivx]{{2,}}\b|(?<=[qf]\.) [(\[][0-9])")
def before_number(found: Match) -> str | None:
    is_unit = found[1] in ("min", "max", "sec", "c", "p") and follows(found, "[0-9] ?")
    is_initial = found[1] in ("P", "C") and follows(found, r"[A-Z][a-z]+,? ")
    return None if is_unit or is_initial or follows(found, r"\.") else _BEFORE_NUMBER[found[1].lower()]


@rule(r"No(?= [0-9]{1,3}\b(?![%.,][0-9]?[0-9]|-))")
def number_without_dot(found: Match) -> str | None:
    """Says the British "Amendment No 4"."""
    return "number" if follows(found, r"[a-z] ") or precedes(found, r" 10 (?:Downing|said|has|is)\b") else None


@rule(r"(?:Ch (?:Insp|Supt)|Det (?:Con|Ch Insp|Ch Supt))(?= [A-Z])")
def police_rank(found: Match) -> str:
    return " ".join({**_BEFORE_NAME, "Ch": "Chief", "Con": "Constable"}[part] for part in found[0].split())


@rule(r"([A-Za-z]{3,20})\((e?s)\)")
def optional_plural(found: Match) -> str:
    return found[1] + found[2]


@rule(rf"(?i:{_ALTERNATIVES})(?![\w/])")
def alternatives(found: Match) -> str | None:
    """Says the slash of he/she as "or". Other pairs, such as input/output, need no word for it."""
    return None if follows(found, "/") else _SHORT_ALTERNATIVES.get(found[0].lower()) or found[0].replace("/", " or ")


@rule(r"&c\.")
def old_et_cetera(found: Match) -> str:
    return "et cetera" + closing_stop(found)


@rule(r"(St|Dr|st|Ave)\b\.?")
def street_or_person(found: Match) -> str | None:
    ends_name = follows(found, r"(?:[0-9a-z,] [A-Z][a-z]+|[0-9](?:st|nd|rd|th)) ")
    is_street = ends_name or not precedes(found, r" ?[A-Z\u4e00-\u9fff]")
    if found[1] in ("st", "Ave") and not (ends_name or found[0] == "Ave." or follows(found, "[A-Z][a-z]+ ")):
        return None
    if found[1] == "Dr" and not follows(found, r"[0-9]+ (?:[A-Z]\w* ){1,3}"):
        is_street = is_street and ends_name and not precedes(found, r" [A-Z]")
    names = {"D": ("Doctor", "Drive"), "S": ("Saint", "Street"), "A": ("Avenue", "Avenue")}[found[1][0].upper()]
    return names[is_street] + closing_stop(found)


@rule(rf"[NSEW]\.?(?={_STREET_NAME})")
def compass_point(found: Match) -> str | None:
    return _COMPASS[found[0][0]] if follows(found, "[0-9] ") else None


@rule(r"([NS])([EW])\b")
def street_quadrant(found: Match) -> str | None:
    is_in_address = follows(found, r"\b(?:St|Street|Ave|Avenue|Rd|Road|Blvd)\.? ") or (
        follows(found, "[0-9] ") and precedes(found, _STREET_NAME)
    )
    return _COMPASS[found[1]] + _COMPASS[found[2]].lower() if is_in_address else None


@rule(r"(?:[Ii]dk|irl|ikr|imh?o|iirc|afaik|[Ll]mf?ao|omg|fyi|aka|diy|tbh|btw|ty)\b")
def chat_initials(found: Match) -> str:
    return letters(found[0])


@rule(rf"(?:{any_of(_STATES)})\b")
def state(found: Match) -> str | None:
    is_in_address = precedes(found, r",? [0-9]{5}\b") or (
        found[0] not in _NOT_ONLY_STATES and not precedes(found, " [A-Z]")
    )
    if not follows(found, r"[A-Z][a-z]+, "):
        return None
    is_after_town = follows(found, r"\b(?:in|from|of|to|near) (?:[A-Z][a-z]+ )?[A-Z][a-z]+, ")
    return _STATES[found[0]] if is_in_address or is_after_town else None


@rule(r"Ø(?![A-Za-z])")
def diameter(found: Match) -> str | None:
    return "diameter" if follows(found, r"[0-9] ?(?:[cm]m|in|\")? ") or precedes(found, " ?[0-9]") else None


@rule(r"w/(?= )|[Nn]/[Aa]\b")
def slashed_abbreviation(found: Match) -> str:
    return "with" if found[0] == "w/" else letters("NA")


@rule(r"\*{3,}")
def hidden_digits(found: Match) -> str:
    return ", stars,"


@rule(r"[x×*]")
def times(found: Match) -> str | None:
    if follows(found, "[0-9] ?") and precedes(found, r" ?[$€£]?[0-9]") and not follows(found, r"\b0"):
        is_box = follows(found, r"[0-9] ?[x×] ?[0-9.]+ ?") or precedes(
            found, r" ?[0-9.]+(?: ?[x×] ?[0-9]|[\"”]|-[a-z])"
        )
        if is_box and found[0] != "*" and not precedes(found, "[-+*/x×0-9. ]+="):
            return "by"
        is_sum = precedes(found, r" ?(?:10\^|[$€£]|[-+*/x×0-9. ]+(?:=|is |equals))| [0-9]{1,2}(?![0-9]| ?[a-z])")
        return "times" if found[0] == "*" or is_sum else "by"
    if found[0] == "x" and follows(found, "[0-9]") and precedes(found, r"(?: [a-z]{2}|[,.!]|\Z)"):
        return "times"
    is_product = found[0] == "*" and follows(found, r"(?:[0-9)]|\b[a-z]) ") and precedes(found, r" (?:[0-9(]|[a-z]\b)")
    return "times" if is_product else None


@rule(r"\+ ?/ ?[-−]|\+-(?= ?[0-9])|[<>](?: ?or ?|/)=")
def typed_sign(found: Match) -> str:
    """Says what plain text types for ±, ≤ and ≥."""
    return _SYMBOLS[{"+": "±", "<": "≤", ">": "≥"}[found[0][0]]]


@rule(r"--?|[–~]")
def dash(found: Match) -> str | None:
    """Says a dash as a range, a subtraction or a minus sign, or leaves it a dash."""
    before_number = precedes(found, r" ?-?[$€£¥.]?[0-9]")
    after_number = follows(
        found, r"[0-9](?:[%°kKMB+]|°[CF]|st|nd|rd|th|s| ?[AaPp]\.?[Mm]\.?|kg|km|cm|mm|ml|mg|[gmh])? ?"
    )
    is_sign = follows(found, r"\A|[ (=:,~–]|[0-9] ") and precedes(found, r"[$€£¥.]?[0-9]")
    is_grade = follows(found, r"\b(?:an?|got|or|to|from|type) (?:[A-DO]|AB)") and precedes(
        found, r"[,.!?;]| (?!and |or )|\Z"
    )
    if found[0] == "-" and (is_sign or is_grade):
        return "minus"
    if is_subtraction(found):
        return "minus"
    if follows(found, r"\b50") and precedes(found, r"50\b"):
        return " "
    if after_number and before_number and not follows(found, r"[A-Za-z]-?[0-9]+"):
        return "to"
    if follows(found, r"[a-z]day ?") and precedes(found, r" ?[A-Z][a-z]+day\b"):
        return "to"
    if follows(found, rf"{MONTH}(?: [0-9]{{1,4}})? ?") and precedes(found, rf" ?{MONTH}"):
        return "to"
    if found[0] == "~":
        return "about" if before_number else None
    return "—" if found[0] == "--" else " " if follows(found, "[A-Za-z]") and precedes(found, "[0-9]") else None


@rule(r"\(([23])\)")
def bracketed_power(found: Match) -> str | None:
    """Says m(2) and chi(2) as powers, which is how indexes of abstracts write them."""
    is_power = follows(found, r"\b(?:[kcm]?m|[Cc]hi|[Rr]|χ)")
    return {"2": "squared", "3": "cubed"}[found[1]] if is_power else None


@rule(r"\^\(?(-?)([0-9]{1,3})\b\)?|\^(?=[a-z(])")
def power(found: Match) -> str | None:
    if not follows(found, r"[\w)]"):
        return None
    if not found[2]:
        return "to the power of"
    return {"2": "squared", "3": "cubed"}.get(found[1] + found[2]) or (
        f"to the {'minus ' * bool(found[1])}{ordinal(int(found[2]))}"
    )


@rule(r"[-=]>|[→⇒]|[<>]=?|[#/|\\]")
def symbol_by_context(found: Match) -> str | None:
    symbol = found[0]
    if symbol == "#":
        if precedes(found, " ?[0-9]"):
            return "number"
        return "sharp" if follows(found, r"\b[A-G]") else "hashtag" if precedes(found, "[A-Za-z]") else None
    if symbol == "\\":
        return "backslash" if follows(found, r"[\w:]") and precedes(found, r"\w") else None
    if symbol == "|":
        return "," if follows(found, r"[^|\s] ?") and precedes(found, r" ?[^|\s]") else None
    if symbol == "/":
        if follows(found, "[0-9] ?") and precedes(found, " ?[0-9]"):
            return "divided by" if precedes(found, "[-+*/0-9. ]+=") else "slash"
        return "slash" if follows(found, r"(?:\A|[ ~])(?:/[\w.-]+)*") and precedes(found, r"[a-z]") else None
    if symbol in ("<", ">"):
        is_comparison = precedes(found, r" ?[-$€£.]?[0-9]") or (
            follows(found, OPERAND_BEFORE) and precedes(found, OPERAND_AFTER)
        )
        if is_comparison and not (
            symbol == "<" and precedes(found, r"3(?![\w.%])") and not follows(found, OPERAND_BEFORE)
        ):
            return "less than" if symbol == "<" else "greater than"
        return "," if follows(found, r"\w ") and precedes(found, r" \w") else None
    return _SYMBOLS.get(symbol) or ("to" if follows(found, r"\w ?") and precedes(found, r" ?\S") else None)


@rule(rf"{any_of(_SYMBOLS)}|[$€£¥₩₹₽¢]")
def symbol(found: Match) -> str:
    return _SYMBOLS.get(found[0]) or CURRENCIES[found[0]].many
