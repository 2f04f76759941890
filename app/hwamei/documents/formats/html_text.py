"""The words that a browser would show of a web page or a book's page, less note marks and notes."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hwamei.documents.formats.paragraphs import (
    BRACKETED_NOTE_LABEL,
    MAX_DEPTH,
    NOTE_LABEL,
    Paragraphs,
    check_tag_count,
    formula,
    is_note_mark,
    list_numeral,
    raised,
    table_row,
    too_deep,
)
from hwamei.text.scripts import joined_lines, word_set

MAX_TAGS = 1_000_000

_VOID = word_set("area base br col embed hr img input link meta param source track wbr")
_BLOCKS = word_set(
    """p div h1 h2 h3 h4 h5 h6 li dl dt dd tr td th blockquote section article aside header footer figure figcaption
    caption pre hr body table ul ol main nav address center details summary fieldset legend form hgroup"""
)
_UNSEEN = "title, script, style, rt, rp, desc, iframe, noembed, noframes, audio, video, canvas, annotation, select"
_NESTING_TAG = re.compile(r"<(/?)(div|section|article|blockquote|ul|ol|dl|table|center)\b", re.I)
_SELF_CLOSED = re.compile(r"""<([A-Za-z][\w:.-]*+)((?:"[^"<]*+"|'[^'<]*+'|/(?!>)|[^<>/])*+)/>""")
_CDATA_OR_DOCTYPE = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!DOCTYPE[^<>\[]*+\[.*?(?:\]\s*>|\Z)", re.S)
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.I)
_NOTE_ROLE = re.compile(r"\b(?:foot|end|rear)notes?\b(?!-)")
_NOTE_CLASSES = word_set("footnote footnotes endnote endnotes duokan-footnote-content fnote references")
_SILENT_ROLE = re.compile(r"\b(?:pagebreak|noteref|backlink|page-list|landmarks)\b")
_SILENT_CLASSES = word_set("pagenum pageno noteref footnote-ref fnanchor headerlink mw-editsection")
_LEADING_LABEL = re.compile(rf"\s*(?:{BRACKETED_NOTE_LABEL}|{NOTE_LABEL})")
_FORMULA_SIGNS = {"msup": "^", "mfrac": "/"}
_LINK_SIGNS = ("#", "¶", "§", "🔗", "↩", "↩\ufe0e", "↑")
_LINE_BREAK = "\u2028"


def parse_html(markup: str, is_xml: bool) -> LexborHTMLParser:
    """Books too are parsed as browsers parse pages, since many are not well formed. No entity or DTD is expanded."""
    check_tag_count(markup.count("<"), MAX_TAGS)
    # The parser's time grows with the square of the depth, so what is plainly too deep does not get there.
    depths: Counter[str] = Counter()
    for closes, name in _NESTING_TAG.findall(markup):
        depths[name.lower()] = max(depths[name.lower()] + (-1 if closes else 1), 0)
        if depths[name.lower()] > 25 * MAX_DEPTH:
            raise too_deep()
    if is_xml:
        markup = _CDATA_OR_DOCTYPE.sub(lambda found: html.escape(found[1] or "", quote=False), markup)
        markup = _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1] in _VOID else f"<{tag[1]}{tag[2]}></{tag[1]}>", markup)
    return LexborHTMLParser(markup)


def attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def one_line(text: str) -> str:
    return joined_lines(text.split("\n"))


def hidden_classes(style_sheet: str) -> set[str]:
    """The classes that plain rules such as `.a` and `p.a` hide, and that no rule shows again."""
    hidden: set[str] = set()
    shown: set[str] = set()
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", style_sheet)):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2]
        elif brace == "}":
            if not _HIDING_STYLE.search(text):
                shown.update(re.findall(r"\.([\w-]+)", selectors) if re.search("display|visibility", text) else ())
            elif depth == 1:
                hidden.update(re.findall(r"(?:^|,)\s*+(\w*+\.[\w-]++)\s*+(?=,|$)", selectors))
            depth, selectors = max(depth - 1, 0), ""
    return {selector for selector in hidden if selector.partition(".")[2] not in shown}


def is_hidden(node: LexborNode, hiding_selectors: set[str]) -> bool:
    attributes = node.attributes
    classes = (attributes.get("class") or "").split()
    return (
        ("hidden" in attributes and attributes["hidden"] != "until-found")
        or _HIDING_STYLE.search(attributes.get("style") or "") is not None
        or any(f".{name}" in hiding_selectors or f"{node.tag}.{name}" in hiding_selectors for name in classes)
    )


def remove_unseen(page: LexborHTMLParser) -> None:
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()


class HtmlText:
    """Adds pages to `paragraphs`. It remembers their note marks, whose notes may be on a later page."""

    def __init__(self, paragraphs: Paragraphs) -> None:
        self.note_count = 0
        self._paragraphs = paragraphs
        self._labels_by_note: dict[str, str] = {}
        self._hiding_selectors: set[str] = set()
        self._anchors: dict[str, int] = {}
        self._parts: list[str] = []
        self._recent = ""
        self._list_mark = ""
        self._is_in_row = False
        self._heading_level: int | None = None

    def add(self, root: LexborNode, hiding_selectors: set[str]) -> dict[str, int]:
        """Gives, for each id, the start of the paragraph that it lies in or before."""
        self._anchors, self._hiding_selectors = {}, hiding_selectors
        self._visit(root, 0)
        self._end_paragraph()
        return self._anchors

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
        self._list_mark = list_mark or self._list_mark
        if name == "br":
            self._write(_LINE_BREAK)
        elif name == "img":
            # A picture whose description is one character stands for it: an initial, or a rare Chinese character.
            described = attribute(node, "alt").strip()
            self._write(
                described if len(described) == 1 and described.isalpha() and described not in "图圖注註" else ""
            )
        elif name == "sup":
            self._write(raised(self._recent, node.text()) + " " * (not self._recent.strip() and _precedes_word(node)))
        elif name in _FORMULA_SIGNS:
            operands = ("".join(part.text().split()) for part in node.iter())
            self._write(formula(_FORMULA_SIGNS[name], operands))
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
        if list_mark:
            self._list_mark = ""

    def _visit_children(self, node: LexborNode, depth: int) -> None:
        marks = _list_marks(node) if node.tag == "ol" else iter(())
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._write((child.text_content or "").replace(_LINE_BREAK, "\n"))
            elif child.is_element_node:
                self._visit(child, depth + 1, next(marks, "") if child.tag == "li" else "")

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
            self.note_count += len(node.css("li")) or 1
            return True
        # An unclosed page marker may have swallowed the text that follows it.
        is_marker = (_SILENT_ROLE.search(role) or classes & _SILENT_CLASSES) and (
            name == "nav" or len(node.text()) < 40
        )
        return bool(is_marker) or is_hidden(node, self._hiding_selectors)

    def _is_note_mark(self, node: LexborNode, is_declared: bool) -> bool:
        link = node if node.tag == "a" else node.css_first("a[href]")
        target = unquote(attribute(link, "href").partition("#")[2]) if link else ""
        label = node.text().strip()
        if not self._recent.strip() or (node.tag == "a" and not target):
            return False
        is_bracketed = re.fullmatch(BRACKETED_NOTE_LABEL, label) is not None
        is_label = is_bracketed or re.fullmatch(NOTE_LABEL, label) is not None
        if node.css_first("sup"):
            is_mark = is_label if target else is_note_mark(self._recent, label)
        else:
            # On the line, a number may be part of the sentence: see [4], 第3章, equation (2).
            after_stop = re.search(r"(?:[^0-9][.!?。！？][\"'”’)」]? ?|[A-Za-z]{3},?)\Z", self._recent) is not None
            is_attached = (is_bracketed or not label.isdigit()) and not re.search(r"[\s见見式图圖表]\Z", self._recent)
            is_mark = is_label and (after_stop or is_attached)
        if (is_mark or is_declared) and target:
            self._labels_by_note[target] = _bare(label)
        return is_mark or is_declared

    def _is_target_of_mark(self, node: LexborNode) -> bool:
        """A note that nothing declares: a mark points at it, and it opens with the same label."""
        if not self._labels_by_note:
            return False
        first: LexborNode | None = node
        for _ in range(4):
            if first is None:
                break
            label = self._labels_by_note.get(attribute(first, "id") or attribute(first, "name"))
            if label is not None and not node.css_first("h1, h2, h3, h4, h5, h6, p ~ p"):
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
        text = "\n".join(filter(None, map(one_line, "".join(self._parts).replace("\xad", "").split(_LINE_BREAK))))
        self._parts, self._recent = [], ""
        return text

    def _end_paragraph(self) -> None:
        if self._is_in_row:
            self._write(" ")
        elif self._parts and (text := self._take_text()):
            # Some books type the number as well.
            is_typed = re.match(rf"\(?{re.escape(self._list_mark[:-2])}[.)、．](?![0-9])", text)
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
    """Old pages are laid out in tables, whose cells hold whole articles."""
    return not row.css_first("table, h1, h2, h3, h4, ol, ul, pre, p ~ p, div ~ div, br ~ br")


def _precedes_word(node: LexborNode) -> bool:
    """So that a verse's number does not run into its first word."""
    return node.next is not None and node.next.text()[:1].isalnum()


def _bare(label: str) -> str:
    return re.sub(r"[\s\[\]()（）〔〕【】［］]", "", label)
