"""Listening to a book: progress, chapters, going back, the sleep timer and Space."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from hwamei.documents.positions import Snapshot
from hwamei.job import Job
from hwamei.ui.core.machine import State
from hwamei.ui.read import space_key
from hwamei.ui.read.controllers.pace import Pace, UsualTimes
from support.fake_device import RATE_HZ
from support.fake_engine import WORD_S
from support.window import click, wait

TITLES = ["Mill 😀", "River & sea", "山谷", "Home"]


@pytest.fixture
def book(app, fake_devices, tmp_path):
    """Each chapter takes some minutes. The sound all but stands still."""
    chapters = (
        f"# {title}\n\n" + "".join(f"Part {part} has line {line} in it.\n\n" for line in range(200))
        for part, title in enumerate(TITLES)
    )
    (tmp_path / "book.txt").write_text("".join(chapters), encoding="utf-8")
    app.open(tmp_path / "book.txt", "read")
    app.settle()
    fake_devices.speed = 0.1
    return app


def go_to(app, words):
    app.session.read_aloud.leap(app.session.text.document.find(words).selectionStart())
    wait(lambda: words in app.marked)


def press_and_hear(app, keys, words):
    app.press(keys)
    wait(lambda: words in app.marked and app.state is State.PLAYING)


def choose_sleep(app, text):
    app.commands.read.sleep.aboutToShow.emit()
    next(action for action in app.commands.read.sleep.actions() if action.text() == text).trigger()


def test_progress_and_time_left_follow_the_place_and_the_speed(book):
    shown, progress = book.transport.progress, book.session.read_aloud.progress
    go_to(book, "Part 1 has line 100 ")
    chapter, whole = progress.of_chapter(1), progress.of_whole()
    assert (chapter.share, whole.share) == pytest.approx((1 / 2, 3 / 8), abs=0.02)
    assert whole.left_s == pytest.approx(5 * chapter.left_s, rel=0.05)
    assert shown.chapter.text() == f"{round(chapter.left_s / 60)} min left in the chapter"
    book.transport.speed.set_value(2)
    assert shown.whole.text() == f"37% · {round(whole.left_s / 120)} min left"
    go_to(book, "Part 3 has line 199 ")
    book.session.services.playback.stop()
    assert shown.whole.text() == "99% · under a minute left"


def test_the_estimate_learns_the_voice_and_passes_over_markup():
    sentence, pace = "The mill stands by the river. ", Pace()
    usual_s = UsualTimes(Snapshot(sentence), Job()).between_s(0, len(sentence))
    marked = "[[voice Somebody]]The [[mill|mihl]] stands by the river. "
    assert UsualTimes(Snapshot(marked), Job()).between_s(0, len(marked)) == pytest.approx(usual_s)
    pace.learn(sentence, 60)
    assert pace.ratio == 1
    for _ in range(200):
        pace.learn(sentence, 1.5 * usual_s)
    assert pace.ratio == pytest.approx(1.5, abs=0.05)


def test_a_chapter_is_found_in_the_list_or_stepped_to(book):
    click(book.transport.progress.chapters)
    dialog = book.dialog()
    rows = dialog.list.model()
    assert [rows.index(row, 1).data() for row in range(rows.rowCount())] == TITLES
    assert rows.index(0, 2).data() == rows.index(1, 2).data() + " left"
    dialog.search.setText("nowhere")
    assert not dialog.go.isEnabled()
    dialog.search.setText("3")
    book.press("Return", dialog.search)
    wait(lambda: "山谷" in book.marked)
    dialog = book.dialog(book.commands.read.chapters)
    assert dialog.list.currentIndex().row() == 2
    book.press("Up", dialog.search)
    book.press("Return", dialog.list)
    wait(lambda: "River" in book.marked)
    assert book.transport.progress.chapters.accessibleName() == "River & sea"
    press_and_hear(book, "Ctrl+Return", "River")
    press_and_hear(book, "Shift+F7", "Mill")
    assert not book.commands.read.previous_chapter.isEnabled()
    press_and_hear(book, "Shift+F8", "River")


def test_a_click_on_the_bar_leaps_and_the_button_goes_back(book):
    shown = book.transport.progress
    go_to(book, "Part 0 has line 50 ")
    press_and_hear(book, "Ctrl+Return", "line 50 ")
    book.press("Ctrl+Return")
    QTest.mouseClick(shown.bar, Qt.MouseButton.LeftButton, pos=QPoint(shown.bar.width() * 5 // 8, 5))
    wait(lambda: "Part 2" in book.marked)
    book.click("Back to 6%")
    assert book.marked == "Part 0 has line 50 in it."
    assert not shown.back.isVisible()


def test_going_to_the_start_keeps_the_place_through_edits_and_a_restart(book, open_window):
    go_to(book, "Part 2 has line 7 ")
    press_and_hear(book, "F5", "Mill")
    press_and_hear(book, "Shift+F8", "River")
    book.press("Esc")
    book.select("line 3 ")
    book.type("😀 more words ")
    assert book.close()
    again = open_window()
    assert "River" in again.marked
    again.press("Shift+F5")
    assert again.marked == "Part 2 has line 7 in it."


def test_the_sleep_timer_stops_between_sentences_and_continue_goes_on(book, fake_devices):
    transport, timer = book.transport, book.session.read_aloud.sleep_timer
    go_to(book, "Part 0 has line 5 ")
    choose_sleep(book, "15 min")
    assert transport.sleep.text() == "15 min"
    timer.hear(15 * 60 - 0.3)
    assert transport.sleep.text() == "1 min"
    fake_devices.speed = 2
    book.speak()
    book.settle()
    assert (book.marked, transport.sleep.text()) == ("Part 0 has line 6 in it.", "")
    assert len(fake_devices.heard) >= 0.99 * 7 * WORD_S * RATE_HZ
    go_to(book, "Part 0 has line 198 ")
    choose_sleep(book, "At the end of the chapter")
    fake_devices.speed = 6
    book.click("Continue")
    book.settle()
    assert "River" in book.marked
    assert not timer.ends_with_chapter


def test_space_pauses_unless_the_user_is_typing(book, monkeypatch):
    book.edit()
    text, editor = book.text, book.editor
    monkeypatch.setattr(space_key, "_TYPING_S", np.inf)
    book.press("Space", editor)
    book.reach(State.PLAYING)
    QTest.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton)
    workspace = book.workspace
    for widget in (editor, workspace.documents.list, book.transport.speed.slider):
        for state in (State.PAUSED, State.PLAYING):
            book.press("Space", widget)
            assert book.state is state
    book.press("Space", workspace.documents.search)
    assert (book.text, workspace.documents.search.text(), book.state) == (text, " ", State.PLAYING)
    editor.setFocus()
    QTest.keyClicks(editor, "so on")
    assert ("so on" in book.text, book.state) == (True, State.PLAYING)
    monkeypatch.setattr(space_key, "_TYPING_S", 0)
    book.press("Space")
    assert book.state is State.PAUSED
    QTest.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton)
    book.press("Space")
    assert (len(book.text), book.state) == (len(text) + 6, State.PAUSED)


def test_space_is_typed_by_someone_who_writes_on_after_listening(app, fake_devices):
    QTest.keyClicks(app.editor, " One two.")
    app.speak()
    app.settle()
    QTest.keyClicks(app.editor, " Three.")
    fake_devices.speed = 0.1
    app.speak()
    app.reach(State.PLAYING)
    app.press("Esc")
    QTest.keyClicks(app.editor, " Four.")
    assert (app.text, app.state) == (" One two. Three. Four.", State.READY)
