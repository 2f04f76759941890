"""Dates, decades and times of day in English."""

import re
from functools import partial

from hwamei.text.spoken.english.numerals import cardinal, counted, digits, ordinal, pair, plural, year
from hwamei.text.spoken.rule import DASH, Match, Rule, follows, letters, mentions, precedes, rule
from hwamei.text.spoken.shared import closing_stop

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905

MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b"
)
_WEEKDAY = r"(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\b"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])"
_SUFFIX = r"(?i:st|nd|rd|th)?"
_YEAR = r"[12][0-9]{3}(?![0-9])"
_MERIDIEM = r"(?P<meridiem>[AaPp])(?:\. ?[Mm]\b\.?|[Mm]\b)"


def _month(written: str) -> str:
    return next(month for month in MONTHS if month[:3].lower() == written[:3].lower())


def _is_verb(month: str) -> bool:
    return month in ("may", "march", "mar")


def _date(month: int, day: int, written_year: str | None = None) -> str | None:
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return f"{MONTHS[month - 1]} {ordinal(day)}" + (f", {year(written_year)}" if written_year else "")


@rule(rf"({_YEAR})([-/.])([0-9]{{1,2}})\2([0-9]{{1,2}})(?![0-9])(T(?=[0-9]))?")
def year_first_date(found: Match) -> str | None:
    date = _date(int(found[3]), int(found[4]), found[1])
    return f"{date} at" if date and found[5] else date


def numeric_dates(is_british: bool) -> tuple[Rule, Rule]:
    """Returns the rules for 03/04/2025 and for 3/4, whose order of day and month depends on the accent."""
    both = rf"({_DAY})/({_DAY})(?![0-9/])"
    with_year = rf"({_DAY})([-/.])({_DAY})\2({_YEAR}|(?<=/)[0-9]{{2}}\b|(?<=\b0[0-9]\.0[0-9]\.)[0-9]{{2}}\b(?!\.[0-9]))"
    return (
        Rule(with_year, partial(_year_last_date, is_british)),
        Rule(rf"{both}(?:({DASH}| (?:to|through|and) ){both})?", partial(_short_date, is_british)),
    )


def _is_day_first(found: Match, first: int, second: int, by_default: bool) -> bool:
    """Goes by the date's own numbers, then by those of another date in the sentence."""
    others = re.findall(r"\b([0-9]{1,2})[-/]([0-9]{1,2})[-/](?:19|20)?[0-9]{2}\b", found.string)
    pairs = [(first, second), *((int(one), int(other)) for one, other in others)]
    return next((one > 12 for one, other in pairs if (one > 12) != (other > 12)), by_default)


def _date_in_accent(
    found: Match, is_british: bool, month: int, day: int, written_year: str | None = None
) -> str | None:
    if not is_british or month > 12:
        return _date(month, day, written_year)
    article = "" if follows(found, r"\b[Tt]he ") else "the "
    return f"{article}{ordinal(day)} of {MONTHS[month - 1]}" + (f", {year(written_year)}" if written_year else "")


def _year_last_date(is_british: bool, found: Match) -> str | None:
    month, day = int(found[1]), int(found[3])
    if _is_day_first(found, month, day, by_default=is_british or found[2] == "."):
        month, day = day, month
    return _date_in_accent(found, is_british, month, day, found[4])


def _short_date(is_british: bool, found: Match) -> str | None:
    first, second, last_first, last_second = (int(found[group] or 0) for group in (1, 2, 4, 5))
    is_fraction = first < second and second in (2, 3, 4, 5, 8, 10, 16, 20)
    has_cue = follows(
        found,
        r"\b(?i:on|due|until|since|dated|before|after|[a-z]{3,6}day,?|(?:date|deadline)(?: is|:)|(?:scheduled"
        rf"|set) for|effective|expires|starts|starting|ends|as of) |\b{_WEEKDAY}\.?,? ",
    ) or precedes(found, r"(?: at|,)? [0-9]{1,2}(?::[0-9]{2}| ?[ap]m)")
    has_weak_cue = bool(found[3]) or follows(found, r"\b(?i:by|from|through|till|to|for) ")
    # Nobody measures in twenty-fifths, so 12/25 is a date.
    is_odd_pair = not is_fraction and first != second and (second > 12 or has_weak_cue or (first > 12 and second > 10))
    is_date = has_cue or found[1].startswith("0") or (is_odd_pair and (first <= 12 or is_british))
    is_share = follows(found, r"(?i:scored?|got|page|step) ") or precedes(found, r" (?:of|cup|inch|mile|tank)")
    if not is_date or is_share or found[0] == "9/11" or (found[0] == "24/7" and not follows(found, r"(?i:dated|due) ")):
        return None
    day_is_first = _is_day_first(found, max(first, last_first), max(second, last_second), by_default=is_british)
    pairs = [(first, second), (last_first, last_second)][: 2 if found[3] else 1]
    dates = [_date_in_accent(found, is_british, *(each[::-1] if day_is_first else each)) for each in pairs]
    link = found[3] if found[3] and found[3].strip().isalpha() else " to "
    return link.join(filter(None, dates)) if all(dates) else None


@rule(
    rf"({MONTH})\.?[ -](?:({_DAY}){_SUFFIX}(?:{DASH}({_DAY}){_SUFFIX})?\b(?![.,:][0-9]|%)(?:(,? )({_YEAR}))?|({_YEAR}))"
)
def month_first_date(found: Match) -> str | None:
    month, day, last_day, gap, written_year, year_alone = found.groups()
    if _is_verb(month) and not (written_year or year_alone):
        return None
    if year_alone:
        return f"{_month(month)} {year(year_alone)}"
    days = ordinal(int(day)) + (f" to {ordinal(int(last_day))}" if last_day else "")
    return f"{_month(month)} {days}" + (gap + year(written_year) if written_year else "")


@rule(rf"({_DAY}){_SUFFIX}(?:{DASH}({_DAY}){_SUFFIX})?(?: of |[ -])({MONTH})(?:\.(?= [0-9a-z]))?(?:(,? |-)({_YEAR}))?")
def day_first_date(found: Match) -> str | None:
    day, last_day, month, gap, written_year = found.groups()
    if not written_year and (_is_verb(month) or precedes(found, r"\.? [0-9]{1,2}\b(?!:)")):
        return None
    days = ordinal(int(day)) + (f" to the {ordinal(int(last_day))}" if last_day else "")
    article = "" if follows(found, r"\b[Tt]he ") else "the "
    return f"{article}{days} of {_month(month)}" + (gap.replace("-", " ") + year(written_year) if written_year else "")


@rule(r"(0[1-9]|1[0-2])/((?:19|20)[0-9]{2})(?![0-9/])")
def month_and_year(found: Match) -> str | None:
    """Says 03/2000 as a date, and 12/2000 too unless it may be a share."""
    is_date = found[1].startswith("0") or follows(
        found, rf"\b(?i:in|since|from|until|during|to|expires) |/[0-9]{{4}}{DASH}"
    )
    return f"{MONTHS[int(found[1]) - 1]} {year(found[2])}" if is_date else None


@rule(r"(?:Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec)\.")
def month_abbreviation(found: Match) -> str | None:
    is_name = found[0] == "Jan." and closing_stop(found) and not follows(found, r"\b(?:in|of|since|until) ")
    return None if is_name else _month(found[0]) + closing_stop(found)


@rule(rf"({_WEEKDAY})\.?(?:{DASH}({_WEEKDAY})\.?)?")
def weekday_abbreviation(found: Match) -> str | None:
    is_word = found[1] in ("Sun", "Sat", "Wed", "Mon", "Thu")
    if is_word and not (found[2] or precedes(found, rf",? (?:[0-9]|{MONTH})") or follows(found, r"\bon |[,&/] ?(?=.)")):
        return None
    days = [day for name in found.groups() if name for day in WEEKDAYS if day.startswith(name)]
    return " to ".join(days) + closing_stop(found)


@rule(r"['’]?([12][0-9]{2}0|[1-9]0|00)['’]?s\b")
def decade(found: Match) -> str | None:
    if (
        found[0][0].isdigit()
        and len(found[1]) == 2
        and follows(found, r"\b(?:for|after|in|within|every|of|took|wait) ")
    ):
        return None
    return "two thousands" if found[1] == "00" else plural(year(found[1]))


@rule(rf"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9])(?::([0-5][0-9]))?)? ?{_MERIDIEM}")
def time_with_meridiem(found: Match) -> str:
    words = [cardinal(int(found[1]))]
    if found[2] and found[2] != "00":
        words.append(pair(found[2]))
    if found[3] and found[3] != "00":
        words.append(f"and {counted(int(found[3]), 'second')}")
    return " ".join([*words, letters(found["meridiem"] + "M")]) + closing_stop(found)


@rule(r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-5][0-9])(?:\.([0-9]{1,3}))?(?![0-9]|:[0-9])")
def duration(found: Match) -> str | None:
    is_timed = follows(
        found,
        r"\b(?i:(?:time|pace|record|best) of|(?:duration|length|runtime|running time|pace)(?: is| was|:)?|last(?:s|ed)"
        r"|r[au]ns?|clocked|took|(?:finished|mile|lap|marathon|[0-9]k) in) ",
    ) or precedes(found, r" ?/ ?(?:km|mi)| (?:pace|long|left|remaining|per (?:mile|k))")
    is_clock = follows(found, r"\b(?i:at|until|by|before|after) |T|[-/][0-9]{2,4},? ") or precedes(
        found, " ?(?:UTC|GMT|Z)"
    )
    if not (is_timed or ((found[1] or found[4]) and not is_clock)):
        return None
    values = [int(value or 0) for value in found.groups()[:3]]
    if (
        not found[1]
        and 0 < values[1] < 7
        and mentions(found, "(?i:marathon|film|movie|flight)")
        and not mentions(found, "pace")
    ):
        values = [*values[1:], 0]
    parts = [counted(value, unit) for value, unit in zip(values, ("hour", "minute", "second"), strict=True) if value]
    if found[4]:
        parts[len(parts) - bool(values[2]) :] = [f"{cardinal(values[2])} point {digits(found[4])} seconds"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]])) or "zero seconds"


@rule(r"([0-9]{1,3})(h) ?([0-5]?[0-9])m(?:in)?\b|([0-9]{1,3})(m) ?([0-5]?[0-9])s\b")
def lettered_duration(found: Match) -> str:
    larger, unit, smaller = filter(None, found.groups())
    names = ("hour", "minute") if unit == "h" else ("minute", "second")
    return f"{counted(int(larger), names[0])} {counted(int(smaller), names[1])}"


@rule(r"([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?(?![0-9]|:[0-9])")
def time_of_day(found: Match) -> str | None:
    hours, minutes, seconds = int(found[1]), found[2], found[3]
    is_ratio = precedes(found, r" (?:aspect|ratio|scale|odds|dilution|mix|split)") or follows(
        found, r"\b(?i:ratios?|scale|odds|dilut\w+|mix(?:ed)?)(?: of| is| was| it|:)? |\bratio of [a-z ]+ (?:is|was) "
    )
    if is_ratio:
        return None
    if minutes != "00":
        words = f"{cardinal(hours)} {pair(minutes)}"
    elif hours in (0, 24):
        words = "midnight"
    else:
        words = cardinal(hours) + ("" if precedes(found, " o['’]clock") else " o'clock" if hours <= 12 else " hundred")
    return words + (f" and {counted(int(seconds), 'second')}" if seconds and seconds != "00" else "")


@rule(r"([01]?[0-9]|2[0-3])\.([0-5][05])(?![0-9%]|\.[0-9])")
def dotted_time(found: Match) -> str | None:
    """Says the British 7.45 as a time, where a verb tells it from a decimal."""
    opens_span = precedes(found, rf"(?:{DASH}| to )[0-9]{{1,2}}(?:[.:][0-9]{{2}})? ?[ap]\.?m\b")
    if not opens_span and not follows(
        found, r"\b(?:leav|left|arriv|depart|start|begin|began|meet|met|wak|woke|due|be there)\w*(?: \w+)? (?:at|by) "
    ):
        return None
    if precedes(found, r" ?(?:percent|[a-z]+s\b|[a-z]{1,3}\b(?<!on)(?<!in)(?<!and)(?<!to)(?<!for))"):
        return None
    return cardinal(int(found[1])) + (" o'clock" if found[2] == "00" else f" {pair(found[2])}")


@rule(r"([0-9]{1,4}) ?(B\.?C\.?E|B\.?C|A\.?D|C\.?E)\b(?:(?<=\.[A-Z])\.)?")
def year_with_era(found: Match) -> str:
    return f"{year(str(int(found[1])))} {letters(found[2].replace('.', ''))}{closing_stop(found)}"


@rule(r"['’]([0-9]{2})\b(?!['’])")
def short_year(found: Match) -> str | None:
    return None if follows(found, r"\w") else pair(found[1])
