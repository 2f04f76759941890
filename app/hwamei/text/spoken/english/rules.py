"""The English rules, in the order in which they are tried."""

from hwamei.text.spoken import shared
from hwamei.text.spoken.english import amounts, calendar, measures, numbers, numerals, words
from hwamei.text.spoken.rule import Rule

_ADDRESS = shared.address_rule(
    "en", lambda written: numerals.digits(written) if len(written) > 2 else numerals.number(written)
)


def _at_digit(is_british: bool) -> tuple[Rule, ...]:
    year_last_date, short_date = calendar.numeric_dates(is_british)
    return (
        _ADDRESS,
        numbers.long_digits,
        calendar.year_first_date,
        year_last_date,
        numbers.compound_label,
        numbers.telephone,
        numbers.digit_groups,
        calendar.time_with_meridiem,
        calendar.duration,
        calendar.lettered_duration,
        calendar.time_of_day,
        calendar.dotted_time,
        calendar.day_first_date,
        calendar.month_and_year,
        short_date,
        calendar.year_with_era,
        calendar.decade,
        numbers.plural_number,
        numbers.dotted_number,
        measures.decimal_comma,
        measures.fraction_of_unit,
        amounts.common_fraction,
        amounts.slashed_pair,
        measures.stones,
        amounts.ordinal_number,
        amounts.money_with_currency_last,
        amounts.pence,
        measures.angle,
        measures.height,
        measures.primed,
        measures.measure,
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
    words.police_rank,
    words.title,
    words.before_number,
    words.number_without_dot,
    words.optional_plural,
    words.alternatives,
    words.street_or_person,
    words.compass_point,
    words.street_quadrant,
    words.chat_initials,
    words.state,
    words.slashed_abbreviation,
    words.times,
    words.diameter,
    numbers.version_prefix,
    measures.inverse_unit,
    measures.unit_alone,
    measures.shortened_unit,
    measures.temperature_scale,
    shared.dotted_initials,
    numbers.roman_numeral,
    numbers.small_roman_numeral,
    numbers.roman_year,
    shared.initial,
    shared.code_letters,
)
_AT_SYMBOL = (
    amounts.money,
    shared.variable_mark,
    numbers.telephone,
    calendar.decade,
    calendar.short_year,
    measures.fraction_of_unit,
    amounts.common_fraction,
    measures.per_unit,
    measures.unit_alone,
    measures.measure,
    numbers.bare_decimal,
    numbers.roman_numeral,
    words.hidden_digits,
    words.old_et_cetera,
    words.times,
    words.power,
    words.bracketed_power,
    words.typed_sign,
    words.symbol_by_context,
    words.dash,
    words.symbol,
    shared.tick_rule("en"),
    shared.greek_rule("en"),
)
BY_TOKEN: dict[str, tuple[Rule, ...]] = {"digit": _at_digit(False), "word": _AT_WORD, "symbol": _AT_SYMBOL}
BRITISH_BY_TOKEN = BY_TOKEN | {"digit": _at_digit(True)}
