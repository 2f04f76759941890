"""The Write place: its page, readings, pauses and length."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QTextCursor
from PySide6.QtTest import QTest

from hwamei.ui.write.controllers.pausing import Gap
from hwamei.ui.write.paragraphs import SpacedLayout
from hwamei.ui.write.ruby import readings_in
from support.editor import choose, style_of
from support.window import fire_timers, wait


def offered(app):
    app.editor.show_readings()
    menu = app.menu()
    menu.hide()
    return menu


def box_at(app, position):
    cursor = app.editor.textCursor()
    cursor.setPosition(position)
    return app.editor.cursorRect(cursor)


def test_paragraphs_stand_further_apart_than_lines_and_a_click_finds_its_line(app):
    app.write("word " * 60 + "\nNext.")
    last = app.editor.document().firstBlock().layout()
    line_px = last.lineAt(1).y() - last.lineAt(0).y()
    assert box_at(app, 301).top() - box_at(app, 300).top() > 1.3 * line_px
    QTest.mouseClick(app.editor.viewport(), Qt.MouseButton.LeftButton, pos=box_at(app, 303).center())
    assert app.editor.textCursor().position() == 303


def test_a_reading_stands_above_its_character_and_is_still_text(app):
    app.write("😀去银[[行|hang2]]了。")
    block = app.editor.document().firstBlock()
    assert wait(lambda: readings_in(block)) == [(6, 7, "háng")]
    character_px = box_at(app, 3).left() - box_at(app, 2).left()
    assert box_at(app, 15).left() - box_at(app, 4).left() < 2 * character_px
    assert QAccessible.queryAccessibleInterface(app.editor).text(QAccessible.Text.Value) == app.text

    QTest.keyClicks(app.editor, "ab")
    assert readings_in(block) == [(8, 9, "háng")]
    app.editor.undo()
    assert (readings_in(block), app.document.text) == ([(6, 7, "háng")], app.text)

    app.select("2]]", keep=False)
    wait(lambda: not readings_in(block) and style_of(app, "hang").foreground().color().alpha())
    QTest.keyClick(app.editor, Qt.Key.Key_Delete)
    QTest.keyClicks(app.editor, "4")
    app.editor.moveCursor(QTextCursor.MoveOperation.End)
    wait(lambda: readings_in(block) == [(6, 7, "hàng")])


@pytest.mark.parametrize(
    ("text", "number", "ways"),
    [
        ("今年有618人。", "618", ["六一八", "六幺八"]),
        ("We sold 1984 of them.", "1984", ["one nine eight four", "nineteen eighty-four"]),
    ],
)
def test_a_number_can_be_read_in_another_way(app, tone_engine, text, number, ways):
    app.write(text)
    app.select(number[1:], keep=False)
    menu = offered(app)
    assert {f"Read as {way} here" for way in ways} <= {action.text() for action in menu.actions()}
    choose(menu, f"Read as {ways[0]} here")
    app.speak()
    app.settle()
    assert tone_engine.sentences[-1].spoken == text.replace(number, ways[0])
    app.select("|", keep=False)
    assert f"Read as {ways[1]} here" in [action.text() for action in offered(app).actions()]


@pytest.mark.parametrize(
    ("before", "after", "natural_s"),
    [
        ("Wait for ^it now.", "Wait for[[pause 1s]] it now.", 0),
        ("Wait fo^r it.", "Wait for[[pause 1s]] it.", 0),
        ("It is 3^.5 now.", "It is 3.5[[pause 1s]] now.", 0),
        ("I *really^* do.", "I *really*[[pause 1s]] do.", 0),
        ("Well^, no.", "Well,[[pause 1s]] no.", 0.2),
        ("One. ^Two.", "One.[[pause 1s]] Two.", 0.4),
        ("One^.\n\nTwo.", "One.[[pause 1s]]\n\nTwo.", 0.8),
        ("One.\n\n^Two.", "One.\n\n[[pause 1s]]Two.", 0.8),
        ("One.\n\n^# Two", "One.\n\n# [[pause 1s]]Two", 0.8),
        ("One.[[pause 3s]] ^Two.", "One.[[pause 1s]] Two.", 0.4),
        ("One.^ [[pause 3s]] Two.", "One. [[pause 1s]] Two.", 0.4),
        ("One [[pau^se 3s]] two.", "One [[pause 1s]] two.", 0),
        ("答案是^不行。", "答案是[[停顿 1秒]]不行。", 0),
        ("银[[行|ha^ng2]]门口", "银[[行|hang2]][[停顿 1秒]]门口", 0),
        ("“好^。”他说。", "“好。”[[停顿 1秒]]他说。", None),
        ("^", "[[pause 1s]]", 0),
    ],
)
def test_a_pause_goes_into_the_gap_at_the_cursor(before, after, natural_s):
    text = before.replace("^", "")
    gap = Gap(text, before.index("^"))
    ((start, end, written),) = gap.with_pause(1)
    assert text[:start] + written + text[end:] == after
    assert natural_s is None or gap.natural_s == natural_s


def test_the_menu_of_pauses_shows_the_natural_one_and_takes_a_pause_back(app):
    app.write("First 😀 this. Then that.")
    menu = app.commands.write.pause
    app.select("Then", keep=False)
    choose(menu, "2 s")
    app.select("that", keep=False)
    choose(menu, "0.5 s")
    assert app.text == "First 😀 this.[[pause 2s]] Then[[pause 0.5s]] that."
    choose(menu, "Natural (none)")
    app.select("Then", keep=False)
    choose(menu, "Natural (0.4 s)")
    assert app.text == "First 😀 this. Then that."


def test_the_count_leaves_out_markup_and_the_length_follows_it(app):
    def shown(text, count):
        app.write(text)
        label = app.page.desk.foot.length
        wait(lambda: label.text().startswith(f"Characters: {count} ") and "about" in label.text())
        let_measures_end(app)
        minutes, seconds = label.text().split()[-1].split(":")
        return 60 * int(minutes) + int(seconds)

    line = "今天我们来讲一个很长的故事。" * 5
    plain_s = shown(line, 70)
    assert 12 <= plain_s <= 20
    assert shown(f"[[角色 小雨=]]\n小雨：**好**，{line}[[停顿 30秒]]", 72) == pytest.approx(plain_s + 30, abs=1)
    assert shown(f"[[语速 0.5]]{line}", 70) == pytest.approx(2 * plain_s, abs=1)
    app.select("今天我们")
    wait(lambda: app.page.desk.foot.length.text().startswith("Selected characters: 4 "))


def test_another_place_gets_the_text_without_the_styling_of_this_one(app):
    app.write("去银[[行|hang2]]。")
    block = app.session.text.document.firstBlock
    wait(lambda: readings_in(block()))
    app.commands.library.open_in_read.trigger()
    wait(lambda: app.place == "read" and not readings_in(block()))
    app.commands.library.open_in_write.trigger()
    wait(lambda: app.place == "write" and readings_in(block()))
    app.editor.undo()
    assert app.text == ""


def test_only_what_is_near_the_view_is_laid_out(app, monkeypatch):
    seen, measure = set(), SpacedLayout.blockBoundingRect
    monkeypatch.setattr(
        SpacedLayout, "blockBoundingRect", lambda *given: seen.add(given[1].position()) or measure(*given)
    )
    app.go("voices")
    app.go("write")
    app.write("他抬头看了看天色（那是傍晚）。\n" * 20_000)
    app.editor.moveCursor(QTextCursor.MoveOperation.End)
    QTest.keyClicks(app.editor, "abc")
    wait(lambda: "300,003" in app.page.desk.foot.length.text())
    assert 0 < len(seen) < 1_000


def let_measures_end(app):
    fire_timers(app.session.read_aloud.progress)
    app.settle()
