"""Removes what the margins hold: running heads, page numbers and line numbers."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from hwamei.documents.formats.pdf.layout import Line, Page, rows_of, usual_size
from hwamei.text.scripts import is_wide
from hwamei.text.sentences.titles import is_title
from hwamei.text.spoken.rule import roman_value

_NEARBY_PAGES = 4
_EDGE_ROWS = 2
_MARGIN_SHARE = 0.2
_OUTER_SHARE = 0.085
_FIXTURE_SHARE = 0.11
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
    """Removes what stands apart at a page's top or foot, and recurs or counts the pages."""
    body_size = usual_size(line for page in pages for line in page.lines)
    edges = [list(_edge_rows(page, index, body_size)) for index, page in enumerate(pages)]
    nearby = [
        [row for rows in edges[max(index - _NEARBY_PAGES, 0) : index + _NEARBY_PAGES + 1] for row in rows]
        for index in range(len(pages))
    ]
    running = {id(row) for rows in edges for row in rows if _is_running(row, nearby[row.page_index], len(pages))}
    fixtures = _fixtures(pages)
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
        page.lines = [line for line in page.lines if line not in gone and line not in fixtures]


def _fixtures(pages: list[Page]) -> set[Line]:
    """Returns the outermost rows that many pages repeat word for word, however large or close to the text they are."""
    ends: list[list[list[Line]]] = []
    marks: dict[Line, set[object]] = {}
    counts: Counter[object] = Counter()
    for index, page in enumerate(pages):
        depth = _FIXTURE_SHARE * (page.bottom - page.top)
        rows = rows_of([line for line in page.lines if line.is_upright])
        head = [row for row in rows if row[0].top < page.top + depth]
        foot = [row for row in reversed(rows) if row[0].bottom > page.bottom - depth]
        ends += head, foot
        on_page = {line: _marks(line, index) for line in itertools.chain(*head, *foot)}
        counts.update({mark for each in on_page.values() for mark in each})
        marks |= on_page
    fewest = max(4, 0.3 * len(pages))
    recurring = {line for line, each in marks.items() if any(counts[mark] >= fewest for mark in each)}
    fixtures: set[Line] = set()
    for rows in ends:
        fixtures.update(recurring.intersection(row[0] for row in rows if len(row) == 1 and row[0].text.isdigit()))
        fixtures.update(*itertools.takewhile(recurring.issuperset, rows))
    return fixtures


def _marks(line: Line, page_index: int) -> set[object]:
    """Returns what the same line would share on other pages: its height, with its words or its count of the pages."""
    shape, parts = re.sub("[0-9]+", "#", line.text), line.text.split()
    if _PAGE_NUMBER.fullmatch(line.text):
        numbers = re.findall("[0-9]+", line.text)[:1]
    else:
        # "Question 3" and "3 Wind" may count the pages too, but a page number ends or begins a longer head.
        is_head = len(parts) > 3 and not is_title(line.text)
        numbers = [part for part in (parts[0], parts[-1]) if is_head and re.fullmatch("[0-9]{1,4}", part)]
    words: set[object] = {(shape, int(number) - page_index) for number in numbers}
    return {(round(line.top / 4), each) for each in (words if shape == "#" else {*words, line.text})}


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


def remove_line_numbers(pages: list[Page]) -> bool:
    """Removes the numbers that count a manuscript's lines, and tells whether it had any."""
    found = [(page, numbers) for page in pages for numbers in _margin_numbers(page)]
    # A page of headings or references has no running prose to prove it, so the pages are judged together.
    if sum(_count_lines(numbers, page) for page, numbers in found) <= len(found) / 3:
        return False
    for page, numbers in found:
        page.lines = [line for line in page.lines if line not in numbers]
    return True


def _margin_numbers(page: Page) -> Iterator[list[Line]]:
    """Yields each column of numbers that rise evenly, down a strip that holds nothing else."""
    numbers = [line for line in page.lines if re.fullmatch("[0-9]{1,5}", line.text)]
    while numbers:
        strip = sorted(filter(numbers[0].is_in_line_with, numbers), key=lambda line: line.top) or numbers[:1]
        numbers = [line for line in numbers if line not in strip]
        steps = {int(line.text) - int(last.text) for last, line in itertools.pairwise(strip)}
        if len(strip) > 2 and steps in ({1}, {5}, {10}):
            others = [line for line in page.lines if line.is_in_line_with(strip[-1]) and line not in strip]
            if len(others) <= len(strip) // 15:
                yield strip


def _count_lines(numbers: list[Line], page: Page) -> bool:
    """Tells line numbers from those of a list or a table: they skip lines, or sentences run on past them."""
    text = [line for line in page.lines if line.is_upright and line not in numbers]
    step = int(numbers[1].text) - int(numbers[0].text)
    if step > 1:
        return len(rows_of([line for line in text if numbers[0].top < line.bottom < numbers[-1].top])) > 3 * (
            len(numbers) - 1
        )
    widest = max((line.right - line.left for line in text), default=0)
    numbered = {
        min(
            filter(number.is_beside, text), key=lambda line: abs(line.left + line.right - 2 * number.left), default=None
        )
        for number in numbers
    }
    run_on_count = sum(
        (line.text[0].islower() or (is_wide(line.text[0]) and last.right - last.left > 0.9 * widest))
        and last.width_em > 15
        and last.text[-1] not in ".;。；？?"
        for last, line in itertools.pairwise(text)
        if last in numbered and line in numbered
    )
    return run_on_count > 0.25 * len(numbers)
