"""The English rules, in the order in which they are tried."""

from hwamei.text.spoken import shared
from hwamei.text.spoken.english import amounts, calendar, numbers, numerals, words
from hwamei.text.spoken.rule import Rule

_ADDRESS = shared.address_rule(
    words.ADDRESS_SEPARATORS, lambda written: numerals.digits(written) if len(written) > 2 else numerals.number(written)
)

_AT_DIGIT = (
    _ADDRESS,
    numbers.long_digits,
    calendar.year_first_date,
    calendar.year_last_date,
    numbers.telephone,
    numbers.digit_groups,
    calendar.time_with_meridiem,
    calendar.time_of_day,
    calendar.dotted_time,
    calendar.day_first_date,
    calendar.short_date,
    calendar.year_with_era,
    calendar.decade,
    numbers.plural_number,
    numbers.dotted_number,
    amounts.common_fraction,
    amounts.slashed_pair,
    amounts.ordinal_number,
    amounts.money_with_currency_last,
    amounts.coordinate,
    amounts.height,
    amounts.inches_or_feet,
    amounts.measure,
    amounts.scaled,
    amounts.scientific,
    numbers.year_range,
    numbers.ratio,
    numbers.whole_number,
    numbers.any_number,
)
_AT_WORD = (
    _ADDRESS,
    amounts.money,
    calendar.month_first_date,
    calendar.month_abbreviation,
    calendar.weekday_abbreviation,
    words.abbreviation,
    words.title,
    words.before_number,
    words.street_or_person,
    words.compass_point,
    words.street_quadrant,
    words.chat_initials,
    words.state,
    words.slashed_abbreviation,
    words.times,
    numbers.version_prefix,
    amounts.unit_alone,
    shared.dotted_initials,
    numbers.roman_numeral,
    shared.initial,
    shared.code_letters,
)
_AT_SYMBOL = (
    amounts.money,
    shared.formula_mark,
    numbers.telephone,
    calendar.decade,
    calendar.short_year,
    amounts.common_fraction,
    amounts.per_unit,
    amounts.unit_alone,
    numbers.bare_decimal,
    numbers.roman_numeral,
    words.times,
    words.power,
    words.symbol_by_context,
    words.dash,
    words.symbol,
    shared.greek_rule(0),
)
BY_TOKEN: dict[str, tuple[Rule, ...]] = {"digit": _AT_DIGIT, "word": _AT_WORD, "symbol": _AT_SYMBOL}
