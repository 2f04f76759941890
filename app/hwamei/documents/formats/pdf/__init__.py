"""Reads a PDF's text in reading order, with its outline or its headings as chapters."""

import contextlib
import itertools
import math
import re

import pypdfium2
from pypdfium2 import raw

from hwamei.documents.document import MAX_CHARACTERS, Document, too_long
from hwamei.documents.formats.chapters import MAX_CHAPTERS, Heading, top_levels
from hwamei.documents.formats.paragraphs import Paragraphs
from hwamei.documents.formats.pdf.columns import in_drawn_order, reading_order
from hwamei.documents.formats.pdf.floats import CAPTION, insert_float, take_floats
from hwamei.documents.formats.pdf.flow import Flow
from hwamei.documents.formats.pdf.headings import BodyType, chapter_headings, is_references
from hwamei.documents.formats.pdf.layout import Line, Page, body_size_of
from hwamei.documents.formats.pdf.lines import read_page
from hwamei.documents.formats.pdf.listings import remove_listings
from hwamei.documents.formats.pdf.margins import remove_line_numbers, remove_running_heads
from hwamei.documents.formats.source import SourceFile
from hwamei.errors import InputError, Message

MAX_PAGES = 5_000

_LISTED_PAGES = 10


def read(source: SourceFile) -> Document:
    try:
        with contextlib.closing(pypdfium2.PdfDocument(source.stream)) as pdf:
            pdf.init_forms()
            pages = _pages(pdf)
            remove_running_heads(pages)
            _report_missing_text(pages, source)
            _put_in_order(pages, source)
            outline = _outline(pdf, pages)
            title, author = (_metadata(pdf, name) for name in ("Title", "Author"))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("It is locked with a password. Save a copy without one.") from error
        raise InputError("It is damaged or is not a PDF. Get a new copy.") from error
    source.has_listings = remove_listings(pages)
    lines = [line for page in pages for line in page.lines]
    body = BodyType(lines)
    flowed = list(Flow(lines, body, set(outline)).paragraphs())
    chapters = chapter_headings(flowed, body, outline)
    paragraphs = Paragraphs()
    contents: list[Heading] = []
    for text, (first_line, *_) in flowed:
        if first_line in chapters:
            contents.append(Heading(paragraphs.next_start, chapters[first_line]))
        paragraphs.add(text)
    return paragraphs.document(title, author, contents)


def _pages(pdf: pypdfium2.PdfDocument) -> list[Page]:
    if len(pdf) > MAX_PAGES:
        raise InputError("It has more than {limit} pages. Split it into smaller files.", limit=f"{MAX_PAGES:,}")
    pages: list[Page] = []
    length = 0
    for index in range(len(pdf)):
        with contextlib.closing(pdf[index]) as page:
            pages.append(read_page(page))
        length += sum(len(line.text) for line in pages[-1].lines)
        if length > MAX_CHARACTERS:
            raise too_long()
    return pages


def _put_in_order(pages: list[Page], source: SourceFile) -> None:
    """Leaves each page with its lines in reading order, and reports the line numbers and labels that are left out."""
    has_line_numbers = remove_line_numbers(pages)
    body_size = body_size_of(line for page in pages for line in page.lines)
    has_labels = False
    for page in pages:
        floats, has_own_labels = take_floats(page, body_size)
        has_labels |= has_own_labels
        page.lines = reading_order(page.lines)
        for floating in sorted(floats, key=lambda lines: lines[0].top):
            insert_float(page.lines, in_drawn_order(floating))
    if has_labels and has_line_numbers:
        source.job.notify(Message("The line numbers and the text inside figures were left out."))
    elif has_labels:
        source.job.notify(Message("The text inside figures was left out."))
    elif has_line_numbers:
        source.job.notify(Message("The line numbers were left out."))


def _report_missing_text(pages: list[Page], source: SourceFile) -> None:
    if not any(page.lines and not page.is_garbled for page in pages):
        if any(page.is_garbled for page in pages):
            raise InputError("Its fonts do not say which characters they show. Run text recognition (OCR) on it first.")
        raise InputError("It has no text, so it is probably a scan. Run text recognition (OCR) on it first.")
    source.report_unreadable_symbols(sum(page.unreadable_count for page in pages if not page.is_garbled))
    missed = [str(n) for n, page in enumerate(pages, 1) if page.is_garbled or (page.has_pictures and not page.lines)]
    if missed:
        listed = ", ".join(missed[:_LISTED_PAGES]) + "…" * (len(missed) > _LISTED_PAGES)
        source.job.notify(
            Message(
                "Pages whose text is missing or unreadable, as in a scan: {count} ({pages}).",
                count=len(missed),
                pages=listed,
            )
        )


def _outline(pdf: pypdfium2.PdfDocument, pages: list[Page]) -> dict[Line, str]:
    """Returns the line at which each chapter begins, and its title."""
    entries: list[Heading] = []
    tops: list[tuple[int, float]] = []
    for bookmark in itertools.islice(pdf.get_toc(), MAX_CHAPTERS):
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if destination and index is not None and index < len(pages) and not CAPTION.match(bookmark.get_title()):
            mode, position = destination.get_view()
            y = position[1:2] if mode == raw.PDFDEST_VIEW_XYZ else position[:1] if mode == raw.PDFDEST_VIEW_FITH else []
            entries.append(Heading(len(tops), bookmark.get_title(), bookmark.level))
            tops.append((index, -y[0] if y and y[0] else -math.inf))
    outline: dict[Line, str] = {}
    for entry in top_levels(entries):
        index, top = tops[entry.start]
        lines = next((page.lines for page in pages[index:] if page.lines), [])
        below = [line for line in lines if line.bottom > top or lines is not pages[index].lines]
        # A bookmark may point just past its heading.
        line = _title_line(entry.title, below, lines) or _title_line(entry.title, lines, lines)
        if not line and is_references(entry.title):
            # A guess would have the listener skip part of the body.
            line = next((line for line in below if re.match(r"\[?1[.\]]\s", line.text)), None)
        elif not line and lines:
            line = min(below, key=lambda line: line.top) if below and top > -math.inf else lines[0]
        if line:
            outline.setdefault(line, entry.title)
    return outline


def _title_line(title: str, candidates: list[Line], lines: list[Line]) -> Line | None:
    """Finds the line that a bookmark means. It gives a height at best, which does not say in which column."""
    wanted = _letters(title)
    for line in candidates:
        shown = _letters(line.text)
        opens_title = len(shown) >= min(4, len(wanted)) and wanted.startswith(shown)
        is_title = shown.endswith(wanted) and len(shown) < len(wanted) + 12
        if shown and wanted and (opens_title or is_title) and not (line.text[0].islower() and title[0].isupper()):
            # "Chapter 3" may stand on a line of its own above the name.
            index = lines.index(line)
            is_under_label = index > 0 and re.fullmatch(r"(?:\w+ )?[0-9IVX]+|第.{1,6}章", lines[index - 1].text)
            return lines[index - 1] if is_under_label else line
    return None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _metadata(pdf: pypdfium2.PdfDocument, name: str) -> str:
    """Returns a metadata value, unless it is a file name or a placeholder that a program put there."""
    stated: str = pdf.get_metadata_value(name)
    is_unset = re.search(r"(?i)^\(?(?:untitled|anonymous|unknown)\)?$|\.(?:docx?|dvi|tex|indd|pdf|odt|wps)$", stated)
    return "" if is_unset else stated
