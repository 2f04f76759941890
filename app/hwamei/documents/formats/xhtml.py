"""Text and structure from the XHTML and XML files of a book.

Real books are often not well formed, which an XML parser refuses, and html.parser takes quadratic time on unclosed
tags in the Python versions that are supported. So tags are only scanned: no entity or DTD is ever expanded.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hwamei.documents.document import MAX_CHARACTERS, too_long
from hwamei.text.markdown import unescape
from hwamei.text.scripts import is_wide, word_set

_MARKUP = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|<!\[CDATA\[(?P<data>(?s:.*?))(?:\]\]>|\Z)|<[!?][^<>]*+(?:>\s*+\]>|>)?"
    r"|<(?P<closes>/?)(?:[\w.-]{1,30}+:)?(?P<name>[A-Za-z][\w.-]{0,30}+)(?P<attributes>(?:=\s*+\"[^\"<]*+\"|[^<>])*+)>"
)
_ATTRIBUTE = re.compile(r"""\s([\w:.-]{1,40}+)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_LINE = re.compile(r"\S.*")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_BLOCKS = word_set(
    """p div h1 h2 h3 h4 h5 h6 li dt dd tr blockquote section article aside header footer figure figcaption caption
    pre hr body table ul ol"""
)
_UNSEEN = frozenset(("head", "title", "script", "style", "rt", "rp", "desc"))
_NOT_TEXT = re.compile(r"\b(?:doc-)?(?:pagebreak|noteref|page-list|landmarks)\b")


@dataclass
class Page:
    paragraphs: list[str] = field(default_factory=list)
    anchors: dict[str, int] = field(default_factory=dict)
    """For each id, the index of the paragraph that it lies in or before."""
    links: list[tuple[str, str]] = field(default_factory=list)
    """Targets and their text, as a table of contents lists them."""


def elements(markup: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The name and attributes of each opening tag, with names in lower case."""
    for tag in _MARKUP.finditer(markup):
        if tag["name"] and not tag["closes"]:
            yield tag["name"].lower(), _attributes(tag)


def parse_page(markup: str, most_characters: int = MAX_CHARACTERS) -> Page:
    """Refuses a page with more text than that before spending time and memory on it."""
    parser = _PageParser(most_characters)
    position = 0
    for tag in _MARKUP.finditer(markup):
        parser.add_text(unescape(markup[position : tag.start()]) + (tag["data"] or ""))
        position = tag.end()
        if tag["name"] and tag["closes"]:
            parser.close(tag["name"].lower())
        elif tag["name"]:
            parser.open(tag["name"].lower(), _attributes(tag), is_empty=tag["attributes"].endswith("/"))
    parser.add_text(unescape(markup[position:]))
    parser.end_paragraph()
    return parser.page


class _PageParser:
    def __init__(self, most_characters: int) -> None:
        self.page = Page()
        self._characters_left = most_characters
        self._parts: list[str] = []
        self._hidden_by = ""
        self._hidden_depth = 0
        self._link_target = ""
        self._link_parts: list[str] | None = None

    def add_text(self, text: str) -> None:
        if text and not self._hidden_depth:
            self._characters_left -= len(text) - text.count(" ") - text.count("\n") - text.count("\t")
            if self._characters_left < 0:
                raise too_long()
            self._parts.append(text.replace("\u2028", "\n"))
            if self._link_parts is not None:
                self._link_parts.append(text)

    def open(self, name: str, attributes: dict[str, str], is_empty: bool) -> None:
        if name == "body":
            self._hidden_depth = 0
        if self._hidden_depth:
            self._hidden_depth += name == self._hidden_by and not is_empty
            return
        if name in _BLOCKS:
            self.end_paragraph()
        elif name in ("br", "td", "th"):
            self._parts.append("\u2028" if name == "br" else " ")
        if anchor := attributes.get("id") or attributes.get("name"):
            self.page.anchors.setdefault(anchor, len(self.page.paragraphs))
        role = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}"
        if (name in _UNSEEN or _NOT_TEXT.search(role)) and not is_empty and name not in ("hr", "br", "img"):
            self._hidden_by, self._hidden_depth = name, 1
        elif name in ("a", "navlabel"):
            self._link_target, self._link_parts = attributes.get("href", ""), []
        elif name == "content":
            self._end_link(attributes.get("src", ""))

    def close(self, name: str) -> None:
        if self._hidden_depth:
            # The end of a ruby annotation may be left out.
            self._hidden_depth -= name == self._hidden_by or (name == "ruby" and self._hidden_by in ("rt", "rp"))
        elif name in _BLOCKS:
            self.end_paragraph()
        elif name == "a":
            self._end_link(self._link_target)

    def end_paragraph(self) -> None:
        lines = filter(None, map(one_line, "".join(self._parts).split("\u2028")))
        if paragraph := "\n".join(lines):
            self.page.paragraphs.append(paragraph)
        self._parts = []

    def _end_link(self, target: str) -> None:
        if target and self._link_parts is not None:
            self.page.links.append((target, one_line("".join(self._link_parts))[:200]))
        self._link_parts = None


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag["attributes"][:4000])
    return {name.lower(): unescape("".join(values)) for name, *values in found}


def one_line(text: str) -> str:
    """White space as a browser shows it: a line break between Chinese characters is no space."""
    parts: list[str] = []
    for found in _LINE.finditer(text):
        line = _SPACES.sub(" ", found[0].rstrip())
        if parts and not (is_wide(parts[-1][-1]) and is_wide(line[0])):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)
