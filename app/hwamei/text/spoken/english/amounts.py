"""Money, measures, fractions and ranges in English."""

import re

from hwamei.text.spoken.english.numerals import cardinal, fraction, number, ordinal, year
from hwamei.text.spoken.rule import DASH, NUMBER, Match, after, follows, precedes, rule
from hwamei.text.spoken.shared import closing_stop
from hwamei.text.spoken.units import CURRENCIES, CURRENCY, FRACTIONS, UNIT, UNITS, Name, split_power

_AMOUNT = rf"(?:{NUMBER}|\.[0-9]{{1,20}})"
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_SCALE_WORD = r"(?i:thousand|million|billion|trillion)\b"
_SCALE = rf"(?:[ -]?{_SCALE_WORD}|(?i:[kmbt]| ?[mbt]n| mil)\b)"
_CENTS = {"dollar": ("cent", "cents"), "euro": ("cent", "cents"), "pound": ("penny", "pence")}
_FRACTION = rf"[{''.join(FRACTIONS)}]|[0-9]{{1,2}}/[0-9]{{1,3}}(?![0-9/])"
_FUNCTION_WORD = r"(?:a|an|the|and|or|of|to|in|on|at|for|per|from|with|by|is|was|each|off|more|less|than|but)\b"
_PERIOD = (
    r"(?:day|night|week|month|year|hour|minute|second|person|user|seat|head|piece|item|unit|share|gallon|barrel)\b"
)


def _is_adjective(found: Match) -> bool:
    """A five dollar bill, a ten kilometer run."""
    return follows(found, r"\b(?i:an?) ") and precedes(found, rf"[ -](?!{_FUNCTION_WORD})[A-Za-z]")


def _scale(written: str | None) -> str:
    if not written:
        return ""
    word = written.strip(" -").lower()
    return " " + ("trillion" if word == "trillion" else "thousand" if word == "thousand" else _SCALES[word[0]])


def _money(found: Match, currency: Name, amount: str, scale: str | None) -> str:
    whole, _, decimals = amount.replace(",", "").partition(".")
    decimals = decimals.rstrip("0")
    units, name = int(whole or 0), currency.one if _is_adjective(found) else currency.many
    if scale or len(decimals) > 2:
        return f"{number(amount)}{_scale(scale)} {name}"
    cents = int(decimals.ljust(2, "0"))
    words = f"{cardinal(units)} {currency.one if units == 1 else name}"
    if not cents:
        return words
    if (coin := _CENTS.get(currency.one.split()[-1])) is None:
        return f"{number(amount)} {name}"
    change = f"{cardinal(cents)} {coin[cents > 1 and not _is_adjective(found)]}"
    return f"{words} and {change}" if units else change


@rule(rf"({CURRENCY}) ?({_AMOUNT})({_SCALE})?(?:{DASH}(?:{CURRENCY})?({_AMOUNT})(?!%)({_SCALE})?)?")
def money(found: Match) -> str:
    currency = CURRENCIES[found[1]]
    if not found[4]:
        return _money(found, currency, found[2], found[3])
    has_cents = "." in found[2] and not (found[3] or found[5])
    low = _money(found, currency, found[2], None) if has_cents else number(found[2]) + _scale(found[3])
    return f"{low} to {_money(found, currency, found[4], found[5])}"


@rule(rf"({_AMOUNT})({_SCALE})? ?({CURRENCY})(?![A-Za-z0-9])")
def money_with_currency_last(found: Match) -> str:
    return _money(found, CURRENCIES[found[3]], found[1], found[2])


def _unit(written: str, is_one: bool) -> str:
    name, power = split_power(written)
    return {1: "", 2: "square ", 3: "cubic "}[power] + (name.one if is_one else name.many)


def _is_unit(found: Match, gap: str, unit: str) -> bool:
    """Some symbols are also words and labels: 3 in a row, seat 12A."""
    if unit == "in":
        return not gap or follows(found, r"ft\.? ") or precedes(found, r"\. [a-z0-9]| ?[x×] ?[0-9]| (?:long|wide|tall)")
    if unit in ("A", "L", "V", "W", "t", "l") and follows(found, r"\b(?i:seat|gate|room|apt\.?|unit|row|flat|class) "):
        return False
    if unit == "A":
        return not gap and (follows(found, r"[0-9] ?V[ /,]*") or precedes(found, r" (?:fuse|current|charg|breaker)"))
    return not (gap and unit in ("t", "ha", "um", "Ah", "Pa", "mo")) and not precedes(found, r"['’&][A-Za-z]")


@rule(
    rf"(?:(?P<low>{_AMOUNT})(?:{DASH}|(?P<by> ?[x×] ?)))?(?P<value>{_AMOUNT})(?P<scale> {_SCALE_WORD})?(?P<gap>[ -]?)"
    rf"(?P<area>sq\.? ?|cu\.? |fl\.? ?)?(?P<unit>{UNIT})(?:\.(?= [a-z0-9(]|[,)]))?"
)
def measure(found: Match) -> str | None:
    if not _is_unit(found, found["gap"], found["unit"]) or follows(found, "[A-Za-wyz]"):
        return None
    if found["unit"] == "m" and precedes(found, r" (?:people|users|views|copies|viewers|dollars|pounds|euros|homes)"):
        return None
    is_one = (found["value"] == "1" and not found["low"] and not found["scale"]) or found["gap"] == "-"
    low = f"{number(found['low'])} {'by' if found['by'] else 'to'} " if found["low"] else ""
    area = {"s": "square ", "c": "cubic ", "f": "fluid "}[found["area"][0]] if found["area"] else ""
    unit = _unit(found["unit"], is_one or _is_adjective(found))
    return f"{low}{number(found['value'])}{_scale(found['scale'])} {area}{unit}{closing_stop(found)}"


@rule(rf" ?/ ?(?:({UNIT})(?:\.(?= [a-z]))?|({_PERIOD}))")
def per_unit(found: Match) -> str | None:
    if not follows(found, r"[0-9] ?[A-Za-zμ²³]{0,9} ?"):
        return None
    return f"per {_unit(found[1], True) if found[1] else found[2]}"


@rule(r"(?:km|mi|m|ft)/(?:h|hr|s)\b|(?:kg|km|cm|mm|lbs|kWh|mph|tbsp|tsp|hrs|mins|°C|°F)\b[²³]?")
def unit_alone(found: Match) -> str | None:
    if found[0] == "mm" and not follows(found, r"\b(?:per|an?|one|each|every|in|of|few|several|nearest|many) |\("):
        return None  # Someone hums.
    unit, _, period = found[0].partition("/")
    is_one = follows(found, r"\b(?:per|a|an|one|each|every) ")
    return _unit(unit, is_one) + (f" per {UNITS[period].one}" if period else "")


@rule(r"([0-9])['’′] ?([0-9]{1,2})(?![0-9])(?:[\"”″]|'')?")
def height(found: Match) -> str:
    return f"{cardinal(int(found[1]))} foot {cardinal(int(found[2]))}"


@rule(rf"({NUMBER})([\"”″′])")
def inches_or_feet(found: Match) -> str | None:
    earlier = found.string[: found.start()]
    closes_quote = earlier.count('"') % 2 or earlier.count("“") > earlier.count("”")
    if found[2] in '"”' and (closes_quote or not precedes(found, r" [a-z]")):
        return None
    unit = "ft" if found[2] == "′" else "in"
    return f"{number(found[1])} {_unit(unit, found[1] == '1' or _is_adjective(found))}"


@rule(rf"({NUMBER})° ?(?:([0-9]{{1,2}})['′] ?(?:({NUMBER})[\"″] ?)?)?([NSEW])\b")
def coordinate(found: Match) -> str:
    parts = zip(found.groups(), ("degrees", "minutes", "seconds"), strict=False)
    direction = {"N": "north", "S": "south", "E": "east", "W": "west"}[found[4]]
    return " ".join([*(f"{number(value)} {unit}" for value, unit in parts if value), direction])


@rule(
    rf"(?:([0-9]{{1,4}})(?:[ -]|(?![0-9])))?({_FRACTION})(?i:(?:st|nd|rd|th)s?\b)?(?: ?(?!in "
    rf"|A )({UNIT})(?:\.(?= [a-z]))?)?"
)
def common_fraction(found: Match) -> str | None:
    whole, written, unit = found.groups()
    top, bottom = FRACTIONS.get(written) or map(int, written.split("/"))
    is_score = bottom in (5, 10, 100) and (
        follows(found, r"\b(?i:rat(?:ed?|ing)|scored?|g[ai]ve|got|solid)\b[^.,]{0,15}") or precedes(found, " stars?")
    )
    if (
        not 0 < top < bottom
        or (whole and bottom > 64)
        or is_score
        or written == "9/11"
        or follows(found, "(?i:page|step) ")
    ):
        return None
    words = fraction(top, bottom)
    if whole:
        words = f"{cardinal(int(whole))} and {re.sub('^one (?=[hqtf])', 'a ', words)}"
    if not whole and (unit or precedes(found, " (?:cup|teaspoon|tablespoon|pound|mile|inch|hour)\\b")):
        name = _unit(unit, True) if unit else after(found).split()[0]
        article = "an" if name.startswith(("i", "o", "h")) else "a"
        words = words if _is_adjective(found) else f"half {article}" if bottom == 2 else f"{words} of {article}"
        words = words.removeprefix("one ") if _is_adjective(found) else words
        return f"{words} {name}" if unit else words
    return f"{words} {_unit(unit, False)}" if unit else words


@rule(rf"({NUMBER})/({NUMBER})(?![0-9/])")
def slashed_pair(found: Match) -> str:
    """What is no common fraction: 24/7, a score, a blood pressure, a school year."""
    first, second = found.groups()
    if found[0] in ("24/7", "9/11", "50/50", "20/20", "60/40", "70/30", "80/20"):
        return f"{number(first)} {number(second)}"
    if re.fullmatch(r"(?:19|20)[0-9]{2}/(?:19|20)?[0-9]{2}", found[0]):
        return f"{year(first)} {year(second)}"
    is_share = float(first.replace(",", "")) <= float(second.replace(",", ""))
    link = "of" if follows(found, "(?i:page|step) ") else "out of" if is_share else "over"
    return f"{number(first)} {link} {number(second)}"


@rule(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{1,12})(?i:st|nd|rd|th)(s)?\b")
def ordinal_number(found: Match) -> str:
    return ordinal(int(found[1].replace(",", ""))) + (found[2] or "")


@rule(rf"({_AMOUNT})(k|K|M|B|m|bn|mn)\b")
def scaled(found: Match) -> str | None:
    is_name = found[2] == "K" and (found[1] in ("2", "4", "8", "401") or precedes(found, " (?:run|race|gold)"))
    is_label = follows(found, r"[A-Za-z]|\b(?i:seat|gate|room|apt\.?|apartment|unit|flat|row|figure|fig\.) ")
    counts_something = "." in found[1] or precedes(found, rf" (?!{_FUNCTION_WORD})[a-z]")
    is_bare = not counts_something and (found[2] == "B" or follows(found, r"\b(?:a|my|first) "))
    return None if is_name or is_label or is_bare else number(found[1]) + _scale(found[2])


@rule(rf"({_AMOUNT}) ?[eE]([-+]?)([0-9]{{1,3}})\b")
def scientific(found: Match) -> str | None:
    if "." not in found[1] and not found[2] and len(found[1]) > 1:
        return None
    return f"{number(found[1])} times ten to the power of {'minus ' * (found[2] == '-')}{cardinal(int(found[3]))}"
