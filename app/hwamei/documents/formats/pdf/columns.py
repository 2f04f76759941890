"""Puts a page's lines in reading order.

Most programs draw text in reading order, which also keeps a table's cells whole. So that order stands, except where
the page has columns that it cuts across, or blocks that it draws out of order.
"""

import itertools
from collections import Counter
from dataclasses import replace

from hwamei.documents.formats.pdf.lines import Line, usual_size
from hwamei.text.scripts import joined_lines

_NARROWEST_COLUMN_EM = 8
_MOST_GUTTERS_TRIED = 8


def reading_order(lines: list[Line]) -> list[Line]:
    """Joins and orders a page's lines, giving each its column. Stamps and captions that run another way come last."""
    upright = [line for line in lines if line.is_upright]
    return _ordered(upright, _edges(upright)) + [line for line in lines if not line.is_upright]


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """Groups lines into rows from the top, each from the left."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if not rows or not line.is_beside(rows[-1][0]):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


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
    """Splits lines at the leftmost gutter, which is a left edge that no line crosses for some rows."""
    rows = rows_of(lines)
    draw_order = {line: index for index, line in enumerate(lines)}
    starts = Counter(round(line.left) for line in lines)
    for start in sorted(start for start, _ in starts.most_common(_MOST_GUTTERS_TRIED)):
        gutter = start - 2
        for run in _uncrossed(rows, gutter):
            beside = sorted(itertools.chain(*run), key=draw_order.__getitem__)
            left, right = ([line for line in beside if (line.left < gutter) == side] for side in (True, False))
            if _are_columns(left, right, [line.left < gutter for line in beside]):
                return left, right
    return None


def _uncrossed(rows: list[list[Line]], gutter: float) -> list[list[list[Line]]]:
    runs = itertools.groupby(rows, lambda row: any(line.left < gutter < line.right for line in row))
    return [_without_strays(list(run), gutter) for is_crossed, run in runs if not is_crossed]


def _without_strays(rows: list[list[Line]], gutter: float) -> list[list[Line]]:
    """Cuts off the rows below both columns, such as a heading that is too short to cross the gutter."""
    bottom = rows[0][0].bottom
    for index, row in enumerate(rows):
        is_apart = row[0].top - bottom > 1.5 * row[0].size
        if is_apart and not any(each[-1].left > gutter for each in rows[index:]):
            return rows[:index]
        bottom = max(line.bottom for line in row)
    return rows


def _are_columns(left: list[Line], right: list[Line], drawn_on_left: list[bool]) -> bool:
    if len(left) < 2 or not right or min(line.top for line in right) > max(line.top for line in left):
        return False
    start, end = _edges(left)
    rows = rows_of(left)
    if len(rows) < 2 or end - start < _NARROWEST_COLUMN_EM * usual_size(left):
        return False
    switches = sum(one != other for one, other in itertools.pairwise(drawn_on_left))
    is_level = min(line.top for line in right) < rows[min(2, len(rows) - 1)][0].bottom
    if switches == 1:
        return is_level or len(right) > 2
    # Drawn across, it may be a table. Prose fills its lines and runs on from one to the next.
    rows = [row for row in rows if row[0].bottom > min(line.top for line in right)]
    full = [row for row in rows if row[-1].right - row[0].left > 0.75 * (end - start) and len(row) < 3]
    running_on = [row for row in rows if not row[0].text[0].isupper() or row[-1].text.endswith((".", ","))]
    right_start, right_end = _edges(right)
    is_wide_enough = min(end - start, right_end - right_start) > max(12 * usual_size(left), 0.6 * (end - start))
    is_row_by_row = switches >= min(len(rows), len(rows_of(right))) or switches > 1 + len(rows) / 2
    is_flowing = len(running_on) >= 0.3 * len(rows) or len(rows) >= 8
    return is_wide_enough and len(rows) > 2 and len(full) >= 0.6 * len(rows) and is_row_by_row and is_flowing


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
            last.size = line.size if len(line.text) > len(last.text) else last.size
            last.text = f"{last.text} {line.text}" if is_cell else joined_lines([last.text, line.text])
            last.right, last.is_row = line.right, last.is_row or is_cell
        else:
            joined.append(replace(line, column=column))
    return joined


def _edges(lines: list[Line]) -> tuple[float, float]:
    """Redraw_order the left and right edges of some text, from which one line in twenty may stick out."""
    rights = sorted(row[-1].right for row in rows_of(lines)) or [0]
    return min((line.left for line in lines), default=0), rights[-1 - len(rights) // 20]
