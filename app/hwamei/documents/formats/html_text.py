"""Extracts the words that a browser would show of a web page or a book's page, less notes and their marks."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hwamei.documents.formats.formulas import mathml_tex, one_line_formula
from hwamei.documents.formats.paragraphs import (
    BRACKETED_NOTE_LABEL,
    MAX_DEPTH,
    NOTE_LABEL,
    Paragraphs,
    check_tag_count,
    is_note_mark,
    is_typed_fraction,
    list_numeral,
    numerator,
    subscript_text,
    superscript_text,
    table_row,
    too_deep,
)
from hwamei.documents.formats.source import SourceFile
from hwamei.documents.formats.styling import Styling, symbol_font
from hwamei.documents.formats.symbol_fonts import PRIVATE_CHARACTER, as_unicode
from hwamei.text.scripts import HAN, joined_lines, word_set

MAX_TAGS = 1_000_000

_VOID = word_set("area base br col embed hr img input link meta param source track wbr")
_BLOCKS = word_set(
    """p div h1 h2 h3 h4 h5 h6 li dl dt dd tr td th blockquote section article aside header footer figure figcaption
    caption pre hr body table ul ol main nav address center details summary fieldset legend form hgroup"""
)
_PLAIN_TAGS = word_set("p div span b i em strong u font small big blockquote section")
_NESTING_TAG = re.compile(r"<(/?)(div|section|article|blockquote|ul|ol|dl|table|center)\b", re.I)
_SELF_CLOSED = re.compile(r"""<([A-Za-z][\w:.-]*+)((?:"[^"<]*+"|'[^'<]*+'|/(?!>)|[^<>/])*+)/>""")
_CDATA_OR_DOCTYPE = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*>|\Z)", re.S)
_NOTE_ROLE = re.compile(r"\b(?:foot|end|rear)notes?\b(?!-)")
_NOTE_CLASSES = word_set("footnote footnotes endnote endnotes duokan-footnote-content fnote references")
_SILENT_ROLE = re.compile(r"\b(?:pagebreak|noteref|backlink|page-list|landmarks)\b")
_SILENT_CLASSES = word_set("pagenum pageno noteref footnote-ref fnanchor headerlink mw-editsection")
_LEADING_LABEL = re.compile(rf"\s*(?:{BRACKETED_NOTE_LABEL}|{NOTE_LABEL})")
_LINK_SIGNS = ("#", "¶", "§", "🔗", "↩", "↩\ufe0e", "↑")
_LINE_END_AT_READING = re.compile(rf"(?:(?<=\]\])|(?<=[{HAN}，。！？]))[ \t]*+\n[ \t\n]*+(?=\[\[|[{HAN}，。！？])")
_LINE_BREAK = "\u2028"


def parse_html(markup: str, is_xml: bool) -> LexborHTMLParser:
    """Parses HTML or XHTML as a browser would, since many books are not well formed. No DTD is expanded."""
    check_tag_count(markup.count("<"), MAX_TAGS)
    # The parser's time grows with the square of the depth, so what is plainly too deep does not get there.
    depths: Counter[str] = Counter()
    for closes, name in _NESTING_TAG.findall(markup):
        depths[name.lower()] = max(depths[name.lower()] + (-1 if closes else 1), 0)
        if depths[name.lower()] > 25 * MAX_DEPTH:
            raise too_deep()
    if is_xml:
        markup = _CDATA_OR_DOCTYPE.sub(lambda found: html.escape(found[1] or "", quote=False), markup)
    if is_xml and "/>" in markup:
        markup = _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1] in _VOID else f"<{tag[1]}{tag[2]}></{tag[1]}>", markup)
    return LexborHTMLParser(markup)


def attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


class HtmlText:
    """Adds pages to `paragraphs`. It remembers their note marks, whose notes may be on a later page."""

    def __init__(self, paragraphs: Paragraphs) -> None:
        self._note_count = self._struck_count = self.unreadable_count = 0
        self._paragraphs = paragraphs
        self._labels_by_note: dict[str, str] = {}
        self._styling = Styling()
        self._plain_classes: dict[tuple[str | None, str | None], bool] = {}
        self._font = ""
        self._anchors: dict[str, int] = {}
        self._parts: list[str] = []
        self._recent = ""
        self._list_mark = ""
        self._is_in_row = False
        self._heading_level: int | None = None

    def add(self, root: LexborNode, styling: Styling) -> dict[str, int]:
        """Adds a page's text, and returns for each id the start of the paragraph that it lies in or before."""
        if styling != self._styling:
            self._plain_classes.clear()
        self._anchors, self._styling = {}, styling
        self._visit(root, 0)
        self._end_paragraph()
        return self._anchors

    def report_omissions(self, source: SourceFile) -> None:
        source.report_notes(self._note_count + self._paragraphs.note_count)
        source.report_struck_text(self._struck_count)
        source.report_unreadable_symbols(self.unreadable_count)

    def _visit(self, node: LexborNode, depth: int, list_mark: str = "") -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        name, attributes = (node.tag or "").rpartition(":")[2], node.attributes
        if name in _BLOCKS:
            self._end_paragraph()
        if anchor := attributes.get("id") or attributes.get("name"):
            self._anchors.setdefault(anchor, self._paragraphs.next_start)
        if depth and self._is_silent(node, name):
            return
        if depth and self._styling.strikes(node):
            self._struck_count += bool(node.text().strip())
            return
        outer_font, self._font = self._font, symbol_font(node, self._font)
        self._list_mark = list_mark or self._list_mark
        if name == "br":
            self._write(_LINE_BREAK)
        elif name == "img":
            # A picture whose description is one character stands for it: an initial, or a rare Chinese character.
            described = attribute(node, "alt").strip()
            self._write(
                described if len(described) == 1 and described.isalpha() and described not in "图圖注註" else ""
            )
        elif name == "sup" and _is_numerator(node):
            self._write(numerator(self._recent, node.text()))
        elif name == "sub":
            self._write(
                subscript_text(self._recent, self._shown_text(node, depth), node.next.text() if node.next else "")
            )
        elif name == "sup":
            self._write(
                superscript_text(self._recent, self._shown_text(node, depth))
                + " " * (not self._recent.strip() and _precedes_word(node))
            )
        elif name == "math":
            self._write(one_line_formula(mathml_tex(node, depth)))
        elif name == "input":
            is_text = attribute(node, "type").lower() in ("", "text", "number", "date", "time", "email", "tel", "url")
            self._write(f" {attribute(node, 'value')} " if is_text else "")
        elif name == "select":
            self._write(f" {table_row(option.text() for option in node.css('option[selected]'))} ")
        elif name == "pre":
            self._write(node.text().replace("\n", _LINE_BREAK))
        elif name == "tr" and _is_data_row(node):
            self._write(table_row([self._cell_text(cell, depth) for cell in node.iter()]))
        else:
            if re.fullmatch("h[1-6]", name):
                self._heading_level = int(name[1])
            self._visit_children(node, depth)
        if name in _BLOCKS:
            self._end_paragraph()
            self._heading_level = None
        self._font = outer_font
        if list_mark:
            self._list_mark = ""

    def _visit_children(self, node: LexborNode, depth: int) -> None:
        marks = _list_marks(node) if node.tag == "ol" else None
        for child in node.iter(include_text=True):
            if (text := child.text_content) is not None:
                if self._parts or not text.isspace():
                    text, count = PRIVATE_CHARACTER.subn(" ", as_unicode(text, self._font) if self._font else text)
                    self.unreadable_count += count
                    self._write(text.replace(_LINE_BREAK, "\n"))
            elif (tag := child.tag) in _PLAIN_TAGS and depth < MAX_DEPTH and self._is_plain(child, tag):
                if tag not in _BLOCKS:
                    self._visit_children(child, depth + 1)
                elif not self._added_whole(child):
                    self._end_paragraph()
                    self._visit_children(child, depth + 1)
                    self._end_paragraph()
                    self._heading_level = None
            elif child.is_element_node:
                self._visit(child, depth + 1, next(marks, "") if marks and tag == "li" else "")

    def _added_whole(self, block: LexborNode) -> bool:
        """Adds a block that is one line of text and nothing else, in one step. Returns False for any other."""
        if self._parts or self._is_in_row or self._list_mark or self._font or self._heading_level:
            return False
        only = block.first_child
        text = only.text_content if only is not None and only.next is None else None
        if text is None or not (line := text.strip().replace("\u3000", " ")).isprintable():
            return False
        self._paragraphs.add(" ".join(line.split()))
        return True

    def _is_plain(self, node: LexborNode, tag: str | None) -> bool:
        """Tells whether an element only holds text to read. Nearly all of a novel's do, and skip the other checks."""
        attributes = node.attributes
        if len(attributes) > ("class" in attributes):
            return False
        if (is_plain := self._plain_classes.get(key := (tag, attributes.get("class")))) is None:
            is_special = set((key[1] or "").lower().split()) & (_NOTE_CLASSES | _SILENT_CLASSES)
            is_plain = not (is_special or self._styling.hides(node) or self._styling.strikes(node))
            self._plain_classes[key] = is_plain
        return is_plain and not (self._labels_by_note and tag in _BLOCKS and self._is_target_of_mark(node))

    def _shown_text(self, node: LexborNode, depth: int) -> str:
        """Returns the text inside an inline element without writing it."""
        parts, recent, self._parts = self._parts, self._recent, [""]
        self._visit_children(node, depth)
        text, self._parts, self._recent = "".join(self._parts), parts, recent
        return text

    def _is_silent(self, node: LexborNode, name: str) -> bool:
        if name not in ("a", "sup") and not (node.attributes or self._labels_by_note):
            return False
        role = f"{attribute(node, 'epub:type')} {attribute(node, 'role')}"
        classes = set(attribute(node, "class").lower().split())
        if name == "a" and attribute(node, "href") and node.text().strip() in _LINK_SIGNS:
            return True
        if name in ("a", "sup") and self._is_note_mark(node, "noteref" in role):
            return True
        is_called_note = _NOTE_ROLE.search(role) or (
            name in _BLOCKS and classes & _NOTE_CLASSES and self._labels_by_note
        )
        if is_called_note or (name in ("p", "li", "aside", "div") and self._is_target_of_mark(node)):
            self._note_count += len(node.css("li")) or 1
            return True
        # An unclosed page marker may have swallowed the text that follows it.
        is_marker = (_SILENT_ROLE.search(role) or classes & _SILENT_CLASSES) and (
            name == "nav" or len(node.text()) < 40
        )
        return bool(is_marker) or self._styling.hides(node)

    def _is_note_mark(self, node: LexborNode, is_declared: bool) -> bool:
        link = node if node.tag == "a" else node.css_first("a[href]")
        target = unquote(attribute(link, "href").partition("#")[2]) if link else ""
        label = node.text().strip()
        if not self._recent.strip() or (node.tag == "a" and not target):
            return False
        is_bracketed = re.fullmatch(BRACKETED_NOTE_LABEL, label) is not None
        is_label = is_bracketed or re.fullmatch(NOTE_LABEL, label) is not None
        if node.tag == "sup" and _is_numerator(node):
            return False
        if node.css_first("sup"):
            is_mark = is_label if target else is_note_mark(self._recent, label)
        else:
            # On the line, a number may be part of the sentence: see [4], 第3章, equation (2).
            after_stop = re.search(r"(?:[^0-9][.!?。！？][\"'”’)」]? ?|[A-Za-z]{3},?)\Z", self._recent) is not None
            is_attached = (is_bracketed or not label.isdecimal()) and not re.search(r"[\s见見式图圖表]\Z", self._recent)
            is_mark = is_label and (after_stop or is_attached)
        if (is_mark or is_declared) and target:
            self._labels_by_note[target] = _bare(label)
        elif is_mark:
            self._paragraphs.await_note(label)
        return is_mark or is_declared

    def _is_target_of_mark(self, node: LexborNode) -> bool:
        """Tells whether an element is an undeclared note: a mark points at it, and it opens with the same label."""
        if not self._labels_by_note:
            return False
        first: LexborNode | None = node
        for _ in range(4):
            if first is None:
                break
            attributes = first.attributes
            label = self._labels_by_note.get(attributes.get("id") or attributes.get("name") or "")
            # A search finds the element itself too.
            if label is not None and all(
                part.mem_id == node.mem_id for part in node.css("h1, h2, h3, h4, h5, h6, p ~ p")
            ):
                opening = _LEADING_LABEL.match(node.text())
                return node.tag in ("li", "aside") or (opening is not None and _bare(opening[0]) == label)
            first = next(first.iter(), None)
        return False

    def _cell_text(self, cell: LexborNode, depth: int) -> str:
        self._is_in_row = True
        self._visit(cell, depth + 1)
        self._is_in_row = False
        return self._take_text().replace("\n", " ")

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._recent = (self._recent + text)[-20:]

    def _take_text(self) -> str:
        text = "".join(self._parts).replace("\xad", "")
        self._parts, self._recent = [], ""
        if "\n" not in text and _LINE_BREAK not in text:
            return " ".join(text.split())
        text = _LINE_END_AT_READING.sub("", text) if "[[" in text else text
        return "\n".join(filter(None, (joined_lines(line.split("\n")) for line in text.split(_LINE_BREAK))))

    def _end_paragraph(self) -> None:
        if self._is_in_row:
            self._write(" ")
        elif self._parts and (text := self._take_text()):
            # Some books type the number as well.
            is_typed = self._list_mark and re.match(rf"\(?{re.escape(self._list_mark[:-2])}[.)、．](?![0-9])", text)
            self._paragraphs.add(text if is_typed else self._list_mark + text, self._heading_level)
            self._list_mark = ""


def _list_marks(ordered_list: LexborNode) -> Iterator[str]:
    items = [child for child in ordered_list.iter() if child.tag == "li"]
    step = -1 if "reversed" in ordered_list.attributes else 1
    number = _integer(ordered_list, "start", len(items) if step < 0 else 1)
    if not re.search(r"list-style(?:-type)?\s*:\s*none", attribute(ordered_list, "style")):
        for item in items:
            number = _integer(item, "value", number)
            yield f"{list_numeral(number, attribute(ordered_list, 'type'))}. "
            number += step


def _integer(node: LexborNode, name: str, default: int) -> int:
    written = attribute(node, name).strip()
    return int(written) if re.fullmatch("-?[0-9]{1,9}", written) else default


def _is_data_row(row: LexborNode) -> bool:
    """Tells a row of data from the layout table of an old page, whose cells hold whole articles."""
    return not row.css_first("table, h1, h2, h3, h4, ol, ul, pre, p ~ p, div ~ div, br ~ br")


def _is_numerator(superscript: LexborNode) -> bool:
    lower = (bar := superscript.next) and bar.next
    return bool(
        bar and lower and lower.tag == "sub" and is_typed_fraction(superscript.text(), bar.text(), lower.text())
    )


def _precedes_word(node: LexborNode) -> bool:
    """Tells whether a word follows at once, as it does a verse's number."""
    return node.next is not None and node.next.text()[:1].isalnum()


def _bare(label: str) -> str:
    return re.sub(r"[\s\[\]()（）〔〕【】［］]", "", label)
