"""Holds a page as lines of text with their boxes. Lengths are in points, and y grows downwards."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

Box = tuple[float, float, float, float]
"""The left, top, right and bottom."""


@dataclass(eq=False)
class Line:
    """A line of text and its box. Until the page is put in order, a wide gap ends a line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    """Of the font."""
    is_upright: bool = True
    """Whether it runs the way that most of the page does."""
    font: str = ""
    """The name of its font, or nothing if it mixes several."""
    is_bold: bool = False
    has_note_mark: bool = False
    """Whether it begins with a raised mark, as a footnote does."""
    column: tuple[float, float] = (0, 0)
    """The left and right edges of the text around it."""
    is_row: bool = False
    """Whether it was joined across a gap as wide as a table's."""
    is_floating: bool = False
    """Whether it belongs to a caption or a table, which stand outside the run of the text."""

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def width_em(self) -> float:
        return (self.right - self.left) / self.size

    def is_beside(self, other: "Line") -> bool:
        if self.bottom < other.top or other.bottom < self.top:
            return False
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return overlap > 0.5 * min(self.bottom - self.top, other.bottom - other.top)

    def is_in_line_with(self, other: "Line") -> bool:
        """Tells whether one of them is over the other, at any distance."""
        return self.left < other.right and other.left < self.right

    def is_under(self, other: "Line", widest_gap_em: float = 0.75) -> bool:
        gap_em = (self.top - other.bottom) / self.size
        return -0.5 < gap_em < widest_gap_em and self.is_in_line_with(other)

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < 0.06 * size


@dataclass
class Page:
    lines: list[Line]
    top: float
    bottom: float
    has_pictures: bool
    is_garbled: bool
    unreadable_count: int
    drawings: list[Box]
    """Its pictures and strokes, if it has a caption."""


def usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1) or 1


def body_size_of(lines: Iterable[Line]) -> float:
    """Returns the largest size in which much is set. References or tables may outweigh the body itself."""
    lengths: defaultdict[float, float] = defaultdict(float)
    for line in lines:
        lengths[round(line.size, 1)] += abs(line.right - line.left)
    most = max(lengths.values(), default=0)
    return max((size for size, length in lengths.items() if length >= 0.6 * most), default=1) or 1


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """Groups lines into rows from the top, each from the left."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if not rows or not line.is_beside(rows[-1][0]):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]
