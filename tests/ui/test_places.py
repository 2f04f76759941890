"""The bookkeeping under the editor: offsets, edits, the outline and the timeline."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.documents.document import Chapter, Document
from hwamei.documents.outline import LONGEST_LINE, editable, for_editing
from hwamei.documents.positions import Edit, Snapshot, Span
from hwamei.errors import Message
from hwamei.job import Progress
from hwamei.ui.logic.activities import Activity
from hwamei.ui.logic.editing.readings import shown
from hwamei.ui.logic.listening import timeline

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
    text, outline = for_editing(Document("".join(f"#{body}" for body in bodies), chapters), "book")
    before = Snapshot(text)
    start, end = sorted(min(edge, len(text)) for edge in edges)
    span, after = before.span(start, end), Snapshot(text[:start] + typed + text[end:])
    edit = Edit(span.start, span.end - span.start, Snapshot(typed).position(len(typed)))
    kept = outline.after(edit).document(after).chapters
    assert "".join("".join(after.text[part.start : part.end] for part in kept).split()) == "".join(after.text.split())


@pytest.mark.parametrize("unit", ["One more sentence. ", "又是一句话。", "word ", "x"])
def test_a_very_long_line_is_wrapped_and_loses_nothing(unit):
    lines = editable(unit * 9_000).split("\n")
    assert max(map(len, lines)) <= LONGEST_LINE
    assert all(line.endswith(unit.strip()) for line in lines[:-1])
    assert (" " if unit.endswith(" ") else "").join(lines) == unit * 9_000


def test_the_timeline_keeps_the_last_minutes():
    line = timeline.Timeline()
    for number in range(100):
        trace = timeline.Trace()
        trace.add(np.ones(1000, np.float32), 100)
        line.add(Span(number, number + 1), trace)
    assert line.duration_s == timeline.LONGEST_S + 10
    assert line.at(line.duration_s - 1) == (Span(99, 100), 9)


def test_time_left_ignores_what_a_resumed_download_already_had():
    stage = Message("Exporting")
    activity = Activity("key", stage, Progress(stage, 0, 0))
    activity.advance(Progress(stage, 0, 100), 0)
    activity.advance(Progress(stage, 80, 100), 0.1)
    activity.advance(Progress(stage, 81, 100), 1.1)
    assert activity.left_s is None
    activity.advance(Progress(stage, 90, 100), 10.1)
    assert activity.left_s == pytest.approx(10)


def test_pinyin_is_shown_with_tone_marks():
    assert shown("hang2 xiu1 gui4 lv4 zhou1 de5 er2 lve4 guo3 /ɹˈɛd/") == "háng xiū guì lǜ zhōu de ér lüè guǒ /ɹˈɛd/"
