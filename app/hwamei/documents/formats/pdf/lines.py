"""Gathers the characters that PDFium finds on a page into lines. Lengths are in points, and y grows downwards."""

import contextlib
import ctypes
import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from hwamei.documents.formats.paragraphs import is_note_mark, superscript_text
from hwamei.documents.formats.pdf.forms import Field, filled_fields
from hwamei.documents.formats.symbol_fonts import PRIVATE_CHARACTER, as_unicode
from hwamei.text.scripts import HAN, HAN_CHARACTER

_LINE_END_HYPHENS = "\x02\ufffe\xad"
_USUAL_FIELD_SIZE = 10
_WIDEST_SPACE_EM = 0.85
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
_PRIVATE_BULLETS = "\uf0b7\uf0a7"
# Ligatures, and the radicals that some fonts give in place of the characters that look the same.
_COMPATIBILITY_FORMS = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}，。；：、！？（）《》]) (?=[{HAN}，。；：、！？（）《》])")


@dataclass(eq=False)
class Line:
    """A line of text and its box. Until the page is put in order, a wide gap ends a line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    """Of the font."""
    is_upright: bool = True
    """Whether it runs the way that most of the page does."""
    column: tuple[float, float] = (0, 0)
    """The left and right edges of the text around it."""
    is_row: bool = False
    """Whether it was joined across a gap as wide as a table's."""

    def is_beside(self, other: "Line") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.5 * min(self.bottom - self.top, other.bottom - other.top)


@dataclass
class Page:
    lines: list[Line]
    top: float
    bottom: float
    has_pictures: bool
    is_garbled: bool
    unreadable_count: int


class _Glyph(NamedTuple):
    text: str
    """With the space that precedes it."""
    number: int
    left: float
    top: float
    right: float
    bottom: float


def read_page(page: pypdfium2.PdfPage) -> Page:
    with contextlib.closing(page.get_textpage()) as text_page:
        characters = _Characters(text_page)
        is_chinese = raw.FPDFPage_GetAnnotCount(page) and HAN_CHARACTER.search(text_page.get_text_range())
        fields = list(filled_fields(page, "（已选）" if is_chinese else "(checked)"))
        lines = [characters.line(glyphs) for glyphs in characters.runs(fields)]
    size = usual_size(lines) if lines else _USUAL_FIELD_SIZE
    for field in fields:
        _insert_field(lines, Line(field.text, *characters.upright(*field.box), size))
    text = "".join(line.text for line in lines)
    unreadable = _UNREADABLE.findall(text)
    is_garbled = len(unreadable) > 0.3 * len(text) > 3
    for line in lines:
        line.text = _UNREADABLE.sub(lambda found: "•" if found[0] in _PRIVATE_BULLETS else " ", line.text).strip()
    _, top, _, bottom = characters.upright(*page.get_bbox())
    has_pictures = any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])) or raw.FPDFPage_CountObjects(page) > 100
    unreadable_count = sum(character not in _PRIVATE_BULLETS for character in unreadable)
    return Page([line for line in lines if line.text], top, bottom, has_pictures, is_garbled, unreadable_count)


def _insert_field(lines: list[Line], field: Line) -> None:
    """Puts a form's value where it would have been drawn: after its label, or else by the text beside or above it."""
    beside = [line for line in lines if line.is_beside(field)]
    if on_left := [line for line in beside if line.left < field.left]:
        label = min(on_left, key=lambda line: (round(abs(line.top - field.top) / line.size), -line.left))
        field.top, field.bottom, index = label.top, label.bottom, lines.index(label) + 1
    elif beside:
        label = min(beside, key=lambda line: line.left)
        field.top, field.bottom, index = label.top, label.bottom, lines.index(label)
    else:
        above = [line for line in lines if line.top < field.top]
        nearest = min(above, key=lambda line: math.hypot(line.left - field.left, line.top - field.top), default=None)
        field.bottom, index = field.top + field.size, lines.index(nearest) + 1 if nearest else 0
    lines.insert(index, field)


def usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1)


class _Characters:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._handle = text_page.raw
        self._count: int = text_page.count_chars()
        angles = Counter(self._angle_deg(number) for number in range(0, self._count, self._count // 100 + 1))
        self._page_angle_deg = max((0, 90, 180, 270), key=angles.__getitem__)
        self._flow_angle_deg = 90 if self._page_angle_deg == 0 and self._is_vertical() else self._page_angle_deg

    def upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """Returns a box's left, top, right and bottom, on the page turned so that its text runs to the right."""
        if self._flow_angle_deg == 0:
            return left, -top, right, -bottom
        if self._flow_angle_deg == 90:
            return -top, -right, -bottom, -left
        return (-right, bottom, -left, top) if self._flow_angle_deg == 180 else (bottom, left, top, right)

    def runs(self, fields: list[Field]) -> Iterator[list[_Glyph]]:
        """Yields each unbroken run of glyphs in the order of drawing, without the blanks that `fields` fill."""
        run: list[_Glyph] = []
        box, space, is_askew = raw.FS_RECTF(), "", False
        for number in range(self._count):
            code = raw.FPDFText_GetUnicode(self._handle, number)
            character = chr(code) if code < 0x110000 else "\ufffd"
            if character.isspace():
                space = " "
                continue
            raw.FPDFText_GetLooseCharBox(self._handle, number, box)
            if character == "_" and any(_is_inside(box, field) for field in fields):
                continue
            if PRIVATE_CHARACTER.match(character):
                character = as_unicode(character, self._font_name(number))
            character = "-" if character in _LINE_END_HYPHENS else character
            glyph = _Glyph(space + character, number, *self.upright(box.left, box.bottom, box.right, box.top))
            if not run or is_askew or not _continues(run[-1], glyph):
                was_askew, is_askew = is_askew, self._angle_deg(number) != self._page_angle_deg
                if run and not (was_askew and is_askew):
                    yield run
                    run = []
            run.append(glyph)
            space = ""
        if run:
            yield run

    def line(self, glyphs: list[_Glyph]) -> Line:
        samples = sorted(glyphs[:: len(glyphs) // 5 + 1], key=self._size)
        typical = samples[len(samples) // 2]
        size = self._size(typical)
        text = ""
        for is_raised, span in itertools.groupby(glyphs, lambda glyph: self._is_raised(glyph, typical, size)):
            written = "".join(glyph.text for glyph in span)
            if is_raised and text:
                written = "" if is_note_mark(text[-20:], written) else superscript_text(text[-20:], written.lstrip())
            text += f"{written} " if is_raised and not text else written
        # Where a wide character is two code units, PDFium lists both.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _COMPATIBILITY_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), " ".join(text.split()))
        if len(_SPACE_IN_CHINESE.findall(text)) > max(2, len(text) / 4):
            text = _SPACE_IN_CHINESE.sub("", text)  # Spaced out to fill the line.
        is_upright = self._angle_deg(typical.number) == self._page_angle_deg
        return Line(text, glyphs[0].left, typical.top, glyphs[-1].right, typical.bottom, size, is_upright)

    def _font_name(self, number: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, number, name, len(name), None)
        return name.value.decode("latin-1")

    def _is_vertical(self) -> bool:
        """Tells whether Chinese is set from top to bottom, with upright characters each under the one before."""
        boxes = []
        for number in range(max(self._count // 2 - 100, 0), min(self._count // 2 + 100, self._count)):
            if 0x2E80 < raw.FPDFText_GetUnicode(self._handle, number) <= 0xFFEF:
                boxes.append(raw.FS_RECTF())
                raw.FPDFText_GetLooseCharBox(self._handle, number, boxes[-1])
        steps_down = sum(last.top - box.top > 3 * abs(last.left - box.left) for last, box in itertools.pairwise(boxes))
        return steps_down > max(10, 0.7 * len(boxes))

    def _is_raised(self, glyph: _Glyph, typical: _Glyph, size: float) -> bool:
        return glyph.bottom < typical.bottom - 0.25 * size and self._size(glyph) < 0.87 * size

    def _size(self, glyph: _Glyph) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, glyph.number, matrix)
        size: float = raw.FPDFText_GetFontSize(self._handle, glyph.number) * math.hypot(matrix.c, matrix.d)
        # A bitmap font states no useful size.
        height = glyph.bottom - glyph.top
        return size if height / 3 < size < math.inf else max(height, 1)

    def _angle_deg(self, number: int) -> int:
        """Returns the baseline's clockwise angle. PDFium's own would count the slant of italics."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, number, matrix)
        angle_deg = math.degrees(math.atan2(-matrix.b, matrix.a))
        return round(angle_deg / 10) * 10 % 360 if math.isfinite(angle_deg) else 0


def _is_inside(box: raw.FS_RECTF, field: Field) -> bool:
    left, bottom, right, top = field.box
    return bool(box.right > left and box.left < right and bottom < (box.bottom + box.top) / 2 < top)


def _continues(last: _Glyph, glyph: _Glyph) -> bool:
    height = max(last.bottom - last.top, glyph.bottom - glyph.top)
    is_level = min(last.bottom, glyph.bottom) - max(last.top, glyph.top) > 0.25 * height or not height
    return is_level and last.left - height < glyph.left < last.right + _WIDEST_SPACE_EM * height / 1.15
