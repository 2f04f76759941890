"""Finds what stands outside the run of a page's text: captions, their tables, and the labels inside figures."""

import itertools
import re
from collections.abc import Iterable

import numpy as np

from hwamei.documents.formats.pdf.headings import is_numbered
from hwamei.documents.formats.pdf.layout import Box, Line, Page, rows_of, usual_size

CAPTION = re.compile(
    r"(?:Table|TABLE|Tab\.|表|Figure|FIGURE|Fig\.?|FIG\.?|Scheme|Chart|[图圖]) ?"
    r"(?:[A-Z]?[0-9]{1,3}(?:[.-][0-9]{1,2})?|[IVX]{1,5}\b)"
    r"(?:\Z| ?[:：|—–]|\.(?![0-9])| [A-Z0-9“]"
    # In Chinese nothing marks a caption but that it is no sentence, as 图1所示 and 表2给出了 are.
    r"| ?(?![所是为中的和与可给展显列描表说])[\u4e00-\u9fff][^。，]*\Z)"
)

_NARROWEST_PROSE_EM = 14
_CAPTION_REACH_EM = 5
_FIGURE_REACH_EM = 2


def take_floats(page: Page, body_size: float) -> tuple[list[list[Line]], bool]:
    """Takes captions, tables and figures out of a page. Returns the first two, and whether figures had text."""
    captions: list[list[Line]] = []
    rest = page.lines
    for line in page.lines:
        if CAPTION.match(line.text) and line.is_upright and line in rest and not _is_mid_paragraph(line, rest):
            captions.append(_caption(line, rest))
            rest = [each for each in rest if each not in captions[-1]]
    if not captions:
        return [], False
    prose = _with_short_lines({line for line in rest if _is_prose(line, body_size)}, rest)
    of_figures = [caption for caption in captions if not _is_of_table(caption)]
    subcaptions = [
        [line]
        for line in rest
        if re.match(r"\([a-h]\) ?\w", line.text)
        and any(0 < each[0].top - line.top < 4 * body_size for each in of_figures)
        and line not in prose
    ]
    floats = captions + subcaptions
    free = set(rest) - prose.union(*subcaptions)
    for caption in filter(_is_of_table, captions):
        floats.append(_table(caption, page.lines, free, body_size))
        free -= set(floats[-1])
    # A drawing behind the text is a background or a frame.
    text_middles = _middles([line for line in prose if line.width_em > _NARROWEST_PROSE_EM])
    drawings = np.array(page.drawings).reshape(-1, 4)
    drawings = drawings[_touching(drawings, text_middles, 0).sum(axis=1) < 3]
    drawings = drawings[~_touching(drawings, _middles(itertools.chain(*captions)), 0).any(axis=1)]
    gone = set(itertools.chain(*floats))
    floating_count = len(gone)
    for caption in of_figures:
        gone |= _labels(caption, drawings, [line for line in rest if line not in gone], prose, body_size)
    page.lines = [line for line in page.lines if line not in gone]
    return list(filter(None, floats)), len(gone) > floating_count


def insert_float(lines: list[Line], floating: list[Line]) -> None:
    """Puts a caption or a table among a page's ordered lines, next to the text that it stands over or under."""
    first = floating[0]
    in_line = [index for index, line in enumerate(lines) if line.is_upright and line.is_in_line_with(first)]
    above = [index for index in in_line if lines[index].top < first.top]
    index = above[-1] + 1 if above else in_line[0] if in_line else len(lines)
    while 0 < index < len(lines) and lines[index].is_floating and lines[index].column == lines[index - 1].column:
        index += 1
    for line in floating:
        line.is_floating = True
    lines[index:index] = floating


def _is_of_table(caption: list[Line]) -> bool:
    return caption[0].text.startswith(("T", "表"))


def _is_prose(line: Line, body_size: float) -> bool:
    return line.is_upright and line.has_size(body_size) and line.width_em > _NARROWEST_PROSE_EM


def _is_mid_paragraph(line: Line, lines: list[Line]) -> bool:
    """Tells whether a line only happens to begin with the "Figure 2." that ends a sentence."""
    return any(
        line.is_under(above, 1.5 if re.search(r"[a-z,]\Z", above.text) and line.font == above.font else 0.5)
        and _is_prose(above, line.size)
        and -2.5 < (above.left - line.left) / line.size < 2.5
        and not CAPTION.match(above.text)
        for above in lines
    )


def _caption(first: Line, lines: list[Line]) -> list[Line]:
    """Returns a caption's lines: those under its first, as far as a gap or other type."""
    caption = [first]
    for line in itertools.chain(*rows_of([line for line in lines if line is not first and line.is_upright])):
        last = caption[-1]
        is_near = last.top < line.top < last.bottom + 1.6 * line.size and -8 < (line.left - first.left) / line.size < 8
        if CAPTION.match(line.text) and is_near:
            break
        if CAPTION.match(line.text) or not (line.has_size(last.size) or len(last.text) < 12):
            continue
        if line.is_beside(last):
            is_next = 0 <= line.left - last.right < (3 if len(last.text) < 12 else 1) * last.size
        else:
            row = [each for each in caption if each is last or each.is_beside(last)]
            widest_gap_em = 1.6 if line.text[0].islower() and not last.text.endswith(".") else 0.7
            neighbours = [other for other in lines if other is not line and other.is_beside(line)]
            is_cell = _is_of_table(caption) and any(
                other.is_in_line_with(last) or line.width_em < 8 for other in neighbours
            )
            is_next = any(line.is_under(each, widest_gap_em) for each in row) and not is_cell
            is_short = len(last.text) >= 12 and last.right - row[0].left < 0.8 * (line.right - line.left)
            is_next &= widest_gap_em > 1 or not is_short
        if is_next:
            caption.append(line)
    return caption


def _with_short_lines(kept: set[Line], lines: list[Line]) -> set[Line]:
    """Adds what belongs with some lines of prose: a paragraph's last line, and the pieces beside a line."""
    return kept | {
        line
        for line in lines
        for other in kept
        if line.is_upright
        and line.top < other.bottom + 2 * other.size
        and line.bottom > other.top
        and line.has_size(other.size)
        and (
            (line.is_under(other, 0.8) and -2.5 < (line.left - other.left) / line.size < 1.5)
            or (line.is_beside(other) and max(line.left - other.right, other.left - line.right) < 2.2 * line.size)
        )
    }


def _table(caption: list[Line], lines: list[Line], free: set[Line], body_size: float) -> list[Line]:
    """Returns the cells that were drawn just after a caption or just before it, in the order of drawing."""
    places = [lines.index(line) for line in caption]
    choices = []
    for following in (lines[max(places) + 1 :], lines[: min(places)][::-1]):
        top, bottom = caption[0].top, caption[-1].bottom
        cells: list[Line] = []
        for line in following:
            is_near = top - 3 * body_size < line.bottom and line.top < bottom + 3 * body_size
            if line not in free or line.size > 1.06 * body_size or not is_near:
                break
            cells.append(line)
            top, bottom = min(top, line.top), max(bottom, line.bottom)
        rows = rows_of(cells)
        if usual_size(cells) < 0.94 * body_size:
            # What stands at the far end of a table in small type, in the body's size, is not part of it.
            far_end = -1 if cells and cells[-1].top > caption[0].top else 0
            while rows and usual_size(rows[far_end]) > 0.94 * body_size:
                rows.pop(far_end)
        inside = set(itertools.chain(*rows)) if sum(len(row) > 1 for row in rows) > 1 else set()
        choices.append([line for line in lines if line in inside])
    return max(choices, key=len)


def _labels(caption: list[Line], drawings: np.ndarray, lines: list[Line], prose: set[Line], size: float) -> set[Line]:
    """Returns the text of the figure by a caption: what is on its drawings, and small labels that lead up to them."""
    is_drawn_on = dict(zip(lines, map(np.any, _touching(_middles(lines), drawings, 0)), strict=True))
    wide = [line for line in lines if line.width_em > 12 and line.is_upright]
    small_print = {
        line
        for line in wide
        if not is_drawn_on[line]
        or sum(abs(other.right - line.right) + abs(other.left - line.left) < 2 for other in wide) > 3
    }
    lines = [line for line in lines if line not in prose and not (line.size > 0.94 * size and is_numbered(line.text))]
    kept = _with_short_lines(small_print, lines)
    labels = [
        line
        for line in lines
        if line not in kept
        and (is_drawn_on[line] or not line.is_upright or line.size < 0.94 * size or _is_tick(line, lines))
    ]
    boxes, title = np.concatenate([_boxes(labels), drawings]), _outline(_boxes(caption))
    reached = _figure(boxes, title, np.arange(len(boxes)) >= len(labels), size)
    drawn = drawings[reached[len(labels) :]]
    if not len(drawn) or drawn[:, 3].max() - drawn[:, 1].min() < size:
        return set()
    left, _, right, bottom = outline = _outline(drawn)
    is_close = _touching(_boxes(labels), outline[None], 3 * size)[:, 0]
    between = (
        line for line in lines if bottom - size < line.top < title[1] - size and left < line.right and line.left < right
    )
    return {*itertools.compress(labels, reached[: len(labels)] & is_close), *(set(between) - kept)}


def _figure(boxes: np.ndarray, caption: np.ndarray, is_drawing: np.ndarray, size: float) -> np.ndarray:
    """Tells which boxes hang together with a caption: above or beside it, or else below it."""
    is_below = (boxes[:, 1] > caption[3] - size) & (boxes[:, 0] < caption[2]) & (boxes[:, 2] > caption[0])
    for is_allowed in (~is_below, is_below):
        reached: np.ndarray = is_allowed & _touching(boxes, caption[None], _CAPTION_REACH_EM * size)[:, 0]
        newest = reached
        while newest.any():
            others = np.flatnonzero(is_allowed & ~reached)
            near = _touching(boxes[others], boxes[newest], _FIGURE_REACH_EM * size).any(axis=1)
            newest = np.isin(np.arange(len(boxes)), others[near])
            reached = reached | newest
        if (reached & is_drawing).any():
            break
    return reached


def _outline(boxes: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _is_tick(line: Line, lines: list[Line]) -> bool:
    """Tells whether a line is a bare number or letter, other than the number before a heading."""
    return bool(re.fullmatch(r"[-−–0-9.,% ]+|\(?[A-Za-z]\)?", line.text)) and not any(
        other.is_beside(line)
        and 0 < other.left - line.right < 3 * line.size
        and other.text[0].isalpha()
        and other.has_size(line.size)
        for other in lines
    )


def _boxes(lines: Iterable[Line]) -> np.ndarray:
    boxes: list[Box] = [line.box for line in lines]
    return np.array(boxes).reshape(-1, 4)


def _middles(lines: Iterable[Line]) -> np.ndarray:
    boxes = _boxes(lines)
    return np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)


def _touching(boxes: np.ndarray, others: np.ndarray, reach: float) -> np.ndarray:
    """Returns a matrix that tells which of `boxes` come within `reach` of which of `others`."""
    one, two = boxes.T[:, :, None], others.T[:, None, :]
    near: np.ndarray = (one[0] - reach <= two[2]) & (one[2] + reach >= two[0])
    near &= (one[1] - reach <= two[3]) & (one[3] + reach >= two[1])
    return near
