"""Reads Markdown, removing what only the whole file can tell. Other marks stay, for the sentence reader to skip."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from hwamei.documents.document import Document
from hwamei.documents.formats.chapters import Heading, find_chapters
from hwamei.documents.formats.paragraphs import author_list, is_note_mark, numerator, subscript_text, superscript_text
from hwamei.documents.formats.source import SourceFile
from hwamei.errors import InputError

MAX_LINES = 500_000

# It opens with a key, and every line has the shape of YAML or TOML, so prose between two rules is not taken for it.
_FRONT_MATTER = re.compile(
    r"\s*+(?:---[ \t]*\n(?:#.*\n|\n)*+(?=[\w\"'$@-][\w\"'. -]{0,40}:\s)"
    r"(?:(?!---|\.\.\.)(?:[\w\"'$@-][\w\"'. -]{0,40}:.*|[ \t#\]}-].*|)\n)++(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?:#.*\n|\n)*+(?=\[|[\w\"'.-]++ *=)(?:(?!\+\+\+).*\n)++\+\+\+)[ \t]*(?:\n+|\Z)"
)
_INLINE = re.compile(
    r"(?P<code>`[^`\n]{1,500}`)|<sup>(?P<numerator>[0-9]{1,9})</sup>(?=(?:[/⁄]|&frasl;)<sub>[0-9])"
    r"|<sup>(?P<raised>[^<>\n]{1,20})</sup>|<sub>(?P<lowered>[0-9]{1,9})</sub>"
    r"|(?P<image>!?)\[(?P<words>(?:[^\[\]]|\[[^\[\]]{0,300}\]){1,300}+)\]\[(?P<label>[^\[\]]{0,100})\]"
    r"|!\[(?P<picture>[^\[\]]{1,300})\](?![(\[])"
)
_CODE_OR_STRUCK = re.compile(
    r"(?P<code>(?P<ticks>`++)(?:(?!(?P=ticks)).){1,500}+(?P=ticks)|\\~)"
    r"|(?:(?<!~)~~(?![\s~])(?:(?!~~).){1,5000}+(?<!\s)~~(?!~)"
    r"|<(?P<tag>del|s|strike)(?:\s[^<>]{0,200})?>(?:(?!</(?P=tag)>).){0,5000}+</(?P=tag)>)",
    re.S | re.I,
)
_UNSEEN_HTML = re.compile(r"\s*+(?:<!--(?:(?!-->).)*+-->|<(script|style)\b(?:(?!</\1>).)*+</\1>)\s*", re.S | re.I)
_CODE_OR_FORMULA = re.compile(r"""`[^`\n]{1,500}`|<(math|span(?= class=["']katex))\b""")
_LONGEST_FORMULA = 50_000
_LIST_NUMBER = re.compile(r"[0-9]{1,9}(?=[.)])")


def read(source: SourceFile) -> Document:
    text, metadata = source.text(), ""
    if text.count("\n") > MAX_LINES:
        raise InputError("It has more than {limit} lines. Split it, or save it as .txt.", limit=f"{MAX_LINES:,}")
    if front_matter := _FRONT_MATTER.match(text):
        text, metadata = text[front_matter.end() :], front_matter[0]
    parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin, move_to_end=False).disable("inline")
    definitions: dict[str, Any] = {}
    tokens = parser.parse(text, definitions)
    links = definitions.get("references", {})

    lines = [f"{line}\n" for line in text.split("\n")]
    lines[-1] = lines[-1].removesuffix("\n")
    _number_lists(tokens, lines)
    struck_count = 0
    for first, end in {tuple(token.map) for token in tokens if token.map and token.type in ("inline", "html_block")}:
        block, count = _without_struck_text("".join(lines[first:end]))
        lines[first:end] = [_with_links_resolved(_with_formulas_written(block), links), *[""] * (end - first - 1)]
        struck_count += count
    source.report_struck_text(struck_count)
    defined = [link["map"] for link in (*links.values(), *definitions.get("duplicate_refs", ()))]
    for first, end in (*defined, *(token.map for token in tokens if token.map and _is_unseen(token))):
        lines[first:end] = [""] * len(lines[first:end])
    source.report_notes(sum(token.type == "footnote_reference_open" for token in tokens))

    text = "".join(lines)
    chapters = find_chapters(text, list(_headings(tokens, lines, links)))
    return Document(text, chapters, title=_metadata(metadata, "title"), author=_authors(metadata))


def _is_unseen(token: Token) -> bool:
    is_comment_or_script = token.type == "html_block" and _UNSEEN_HTML.fullmatch(token.content) is not None
    return is_comment_or_script or token.type == "footnote_reference_open"


def _number_lists(tokens: Sequence[Token], lines: list[str]) -> None:
    """Renumbers ordered lists as they are shown: 1. 1. 1. is one, two, three."""
    next_numbers: list[int] = []
    for token in tokens:
        if token.type == "ordered_list_open":
            next_numbers.append(int(token.attrs.get("start", 1)))
        elif token.type == "ordered_list_close":
            next_numbers.pop()
        elif token.type == "list_item_open" and token.info and token.map:
            # An author who counts, even with gaps, means those numbers.
            number = max(next_numbers[-1], int(token.info))
            if number != int(token.info):
                lines[token.map[0]] = _LIST_NUMBER.sub(str(number), lines[token.map[0]], count=1)
            next_numbers[-1] = number + 1


def _without_struck_text(text: str) -> tuple[str, int]:
    """Returns the text that is left, and how many passages were struck out."""
    kept, position = [], 0
    for found in _CODE_OR_STRUCK.finditer(text):
        if not found["code"]:
            kept.append(text[position : found.start()])
            is_between_spaces = text[found.start() - 1 : found.start()] in " \n" and text.startswith(" ", found.end())
            position = found.end() + is_between_spaces
    return "".join(kept) + text[position:], len(kept)


def _with_formulas_written(text: str) -> str:
    """Replaces MathML and KaTeX's output by what a web page would give for them."""
    kept: list[str] = []
    position = 0
    for found in _CODE_OR_FORMULA.finditer(text):
        if found[1] and found.start() >= position and (end := _element_end(text, found.start(), found[1])):
            kept += text[position : found.start()], _formula(text[found.start() : end])
            position = end
    return "".join(kept) + text[position:]


def _formula(markup: str) -> str:
    # Few files need the HTML parser.
    from hwamei.documents.formats.formulas import mathml_tex, one_line_formula
    from hwamei.documents.formats.html_text import parse_html

    page = parse_html(markup, is_xml=False)
    return one_line_formula(mathml_tex(math, 0)) if (math := page.css_first("math")) else page.text()


def _element_end(text: str, start: int, name: str) -> int | None:
    depth = 0
    for tag in re.compile(rf"<(/?){name}\b[^<>]*+>").finditer(text, start, start + _LONGEST_FORMULA):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.end()
    return None


def _with_links_resolved(text: str, links: dict[str, Any]) -> str:
    return _INLINE.sub(lambda found: _inline_text(found, links), text)


def _inline_text(found: re.Match[str], links: dict[str, Any]) -> str:
    before = found.string[max(found.start() - 20, 0) : found.start()]
    if found["numerator"]:
        return numerator(before, found["numerator"])
    if found["lowered"]:
        return subscript_text(before, found["lowered"], found.string[found.end() : found.end() + 1])
    if found["raised"]:
        return "" if is_note_mark(before, found["raised"]) else superscript_text(before, found["raised"])
    label = found["label"] or found["words"] or found["picture"]
    if label and normalizeReference(label) in links:
        words = found["words"] if found["words"] and not found["image"] else ""
        return _with_links_resolved(words, links)
    return found[0]


def _headings(tokens: Sequence[Token], lines: list[str], links: dict[str, Any]) -> Iterator[Heading]:
    starts = [0, *itertools.accumulate(map(len, lines))]
    for token, content in itertools.pairwise(tokens):
        # A rule of dashes straight under a paragraph is seldom meant as an underline.
        is_under_paragraph = token.markup in "-=" and (
            "\n" in content.content or content.content.endswith(tuple("。."))
        )
        if token.type == "heading_open" and token.map and token.level == 0 and not is_under_paragraph:
            title = _with_links_resolved(_without_struck_text(content.content)[0], links)
            yield Heading(starts[token.map[0]], title, int(token.tag[1]))


def _authors(front_matter: str) -> str:
    listed = re.search(r"^authors? *[:=] *(?:\[(.*)\]|((?:\n *- .*)+))", front_matter, re.M | re.I)
    if not listed:
        return _metadata(front_matter, "authors?")
    names = listed[2].split("\n") if listed[2] else listed[1].split(",")
    return author_list(name.strip(" -").removeprefix("name:").strip(" \"'") for name in names)


def _metadata(front_matter: str, key: str) -> str:
    found = re.search(rf"^{key} *[:=] *([^\[{{|>\s].*)", front_matter, re.M | re.I)
    return found[1].strip().strip("\"'") if found else ""
