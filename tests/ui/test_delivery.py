"""Stress, pitch, volume, speed and moods, in the editor and in Talk."""

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QHelpEvent, QTextCharFormat
from PySide6.QtWidgets import QApplication, QToolTip

from support.editor import choose, style_of
from support.window import wait


@pytest.fixture
def tone_engine(tone_engine, add_engine):
    return add_engine(tone_engine, follows_directions=True)


def directed_words(sentence, field):
    return {
        word.spoken: value
        for word in sentence.words
        if word.kind != "mark" and (value := getattr(word.direction, field))
    }


def test_keys_direct_a_few_words_and_their_whole_sentence_is_heard(app, tone_engine):
    app.write("First 😀. Say it very slowly now. Last.")
    app.select("very slowly")
    for keys in "Alt+Shift+Up", "Alt+Shift+Up", "Alt+PgDown":
        app.press(keys, app.editor)
        app.settle()
    assert app.text == "First 😀. Say it [[pitch +2]][[volume -3]]very slowly[[volume]][[pitch]] now. Last."
    assert {each.spoken for each in tone_engine.sentences} == {"Say it very slowly now."}
    assert directed_words(tone_engine.sentences[-1], "pitch_semitones") == {"very": 2, "slowly": 2}
    for keys in "Alt+Shift+Down", "Alt+Shift+Down", "Alt+PgUp":
        app.press(keys, app.editor)
    assert app.text == "First 😀. Say it very slowly now. Last."


def test_one_key_stresses_the_word_at_the_cursor_and_takes_it_back(app, tone_engine):
    app.write("I really do mean it. 我真的不知道。")
    app.select("ally", keep=False)
    app.press("Ctrl+U", app.editor)
    app.settle()
    assert app.text.startswith("I *really* do mean it.")
    assert directed_words(tone_engine.sentences[-1], "stressed") == {"really": True}
    wait(lambda: style_of(app, "really").fontWeight() == QFont.Weight.Bold)
    assert 0 < style_of(app, "*").fontPointSize() < app.editor.font().pointSizeF()
    app.press("Ctrl+U", app.editor)
    app.select("真的")
    app.press("Ctrl+U", app.editor)
    assert app.text == "I really do mean it. 我**真的**不知道。"
    app.select("really do mean it")
    app.press("Ctrl+U", app.editor)
    app.told("Up to 3 words")


def test_a_mood_is_set_by_key_or_menu_and_the_menu_shows_it(app):
    app.write("Good news. Bad news.")
    app.select("Bad", keep=False)
    app.press("Ctrl+Shift+3", app.editor)
    assert app.text == "Good news. [[mood sad]]Bad news.[[mood]]"
    menu = app.commands.write.mood
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions() if action.isChecked()] == ["Sad"]
    choose(menu, "Stern")
    assert app.text == "Good news. [[mood stern]]Bad news.[[mood]]"
    app.press("Ctrl+Shift+4", app.editor)
    assert app.text == "Good news. Bad news."


def test_a_faulty_tag_says_what_is_wrong_and_ssml_is_shown_as_markup(app):
    app.write('[[情绪 惊讶]]好。\n[[pitch +40]]\n[[voice Nobody]]\n<break time="1s"/><sub alias="sequel">SQL</sub>')
    wait(lambda: style_of(app, "惊讶").toolTip())
    for words, reason in ("惊讶", "not a known mood"), ("+40", "not a pitch from"), ("Nobody", "No voice is called"):
        point = app.editor.cursorRect(app.editor.document().find(words)).center()
        QApplication.sendEvent(app.editor.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, point))
        assert reason in QToolTip.text()
    assert style_of(app, "break") == style_of(app, "alias") != style_of(app, "SQL") == QTextCharFormat()


def test_the_menu_shows_a_reading_that_ssml_gives(app):
    app.write('Use <sub alias="sequel">SQL</sub> here.')
    app.select("QL<", keep=False)
    app.editor.show_readings()
    menu = app.menu()
    assert menu.actions()[0].text() == "“SQL” is read sequel"
    menu.close()


def test_talk_stresses_stars_and_capitals_and_keeps_the_line_as_typed(app, tone_engine):
    talker, lines = app.session.talker, ["That is NOT the BBC.", "I *really* do.", "HELP ME!"]
    talker.open()
    app.settle()
    tone_engine.sentences.clear()
    for line in lines:
        talker.say(line)
    wait(lambda: not talker.queue)
    assert [[*directed_words(each, "stressed")] for each in tone_engine.sentences[:2]] == [["not"], ["really"]]
    assert directed_words(tone_engine.sentences[2], "mood") == {"Help": "lively", "me": "lively"}
    assert talker.history.lines == lines[::-1]
