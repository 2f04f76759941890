"""Puts a page's lines in reading order.

Most programs draw text in reading order, which also keeps a table's cells whole. So that order stands, except where
the page has columns that it cuts across, or blocks that it draws out of order.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from hwamei.documents.formats.pdf.layout import Line, rows_of, usual_size
from hwamei.text.scripts import joined_lines

_NARROWEST_COLUMN_EM = 8
_MOST_GUTTERS_TRIED = 8


def reading_order(lines: list[Line]) -> list[Line]:
    """Joins and orders a page's lines, giving each its column. Stamps and captions that run another way come last."""
    upright = [line for line in lines if line.is_upright]
    return _ordered(upright, _edges(upright)) + [line for line in lines if not line.is_upright]


def in_drawn_order(lines: list[Line]) -> list[Line]:
    """Joins the lines of a caption or a table, which have no columns to be read in turn."""
    return _joined(lines, _edges(lines))


def _ordered(lines: list[Line], column: tuple[float, float]) -> list[Line]:
    """Orders lines, which are given in the order of drawing, column by column."""
    if (found := _columns(lines)) is None:
        return _joined(_blocks_in_order(lines), column)
    left, right = found
    inside = {*left, *right}
    top = min(line.top for line in inside)
    above = [line for line in lines if line not in inside and line.top < top]
    below = [line for line in lines if line not in inside and line.top >= top]
    parts = ((above, column), (left, _edges(left)), (right, _edges(right)), (below, column))
    return [line for part, edges in parts for line in _ordered(part, edges)]


def _columns(lines: list[Line]) -> tuple[list[Line], list[Line]] | None:
    """Splits lines at the gutter with most text beside it. A gutter is a left edge that some rows do not cross."""
    rows = rows_of(lines)
    draw_order = {line: index for index, line in enumerate(lines)}
    starts: Counter[int] = Counter()
    for line in lines:
        starts[round(line.left)] += len(line.text)
    splits = []
    for start, _ in starts.most_common(_MOST_GUTTERS_TRIED):
        for run in _uncrossed(rows, start):
            beside = sorted(itertools.chain(*run), key=draw_order.__getitem__)
            left, right = ([line for line in beside if _is_left(line, start) == side] for side in (True, False))
            if _are_columns(left, right, beside):
                splits.append((left, right))
    return max(splits, key=lambda split: sum(len(line.text) for side in split for line in side), default=None)


def _is_left(line: Line, start: float) -> bool:
    # A quotation mark or a bracket may hang into the gutter.
    return line.left < start - 0.7 * line.size


def _uncrossed(rows: list[list[Line]], start: float) -> Iterator[list[list[Line]]]:
    runs = itertools.groupby(rows, lambda row: any(_is_left(line, start) and line.right > start - 1 for line in row))
    for run in (list(run) for is_crossed, run in runs if not is_crossed):
        yield _without_strays(run, start, is_last=run[-1] is rows[-1])


def _without_strays(rows: list[list[Line]], start: float, is_last: bool) -> list[list[Line]]:
    """Cuts off what is too short to cross the gutter but stands apart: authors' names above, or a heading below."""
    breaks = [
        index
        for index in range(1, len(rows))
        if min(line.top for line in rows[index]) - max(line.bottom for line in rows[index - 1]) > rows[index][0].size
    ]
    left_edge = min(row[0].left for row in rows)
    first_flush = next(
        (
            index
            for index, row in enumerate(rows)
            if any(abs(line.left - start) < 2 or (line.left < left_edge + 2 and line.width_em > 8) for line in row)
        ),
        0,
    )
    first = max((index for index in breaks if index <= first_flush), default=0)
    strays = (
        index for index in breaks if index >= len(rows) - 2 and all(_is_left(row[-1], start) for row in rows[index:])
    )
    return rows[first : len(rows) if is_last else next(strays, len(rows))]


def _are_columns(left: list[Line], right: list[Line], drawn: list[Line]) -> bool:
    if len(left) < 2 or not right or min(line.top for line in right) > max(line.top for line in left):
        return False
    (start, end), (right_start, right_end), size = _edges(left), _edges(right), usual_size(left)
    rows = rows_of(left)
    if len(rows) < 2 or end - start < _NARROWEST_COLUMN_EM * size or right_end - right_start < 3 * size:
        return False
    turns = [list(turn) for _, turn in itertools.groupby(drawn, set(left).__contains__)]
    is_level = min(line.top for line in right) < rows[min(2, len(rows) - 1)][0].bottom
    if len(turns) == 2:
        return is_level or len(right) > 2
    # A table is drawn cell by cell, and the cells of a row begin level with each other.
    pairs = list(zip(turns[::2], turns[1::2], strict=False))
    if 1 < len(pairs) < 0.6 * len(rows) and sum(one[0].is_beside(two[0]) for one, two in pairs) > 0.8 * len(pairs):
        return False
    filled = [_filled_count(side) for side in (left, right)]
    if min(filled) >= 5 or (max(filled) >= 5 and len(turns) < len(drawn) / 6):
        return True
    # Drawn across, it may still be a table. Prose fills its lines and runs on from one to the next.
    rows = [row for row in rows if row[0].bottom > min(line.top for line in right)]
    full = [row for row in rows if row[-1].right - row[0].left > 0.75 * (end - start) and len(row) < 3]
    running_on = [row for row in rows if not row[0].text[0].isupper() or row[-1].text.endswith((".", ","))]
    is_wide_enough = min(end - start, right_end - right_start) > max(12 * size, 0.6 * (end - start))
    is_flowing = len(running_on) >= 0.3 * len(rows) or len(rows) >= 8
    return is_wide_enough and len(rows) > 2 and len(full) >= 0.6 * len(rows) and is_flowing


def _filled_count(lines: list[Line]) -> int:
    """Counts the lines of justified prose: long ones that end at one edge."""
    ends = Counter(round(line.right / 3) for line in lines if line.width_em > 14)
    return max((count + ends[end + 1] for end, count in ends.items()), default=0)


def _blocks_in_order(lines: list[Line]) -> list[Line]:
    """Sorts blocks that were drawn out of order. Going up and to the right is only the next cell of a table."""
    blocks = [lines[:1]]
    is_out_of_order = False
    for last, line in itertools.pairwise(lines):
        goes_back = line.bottom <= last.top + 0.3 * last.size and line.left < last.right
        is_out_of_order |= goes_back and line.bottom < last.top
        if goes_back or line.top > last.bottom + last.size:
            blocks.append([])
        blocks[-1].append(line)
    return list(itertools.chain(*sorted(blocks, key=lambda block: block[0].top))) if is_out_of_order else lines


def _joined(lines: list[Line], column: tuple[float, float]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and line.is_beside(last) and line.left > last.left:
            is_cell = line.left - last.right > 2 * last.size
            if len(line.text) > len(last.text):
                last.size, last.top, last.bottom = line.size, line.top, line.bottom
            is_number = not any(map(str.isalpha, last.text))
            last.font = line.font if is_number or line.font == last.font else ""
            last.is_bold = line.is_bold and (is_number or last.is_bold)
            last.text = f"{last.text} {line.text}" if is_cell else joined_lines([last.text, line.text])
            last.right, last.is_row = line.right, last.is_row or is_cell
        else:
            joined.append(replace(line, column=column))
    return joined


def _edges(lines: list[Line]) -> tuple[float, float]:
    """Returns the left and right edges of some text, from which one line in twenty may stick out."""
    rights = sorted(row[-1].right for row in rows_of(lines)) or [0]
    return min((line.left for line in lines), default=0), rights[-1 - len(rights) // 20]
