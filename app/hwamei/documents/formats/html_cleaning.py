"""Prepares a parsed page for reading: one copy of each formula, ruby as readings, and nothing that is never shown."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hwamei.documents.formats.formulas import mathml_tex, one_line_formula
from hwamei.documents.formats.listings import LISTING_TITLE
from hwamei.documents.formats.pinyin import with_ruby

_UNSEEN = "title, script, style, rt, rp, rtc, desc, iframe, noembed, noframes, audio, video, canvas, annotation"
# KaTeX, MathJax and Wikipedia each keep a drawn copy of a formula beside its MathML or its TeX.
_TYPESET = ".katex, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG, .MathJax_MathML, .mwe-math-element"
_TEX_SCRIPT = "script[type^='math/tex']"
_SECOND_COPIES = ".MathJax_Preview, .MJX_Assistive_MathML, .katex-mathml"
_FORMULA_SIGNS = ("katex", "mjx-", "MathJax", "mwe-math", "math/tex")
_LISTING_ROLE = re.compile(r"(?:^|\s)(?:doc-)?(?:toc|toc-brief|index|loi|lot)(?:\s|$)")


def clean(page: LexborHTMLParser, markup: str) -> int:
    """Changes the page that was parsed from `markup`, and returns how many of its formulas are only drawings."""
    drawn_count = _write_formulas(page) if any(sign in markup for sign in _FORMULA_SIGNS) else 0
    for ruby in reversed(page.css("ruby")):
        _write_ruby(ruby)
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    return drawn_count


def remove_listings(body: LexborNode, is_named_listing: bool) -> set[str] | None:
    """Removes a book page's contents and indexes. Returns the ids that went with them, or None if it has neither."""
    marked = [node for node in body.css(r"[epub\:type], [role], [data-type]") if _has_listing_role(node)]
    if not marked and _is_page_of_links(body, is_named_listing):
        marked = [body]
    if not marked:
        return None
    ids = {part.id or "" for node in marked for part in node.css("[id]")}
    for node in reversed(_distinct(marked)):
        for part in list(node.iter(include_text=True)):
            part.decompose()
    return ids


def _has_listing_role(node: LexborNode) -> bool:
    roles = " ".join(node.attributes.get(name) or "" for name in ("epub:type", "role", "data-type"))
    return node.tag in ("body", "section", "nav", "div", "ol", "ul") and _LISTING_ROLE.search(roles) is not None


def _is_page_of_links(body: LexborNode, is_named_listing: bool) -> bool:
    """Tells whether a page is a listing and nothing else. Books also give that name to a page that goes on in prose."""
    if not (links := body.css("a[href]")):
        return False
    lines = body.text(separator="\n", strip=True).strip().split("\n")
    if not (is_named_listing or LISTING_TITLE.fullmatch(lines[0])):
        return False
    linked_length = sum(len(link.text(strip=True)) for link in links)
    return sum(map(len, lines[1:])) - linked_length <= min(linked_length / 2, 200 + 12 * len(links))


def _write_formulas(page: LexborHTMLParser) -> int:
    drawn_count = 0
    sources = {script.id: script for script in page.css(_TEX_SCRIPT) if script.id}
    for node in reversed(_distinct(page.css(_TYPESET))):
        script = sources.pop((node.id or "").removesuffix("-Frame"), None)
        stored = node.attributes.get("data-mathml")
        if math := node.css_first("math") or (LexborHTMLParser(stored).css_first("math") if stored else None):
            formula = one_line_formula(mathml_tex(math, 0))
        elif script:
            formula = _as_tex(script.text())
        else:
            drawn_count += not node.text().strip()
            continue
        if script:
            del script.attrs["type"]
        is_apart = node.attributes.get("display") or node.text()[-1:].isspace()
        node.replace_with(f" {formula} " if is_apart else formula)
    for script in page.css(_TEX_SCRIPT):
        script.replace_with(_as_tex(script.text()))
    for node in reversed(_distinct(page.css(_SECOND_COPIES))):
        if node.prev or node.next:
            node.decompose()
    return drawn_count


def _as_tex(source: str) -> str:
    tex = " ".join(re.sub(r"%\s*<!\[CDATA\[|%\]\]>", "", source).split())
    return f"${tex}$" if re.search(r"[\\^_{]", tex) else tex


def _write_ruby(ruby: LexborNode) -> None:
    """Replaces a ruby element by its text with readings. Bases alternate with their ruby, or all come first."""
    bases: list[str] = []
    annotations: list[str] = []
    for part in ruby.iter(include_text=True):
        if part.tag == "rt":
            annotations.append(part.text())
        elif part.tag not in ("rp", "rtc") and (text := part.text().strip()):
            if part.tag == "rb" or len(bases) <= len(annotations):
                bases.append(text)
            else:
                bases[-1] += text
    read = [with_ruby(base, annotation) for base, annotation in zip(bases, annotations, strict=False)]
    if read != bases[: len(read)]:
        ruby.replace_with("".join([*read, *bases[len(read) :]]))


def _distinct(nodes: list[LexborNode]) -> list[LexborNode]:
    """Drops repeats, for a node is found once by each selector that matches it."""
    return list({node.mem_id: node for node in nodes}.values())
