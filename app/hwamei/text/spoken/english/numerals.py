"""Numbers as English words."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SCALES = ((10**15, "quadrillion"), (10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"))
_IRREGULAR_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip


def cardinal(value: int) -> str:
    if value < 20:
        return _SMALL[value]
    if value < 100:
        return _TENS[value // 10 - 2] + (f"-{_SMALL[value % 10]}" if value % 10 else "")
    size, name = next((scale for scale in _SCALES if value >= scale[0]), (100, "hundred"))
    count, rest = divmod(value, size)
    return f"{cardinal(count)} {name}" + (f" {cardinal(rest)}" if rest else "")


def ordinal(value: int) -> str:
    words = cardinal(value)
    for ending, irregular in _IRREGULAR_ORDINALS.items():
        if words.endswith(ending):
            return words.removesuffix(ending) + irregular
    return words[:-1] + "ieth" if words.endswith("y") else words + "th"


def with_british_and(words: str, written: str) -> str:
    """Puts the "and" of British speech into a number's words: one hundred and five, two thousand and ten."""
    # An ordinal's word may also be a unit or a fraction: a one hundred second delay.
    ordinals = map(ordinal, range(1, 20)) if re.search("[0-9](?i:st|nd|rd|th)", written) else ()
    last = rf"(?:(?:{'|'.join([*_SMALL[1:], *ordinals])})\b|(?:{'|'.join(tens[:-1] for tens in _TENS)})(?:y|ieth)\b)"
    larger = r"(?:-[a-z]+)? (?:hundred|thousand|[a-z]+illion)"
    return re.sub(rf"(?<=hundred) (?={last})|(?:(?<=thousand)|(?<=illion)) (?={last}(?!{larger}))", " and ", words)


def digits(written: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in written if digit.isdigit())


def number(written: str) -> str:
    """Writes out a number that may have thousands separators and a decimal point."""
    whole, _, decimals = written.replace(",", "").partition(".")
    words = digits(whole) if whole.startswith("0") or not whole else cardinal(int(whole))
    return f"{words} point {digits(decimals)}".strip() if decimals else words


def pair(written: str) -> str:
    """Writes out the last two digits of a year or a time: 05 is oh five."""
    return f"oh {_SMALL[int(written)]}" if written.startswith("0") else cardinal(int(written))


def year(written: str) -> str:
    value = int(written)
    if len(written) == 2:
        return pair(written)
    if value < 100 or (value > 999 and value % 1000 < 10 and (value % 1000 == 0 or value // 1000 == 2)):
        return cardinal(value)
    return f"{cardinal(value // 100)} {pair(written[-2:]) if value % 100 else 'hundred'}"


def label(written: str) -> str:
    """Writes out the number of a room, a flight or a model: 302 is three oh two."""
    if written.startswith("0") or len(written) > 4:
        return digits(written)
    return cardinal(int(written)) if len(written) < 3 else year(written)


def counted(value: int, unit: str) -> str:
    return f"{cardinal(value)} {unit}{'' if value == 1 else 's'}"


def plural(words: str) -> str:
    return words[:-1] + "ies" if words.endswith("y") else words + ("es" if words.endswith("x") else "s")


def fraction(numerator: int, denominator: int) -> str:
    if denominator == 2:
        return f"{cardinal(numerator)} {'half' if numerator == 1 else 'halves'}"
    part = "quarter" if denominator == 4 else ordinal(denominator)
    part = part.removeprefix("one ") if denominator in (100, 1000) else part
    return f"{cardinal(numerator)} {part}{'' if numerator == 1 else 's'}"
