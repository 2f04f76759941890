"""The page in Read: where it begins, what it marks, clicks, scrolling, type and chapters."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSlider

from hwamei.ui.core.machine import State
from support.page import chapters_file, choose, is_in_view, point_of, untick
from support.window import let_pass, wait


@pytest.fixture
def book(app, fake_devices, tmp_path):
    app.open(chapters_file(tmp_path, lines=300), "read")
    app.settle()
    fake_devices.speed = 0.1
    return app


def test_a_book_starts_at_its_body_and_each_word_is_marked(book, fake_devices):
    read_aloud, words = book.session.read_aloud, []
    read_aloud.word_changed.connect(lambda: words.append(book.editor.shown_text(read_aloud.word)))
    assert is_in_view(book, "Chapter 1") and not is_in_view(book, "The Mill")
    fake_devices.speed = 1
    book.press("Space", book.editor)
    wait(lambda: "one" in words)
    assert words[:7] == ["Chapter", "1", "Part", "1", "line", "0", "one"]
    fake_devices.speed = 0.1
    book.press("F5")
    wait(lambda: book.marked == "The Mill 😀" and is_in_view(book, "The Mill"))
    assert [slider.accessibleName() for slider in book.page.findChildren(QSlider)] == [
        "Position in the text",
        "Volume",
        "Speed",
    ]


def test_a_click_or_enter_reads_from_a_sentence_and_nothing_edits(book):
    text, viewport = book.text, book.editor.viewport()
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=QPoint(3, point_of(book, "line 2 ").y()))
    assert book.state is State.READY
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=point_of(book, "line 2 "))
    wait(lambda: book.marked == "Part 1 line 2 one." and book.state is State.PLAYING)
    QTest.mouseDClick(viewport, Qt.MouseButton.LeftButton, pos=point_of(book, "line 3 "))
    for keys in ("Space", "X", "Delete", "Ctrl+V", "Esc"):
        book.press(keys, book.editor)
    book.select("Part 3 line 7 ", keep=False)
    book.press("Return", book.editor)
    wait(lambda: book.marked == "Part 3 line 7 one.")
    assert book.text == text


def test_scrolling_goes_through_the_whole_book_without_a_jump(book):
    view, tops = book.editor, []
    bar = view.verticalScrollBar()
    book.select("Part 2 line 0 ", keep=False)
    while not is_in_view(book, "Part 3 line 299 "):
        foot = view.position_in_view(None), view.cursorForPosition(view.viewport().rect().center()).block().text()
        bar.setValue(bar.value() + view.viewport().height() // 2)
        top = view.cursorForPosition(QPoint(0, 0)).block()
        assert foot[1] in (top.previous().text(), top.text(), top.next().text()) or bar.value() == bar.maximum()
        tops.append(foot[0])
    assert tops == sorted(tops)
    assert view.document().characterCount() < len(book.text)
    book.press("Ctrl+Home", view)
    assert is_in_view(book, "The Mill")


def test_the_page_follows_the_speech_until_the_user_looks_elsewhere(book):
    book.speak()
    book.reach(State.PLAYING)
    book.press("Shift+F8")
    wait(lambda: book.marked == "Chapter 2" and is_in_view(book, "Chapter 2"))
    book.press("Ctrl+F")
    book.page.findChild(QLineEdit).setText("Part 3 line 250")
    wait(lambda: is_in_view(book, "Part 3 line 250"))
    assert book.editor.shown_text(book.editor.selection) == "Part 3 line 250"
    book.click("Back to the speech")
    assert is_in_view(book, "Part 2 line 0 ")


def test_type_size_and_spacing_keep_the_place_and_the_measure(book, open_window):
    def line_px(app):
        return point_of(app, "Part 2 line 101 ").y() - point_of(app, "Part 2 line 100 ").y()

    book.select("Part 2 line 100 ", keep=False)
    heights = [line_px(book)]
    book.press("Ctrl+=")
    heights.append(line_px(book))
    choose(book.page.page_commands.spacing, "Wide")
    heights.append(line_px(book))
    assert heights == sorted(set(heights))
    book.window.resize(1900, 640)
    let_pass(0.01)
    assert is_in_view(book, "Part 2 line 100 ")
    assert point_of(book, "Part 2 line 100 ").x() > 300
    assert book.close()
    again = open_window()
    again.select("Part 2 line 100 ", keep=False)
    assert line_px(again) == heights[-1]


def test_only_the_ticked_chapters_are_heard_and_stepped_through(app, tone_engine, fake_devices, tmp_path):
    app.open(chapters_file(tmp_path, lines=1), "read")
    untick(app, 2)
    for key, marked in (("F8", "Part 1 line 0 one."), ("F8", "Chapter 3"), ("F7", "Part 1 line 0 one.")):
        app.press(key)
        app.settle()
        assert app.marked == marked
    app.speak()
    app.settle()
    assert [sentence.spoken[:9] for sentence in tone_engine.sentences] == ["Part one ", "Chapter t", "Part thre"]
    app.press("F8")
    app.settle()
    untick(app, 1)
    wait(lambda: app.marked == "Chapter 3")


def test_chapters_are_made_from_a_line_and_kept(app, open_window, tmp_path):
    days = "".join(f"Day {day} at sea\n\nIt rained all day long.\n\n" for day in (1, 2, 3))
    (tmp_path / "log.txt").write_text(f"My log.\n\n{days}", encoding="utf-8")
    app.open(tmp_path / "log.txt", "read")
    let_pass(0.01)
    point = point_of(app, "Day 2")
    QApplication.sendEvent(app.editor.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    choose(app.menu(), "Chapters begin with lines like this one")
    app.told("Chapters found: 4.")
    app.click("Undo")
    assert app.document.chapters == ()
    app.page.page_commands.split.trigger()
    app.settle()
    assert app.close()
    assert [chapter.title for chapter in open_window().document.chapters][1:] == [f"Day {n} at sea" for n in (1, 2, 3)]


def test_a_reading_is_corrected_from_the_page(app, tmp_path):
    (tmp_path / "note.txt").write_text("他去了银行。", encoding="utf-8")
    app.open(tmp_path / "note.txt", "read")
    app.select("行", keep=False)
    app.press("Ctrl+I", app.editor)
    choose(app.menu(), "Read as xíng here")
    assert (app.text, app.editor.toPlainText()) == ("他去了银[[行|xing2]]。", "他去了银行。")


def test_without_a_book_read_invites_to_open_one(app, tmp_path):
    page = app.go("read")
    assert (page.invitation.isVisible(), page.transport.isVisible()) == (True, False)
    app.click("Open…")
    app.choose_file(chapters_file(tmp_path, lines=400))
    wait(page.view.isVisible)
    assert (page.invitation.isVisible(), page.main_control) == (False, page.view)


def test_tab_reaches_every_control_within_half_a_laptop_screen(book):
    book.window.resize(680, 700)
    book.session.read_aloud.sleep_timer.set(30)
    book.press("Tab", book.editor)
    reached = []
    while (focused := QApplication.focusWidget()) not in reached:
        reached.append(focused)
        book.press("Tab")
    names = {widget.accessibleName() for widget in reached}
    assert names >= {"Position in the text", "Chapter 1", "Speak", "Speed", "Sleep timer", "Bookmarks", "Text to speak"}
    assert "" not in names
    assert book.window.size().toTuple() == (680, 700)
