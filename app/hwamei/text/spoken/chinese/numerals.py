"""Numbers as Chinese characters."""

_DIGITS = "零一二三四五六七八九"
_PLACES = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))


def cardinal(value: int, two: str = "两") -> str:
    """Writes a whole number out. `two` is a 2 that counts thousands or leads with hundreds: 两百, but 一千二百."""
    words = _in_full(value, two, leads=True)
    return words[1:] if words.startswith("一十") else words


def _in_full(value: int, two: str, leads: bool) -> str:
    if value < 10:
        return _DIGITS[value]
    size, name = next(place for place in _PLACES if value >= place[0])
    count, rest = divmod(value, size)
    takes_two = count == 2 and (size >= 1000 or (size == 100 and leads))
    words = (two if takes_two else _in_full(count, two, leads)) + name
    if rest:
        words += ("零" if rest < size // 10 else "") + _in_full(rest, two, leads=False)
    return words


def digits(written: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in written if digit in "0123456789")


def dialled(written: str) -> str:
    """Writes digits out as in a telephone number, with 幺 for 1 since 一 can be mistaken for 七."""
    return digits(written).replace("一", "幺")


def number(written: str) -> str:
    whole, _, decimals = written.replace(",", "").partition(".")
    words = digits(whole) if whole.startswith("0") else cardinal(int(whole or 0))
    return f"{words}点{digits(decimals)}" if decimals else words


def count(written: str) -> str:
    """Writes a number out as it is said before a measure word."""
    return "两" if written == "2" else number(written)
