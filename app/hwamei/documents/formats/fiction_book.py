"""Reads a FictionBook (FB2). Its tags are renamed to HTML's, since many such books are not well-formed XML."""

import base64
import binascii
import html
import re
from dataclasses import replace

from hwamei.documents.document import Document
from hwamei.documents.formats.html_text import MAX_TAGS, HtmlText, parse_html
from hwamei.documents.formats.paragraphs import Paragraphs, author_list, check_tag_count
from hwamei.documents.formats.source import MAX_TEXT_FILE_BYTES, SourceFile
from hwamei.documents.formats.styling import Styling
from hwamei.errors import InputError

_HTML_NAMES = {
    **dict.fromkeys(["v", "subtitle", "text-author", "date", "empty-line"], "p"),
    **dict.fromkeys(["poem", "stanza", "epigraph", "cite", "annotation", "title"], "div"),
    **{name: name for name in ("p", "section", "table", "tr", "td", "th", "sub", "sup")},
    "strikethrough": "s",
}
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*+)(?P<attributes>[^<>]*+)>")
_NOTES_BODY = re.compile(r"""\bname\s*=\s*["'](?:foot|end)?(?:notes|comments)""", re.I)


def read(source: SourceFile) -> Document:
    markup = source.text(MAX_TEXT_FILE_BYTES)
    check_tag_count(markup.count("<"), MAX_TAGS)
    if not (bodies := _elements(markup, "body")):
        raise InputError("It is damaged or is not an FB2 book. Get a new copy.")
    paragraphs = Paragraphs()
    text = HtmlText(paragraphs)
    for attributes, content in bodies:
        if _NOTES_BODY.search(attributes):
            source.report_notes(content.count("<section"))
        elif body := parse_html(f"<body>{_as_html(content)}", is_xml=True).body:
            text.add(body, Styling())
    text.report_omissions(source)
    about = _content(markup, "title-info")
    authors = (
        " ".join(_content(author, f"{part}-name") for part in ("first", "middle", "last")).strip()
        or _content(author, "nickname")
        for _, author in _elements(about, "author")
    )
    title, author = html.unescape(_content(about, "book-title")), html.unescape(author_list(authors))
    return replace(paragraphs.document(title, author, paragraphs.headings), cover=_cover(markup, about))


def _as_html(body: str) -> str:
    """Renames a body's tags. The title of a section becomes a heading, and that of a poem does not."""
    is_in_heading, previous = False, "body"

    def renamed(tag: re.Match[str]) -> str:
        nonlocal is_in_heading, previous
        name, before = tag["name"], previous
        previous = previous if name == "image" else tag["closes"] + name
        if tag["attributes"].endswith("/"):
            return "<br>" if name == "empty-line" else ""
        if name == "title" and (is_in_heading or before in ("body", "section")):
            is_in_heading = not tag["closes"]
            return f"<{tag['closes']}h2>"
        if name == "p" and is_in_heading:
            return "<br>"
        role = ' role="doc-noteref"' if re.search("""type=["']note""", tag["attributes"]) else ""
        return f"<{tag['closes']}{_HTML_NAMES.get(name, 'span')}{role}>"

    return _TAG.sub(renamed, body)


def _cover(markup: str, about: str) -> bytes:
    """Returns the cover picture, or nothing if it is missing or damaged."""
    named = re.search(r"""href=["']#([^"']+)""", _content(about, "coverpage"))
    for attributes, content in _elements(markup, "binary"):
        if named and re.search(rf"""\bid=["']{re.escape(named[1])}["']""", attributes):
            try:
                return base64.b64decode(content.encode())
            except binascii.Error:
                break
    return b""


def _elements(markup: str, name: str) -> list[tuple[str, str]]:
    """Returns the attributes and content of each such element. One that is never closed ends at the pictures."""
    return re.findall(rf"(?s)<{name}(\s[^<>]*+)?>(.*?)(?=</{name}>|<binary\b|\Z)", markup)


def _content(markup: str, name: str) -> str:
    return next((content for _, content in _elements(markup, name)), "")
