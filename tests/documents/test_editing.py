"""The bookkeeping under the editor: offsets, edits and the outline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.documents.document import Chapter, Document
from hwamei.documents.outline import LONGEST_LINE, Outline, editable, for_editing
from hwamei.documents.positions import Edit, Snapshot, Span

TEXTS = st.text("a 好😀𠮷\n", max_size=20)


@given(TEXTS)
def test_positions_count_utf16_units(text):
    snapshot = Snapshot(text)
    for offset in range(len(text) + 1):
        assert snapshot.position(offset) == len(text[:offset].encode("utf-16-le")) // 2
        assert snapshot.offset(snapshot.position(offset)) == offset


@given(st.lists(st.integers(0, 26), min_size=4, max_size=4), st.integers(0, 5))
def test_a_span_follows_what_is_left_of_its_text(edges, added):
    text = "abcdefghijklmnopqrstuvwxyz"
    span, (start, end) = Span(*sorted(edges[:2])), sorted(edges[2:])
    edited, edit = text[:start] + "-" * added + text[end:], Edit(start, end - start, added)
    moved = edit.moved(span)
    survivors = [letter for letter in text[slice(*span)] if letter in edited]
    assert list(edited[slice(*moved)].replace("-", "") if moved else "") == survivors


@given(st.lists(TEXTS, min_size=1, max_size=5), st.lists(st.integers(0, 100), min_size=2, max_size=2), TEXTS)
def test_no_edit_puts_text_outside_every_chapter(bodies, edges, typed):
    starts = np.cumsum([0, *(len(body) + 1 for body in bodies)]).tolist()
    chapters = tuple(Chapter(str(n), starts[n], starts[n + 1]) for n in range(len(bodies)))
    text = "".join(f"#{body}" for body in bodies)
    before = Snapshot(text)
    outline = Outline.of(Document(text, chapters), before)
    start, end = sorted(min(edge, len(text)) for edge in edges)
    span, after = before.span(start, end), Snapshot(text[:start] + typed + text[end:])
    edit = Edit(span.start, span.end - span.start, Snapshot(typed).position(len(typed)))
    kept = outline.after(edit).document(after).chapters
    assert "".join("".join(after.text[part.start : part.end] for part in kept).split()) == "".join(after.text.split())


def test_chapters_and_the_place_follow_a_text_that_is_made_editable():
    chapters = (Chapter("A", 0, 7), Chapter("B", 7, 11))
    document, place = for_editing(Document("\ufeffOne.\r\nTwo.", chapters), Span(7, 11))
    assert (document.text, document.chapters[1].start, place) == ("One.\nTwo.", 5, (5, 9))


@pytest.mark.parametrize("unit", ["One more sentence. ", "又是一句话。", "word ", "x"])
def test_a_very_long_line_is_wrapped_and_loses_nothing(unit):
    lines = editable(unit * 9_000).split("\n")
    assert max(map(len, lines)) <= LONGEST_LINE
    assert all(line.endswith(unit.strip()) for line in lines[:-1])
    assert (" " if unit.endswith(" ") else "").join(lines) == unit * 9_000
