"""Reads a Word document with every change accepted. Headers, comments and notes stay unopened."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from hwamei.documents.document import Document
from hwamei.documents.formats.archive import Archive, resolve
from hwamei.documents.formats.docx_styles import Numbering, Styles, first_value, integer, is_on, value
from hwamei.documents.formats.formulas import escaped, omml_tex, one_line_formula
from hwamei.documents.formats.paragraphs import (
    MAX_DEPTH,
    Paragraphs,
    check_tag_count,
    is_note_mark,
    is_typed_fraction,
    numerator,
    subscript_text,
    superscript_text,
    table_row,
    too_deep,
)
from hwamei.documents.formats.pinyin import with_ruby
from hwamei.documents.formats.source import OLD_OFFICE_SIGNATURE, SourceFile
from hwamei.documents.formats.symbol_fonts import PRIVATE_CHARACTER, as_unicode, is_symbol_font
from hwamei.errors import InputError, Message

MAX_TAGS = 4_000_000

_DAMAGED = Message("It is damaged or is not a Word document. Save it again as .docx.")
# A text box is stored twice, the second time as a fallback for old programs.
_UNSEEN = frozenset(("del", "moveFrom", "rt", "Fallback", "pPr", "rPr", "sdtPr", "txbxContent"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_MARKS = ("footnoteReference", "endnoteReference")
_BODY_TEXT_LEVEL = 9


def read(source: SourceFile) -> Document:
    if source.stream.read(len(OLD_OFFICE_SIGNATURE)) == OLD_OFFICE_SIGNATURE:
        raise InputError(
            "It is locked with a password, or is in Word's old format. Save it as .docx, with no password."
        )
    archive = Archive(source.stream, _DAMAGED)
    package = _related(archive, "")
    main = _parse(archive, package.get("officeDocument"))
    if (body := main.find("body")) is None:
        raise InputError(_DAMAGED.template)
    parts = _related(archive, package["officeDocument"])
    styles = Styles(_parse(archive, parts.get("styles")))
    paragraphs = Paragraphs()
    reader = _Body(styles, Numbering(_parse(archive, parts.get("numbering")), styles), paragraphs.await_note)
    for text, heading_level in reader.blocks(body):
        paragraphs.add(text, heading_level)
    source.report_notes(reader.note_count + paragraphs.note_count)
    source.has_listings = reader.has_listings
    source.report_struck_text(reader.struck_count)
    source.report_unreadable_symbols(reader.unreadable_count)
    metadata = _parse(archive, package.get("core-properties"))
    return paragraphs.document(metadata.findtext("title", ""), metadata.findtext("creator", ""))


class _Body:
    def __init__(self, styles: Styles, numbering: Numbering, on_note_mark: Callable[[str], None]) -> None:
        self.has_listings = False
        self._on_note_mark = on_note_mark
        self.note_count = self.struck_count = self.unreadable_count = 0
        self._is_in_struck_text = False
        self._styles = styles
        self._numbering = numbering
        # For each field that is open, whether its instruction is still going on. Only its result is shown.
        self._in_instruction: list[bool] = []

    def blocks(self, container: Element) -> Iterator[tuple[str, int | None]]:
        """Yields each paragraph or table row, with its level if it is a heading."""
        carried = ""
        for block in _find(container, "p", "tr", "altChunk"):
            if block.tag == "altChunk":
                raise InputError("Part of it is embedded in another format. Open it in Word and save it again.")
            if block.tag == "tr":
                yield from self._row(block)
                continue
            text = carried + self._text(block)
            if value(block, "pPr/pStyle") in self._styles.of_listings:
                self.has_listings, carried = True, ""
                continue
            # A paragraph whose end was deleted runs on into the next.
            is_joined = block.find("pPr/rPr/del") is not None or block.find("pPr/rPr/moveFrom") is not None
            carried = text if is_joined else ""
            if not is_joined:
                yield self._paragraph(block, text)
            for box in _find(block, "txbxContent"):
                yield from self.blocks(box)
        yield _tidy(carried), None

    def _row(self, row: Element) -> Iterator[tuple[str, int | None]]:
        if row.find("trPr/del") is not None:
            return
        cells = [[block for block in self.blocks(cell) if block[0]] for cell in _find(row, "tc")]
        if all(len(cell) <= 1 for cell in cells):
            yield table_row(text for cell in cells for text, _ in cell), None
        else:
            yield from (block for cell in cells for block in cell)

    def _paragraph(self, paragraph: Element, text: str) -> tuple[str, int | None]:
        settings = self._styles.settings(paragraph.find("pPr"), "pStyle")
        label, text = self._numbering.next_label(settings, value(paragraph, "pPr/pStyle")), _tidy(text)
        level = integer(stated) if (stated := first_value(settings, "outlineLvl")) else _BODY_TEXT_LEVEL
        return f"{label} {text}".strip() if text else "", level if level < _BODY_TEXT_LEVEL else None

    def _text(self, paragraph: Element) -> str:
        inherited = self._styles.inherited(value(paragraph, "pPr/pStyle"), "rPr")
        runs = [self._run(run, inherited) for run in _find(paragraph, "r", "oMath")]
        groups = itertools.groupby((run for run in runs if run[1]), lambda run: run[0])
        # Equations that follow one another are the lines of a display.
        spans = [(kind, ("\n" * (kind == "formula")).join(text for _, text in group)) for kind, group in groups]
        shown, before = [], ""
        for index, (position, text) in enumerate(spans):
            (_, after), (last_position, last), *_ = (*spans[index + 1 : index + 3], ("", ""), ("", ""))
            if position == "superscript" and last_position == "subscript" and is_typed_fraction(text, after, last):
                text = numerator(before, text)
            elif position == "superscript" and is_note_mark(before, text):
                self._on_note_mark(text)
                text = " " * text.endswith(" ")
            elif position == "superscript":
                text = superscript_text(before, text)
            elif position == "subscript":
                text = subscript_text(before, text, after)
            elif position == "formula":
                text = " " * before[-1:].isdigit() + text + " " * after[:1].isdigit()
            shown.append(text)
            before = (before + text)[-20:]
        return "".join(shown)

    def _run(self, run: Element, inherited: list[Element]) -> tuple[str, str]:
        """Returns whether a run is a superscript, a subscript or a formula, and the text that it shows."""
        if run.tag == "oMath":
            return "formula", one_line_formula(self._tex(run))
        # A run in an equation has two sets of settings.
        settings = [each for own in run.findall("rPr") for each in self._styles.settings(own, "rStyle")] + inherited
        text = "".join(self._characters(run, settings))
        if not text or is_on(settings, "vanish"):
            return "", ""
        is_struck = is_on(settings, "strike") or is_on(settings, "dstrike")
        self.struck_count += is_struck and not self._is_in_struck_text
        self._is_in_struck_text = is_struck
        if is_struck:
            return "", " " * (text != text.strip())
        text, unreadable_count = PRIVATE_CHARACTER.subn(" ", text)
        self.unreadable_count += unreadable_count
        return first_value(settings, "vertAlign").replace("baseline", ""), text

    def _tex(self, element: Element) -> str:
        if element.tag == "r":
            return escaped(self._run(element, [])[1])
        children = (child for child in element if child.tag not in _UNSEEN and not child.tag.endswith("Pr"))
        return omml_tex(element, [(child.tag, self._tex(child)) for child in children])

    def _characters(self, run: Element, settings: list[Element]) -> Iterator[str]:
        for part in _find(run, "t", "ruby", "sym", "symEx", "OLEObject", "fldChar", *_NOTE_MARKS, *_CHARACTERS):
            if part.tag == "fldChar":
                self._follow_field(part.get("fldCharType"))
            elif part.tag in _NOTE_MARKS:
                self.note_count += 1
            elif part.tag == "OLEObject":
                self.unreadable_count += part.get("ProgID", "").startswith("Equation")
            elif True in self._in_instruction[-MAX_DEPTH:]:
                continue
            elif part.tag == "ruby":
                base = "".join(self._run(each, settings)[1] for each in part.iterfind("rubyBase//r"))
                yield with_ruby(base, "".join(each.text or "" for each in part.iterfind("rt//t")))
            elif part.tag.startswith("sym"):
                yield _symbol(part)
            else:
                yield _CHARACTERS.get(part.tag) or _in_fonts((part.text or "").replace("\n", " "), settings)

    def _follow_field(self, event: str | None) -> None:
        if event == "begin":
            self._in_instruction.append(True)
        elif self._in_instruction:
            self._in_instruction[-1:] = [False] if event == "separate" else []


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """Yields the outermost elements with these tags, through links, insertions, content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and child.find("sdtPr/showingPlcHdr") is None:
            yield from _find(child, *tags)


def _symbol(symbol: Element) -> str:
    code, font = symbol.get("char", ""), symbol.get("font", "")
    is_character = re.fullmatch("(?i)(?!0*d[89a-f]..$)[0-9a-f]{2,5}", code)
    return as_unicode(chr(int(code, 16)), font) if is_character else ""


def _in_fonts(text: str, settings: list[Element]) -> str:
    """Translates symbol fonts. A run names one font for ASCII and another for the characters above it."""
    listed = [fonts for each in settings for fonts in each.findall("rFonts")]
    low, high = (
        next((fonts.get(slot, "") for fonts in listed if {slot, f"{slot}Theme"} & fonts.attrib.keys()), "")
        for slot in ("ascii", "hAnsi")
    )
    if not (is_symbol_font(low) or is_symbol_font(high)):
        return text
    return "".join(as_unicode(character, low if character.isascii() else high or low) for character in text)


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _related(archive: Archive, path: str) -> dict[str, str]:
    """Returns the paths of the parts that the part at `path` uses, by their kind."""
    listing = _parse(archive, re.sub(r"([^/]*)\Z", r"_rels/\1.rels", path, count=1))
    return {link.get("Type", "").rpartition("/")[2]: resolve(path, link.get("Target", ""))[0] for link in listing}


def _parse(archive: Archive, path: str | None) -> Element:
    """Parses a part without namespaces, in which alone strict and transitional files differ. A missing one is empty."""
    if path is None or path not in archive:
        return Element("missing")
    content = archive.read(path)
    check_tag_count(content.count(b"<"), MAX_TAGS)
    try:
        level = [root := ElementTree.fromstring(content)]
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(_DAMAGED.template) from error
    local_names = functools.cache(lambda name: name.rpartition("}")[2])
    for _ in range(MAX_DEPTH):
        for element in level:
            element.tag = local_names(element.tag)
            if element.keys():
                element.attrib = {local_names(name): text for name, text in element.items()}
        level = [child for element in level for child in element]
    if level:
        raise too_deep()
    return root
