"""Removes running heads and page numbers: what stands apart at a page's edge, and recurs or counts the pages."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from hwamei.documents.formats.pdf.columns import rows_of
from hwamei.documents.formats.pdf.lines import Line, Page, usual_size
from hwamei.text.sentences.titles import is_title
from hwamei.text.spoken.rule import roman_value

_NEARBY_PAGES = 4
_EDGE_ROWS = 2
_MARGIN_SHARE = 0.2
_OUTER_SHARE = 0.085
_PAGE_NUMBER = re.compile(
    r"[-–—·•|\[(<\s]*(?:page|p\.|第)?\s*([0-9]{1,4}|[ivxl]{1,7})\s*[页頁]?"
    r"(?:[\s,，]*(?:of|/|/?\s*共)\s*[0-9]{1,4}\s*[页頁]?)?[-–—·•|\])>\s]*",
    re.I,
)


@dataclass
class _EdgeRow:
    page_index: int
    lines: list[Line]
    distance: float
    """From the top of the page, or if negative from its bottom."""
    is_far_out: bool
    is_small: bool

    def __post_init__(self) -> None:
        self.text = " ".join(line.text for line in self.lines)
        self.shape = re.sub(r"[0-9]+", "#", self.text)
        alone = [number[1] for line in self.lines if (number := _PAGE_NUMBER.fullmatch(line.text))]
        self.has_lone_number = bool(alone)
        numbers = [*alone, *re.findall("[0-9]{1,4}", self.text)]
        values = (int(number) if number.isdigit() else roman_value(number.upper()) for number in numbers)
        self.first_page_numbers = {value - self.page_index for value in values if value is not None}

    def is_level_with(self, other: "_EdgeRow") -> bool:
        return abs(self.distance - other.distance) < 3


def remove_running_heads(pages: list[Page]) -> None:
    body_size = usual_size(line for page in pages for line in page.lines)
    edges = [list(_edge_rows(page, index, body_size)) for index, page in enumerate(pages)]
    nearby = [
        [row for rows in edges[max(index - _NEARBY_PAGES, 0) : index + _NEARBY_PAGES + 1] for row in rows]
        for index in range(len(pages))
    ]
    running = {id(row) for rows in edges for row in rows if _is_running(row, nearby[row.page_index], len(pages))}
    stamps = Counter(text for page in pages for text in {line.text for line in page.lines if not line.is_upright})
    for page, rows, others in zip(pages, edges, nearby, strict=True):
        # The head of a short chapter never recurs, but it stands where the heads of the pages around it do.
        heads = [other for other in others if id(other) in running and not _PAGE_NUMBER.fullmatch(other.text)]
        gone = {
            line
            for row in rows
            if id(row) in running
            or sum(map(row.is_level_with, heads)) > (1 if row.is_small and row.is_far_out else _NEARBY_PAGES)
            for line in row.lines
        }
        gone |= {line for line in page.lines if not line.is_upright and stamps[line.text] > max(1, len(pages) / 2)}
        page.lines = [line for line in page.lines if line not in gone]


def _edge_rows(page: Page, index: int, body_size: float) -> Iterator[_EdgeRow]:
    """Yields up to two rows at either end, in type no larger than the body's and with a clear gap from it."""
    rows = rows_of([line for line in page.lines if line.is_upright])
    gaps = sorted(_gap(row, following) for row, following in itertools.pairwise(rows))
    clear_gap = min(gaps[len(gaps) // 4] if len(gaps) > 4 else 0, body_size) + 0.4 * body_size
    height = page.bottom - page.top
    for inwards, edge in ((rows, page.top), (rows[::-1], page.bottom)):
        ends = (n for n in range(1, _EDGE_ROWS + 1) if n >= len(rows) or _gap(*inwards[n - 1 : n + 1]) > clear_gap)
        for place, row in enumerate(inwards[: max(ends, default=0)]):
            distance, size = (row[0].top + row[0].bottom) / 2 - edge, usual_size(row)
            is_far_out = abs(distance) < _OUTER_SHARE * height
            is_number = _PAGE_NUMBER.fullmatch(row[0].text) and distance < 0 and size < 1.6 * body_size
            if abs(distance) < _MARGIN_SHARE * height and (
                size < 1.12 * body_size or is_number or (is_far_out and size < 1.35 * body_size)
            ):
                is_small = size < 0.95 * body_size
                if place == 0 or is_far_out or is_small:
                    yield _EdgeRow(index, row, distance, is_far_out, is_small)


def _is_running(row: _EdgeRow, nearby: list[_EdgeRow], page_count: int) -> bool:
    others = [other for other in nearby if other.page_index != row.page_index]
    level = [other for other in others if row.is_level_with(other)]
    is_set_apart = row.is_far_out or row.is_small
    if _PAGE_NUMBER.fullmatch(row.text):
        counts_pages = any(row.first_page_numbers & other.first_page_numbers for other in others)
        return counts_pages or (1 in row.first_page_numbers and (row.distance < 0 or is_set_apart))
    counting = [other for other in level if row.first_page_numbers & other.first_page_numbers]
    if counting and row.has_lone_number and (row.distance > 0 or row.is_far_out or len(counting) > 2):
        return True
    # A chapter or a question on every page counts the pages as well, and so may footnotes.
    is_numbered_title = (is_title(row.text) or re.fullmatch(r"\S+ [0-9]+", row.text)) and not row.is_small
    if any(other.shape == row.shape for other in counting) and is_set_apart and not is_numbered_title:
        return True
    return sum(other.text == row.text for other in level) >= (1 if is_set_apart else max(1, min(2, page_count - 1)))


def _gap(row: list[Line], other: list[Line]) -> float:
    return max(other[0].top - row[0].bottom, row[0].top - other[0].bottom)
