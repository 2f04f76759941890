"""Writes styled text as plain text for every reader: paragraphs, table rows, list numerals and superscripts."""

import re
from collections import Counter
from collections.abc import Iterable

from hwamei.documents.document import MAX_CHARACTERS, Document, too_long
from hwamei.documents.formats.chapters import Heading, chapters_at, find_chapters, top_levels
from hwamei.documents.formats.circled_notes import CIRCLED
from hwamei.errors import InputError
from hwamei.text.scripts import HAN, is_wide
from hwamei.text.spoken.units import UNITS

MAX_DEPTH = 200
"""Of elements inside elements."""
NOTE_LABEL = rf"(?:[注註]? ?[0-9]{{1,4}}(?:[,，–-] ?[0-9]{{1,4}}){{0,9}}|[*†‡§]{{1,3}}|[注註]?[{CIRCLED}]|[注註])"
BRACKETED_NOTE_LABEL = (
    rf"(?:[\[(（〔【［](?:{NOTE_LABEL}|[a-z]|note [0-9]+|[一二三四五六七八九十]{{1,3}})[\])）〕】］])+"
)

_SUPERSCRIPTS = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EXPONENT = re.compile(r"[-−–]?[0-9]{1,3}")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}


class Paragraphs:
    """Gathers a document's paragraphs and headings."""

    def __init__(self) -> None:
        self.headings: list[Heading] = []
        self.next_start = 0
        self.note_count = 0
        self._texts: list[str] = []
        self._awaited_notes: Counter[str] = Counter()

    def await_note(self, mark: str) -> None:
        """Takes the next paragraph that opens with this raised mark for its note, if the mark is a circled number."""
        self._awaited_notes.update(re.findall(f"[{CIRCLED}]", mark))

    def add(self, text: str, heading_level: int | None = None) -> None:
        if not text:
            return
        if self._awaited_notes and self._awaited_notes[text[0]] and heading_level is None:
            self._awaited_notes -= Counter(text)
            self.note_count += 1
            return
        if self.next_start + len(text) > MAX_CHARACTERS:
            raise too_long()
        if heading_level is not None:
            self.headings.append(Heading(self.next_start, text, heading_level))
        self._texts.append(text)
        self.next_start += len(text) + len("\n\n")

    def document(self, title: str, author: str, contents: list[Heading] | None = None) -> Document:
        """Makes the document. Its chapters are `contents`, or else the headings, or else the title lines."""
        text = "\n\n".join(self._texts)
        if not text:
            raise InputError("It holds no text, perhaps only pictures. Use a copy with text.")
        contents = contents or (headings if len(headings := top_levels(self.headings)) > 1 else None)
        chapters = chapters_at(text, contents) if contents else find_chapters(text, self.headings)
        return Document(text, chapters, title=" ".join(title.split()), author=" ".join(author.split()))


def table_row(cells: Iterable[str]) -> str:
    """Joins cells with commas, so that they are heard apart."""
    parts: list[str] = []
    for cell in filter(None, cells):
        if parts:
            last = parts[-1][-1]
            parts.append(" " if last in ",.;:!?，。；：！？" else "，" if is_wide(last) or is_wide(cell[0]) else ", ")
        parts.append(cell)
    return "".join(parts)


def list_numeral(number: int, style: str) -> str:
    """Writes a list item's number in `style`, which is how the list writes one: 1, a, A, i or I."""
    if style in ("a", "A") and 0 < number <= 26 * 4:
        return chr(ord(style) + (number - 1) % 26) * ((number + 25) // 26)
    if style in ("i", "I") and 0 < number < 4000:
        numeral = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            numeral += letters * count
        return numeral if style == "i" else numeral.upper()
    return str(number)


def is_note_mark(before: str, text: str) -> bool:
    """Tells whether a superscript points to a note. A power follows a number, a variable or a unit instead."""
    text = text.strip()
    if not before.strip() or not re.fullmatch(f"{NOTE_LABEL}|{BRACKETED_NOTE_LABEL}", text):
        return False
    if not text.isdecimal():
        return True
    if word := re.search(r"[A-Za-z]+\Z", before):
        is_unit = text in ("2", "3") and (word[0] in UNITS or word[0] in ("sin", "cos", "tan", "log", "sec", "inch"))
        return (len(word[0]) > 2 or before.endswith("et al")) and not is_unit
    is_area = text in ("2", "3") and before.endswith(("米", "里", "尺", "寸", "秒"))
    return (
        not is_area
        and re.search(rf"(?:[.,;:!?\"'”’%，。；：！？》」』）{HAN}]|\]\]|[a-z]{{3}}\)|\b[12][0-9]{{3}}\)?)\Z", before)
        is not None
    )


def superscript_text(before: str, text: str) -> str:
    """Writes a superscript that is no note mark on the line: m², 10⁶, 2nd and x^n."""
    word = text.strip()
    if not re.search(r"[\w)]\Z", before):
        # A verse's number or an isotope's, unless a fraction's bar follows.
        return text
    if _EXPONENT.fullmatch(word):
        return text.translate(_SUPERSCRIPTS) if before[-1].isdigit() or word in ("2", "3") else f"^{text.lstrip()}"
    is_formula = re.fullmatch(r"[-−]?[0-9]?[abijkmnpxyN](?:[-+−][0-9a-z])?", word)
    return f"^{text.lstrip()}" if is_formula and re.search(r"(?:[0-9)]|\b[A-Za-z])\Z", before) else text


def subscript_text(before: str, text: str, after: str) -> str:
    """Writes a subscript on the line: H2O, but log₂8 and 101₂, whose digits would run together."""
    return text.translate(_SUBSCRIPTS) if before[-1:].isdigit() or after[:1].isdigit() else text


def numerator(before: str, text: str) -> str:
    """Writes the raised half of a typed fraction, apart from a whole number before it: 1 1/2."""
    return " " * before[-1:].isdigit() + text


def is_typed_fraction(upper: str, bar: str, lower: str) -> bool:
    """Tells whether a superscript, the text after it and a subscript after that make a fraction."""
    return upper.strip().isdecimal() and bar.strip() in ("/", "⁄", "∕") and lower.strip().isdecimal()


def author_list(names: Iterable[str]) -> str:
    return table_row(dict.fromkeys(" ".join(name.split()) for name in names))


def check_tag_count(count: int, limit: int) -> None:
    if count > limit:
        raise InputError("It holds more than {limit} tags. Split it into smaller files.", limit=f"{limit:,}")


def too_deep() -> InputError:
    return InputError("Its parts are nested more than {limit} deep. Save it as plain text.", limit=MAX_DEPTH)
