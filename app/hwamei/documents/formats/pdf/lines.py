"""Gathers the characters that PDFium finds on a page into lines, and notes where its drawings are."""

import contextlib
import ctypes
import functools
import itertools
import math
import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterator

import pypdfium2
from pypdfium2 import raw

from hwamei.documents.formats.paragraphs import is_note_mark, superscript_text
from hwamei.documents.formats.pdf.floats import CAPTION
from hwamei.documents.formats.pdf.forms import Field, filled_fields
from hwamei.documents.formats.pdf.glyphs import Glyph, continues, mended, merged, written
from hwamei.documents.formats.pdf.layout import Box, Line, Page, usual_size
from hwamei.documents.formats.symbol_fonts import PRIVATE_CHARACTER, as_unicode
from hwamei.text.english.lexicon import look_up
from hwamei.text.scripts import HAN, HAN_CHARACTER

_LINE_END_HYPHENS = "\x02\ufffe\xad"
_LOW_MARKS = "，。、．；："
_MISCODED_SIGNS = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")"}
"""What these stand for in the fonts of Advent 3B2, which sets many journals."""
_USUAL_FIELD_SIZE = 10
_ASCENT_EM, _DESCENT_EM = 0.9, 0.15
_MOST_DRAWINGS = 4_000
_RECTANGLE = struct.Struct("4f")
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
_PRIVATE_BULLETS = "\uf0b7\uf0a7"
# Ligatures, and the radicals that some fonts give in place of the characters that look the same.
_COMPATIBILITY_FORMS = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}，。；：、！？（）《》]) (?=[{HAN}，。；：、！？（）《》])")
_BOLD_FONT = re.compile(r"(?i)bold|black|heavy|demi|-medi\b|cmbx|[-.]bd?\b|hei|黑")
_FULL_WIDTH_LATIN = re.compile("[０-９Ａ-Ｚａ-ｚ]{2}")
_SQUEEZED = re.compile("[０-９Ａ-Ｚａ-ｚ．－／＠＿％［］＇]")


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
    has_pictures = raw.FPDFPage_CountObjects(page) > 100 or any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    unreadable_count = sum(character not in _PRIVATE_BULLETS for character in unreadable)
    boxes = dict.fromkeys(_drawings(page)) if any(CAPTION.match(line.text) for line in lines) else {}
    drawings = [characters.upright(*box) for box in list(boxes)[:: len(boxes) // _MOST_DRAWINGS + 1]]
    lines = _with_drop_capitals_joined([line for line in lines if line.text])
    return Page(lines, top, bottom, has_pictures, is_garbled, unreadable_count, drawings)


def _with_drop_capitals_joined(lines: list[Line]) -> list[Line]:
    for capital in [line for line in lines if re.fullmatch(rf"[“‘\"']?[A-ZÀ-Þ{HAN}]", line.text)]:
        beside = [
            line
            for line in lines
            if capital.size > 1.8 * line.size
            and line.width_em > 5
            and line.is_beside(capital)
            and -1 < (line.left - capital.right) / line.size < 1.5
        ]
        if beside:
            first = min(beside, key=lambda line: line.top)
            first.text = capital.text + " " * _is_a_word(capital.text[-1], first.text) + first.text
            for line in beside:
                line.left = capital.left
            lines.remove(capital)
    return lines


def _is_a_word(capital: str, rest: str) -> bool:
    """Tells whether a drop capital is a whole word, as in "A man" and "I am" but not in "About" or "It"."""
    word = re.match(r"[a-z]+", rest.lower())
    if capital not in "AI" or not word or not look_up(word[0]):
        return False
    if re.match(r"(?i)(?:bout|cross|gain|part from|round|long the|head of|side from)\b", rest):
        return capital == "I"
    is_short = len(word[0]) < 4 and word[0] not in ("man", "new", "few", "boy", "day")
    return not (is_short and look_up(capital.lower() + word[0]))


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


def _drawings(page: pypdfium2.PdfPage) -> Iterator[Box]:
    """Yields the left, bottom, right and top of each picture and stroke, short of those that fill the page."""
    largest_area = 0.7 * page.get_width() * page.get_height()
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    unmoved = pypdfium2.PdfMatrix()
    waiting = [(raw.FPDFPage_GetObject(page.raw, index), unmoved) for index in range(raw.FPDFPage_CountObjects(page))]
    while waiting:
        each, matrix = waiting.pop()
        kind = raw.FPDFPageObj_GetType(each)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(each, *edges):
            continue
        box = left.value, bottom.value, right.value, top.value
        box = box if matrix is unmoved else matrix.on_rect(*box)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(each, own)
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix)
            parts = range(raw.FPDFFormObj_CountObjects(each))
            waiting += [(raw.FPDFFormObj_GetObject(each, index), matrix) for index in parts]
        elif (box[2] - box[0]) * (box[3] - box[1]) < largest_area:
            # Coarsely, so that the many dots of a plot count as few.
            yield box[0] // 3 * 3, box[1] // 3 * 3, box[2] // 3 * 3 + 3, box[3] // 3 * 3 + 3


class _Characters:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._handle = text_page.raw
        self._name = ctypes.create_string_buffer(128)
        self._count: int = text_page.count_chars()
        angles = Counter(self._angle_deg(number) for number in range(0, self._count, self._count // 100 + 1))
        self._page_angle_deg = max((0, 90, 180, 270), key=angles.__getitem__)
        self._flow_angle_deg = 90 if self._page_angle_deg == 0 and self._is_vertical() else self._page_angle_deg
        self._is_squeezed = self._flow_angle_deg == 0 and self._has_squeezed_latin(text_page)

    def upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Returns a box's left, top, right and bottom, on the page turned so that its text runs to the right."""
        if self._flow_angle_deg == 0:
            return left, -top, right, -bottom
        if self._flow_angle_deg == 90:
            return -top, -right, -bottom, -left
        return (-right, bottom, -left, top) if self._flow_angle_deg == 180 else (bottom, left, top, right)

    def runs(self, fields: list[Field]) -> list[list[Glyph]]:
        """Returns each unbroken run of glyphs in the order of drawing. Those that run another way come last."""
        upright: list[list[Glyph]] = []
        askew: list[list[Glyph]] = []
        run: list[Glyph] = []
        is_askew = False
        for glyph in self._glyphs(fields):
            if not run or is_askew or not continues(run, glyph):
                was_askew, is_askew = is_askew, self._angle_deg(glyph.number) != self._page_angle_deg
                if not (was_askew and is_askew and _are_close(run[-1], glyph)):
                    run = []
                    (askew if is_askew else upright).append(run)
            run.append(glyph)
        upright = merged(upright)
        return [*map(_respaced if self._is_squeezed else mended, upright), *askew]

    def line(self, glyphs: list[Glyph]) -> Line:
        samples = sorted(glyphs[:: len(glyphs) // 5 + 1], key=self._size)
        typical = samples[2 * len(samples) // 3]
        size = self._size(typical)
        if size < self._size(glyphs[0]) < 1.4 * size and written(glyphs).isupper():
            typical, size = glyphs[0], self._size(glyphs[0])  # Small capitals.
        text, raised_above = "", typical.bottom - 0.25 * size
        raised = [glyph for glyph in glyphs if glyph.bottom < raised_above and self._size(glyph) < 0.87 * size]
        for is_raised, span in itertools.groupby(glyphs, set(raised).__contains__) if raised else [(False, glyphs)]:
            part = written(list(span))
            if is_raised and text:
                part = "" if is_note_mark(text[-20:], part) else superscript_text(text[-20:], part.lstrip())
            text += f"{part} " if is_raised and not text else part
        # Where a wide character is two code units, PDFium lists both.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _COMPATIBILITY_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), " ".join(text.split()))
        if len(_SPACE_IN_CHINESE.findall(text)) > max(2, len(text) / 4):
            text = _SPACE_IN_CHINESE.sub("", text)  # Spaced out to fill the line.
        is_upright = self._angle_deg(typical.number) == self._page_angle_deg
        if not is_upright:
            _, _, _, lefts, tops, rights, bottoms = zip(*glyphs, strict=True)
            return Line(text, min(lefts), min(tops), max(rights), max(bottoms), size, is_upright)
        letters = [glyph.number for glyph in glyphs if glyph.character.isalpha()] or [typical.number]
        names = {self._font_name(number): number for number in (*letters[:: len(letters) // 3 + 1], letters[-1])}
        is_bold = all(
            _BOLD_FONT.search(name) or 650 <= raw.FPDFText_GetFontWeight(self._handle, number) <= 1000
            for name, number in names.items()
        )
        font = next(iter(names)) if len(names) == 1 else ""
        left, right = glyphs[0].left, max(glyph.right for glyph in glyphs[-3:])
        top, bottom = typical.top, typical.bottom
        if typical.height > 1.6 * size and self._flow_angle_deg == 0:
            # Some fonts claim far more height than their letters take.
            baseline = -self._baseline(typical.number)
            top, bottom = baseline - _ASCENT_EM * size, baseline + _DESCENT_EM * size
        return Line(text, left, top, right, bottom, size, is_upright, font, is_bold, glyphs[0] in raised)

    def _glyphs(self, fields: list[Field]) -> Iterator[Glyph]:
        """Yields the glyphs in the order of drawing, without the blanks that `fields` fill."""
        box, space = raw.FS_RECTF(), ""
        # This loop is most of the time that a PDF takes to open.
        handle, pointer, is_level = self._handle, ctypes.pointer(box), self._flow_angle_deg == 0
        for number in range(self._count):
            code = raw.FPDFText_GetUnicode(handle, number)
            character = chr(code) if code < 0x110000 else "\ufffd"
            if character.isspace():
                space = " "
                continue
            raw.FPDFText_GetLooseCharBox(handle, number, pointer)
            if character == "_" and any(_is_inside(box, field) for field in fields):
                continue
            if code >= 0xE000 and PRIVATE_CHARACTER.match(character):
                character = as_unicode(character, self._font_name(number))
            elif character in _MISCODED_SIGNS and self._font_name(number).startswith("Adv"):
                character = _MISCODED_SIGNS[character]
            if self._is_squeezed or (character in _LOW_MARKS and is_level):
                self._correct_box(number, character, box)
            character = "-" if character in _LINE_END_HYPHENS else character
            left, top, right, bottom = _RECTANGLE.unpack(box)
            edges = (left, -top, right, -bottom) if is_level else self.upright(left, bottom, right, top)
            yield tuple.__new__(Glyph, (character, space, number, *edges))
            space = ""

    def _has_squeezed_latin(self, text_page: pypdfium2.PdfTextPage) -> bool:
        """Tells whether Latin letters are coded as full-width ones but set close, as in many Chinese journals."""
        one, two = raw.FS_RECTF(), raw.FS_RECTF()
        overlaps = []
        for pair in itertools.islice(_FULL_WIDTH_LATIN.finditer(text_page.get_text_range()), 20):
            number = raw.FPDFText_GetCharIndexFromTextIndex(self._handle, pair.start())
            raw.FPDFText_GetLooseCharBox(self._handle, number, one)
            raw.FPDFText_GetLooseCharBox(self._handle, number + 1, two)
            overlaps.append(abs(two.left - one.left) < 0.8 * (one.right - one.left))
        return sum(overlaps) > len(overlaps) / 2

    def _correct_box(self, number: int, character: str, box: raw.FS_RECTF) -> None:
        """Gives a wide glyph the height of its line, and a squeezed one the width of its ink, where fonts mislead."""
        em = self._stated_size(number)
        if character >= "\u2e80" and (self._is_squeezed or box.top - box.bottom < 0.7 * em):
            baseline = self._baseline(number)
            box.top, box.bottom = baseline + _ASCENT_EM * em, baseline - _DESCENT_EM * em
        if self._is_squeezed and _SQUEEZED.match(character):
            left, right, unused = ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharBox(self._handle, number, left, right, unused, unused)
            box.left, box.right = left.value - 0.05 * em, right.value + 0.05 * em

    def _baseline(self, number: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, number, x, y)
        return y.value

    def _font_name(self, number: int) -> str:
        raw.FPDFText_GetFontInfo(self._handle, number, self._name, len(self._name), None)
        return _plain_font_name(self._name.value)

    def _is_vertical(self) -> bool:
        """Tells whether Chinese is set from top to bottom, with upright characters each under the one before."""
        boxes = []
        for number in range(max(self._count // 2 - 100, 0), min(self._count // 2 + 100, self._count)):
            if 0x2E80 < raw.FPDFText_GetUnicode(self._handle, number) <= 0xFFEF:
                boxes.append(raw.FS_RECTF())
                raw.FPDFText_GetLooseCharBox(self._handle, number, boxes[-1])
        steps_down = sum(last.top - box.top > 3 * abs(last.left - box.left) for last, box in itertools.pairwise(boxes))
        return steps_down > max(10, 0.7 * len(boxes))

    def _size(self, glyph: Glyph) -> float:
        size = self._stated_size(glyph.number)
        # A bitmap font states no useful size.
        return size if glyph.height / 3 < size < math.inf else max(glyph.height, 1)

    def _stated_size(self, number: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, number, matrix)
        return float(raw.FPDFText_GetFontSize(self._handle, number)) * math.hypot(matrix.c, matrix.d)

    def _angle_deg(self, number: int) -> int:
        """Returns the baseline's clockwise angle. PDFium's own would count the slant of italics."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, number, matrix)
        angle_deg = math.degrees(math.atan2(-matrix.b, matrix.a))
        return round(angle_deg / 10) * 10 % 360 if math.isfinite(angle_deg) else 0


@functools.lru_cache
def _plain_font_name(name: bytes) -> str:
    """Returns a font's name without the tag of a subset. Chinese names are in GBK."""
    return re.sub(r"\A[A-Z]{6}\+", "", name.decode("gbk", "replace"))


def _is_inside(box: raw.FS_RECTF, field: Field) -> bool:
    left, bottom, right, top = field.box
    return bool(box.right > left and box.left < right and bottom < (box.bottom + box.top) / 2 < top)


def _are_close(last: Glyph, glyph: Glyph) -> bool:
    extent = max(last.height, last.right - last.left, glyph.height, glyph.right - glyph.left)
    return math.hypot(glyph.left - last.left, glyph.top - last.top) < 4 * extent


def _respaced(run: list[Glyph]) -> list[Glyph]:
    """Writes squeezed full-width Latin as plain Latin. Such a page has no spaces, so they are told by the gaps."""
    run = sorted(run, key=lambda glyph: glyph.middle)
    spaced: list[Glyph] = []
    for glyph in run:
        last = spaced[-1] if spaced else glyph
        is_chinese_stop = glyph.character == "．" and not last.character.isascii()
        is_latin = _SQUEEZED.match(glyph.character) and not is_chinese_stop
        character = unicodedata.normalize("NFKC", glyph.character) if is_latin else glyph.character
        pair = last.character + character
        narrowest_em = (
            0.14
            if re.fullmatch(r"[A-Za-z]{2}|\.[A-Z]", pair)
            else 0.3
            if re.fullmatch(r"(?!\.)[!-~]{2}", pair)
            else 0.6
        )
        is_apart = glyph.left - last.right > narrowest_em * glyph.height
        spaced.append(glyph._replace(character=character, space=" " * is_apart))
    return spaced
