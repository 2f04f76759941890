"""The saved pronunciation list: a table of written forms and their readings that any editor or spreadsheet opens."""

import csv
import functools
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from hwamei.errors import InputError, Message
from hwamei.system.storage import check_replaceable, write_atomically
from hwamei.text.decoding import Decoded, decode, detect, read_limited, title_of
from hwamei.text.forced import Reading, parse_reading
from hwamei.text.scripts import is_latin

FORMAT_VERSION = 1
MAX_FILE_BYTES = 2_000_000
MAX_WRITTEN_LENGTH = 100

_HEADER = ("written", "reading")
_VERSION = re.compile(r"hwamei pronunciation list,? version ([0-9]{1,9})", re.IGNORECASE)
_DELIMITERS = "\t,;|=，"
_OPEN_CELL = re.compile(rf'(?:^|[{_DELIMITERS}])"(?:[^"]|"")*+$')
_MOST_LINES_IN_CELL = 10
# A spreadsheet would run such a cell as a formula. A leading apostrophe keeps it text.
_FORMULA = re.compile(r"'*[=+\-@]")
_ASCII_WORDS = re.compile(rb"(?:^|(?<=[\s,;]))[!-+\--~]{2,}(?:[ ,;][!-+\--~]+)*(?=[\s,;]|$)[ ,;\r\n]*")


class Pronunciations:
    """An immutable list of readings. An entry in lower case matches any case; one with a capital, only itself."""

    def __init__(self, entries: Mapping[str, str] | None = None, doubt: Message | None = None) -> None:
        self.doubt = doubt
        """Names the encoding that its file was taken to be in, which a few characters cannot settle."""
        self.entries: Mapping[str, str] = MappingProxyType(
            {_tidy(written): _tidy(reading) for written, reading in (entries or {}).items()}
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pronunciations) and self.entries == other.entries

    def __hash__(self) -> int:
        return hash(frozenset(self.entries.items()))

    @classmethod
    def load(cls, path: Path) -> "Pronunciations":
        """Reads a list, or raises InputError at its first fault. A missing file is an empty list."""
        pronunciations, fault = cls.salvage(path)
        if fault:
            raise InputError(fault.template, **fault.values)
        return pronunciations

    @classmethod
    def salvage(cls, path: Path) -> tuple["Pronunciations", Message | None]:
        """Reads the entries that can be used, and returns them with the first fault."""
        try:
            return _parsed(read_limited(path, MAX_FILE_BYTES), path.name) if path.exists() else (cls(), None)
        except InputError as error:
            return cls(), error.message

    def export(self, path: Path) -> None:
        check_replaceable(path, Message("a pronunciation list"), _has_header)
        self.save(path)

    def save(self, path: Path) -> None:
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow([*_HEADER, f"Hwamei pronunciation list version {FORMAT_VERSION}"])
        for entry in self.entries.items():
            writer.writerow(["'" + cell if _FORMULA.match(cell) else cell for cell in entry])
        # Without the byte order mark, Excel reads Chinese as noise.
        content = table.getvalue().encode("utf-8-sig")
        if len(content) > MAX_FILE_BYTES:
            raise InputError(
                "The pronunciation list is larger than {limit} MB. Remove some entries.", limit=MAX_FILE_BYTES // 10**6
            )
        write_atomically(path, content)

    def with_entry(self, written: str, reading: str) -> "Pronunciations":
        _check(_tidy(written), _tidy(reading))
        return Pronunciations({**self.entries, written: reading})

    def without(self, written: str) -> "Pronunciations":
        unwanted = _tidy(written)
        return Pronunciations({key: reading for key, reading in self.entries.items() if key != unwanted})

    def merged(self, other: "Pronunciations") -> "Pronunciations":
        """Joins two lists. Where both have an entry, that of `other` wins."""
        return Pronunciations({**self.entries, **other.entries})

    def find(self, text: str) -> Iterator[tuple[int, int, Reading]]:
        """Yields the longest entries in `text`, from the left. None is part of an English word or a number."""
        start = 0
        while self.entries and start < len(text):
            for length in self._lengths.get(_match_form(text[start]).lower(), ()):
                found = text[start : start + length]
                key = _match_form(found)
                reading = self._readings.get(key) or self._readings.get(key.lower())
                if reading and len(found) == length and _is_edge(text, start) and _is_edge(text, start + length):
                    yield start, start + length, parse_reading(found, reading)
                    start += length - 1
                    break
            start += 1

    @functools.cached_property
    def _readings(self) -> dict[str, str]:
        return {_match_form(written): reading for written, reading in self.entries.items() if written}

    @functools.cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """By first character, longest first."""
        lengths: dict[str, set[int]] = {}
        for written in self._readings:
            lengths.setdefault(written[0].lower(), set()).add(len(written))
        return {first: sorted(found, reverse=True) for first, found in lengths.items()}


_MATCH_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("’"): ord("'")}


def _match_form(text: str) -> str:
    return text.translate(_MATCH_FORMS)


def _is_edge(text: str, index: int) -> bool:
    if index == 0 or index == len(text):
        return True
    before, after = text[index - 1], text[index]
    inside_number = re.search(r"[0-9]\|[.,]?[0-9]|[0-9][.,]\|[0-9]", f"{text[:index][-2:]}|{text[index : index + 2]}")
    return not (inside_number or (is_latin(before) and is_latin(after)))


def _tidy(cell: str) -> str:
    visible = re.sub("[\x00-\x08\x0e-\x1b\u200b\u2060\ufeff\ud800-\udfff]", "", cell)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _check(written: str, reading: str) -> None:
    if len(written) > MAX_WRITTEN_LENGTH:
        raise InputError("A written form is longer than {limit} characters. Shorten it.", limit=MAX_WRITTEN_LENGTH)
    parse_reading(written, reading)


# The list is read for every text that is spoken, and a long one takes far longer to check than to read.
@functools.lru_cache(maxsize=1)
def _parsed(content: bytes, name: str) -> tuple[Pronunciations, Message | None]:
    entries, fault, decoded = {}, None, _decoded(content)
    for line, cells in _entry_rows(decoded.text, name):
        try:
            if len(cells) != 2:
                raise InputError("Each line needs a written form, a comma and a reading.")
            _check(*cells)
        except InputError as error:
            fault = fault or Message("{name}, line {line}: {problem}", name=name, line=line, problem=error.message)
        else:
            entries[cells[0]] = cells[1]
    doubt = decoded.encoding and Message(
        "{name} was read as {encoding}. If its entries look wrong, save it again as UTF-8.",
        name=name,
        encoding=title_of(decoded.encoding),
    )
    return Pronunciations(entries, doubt or None), fault


def _decoded(content: bytes) -> Decoded:
    # A list is mostly pinyin, which says nothing of the encoding and would outweigh its few Chinese characters.
    decoded = decode(content, detect(_ASCII_WORDS.sub(b"", content), ("gb18030", "big5hkscs", "cp1252")))
    if decoded.damage:
        raise InputError("{damage} Open the list in an editor and save it again as UTF-8.", damage=decoded.damage)
    return decoded


def _has_header(path: Path) -> bool:
    """Without the header, any text with commas could pass for a list."""
    try:
        lines = _decoded(read_limited(path, MAX_FILE_BYTES)).text.split("\n")
        return bool(_find_header(lines, path.name)[2])
    except InputError:
        return False


def _entry_rows(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The written form and reading in each row under the header, with its line number."""
    lines = text.split("\n")
    first_line, delimiter, columns = _find_header(lines, name)
    for number, line in _whole_rows(lines, first_line):
        # A line that was added by hand may have any of the delimiters.
        cells = _cells(line, next((found for found in delimiter + _DELIMITERS if found in line), delimiter))
        filled = [cell for cell in cells if cell]
        is_comment = line.startswith(("# ", "sep=")) and not (columns and len(filled) > 1)
        # Lists that were pasted together repeat their header.
        is_header = len(filled) == 3 and _VERSION.fullmatch(filled[2])
        if filled and not (is_comment or is_header):
            yield number, [cells[column] for column in columns if column < len(cells)] if columns else filled


def _whole_rows(lines: list[str], index: int) -> Iterator[tuple[int, str]]:
    """A spreadsheet quotes a cell that holds line breaks, and its row then takes several lines."""
    while index < len(lines):
        last = index
        if lines[index].count('"') % 2:
            later = range(index + 1, min(index + _MOST_LINES_IN_CELL, len(lines)))
            last = next((number for number in later if lines[number].count('"') % 2), index)
        if last > index and not _OPEN_CELL.search(lines[index]):
            last = index
        yield index + 1, " ".join(lines[index : last + 1])
        index = last + 1


def _find_header(lines: list[str], name: str) -> tuple[int, str, list[int]]:
    """The index of the line after it, its delimiter, and the columns of the written form and the reading."""
    for index, line in enumerate(lines[:20]):
        if (version := _VERSION.search(line)) and int(version[1]) > FORMAT_VERSION:
            raise InputError("{name} was saved by a newer version of Hwamei. Update Hwamei to use it.", name=name)
        for delimiter in _DELIMITERS:
            titles = [cell.lower() for cell in _cells(line[:500], delimiter)]
            if all(title in titles for title in _HEADER):
                return index + 1, delimiter, [titles.index(title) for title in _HEADER]
    return 0, max(_DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines[:200])), []


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = [_tidy(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return [line]
    return [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]
