"""Reads a web page that was saved as a single file (MHTML)."""

import email
from email.message import Message as MimePart

from hwamei.documents.document import Document
from hwamei.documents.formats.paragraphs import too_deep
from hwamei.documents.formats.source import SourceFile
from hwamei.documents.formats.web_page import read_article
from hwamei.errors import InputError


def read(source: SourceFile) -> Document:
    try:
        parts = list(email.message_from_bytes(source.content().removeprefix(b"\xef\xbb\xbf").lstrip()).walk())
    except RecursionError:
        raise too_deep() from None
    # The page comes before its frames.
    page = next((part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")), None)
    if page is None:
        raise InputError("It is damaged or is not a saved web page. Save the page again.")
    style_sheets = b"".join(_content(part) for part in parts if part.get_content_type() == "text/css")
    # Internet Explorer's names for UTF-16 and for no choice are not encodings, so the bytes must tell.
    declared = (page.get_content_charset() or "").replace("unicode", "").replace("us-ascii", "")
    markup = source.decode(_content(page), "gb18030" if declared in ("gb2312", "gbk") else declared)
    return read_article(source, markup, style_sheets.decode(errors="replace"))


def _content(part: MimePart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
