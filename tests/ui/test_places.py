"""The rail, and what each place keeps for itself."""

import pytest
from PySide6.QtTest import QTest

from hwamei.ui.core.machine import State
from support.window import click, wait


@pytest.fixture
def novel(tmp_path):
    path = tmp_path / "Novel.txt"
    path.write_text("It was a dark night. The rain fell.\n\n" * 600, encoding="utf-8")
    return path


def choices(app):
    return app.page.voice.currentText(), app.transport.speed.value


def test_the_rail_and_the_keys_reach_each_place_and_the_window_returns_to_the_last(app, open_window):
    for number, place in enumerate(("voices", "write", "read", "talk"), 1):
        app.press(f"Alt+{number}")
        assert app.workspace.place == place
        assert [each for each, button in app.workspace.rail.buttons.items() if button.isChecked()] == [place]
    click(app.workspace.rail.buttons["read"])
    assert app.close()
    assert open_window().place == "read"


def test_a_book_opens_in_read_and_is_edited_only_on_purpose(app, novel, open_window):
    app.type("My script.")
    app.open(novel)
    text = app.text
    app.editor.selectAll()
    QTest.keyClicks(app.editor, "x")
    assert (app.place, app.text) == ("read", text)
    assert (app.go("write") and app.text, app.go("read") and app.text) == ("My script.", text)
    app.commands.library.open_in_write.trigger()
    QTest.keyClicks(app.editor, "x")
    assert (app.place, app.text) == ("write", f"x{text}")
    assert app.close()
    again = open_window()
    again.session.documents.new()
    again.open(novel)
    assert again.place == "write"


def test_a_books_voice_and_speed_stay_with_books(app, novel, open_window):
    usual, other = app.page.voice.currentText(), app.studio.voices.find("哼").title
    app.type("My script.")
    app.open(novel)
    app.choose_voice("哼")
    app.transport.speed.set_value(4)
    talk = app.go("talk").view
    assert (talk.sound.voice.currentText(), talk.sound.speed.value) == (usual, 1)
    app.go("voices")
    assert app.session.voices.selected.title == usual
    app.go("write")
    assert choices(app) == (usual, 1)
    app.go("read")
    assert choices(app) == (other, 4)
    app.commands.library.new.trigger()
    assert (app.place, choices(app)) == ("write", (usual, 1))
    app.go("read")
    assert app.close()
    again = open_window()
    again.reach(State.READY)
    assert (again.place, choices(again)) == ("read", (other, 4))


def test_the_list_keeps_the_keyboard_when_a_document_opens_in_the_other_place(app, novel):
    app.type("My script.")
    app.open(novel)
    cards = app.workspace.documents.list
    wait(lambda: cards.count() == 2)
    app.press("Down", cards)
    wait(lambda: app.workspace.place == "write")
    assert cards.hasFocus()
