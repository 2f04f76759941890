"""Finds chapter titles that are only a number and a name, such as `001 出山`, and tells them from numbered lists."""

import itertools
import re
import statistics
from collections import defaultdict
from typing import NamedTuple

INDENT = r"[ \t\u3000\xa0]{0,40}+"
_WRITTEN_DIGITS = "零〇○ 一壹 二两兩贰貳 三叁參 四肆 五伍 六陆陸 七柒 八捌 九玖"
_DIGITS = {digit: value for value, digits in enumerate(_WRITTEN_DIGITS.split()) for digit in digits}
_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
CHINESE_NUMBER = f"[{''.join([*_DIGITS, *_POWERS])}]{{1,9}}+"
NUMBER = rf"(?:\d{{1,5}}+|{CHINESE_NUMBER})"

_NUMBERED_LINE = re.compile(
    rf"\n{INDENT}(?:\*\*)?(?P<title>(?P<prefix>(?:正文[ \u3000]|[☆★◆●]、? ?)?(?:[(（【\[〔#§章]|N[Oo]\. ?)?)"
    rf"(?P<number>{NUMBER})(?P<mark> ?[.．、:：)）】\]〕·—–_-](?!\d{{1,2}}\b)|[回节節话話集](?!\w)|(?<=\d)章"
    r"|(?!\S)|(?<=\d\d\d)|(?<=0\d)|(?<=\d)(?![年月日号號点點时時个個])(?=[\u4e00-\u9fff]))(?P<name>.{0,70}+))(?=\n)"
)
_LETTER = re.compile(r"[^\W_]")
_SENTENCE_END = re.compile(r"""[.!?。！？…]["'”’」』)）*]*\s*\Z""")
_LONG_CHAPTER_CHARACTERS = 500


class NumberedLine(NamedTuple):
    start: int
    end: int
    title: str
    number: int
    name: str


def number_value(written: str) -> int:
    """Returns the value of a `NUMBER`: 12, 十二 or 一二."""
    if written.isdecimal():
        return int(written)
    total = digits = 0
    for character in written:
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = 10 * digits + _DIGITS[character]
    return total + digits


def numbered_titles(text: str, most_lines: int) -> list[NumberedLine]:
    """Returns the lines of the one style of numbering that divides the whole text, if there is such a style."""
    by_style: defaultdict[tuple[str, bool, str], list[NumberedLine]] = defaultdict(list)
    for found in itertools.islice(_NUMBERED_LINE.finditer(f"\n{text}\n"), most_lines):
        title, name = found["title"].rstrip().removesuffix("**"), found["name"].strip().removesuffix("**")
        style = found["prefix"], found["number"].isdecimal(), found["mark"].strip().replace("．", ".")
        by_style[style].append(NumberedLine(found.start(), found.end() - 1, title, number_value(found["number"]), name))
    styles = (_counting_up(_without_lists(text, lines)) for lines in by_style.values())
    # Chapters begin before the sections inside them.
    return min((lines for lines in styles if _are_chapters(text, lines)), default=[])


def _body_lengths(text: str, lines: list[NumberedLine]) -> list[int]:
    ends = [*(line.start for line in lines[1:]), len(text)]
    return [end - line.end if _LETTER.search(text, line.end, end) else 0 for line, end in zip(lines, ends, strict=True)]


def _without_lists(text: str, lines: list[NumberedLine]) -> list[NumberedLine]:
    """Drops each run of items that have little or no text between them: a list, or a table of contents."""
    lengths = _body_lengths(text, lines)
    usual_length = statistics.median([length for length in lengths if length >= _LONG_CHAPTER_CHARACTERS] or [0])
    listed: set[int] = set()
    for index, (line, following) in enumerate(itertools.pairwise(lines)):
        may_open_list = not lengths[index] or (line.number == 1 and index > 0)
        if following.number == line.number and not lengths[index]:
            listed.add(index + 1)  # The title was printed twice.
        elif following.number == line.number + 1 and lengths[index] <= usual_length / 10:
            is_second_printing = index > 0 and lines[index - 1].number == line.number
            if may_open_list or (index in listed and not is_second_printing):
                listed |= {index, index + 1}
    return [line for index, line in enumerate(lines) if index not in listed]


def _counting_up(lines: list[NumberedLine]) -> list[NumberedLine]:
    """Keeps the lines whose numbers follow, or lead to, those of a line nearby. A chapter or two may be missing."""
    return [
        line
        for index, line in enumerate(lines)
        if any(0 < line.number - earlier.number <= 3 for earlier in lines[max(index - 2, 0) : index])
        or any(0 < later.number - line.number <= 3 for later in lines[index + 1 : index + 3])
    ]


def _are_chapters(text: str, lines: list[NumberedLine]) -> bool:
    if len(lines) < 2:
        return False
    # No list pads its numbers with zeros.
    is_padded = re.match(r"\D*0\d", lines[0].title) is not None
    if not re.match(r"\D*00", lines[0].title) and 2 * sum(_is_sentence(line.name) for line in lines) >= len(lines):
        return False
    # A page's number stands alone too, but often in the middle of a sentence.
    if not any(line.name for line in lines):
        ended = sum(bool(_SENTENCE_END.search(text, max(line.start - 20, 0), line.start)) for line in lines[1:])
        if ended < 0.8 * len(lines[1:]):
            return False
    *lengths, last_length = _body_lengths(text, lines)
    usual_length, opening = statistics.median(lengths), text[: lines[0].start].rstrip()
    if last_length > max(5 * max(lengths), sum(lengths), _LONG_CHAPTER_CHARACTERS):
        return False
    if usual_length >= _LONG_CHAPTER_CHARACTERS:
        return len(opening) < len(text) / 2
    # Items this short are a list if prose leads up to them.
    if opening.endswith((":", "：")):
        return False
    has_paragraphs = all("\n" in text[line.end : later.start].strip() for line, later in itertools.pairwise(lines))
    return not re.search(r"[。！？]|[.!?](?:\s|\Z)", opening) or (
        (is_padded or has_paragraphs) and len(opening) < 3 * usual_length + 100
    )


def _is_sentence(name: str) -> bool:
    """Tells whether a name is a sentence or, in wrapped text, the first line of one."""
    is_long = len(name) > 30 if len(name.split()) < 4 else len(re.findall(r"\b[a-z]+", name)) > 5
    return is_long or name[:1].islower() or re.search(r"。|[a-z]{3}\. |[.，,；;：:]\Z", name) is not None
