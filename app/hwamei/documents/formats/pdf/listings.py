"""Finds a PDF's table of contents, lists of figures and index, before their lines are joined into paragraphs."""

import itertools
import re

from hwamei.documents.formats.listings import LISTING_TITLE, wording, wordings
from hwamei.documents.formats.pdf.layout import Line, Page
from hwamei.text.sentences.titles import is_title

_OTHER_TITLE = re.compile(
    r"(?i:(?P<contents>list of (?:figures|tables|illustrations)|(?:插?[图圖]表?|表格?)目[录錄]|插[图圖])"
    r"|(?:\w+ ){1,3}index|index of(?: \w+){1,4})"
)
_PAGES = re.compile(
    r"(?P<leader>[.…·] ?[.…·] ?|[…/] ?)?(?:(?<![\w.])|(?<=\.\.)|(?<=[^ -~]))[(（]?"
    r"(?P<number>[0-9]{1,4}|(?<= )[ivxl]{1,6})(?:n[0-9]*|ff?)?[)）]? ?[,;.]?\Z"
)
_CROSS_REFERENCE = re.compile(r"(?:\A|[.,(] ?)[Ss]ee \w|\A\w\Z")
_LEAST_ENTRIES = 3
_MOST_STRAY_LINES = 4
_SAMPLED_ENTRIES = 20
_MOST_LISTINGS = 100


def remove_listings(pages: list[Page]) -> bool:
    """Removes each listing with its heading, and tells whether there was one."""
    lines = [line for page in pages for line in page.lines]
    titles = (
        (at, LISTING_TITLE.fullmatch(line.text) or _OTHER_TITLE.fullmatch(line.text)) for at, line in enumerate(lines)
    )
    found = [(at, bool(title["contents"])) for at, title in titles if title]
    if not found:
        return False
    book, gone = _Book(pages, lines), set[Line]()
    for start, is_contents in itertools.islice((each for each in found if lines[each[0]] not in gone), _MOST_LISTINGS):
        gone.update(lines[start : book.listing_end(start, is_contents)])
    for page in pages:
        page.lines = [line for line in page.lines if line not in gone]
    return bool(gone)


class _Book:
    def __init__(self, pages: list[Page], lines: list[Line]) -> None:
        self._lines = lines
        self._pages = {page.lines[0]: page for page in pages if page.lines}
        self._wordings = [wording(line.text) for line in lines]
        self._last_places = {each: at for at, line in enumerate(lines) for each in wordings(line.text)}

    def listing_end(self, start: int, is_contents: bool) -> int:
        """Returns the index of the line after the last entry, or 0 if the heading is that of something else."""
        if not is_contents and self._lines[start] not in self._pages and start < len(self._lines) / 2:
            return 0
        entries: list[int] = []
        stray_count = 0
        for at in range(start + 1, len(self._lines)):
            line = self._lines[at]
            if page := self._pages.get(line):
                entry_count = sum(self._is_entry(at + offset, is_contents) for offset in range(len(page.lines)))
                opens_with_entry = self._is_entry(at, is_contents) and not stray_count
                if entry_count < 0.4 * len(page.lines) and not (opens_with_entry and _PAGES.search(line.text)):
                    break
            if is_contents and entries and wordings(line.text) & wordings(_without_pages(self._lines[entries[0]])):
                break  # The first chapter begins.
            if self._is_entry(at, is_contents):
                entries.append(at)
                stray_count = 0
            elif (stray_count := stray_count + 1) > _MOST_STRAY_LINES:
                break
        if len(entries) < max(_LEAST_ENTRIES, (entries[-1] - start) / 2 if entries else 0):
            return 0
        # A parcel's contents and a price index end in numbers too, but the rest of the text does not repeat them.
        rest = "".join(self._wordings[:start] + self._wordings[entries[-1] + 1 :])
        names = [name for at in entries if len(name := _name(self._lines[at])) > 1]
        sample = names[:: len(names) // _SAMPLED_ENTRIES + 1]
        return entries[-1] + 1 if sum(name in rest for name in sample) > len(sample) / 2 else 0

    def _is_entry(self, at: int, is_contents: bool) -> bool:
        line = self._lines[at]
        pages = _PAGES.search(line.text[-20:])
        if not is_contents:
            is_page = pages and pages["number"].isdigit() and int(pages["number"]) < 2 * len(self._pages) + 20
            return bool((is_page and not is_title(line.text)) or _CROSS_REFERENCE.search(line.text))
        if pages and (pages["leader"] or line.is_row):
            return True
        return any(self._last_places.get(each, 0) > at for each in wordings(_without_pages(line)))


def _without_pages(line: Line) -> str:
    return _PAGES.sub("", line.text)


def _name(line: Line) -> str:
    """Returns the wording with which an entry begins, which the text itself should hold."""
    return min(wordings(re.split(r"[,，(（]|\. ?\.", _without_pages(line))[0]), key=len, default="")[:20]
