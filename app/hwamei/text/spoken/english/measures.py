"""Numbers with their units in English: of science, of the kitchen, and of one thing per another."""

import re

from hwamei.text.spoken.english.amounts import (
    AMOUNT,
    FUNCTION_WORD,
    MIXED_NUMBER,
    SCALE_WORD,
    SIZED,
    is_adjective,
    say_fraction,
)
from hwamei.text.spoken.english.numerals import cardinal, counted, number
from hwamei.text.spoken.rule import DASH, NUMBER, Match, any_of, follows, mentions, precedes, rule
from hwamei.text.spoken.shared import closing_stop, is_in_code
from hwamei.text.spoken.units import UNIT, UNITS, unit_named

_PERIOD = (
    r"(?:(?:week)?day|night|week|month|year|hour|minute|second|person|user|seat|head|piece|item|unit|share|gallon"
    r"|barrel|page|serving|dose|mile|acre|liter|litre|capita|game|word)\b"
)
_KITCHEN = {
    **dict.fromkeys(("c", "C"), "cup"),
    **dict.fromkeys(("T", "Tb", "tb", "TB"), "tablespoon"),
    **dict.fromkeys(("t", "ts"), "teaspoon"),
    **dict.fromkeys(("pt", "pts"), "pint"),
    "sq": "square",
}
"""Elsewhere these are cents, tons, points and more."""
_SHORTENED = {
    **dict.fromkeys(("pkg", "pkgs", "Pkg"), ("package", "packages")),
    **dict.fromkeys(("deg", "degs"), ("degree", "degrees")),
    **dict.fromkeys(("pc", "pcs"), ("piece", "pieces")),
    **dict.fromkeys(("lg", "lge"), ("large", "large")),
    "pkt": ("packet", "packets"),
    "env": ("envelope", "envelopes"),
    "ctn": ("carton", "cartons"),
    "doz": ("dozen", "dozen"),
    "sm": ("small", "small"),
    "med": ("medium", "medium"),
}
_FOOD = (
    r"\b(?i:flour|sugar|salt|pepper|butter|oleo|margarine|shortening|oil|milk|cream|water|eggs?|vanilla|soda|baking"
    r"|cinnamon|rice|oats|nuts|pecans|cheese|chocolate|cocoa|honey|juice|vinegar|sauce|broth|onions?|\w*berries"
    r"|chopped|diced|sliced|grated|minced|melted|sifted|cooked|stir|mix|sift|whisk)\b"
)
_IN_MILLIONS = (
    r" (?:[a-z]+[ -])?(?:people|children|adults|users|views|copies|viewers|dollars|pounds|euros|homes|households|jobs"
    r"|visitors|tourists|customers|subscribers|followers|passengers|workers|voters|votes|tonnes|tons|cars|bikes|units"
    r"|downloads|shares|barrels|doses)\b"
)
_HEAT = r"\b(?i:oven|bak|roast|preheat|heat|temperature|fever|boil|freez|cook|fry|incubat|cool|warm)"
_UNIT = rf"(?P<area>sq\.? ?|cu\.? |fl\.? ?)?(?P<unit>{UNIT}|[\"”″′]|'')(?P<stop>\.(?= [\w(]|[,)]))?"


def unit_words(written: str) -> tuple[str, str] | None:
    """Returns the singular and the plural of a unit's symbol."""
    found = unit_named(written)
    if found is None:
        return None
    power = {1: "", 2: "square ", 3: "cubic "}[found[1]]
    return power + found[0].one, power + found[0].many


def _unit_after_number(found: Match, gap: str) -> tuple[str, str] | None:
    """Some symbols are also words and labels: 3 in a row, seat 12A."""
    unit = found["unit"]
    has_stop = bool(found["stop"])
    if unit in _SHORTENED:
        return _SHORTENED[unit] if gap == " " or unit in ("deg", "pc", "pcs") else None
    is_small = re.search(r"[0-9]{2}|[0-9]\.[0-9]", found[0]) is None
    is_before_food = has_stop or precedes(found, rf" (?:of )?(?!{FUNCTION_WORD})[a-z]")
    is_spoon = mentions(found, _FOOD) or (has_stop and unit in "cTt") or precedes(found, " (?:ground|dried|fresh) ")
    if unit in _KITCHEN and is_small and is_before_food and is_spoon:
        return _KITCHEN[unit], _KITCHEN[unit] + "s"
    if unit == "m" and follows(found, r"(?i:time|takes|wait|cook|bake|simmer)(?: for)?:? ~?|[0-9] ?h "):
        return unit_words("min")
    if unit == "y" and gap == " " and mentions(found, r"\b(?i:aged?|old|follow-up)\b"):
        return unit_words("yr")
    is_oven = re.search(r"\b[2-4][0257][05] ?F", found[0]) is not None
    if unit in ("F", "C") and (follows(found, "-") or is_oven or mentions(found, _HEAT)) and not is_small:
        return unit_words("°" + unit)
    if unit == "K" and ((gap and follows(found, r"\bat |= ?")) or mentions(found, _HEAT + "|light")) and not is_small:
        return "kelvin", "kelvin"
    if unit in ('"', "”", "″", "''", "′"):
        is_in_quotation = re.search(r'(?:(?<![^ (\[])"|“)[^"”]*\Z', found.string[: found.start()]) is not None
        is_quote = unit in '"”' and (is_in_quotation or not precedes(found, r" ?[a-z×]|[,.)]"))
        return None if gap or is_quote else unit_words("ft" if unit == "′" else "in")
    return unit_words(unit) if _is_unit(found, gap, unit) else None


def _is_unit(found: Match, gap: str, unit: str) -> bool:
    if unit == "in":
        is_length = follows(found, r"ft\.? |[0-9] ?[x×] ?") or precedes(
            found, r" ?[x×] ?[0-9]| (?:long|wide|tall|thick)"
        )
        return gap != " " or is_length or bool(found["stop"])
    if unit in ("A", "L", "V", "W", "t", "l") and follows(found, r"\b(?i:seat|gate|room|apt\.?|unit|row|flat|class) "):
        return False
    if unit == "A":
        return not gap and (follows(found, r"[0-9] ?V[ /,]*") or precedes(found, r" (?:fuse|current|charg|breaker)"))
    if unit == "m" and precedes(found, _IN_MILLIONS):
        return False
    if unit == "d":
        return gap == " "
    return not (gap and unit in ("t", "ha", "um", "Ah", "Pa", "mo")) and not precedes(
        found, r"['’&][A-Za-z]|[0-9]{2}[a-z]"
    )


def _said_unit(found: Match, names: tuple[str, str], is_one: bool) -> str:
    area = {"s": "square ", "c": "cubic ", "f": "fluid "}[found["area"][0]] if found["area"] else ""
    return area + names[not (is_one or precedes(found, SIZED) or is_adjective(found))] + closing_stop(found)


@rule(
    rf"(?:(?P<low>{AMOUNT})(?:{DASH}|(?P<by> ?[x×] ?)))?(?P<value>{AMOUNT})(?P<scale> {SCALE_WORD})?"
    rf"(?P<gap>[ -]?){_UNIT}"
)
def measure(found: Match) -> str | None:
    names = _unit_after_number(found, found["gap"])
    if names is None or follows(found, "[A-Za-wyz]") or (len(found["unit"]) == 1 and is_in_code(found)):
        return None
    is_one = (found["value"] == "1" and not found["low"] and not found["scale"]) or found["gap"] == "-"
    is_quantity = re.search("gram|liter|ounce|pound", names[0]) is not None
    link = "to" if not found["by"] else "times" if is_quantity else "by"
    low = f"{number(found['low'])} {link} " if found["low"] else ""
    return f"{low}{number(found['value'])}{(found['scale'] or '').lower()} {_said_unit(found, names, is_one)}"


@rule(rf"([0-9]{{1,3}}),([0-9]{{1,2}})(?P<gap> ?){_UNIT}")
def decimal_comma(found: Match) -> str | None:
    """Says 2,5 cm as a decimal, unless it ends a list such as 1,2,5 cm."""
    names = None if follows(found, "[0-9],") else _unit_after_number(found, found["gap"])
    return names and f"{number(f'{found[1]}.{found[2]}')} {_said_unit(found, names, is_one=False)}"


@rule(rf"{MIXED_NUMBER}(?P<gap>[ -]?){_UNIT}")
def fraction_of_unit(found: Match) -> str | None:
    names = _unit_after_number(found, found["gap"])
    qualifies = found["gap"] == "-" or precedes(found, SIZED)
    words = names and say_fraction(found, "" if qualifies else names[0])
    return names and words and f"{words} {_said_unit(found, names, not found['whole'] or qualifies)}"


@rule(
    r" ?/ ?(?:(?P<count>10{1,5}|1(?:0?0?,000)|5|24|[25]?50|500|1\.73) ?)?(?P<area>sq\.? ?)?"
    rf"(?P<per>{UNIT}|[a-z]{{3,12}}\b|(?i:{_PERIOD}))(?:\.(?= [a-z]))?"
)
def per_unit(found: Match) -> str | None:
    amount = r"[0-9½¼¾][kKM¢]?(?: ?(?:[A-Za-zμ²³]{1,12}|mm Hg)\.?)?"
    if not follows(
        found, rf"{amount}(?:/[0-9 ]{{0,6}}[A-Za-zμ²³]{{1,12}}){{0,3}} ?|(?<!\w)(?:[kmμn]g|[mμ]mol|m[lL]|km|kcal|IU)"
    ):
        return None
    names = unit_words(found["per"])
    if found["count"]:
        is_rate = follows(found, r"[A-Za-z]|[$€£¥][0-9.,]+") and not follows(found, "[BbCF]|lbs?|oz|ft|mi|in")
        is_metric = names is None or found["per"] in ("g", "kg", "ml", "mL", "L", "km", "h", "m²", "m2")
        said = names[1] if names else found["per"]
        return f"per {number(found['count'])} {said}" if is_rate and is_metric else None
    if found["per"][-2:] in ("s²", "s2"):
        return "per second squared"
    # A price, a dose or so many of something can be per anything. Other slashes offer a choice: 2 input/output.
    is_rate = follows(
        found, r"[$€£¥][0-9.,]+[kKM]?(?:/[a-z]+)* ?|[0-9] ?(?:[a-z]+s|[kmμ]?g|m[lL]|kcal|[KMG]B)(?:/[a-z]+)*"
    )
    is_noun = re.fullmatch(rf"(?!{FUNCTION_WORD})[a-z]{{2,}}(?:[^s]|ss)", found["per"]) is not None
    if names or re.match(_PERIOD, found["per"].lower()) or (is_rate and is_noun):
        return f"per {'square ' * bool(found['area'])}{names[0] if names else found['per']}"
    return None


@rule(rf"({UNIT})\^?-([123])\b")
def inverse_unit(found: Match) -> str | None:
    names = unit_words(found[1] + {"1": "", "2": "²", "3": "³"}[found[2]])
    if names is None or not follows(found, r"[0-9] ?(?:[A-Za-zμ]{1,5}(?:\^?-[123])?[ ·]){1,3}"):
        return None
    return "per " + names[0].replace("square second", "second squared")


@rule(
    r"(?:km|mi|m|ft)/(?:h|hr|s)\b|(?:mm ?Hg|kg|km|cm|mm|lbs|kWh|mph|tbsp|tsp|hrs|mins|°C|°F|μ(?:[gLlmM]|mol))\b[²³]?"
    r"|(?<=U[SK] )gal\b|(?:[mn]g|mmol|m[lL]|kcal)(?=/)"
)
def unit_alone(found: Match) -> str | None:
    if found[0] == "mm" and not follows(found, r"\b(?:per|an?|one|each|every|in|of|few|several|nearest|many) |\("):
        return None  # Someone hums.
    unit, _, period = found[0].partition("/")
    names = unit_words(unit)
    is_one = follows(found, r"\b(?:per|a|an|one|each|every) ")
    return names and names[not is_one] + (f" per {UNITS[period].one}" if period else "")


@rule(rf"({any_of(_SHORTENED)})\.")
def shortened_unit(found: Match) -> str | None:
    """Says a shortened unit after another measure: 1 (8 oz.) pkg., 1 lg. pkg."""
    is_in_measure = follows(found, r"[0-9][ -]?[a-z]{2,5}\.?\)? ")
    return _SHORTENED[found[1]][0] + closing_stop(found) if is_in_measure else None


@rule(r"[FC]\b(?:\.(?= ))?")
def temperature_scale(found: Match) -> str | None:
    return {"F": "Fahrenheit", "C": "Celsius"}[found[0][0]] if follows(found, r"(?:[0-9]°|\bdeg\.?|degrees) ") else None


@rule(r"([0-9]{1,2})['’′] ?([0-9]{1,2})(?![0-9])(?:[\"”″]|'')?")
def height(found: Match) -> str:
    first, second = int(found[1]), int(found[2])
    if second > 11 or len(found[2]) == 2 > len(str(second)):
        return f"{counted(first, 'minute')} {counted(second, 'second')}"
    return f"{cardinal(first)} foot {cardinal(second)}"


@rule(r"([0-9]{1,2}(?:\.[0-9])?)( ?)st\b(?: ?([0-9]{1,2}) ?lbs?\b)?")
def stones(found: Match) -> str | None:
    """Says a weight such as 12st 4lb. Only 1st, 21st and the like can be ordinals."""
    is_ordinal = re.fullmatch("[2-9]?1", found[1]) and not found[2]
    is_weight = follows(found, r"\b(?i:weigh(?:s|ed|ing|t of)?|lost|lose|gained|shed) ") and precedes(
        found, rf"[.,;!?]|\Z| {FUNCTION_WORD}"
    )
    is_saint = found[2] and not is_weight and precedes(found, r"\.? [A-Z][a-z]")
    if not found[3] and ((is_ordinal and not is_weight) or is_saint):
        return None
    return f"{number(found[1])} stone" + (f" {counted(int(found[3]), 'pound')}" if found[3] else "")


@rule(r"([0-9]{1,3})['’′](?![A-Za-z0-9'])")
def primed(found: Match) -> str | None:
    """Says a prime after a number as feet, or as the end of a strand of DNA."""
    if found[1] in ("3", "5") and precedes(
        found, r"[ -](?:ends?|UTR|untranslated|termin|flank|(?:and |to )?[35]['’′])"
    ):
        return f"{number(found[1])} prime"
    is_length = precedes(found, r" (?:tall|long|wide|high|deep|away)\b| ?[x×] ?[0-9]") or follows(found, "' ?[x×] ?")
    return f"{number(found[1])} {'foot' if found[1] == '1' else 'feet'}" if is_length else None


@rule(rf"({NUMBER})° ?(?:({NUMBER})['’′](?: ?({NUMBER})(?:[\"”″]|''))?)?(?: ?([NSEW])\b)?")
def angle(found: Match) -> str | None:
    parts = zip(found.groups(), ("degree", "minute", "second"), strict=False)
    words = [f"{number(value)} {unit}{'s' * (value != '1')}" for value, unit in parts if value]
    if found[4]:
        words.append({"N": "north", "S": "south", "E": "east", "W": "west"}[found[4]])
    return " ".join(words) if len(words) > 1 else None
