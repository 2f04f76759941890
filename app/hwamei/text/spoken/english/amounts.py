"""Money, fractions and large numbers in English."""

import re

from hwamei.text.spoken.english.numerals import cardinal, fraction, number, ordinal, year
from hwamei.text.spoken.rule import DASH, NUMBER, Match, after, any_of, follows, mentions, precedes, rule
from hwamei.text.spoken.shared import is_in_code
from hwamei.text.spoken.units import CURRENCIES, CURRENCY, FRACTIONS, Name

AMOUNT = rf"(?:{NUMBER}|\.[0-9]{{1,20}})"
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
SCALE_WORD = r"(?i:thousand|million|billion|trillion)\b"
_SCALE = rf"(?:[ -]?{SCALE_WORD}|(?i:[kmbt]| ?[mbt]n| mil)\b)"
_CENTS = {"dollar": ("cent", "cents"), "euro": ("cent", "cents"), "pound": ("penny", "pence")}
_NAMED_CURRENCIES = {"yuan": "CNY", "renminbi": "CNY", "yen": "JPY", "pesos": "₱", "MXN": "₱"}
_SHARING_A_SIGN = ({"dollar", "peso"}, {"yen", "yuan"})
_CURRENCY_NAME = rf"(?:{any_of([*_NAMED_CURRENCIES, *filter(str.isalpha, CURRENCIES)])})(?! ?[0-9])"
"""After the amount, it tells which of the currencies with that sign is meant."""
MIXED_NUMBER = (
    r"(?:(?P<whole>[0-9]{1,4})(?:[ -]|(?![0-9])))?"
    rf"(?P<fraction>[{''.join(FRACTIONS)}]|[0-9]{{1,2}}/[0-9]{{1,3}}(?![0-9/]))"
)
SIZED = (
    r"\)? (?:pans?|dish|pie|baking(?! soda| powder)|loaf|cans?|pkg|package|jars?|skillet|cubes|slices|pieces"
    r"|strips|squares|balls|set|screen|display)\b"
)
FUNCTION_WORD = r"(?:a|an|the|and|or|of|to|in|on|at|for|per|from|with|by|is|was|each|off|more|less|than|but)\b"
_BEFORE_ADJECTIVE = (
    r"(?:\b(?i:the|this|his|its|my|your|our|their|an?)|[a-z]{3}(?<!that)(?<!here)(?<!what)['’]s) "
    r"(?:(?:new|proposed|planned|annual|monthly|weekly|huge|massive|record|flat|usual|standard|controversial) )?"
)
_NO_NOUN = (
    r"(?:[a-z]+(?:[^e]ed|ly)|she|you|they|that|which|who|his|her|its|our|their|are|were|will|would|can|could|should|may"
    r"|might|must|ha[sd]|have|did|does|goes|went|gets|got|buys|covers|includes|pays|comes|came|means|seems|makes|spent"
    r"|paid|lost|won|left|sent|given|taken|due|back|between|into|over|under|after|before|about|when|while|because|now"
    r"|today|yesterday|last|next|this|worth|away|down|out|there|here|just|still|then|already|long|wide|high|tall|not"
    r"|[a-z]+n['’]t)\b"
)
_PRICED = (
    r" (?:(?:bank)?notes?|bills?|coins?|bonus(?:es)?|fines?|fees|vouchers?|tickets?|loans|grants|prizes?|deals?)\b"
)


def is_adjective(found: Match) -> bool:
    """Tells whether an amount qualifies a noun, as in a five dollar bill."""
    if follows(found, r"\b(?i:an?) "):
        return precedes(found, rf"[ -](?!{FUNCTION_WORD})[A-Za-z]")
    # After "the", the amount may itself be the noun: the £11 he owed.
    return follows(found, _BEFORE_ADJECTIVE) and precedes(found, rf" (?!{FUNCTION_WORD}|{_NO_NOUN})[a-z]{{3}}")


def _scale(written: str | None) -> str:
    if not written:
        return ""
    word = written.strip(" -").lower()
    return " " + ("trillion" if word == "trillion" else "thousand" if word == "thousand" else _SCALES[word[0]])


def _money(found: Match, currency: Name, amount: str, scale: str | None) -> str:
    whole, _, decimals = amount.replace(",", "").partition(".")
    decimals = decimals.rstrip("0")
    qualifies = is_adjective(found) or precedes(found, _PRICED)
    units, name = int(whole or 0), currency.one if qualifies else currency.many
    if scale or len(decimals) > 2:
        return f"{number(amount)}{_scale(scale)} {name}"
    cents = int(decimals.ljust(2, "0"))
    words = f"{cardinal(units)} {currency.one if units == 1 else name}"
    if not cents:
        return words
    if (coin := _CENTS.get(currency.one.split()[-1])) is None:
        return f"{number(amount)} {name}"
    change = f"{cardinal(cents)} {coin[cents > 1 and not qualifies]}"
    return f"{words} and {change}" if units else change


@rule(
    rf"({CURRENCY}) ?({AMOUNT})({_SCALE})?(?:{DASH}(?:{CURRENCY})?({AMOUNT})(?!%)({_SCALE})?)?"
    rf"(?: ({_CURRENCY_NAME})\b)?"
)
def money(found: Match) -> str:
    currency = CURRENCIES[found[1]]
    named = CURRENCIES[_NAMED_CURRENCIES.get(found[6], found[6])] if found[6] else currency
    shares_sign = named == currency or any({currency.one, named.one.split()[-1]} <= each for each in _SHARING_A_SIGN)
    currency, rest = (named, "") if shares_sign else (currency, f" {named.one}")
    if not found[4]:
        return _money(found, currency, found[2], found[3]) + rest
    has_cents = "." in found[2] and not (found[3] or found[5])
    low = _money(found, currency, found[2], None) if has_cents else number(found[2]) + _scale(found[3])
    return f"{low} to {_money(found, currency, found[4], found[5])}{rest}"


@rule(rf"({AMOUNT})({_SCALE})? ?({CURRENCY})(?![A-Za-z0-9])")
def money_with_currency_last(found: Match) -> str:
    return _money(found, CURRENCIES[found[3]], found[1], found[2])


@rule(r"([0-9]{1,2})p\b")
def pence(found: Match) -> str | None:
    is_price = mentions(found, r"£|\b(?i:costs?|each|price[sd]?|pa(?:y|id)|coins?|cheaper|worth|per)\b")
    return f"{number(found[1])} {_CENTS['pound'][found[1] != '1']}" if is_price and not is_in_code(found) else None


@rule(rf"{MIXED_NUMBER}(?i:(?:st|nd|rd|th)s?\b)?")
def common_fraction(found: Match) -> str | None:
    counts_a_unit = precedes(
        found, r"[ -](?:cup|teaspoon|tablespoon|pound|ounce|pint|quart|gallon|stick|can|mile|inch|hour)\b"
    )
    return say_fraction(found, after(found)[1:] if counts_a_unit else "")


def say_fraction(found: Match, unit: str) -> str | None:
    """Says a match of MIXED_NUMBER, in the form that leads to `unit` if there is one: half a, a quarter of an."""
    whole, written = found["whole"], found["fraction"]
    top, bottom = FRACTIONS.get(written) or map(int, written.split("/"))
    is_score = bottom in (5, 10, 100) and (
        follows(found, r"\b(?i:rat(?:ed?|ing)|scored?|g[ai]ve|got|solid)\b[^.,]{0,15}") or precedes(found, " stars?")
    )
    is_name = written == "9/11" or follows(found, "(?i:page|step) ")
    is_share = top > 9 and bottom not in (16, 32, 64, 100)
    is_name |= follows(found, r"\b[A-Z]{2,5}") and "/" in written
    if not 0 < top < bottom or (whole and bottom > 64) or is_score or is_name or is_share:
        return None
    words = fraction(top, bottom)
    if whole:
        return f"{cardinal(int(whole))} and {re.sub('^one (?=[hqtf])', 'a ', words)}"
    if not unit:
        return words
    if is_adjective(found) or precedes(found, f"-| inch{SIZED}"):
        return words.removeprefix("one ")
    article = "an" if unit.startswith(("i", "o", "h")) else "a"
    return f"half {article}" if bottom == 2 else f"{words} of {article}"


@rule(rf"({NUMBER})/({NUMBER})(?![0-9/])")
def slashed_pair(found: Match) -> str:
    """Says a pair that is no common fraction: 24/7, a score, a blood pressure, a school year."""
    first, second = found.groups()
    if found[0] in ("24/7", "9/11", "50/50", "20/20", "60/40", "70/30", "80/20") or follows(found, r"\b[A-Z]{2,5}"):
        return f"{number(first)} {number(second)}"
    if re.fullmatch(r"(?:19|20)[0-9]{2}/(?:19|20)?[0-9]{2}", found[0]):
        return f"{year(first)} {year(second)}"
    link = "out of" if float(first.replace(",", "")) <= float(second.replace(",", "")) else "over"
    link = (
        "to" if follows(found, r"\bodds (?:of |are |were )?") else "of" if follows(found, "(?i:page|step) ") else link
    )
    return f"{number(first)} {link} {number(second)}"


@rule(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{1,12})(?i:st|nd|rd|th)(s)?\b")
def ordinal_number(found: Match) -> str:
    return ordinal(int(found[1].replace(",", ""))) + (found[2] or "")


@rule(rf"({AMOUNT})(k|K|M|B|m|bn|mn)\b")
def scaled(found: Match) -> str | None:
    is_name = found[2] == "K" and (found[1] in ("2", "4", "8", "401") or precedes(found, " (?:run|race|gold)"))
    is_name |= is_in_code(found) or (len(found[1]) > 3 and found[1].isdigit())
    is_label = follows(found, r"[A-Za-z]|\b(?i:seat|gate|room|apt\.?|apartment|unit|flat|row|figure|fig\.) ")
    counts_something = "." in found[1] or precedes(found, rf" (?!{FUNCTION_WORD})[a-z]")
    is_bare = not counts_something and (found[2] == "B" or follows(found, r"\b(?:a|my|first) "))
    return None if is_name or is_label or is_bare else number(found[1]) + _scale(found[2])


@rule(rf"({AMOUNT}) ?[eE]([-+]?)([0-9]{{1,3}})\b")
def scientific(found: Match) -> str | None:
    if "." not in found[1] and not found[2] and len(found[1]) > 1:
        return None
    return f"{number(found[1])} times ten to the power of {'minus ' * (found[2] == '-')}{cardinal(int(found[3]))}"
