"""The Chinese rules, in the order in which they are tried."""

from hwamei.text.spoken import shared
from hwamei.text.spoken.chinese import amounts, calendar, numbers, numerals, symbols
from hwamei.text.spoken.english import words as english_words
from hwamei.text.spoken.rule import Rule

_ADDRESS = shared.address_rule(symbols.ADDRESS_SEPARATORS, numerals.dialled)

_AT_DIGIT = (
    _ADDRESS,
    numbers.long_digits,
    numbers.padded_chapter,
    calendar.full_date,
    calendar.year_last_date,
    numbers.telephone,
    calendar.year_range,
    calendar.year_and_month,
    calendar.month_and_year,
    calendar.month_and_day,
    calendar.year,
    calendar.padded_day,
    calendar.score,
    calendar.time_of_day,
    calendar.ratio,
    amounts.percentage,
    numbers.dotted_number,
    amounts.temperature,
    amounts.money_with_currency_last,
    amounts.price,
    amounts.measure,
    amounts.scaled,
    amounts.fraction,
    numbers.code,
    calendar.year_as_name,
    calendar.generation,
    numbers.model_number,
    numbers.anniversary,
    amounts.spoken_decimals,
    amounts.two,
    numbers.any_number,
)
_AT_WORD = (
    _ADDRESS,
    amounts.money,
    symbols.times,
    symbols.abbreviation,
    english_words.abbreviation,
    english_words.street_or_person,
    shared.dotted_initials,
    numbers.roman_chapter,
    numbers.roman_numeral,
    shared.initial,
    shared.code_letters,
)
_AT_SYMBOL = (
    amounts.money,
    shared.formula_mark,
    numbers.telephone,
    amounts.temperature,
    amounts.fraction,
    numbers.roman_numeral,
    symbols.times,
    symbols.power,
    symbols.per_unit,
    symbols.growth,
    symbols.symbol_by_context,
    symbols.dash,
    symbols.symbol,
    shared.greek_rule(1),
)
BY_TOKEN: dict[str, tuple[Rule, ...]] = {"digit": _AT_DIGIT, "word": _AT_WORD, "symbol": _AT_SYMBOL}
