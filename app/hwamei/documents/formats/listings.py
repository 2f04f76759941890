"""Finds a book's table of contents and its index in its text, by their headings and the shape of their entries."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hwamei.documents.document import Document
from hwamei.documents.formats.chapters import Heading, chapters_at
from hwamei.documents.formats.numbered_titles import INDENT
from hwamei.documents.formats.revising import Replacement, revised

_CONTENTS = r"(?i:(?:table of |brief |detailed )?contents)|[总總]?目[ \u3000\xa0]{0,4}[录錄次]"
_INDEX = (
    r"(?i:(?:general |subject |name )?index(?: of (?:names|subjects|terms))?)|(?:人名|主[题題])?索[ \u3000\xa0]{0,4}引"
)
LISTING_TITLE = re.compile(rf"(?:(?P<contents>{_CONTENTS})|{_INDEX})[.:：]?")

_HEADING_LINE = re.compile(
    rf"\n{INDENT}(?=[#*【TBDCGSNItci总總目人主索])"
    rf"[#*【 ]{{0,7}}{LISTING_TITLE.pattern}[*】]{{0,2}}{INDENT}(?=\n)"
)
_LINE = re.compile(r"^[^\w\n]*+\w.*", re.M)
_PAGE_NUMBER = re.compile(r"[\s.…·/]{1,200}+(?:[0-9]{1,4}|[ivxl]{1,6})\s*\Z|\]\(#[^()]*\)\s*\Z")
_TITLE_NUMBER = re.compile(r"\A\W*(?:(?i:chapter|part|book) \w+|第\w{1,9}?[章回节節卷部]|[0-9.]+|[IVXLC]+\b)")
_INDEX_ENTRY = re.compile(
    r"(?:[,，] ?|  |…|[^ -~] )[0-9]{1,4}(?:[-–][0-9]{1,4})?(?:n[0-9]*|ff?)?[.;]?\s*\Z|[.,(] ?[Ss]ee [^.]*\Z"
)
_LEAST_ENTRIES = 3
_MOST_LISTINGS = 100
_MOST_STRAY_LINES = 4
_LONGEST_TITLE = 160


def without_listings(document: Document) -> Document:
    """Leaves out each table of contents and each index. It returns the same document if there is none."""
    if not (removals := list(_listings(document))):
        return document
    document = revised(document, removals)
    # What followed a listing in its chapter needs a name of its own.
    headings = [
        Heading(each.start, "" if LISTING_TITLE.fullmatch(each.title) else each.title) for each in document.chapters
    ]
    return replace(document, chapters=chapters_at(document.text, headings))


def _listings(document: Document) -> Iterator[Replacement]:
    text, position = document.text, 0
    last_starts: dict[str, int] = {}
    for heading, _ in zip(_HEADING_LINE.finditer(f"\n{text}\n"), range(_MOST_LISTINGS), strict=False):
        if heading.start() < position:
            continue
        if heading["contents"]:
            last_starts = last_starts or _last_starts(document)
            end = _contents_end(text, heading.end(), last_starts)
        else:
            end = _index_end(text, heading.end()) if document.chapters and heading.start() else 0
        if end:
            position = len(text) - len(text[end:].lstrip("\n"))
            yield Replacement(heading.start(), position)


def _contents_end(text: str, start: int, last_starts: dict[str, int]) -> int:
    """Returns the end of the lines that come again later as titles, or 0 if they are few, as in a parcel's contents."""
    entries: dict[str, int] = {}
    seen: set[str] = set()
    stray_count = all_stray_count = 0
    for line in _LINE.finditer(text, start):
        title = line[0].strip()
        # A tag shows that this is a sample of code.
        if len(title) > _LONGEST_TITLE or wording(title) in seen or title.startswith("<"):
            break
        keys = wordings(title) | wordings(_PAGE_NUMBER.sub("", title))
        if any(last_starts.get(key, 0) > line.end() for key in keys):
            seen |= keys if not entries else set()
            entries[wording(title)] = line.end()
            stray_count, all_stray_count = 0, all_stray_count + stray_count
        elif (stray_count := stray_count + 1) > _MOST_STRAY_LINES or re.search(r"(?:。|[a-z]{2}\.)\W?\Z", title):
            break
    return max(entries.values()) if len(entries) >= max(_LEAST_ENTRIES, all_stray_count) else 0


def _index_end(text: str, start: int) -> int:
    """Returns the end of the lines that close with page numbers, or 0 if they are few."""
    end = entry_count = stray_count = all_stray_count = 0
    for line in _LINE.finditer(text, start):
        if _INDEX_ENTRY.search(line[0][-_LONGEST_TITLE:]):
            end, entry_count = line.end(), entry_count + 1
            stray_count, all_stray_count = 0, all_stray_count + stray_count
        elif (stray_count := stray_count + 1) > _MOST_STRAY_LINES or (end and len(line[0]) > _LONGEST_TITLE):
            break
    return end if entry_count >= max(_LEAST_ENTRIES, all_stray_count) else 0


def _last_starts(document: Document) -> dict[str, int]:
    """Maps the wording of each chapter's title, and of each line that could be one, to where it last occurs."""
    lines = re.finditer(rf"\n(.{{1,{_LONGEST_TITLE}}}+)(?<![。”，,])(?=\n)", document.text)
    titles = [*((line.start(1), line[1]) for line in lines), *((each.start, each.title) for each in document.chapters)]
    return {key: start for start, title in sorted(titles) for key in wordings(title)}


def wordings(title: str) -> set[str]:
    """Returns a title's wording with and without its number, which the contents and the chapter may set apart."""
    return {wording(title), wording(_TITLE_NUMBER.sub("", title))} - {""}


def wording(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).lower()
