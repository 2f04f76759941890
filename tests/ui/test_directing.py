"""Directing, casting, finding and checking, through the window."""

import dataclasses

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QToolTip

from hwamei.documents.positions import Span
from hwamei.text import pronounce
from hwamei.ui.core.machine import State
from hwamei.ui.widgets.avatar import voice_colour
from hwamei.ui.write.controllers.finding import Search
from support.editor import choose, style_of
from support.fake_engine import WORD_S
from support.window import click, let_pass, wait

SUBTITLES = "".join(
    f"{number}\n00:00:0{2 * number},000 --> 00:00:0{2 * number + 1},000\n{words}\n\n"
    for number, words in enumerate(
        ["A cat 😀.", "A cat that has far too much to say for itself here and there, as ever.", "Cat."], 1
    )
)


def open_subtitles(app, tmp_path):
    (tmp_path / "film.srt").write_text(SUBTITLES, encoding="utf-8")
    app.open(tmp_path / "film.srt")
    app.settle()


def test_a_sentence_is_directed_by_keys_and_heard_at_once(app, tone_engine):
    app.write("One 😀. Two words. Three.")
    app.select("words", keep=False)
    for keys in "Alt+Down", "Alt+Down", "Ctrl+G", "Ctrl+G", "Ctrl+Shift+G":
        app.press(keys, app.editor)
        app.settle()
    assert app.text == "One 😀. [[speed 0.8]][[take 2]]Two words.[[speed]] Three."
    heard = [(each.spoken, each.speed, each.take) for each in tone_engine.sentences]
    assert heard == [("Two words.", *each) for each in [(0.9, 1), (0.8, 1), (0.8, 2), (0.8, 3)]]
    assert [(each.speed, each.seed) for each in tone_engine.deliveries[-2:]] == [(0.8, 1), (0.8, 2)]
    assert app.session.text.place is None
    for _ in range(5):
        app.editor.undo()
    assert app.text == app.document.text == "One 😀. Two words. Three."


def test_the_context_menu_directs_and_the_editor_shows_it(app):
    app.write("# Title\n\n第一句。第二句。\n[[speed 9]] [[voice Nobody]]")
    app.select("二句")
    app.editor.moveCursor(QTextCursor.MoveOperation.Right)
    for path in [("Voice", "Chinese", "哼"), ("Delivery", "Faster"), ("Pause here", "1.5 s")]:
        app.editor.show_readings()
        menu = app.menu()
        choose(menu, *path)
        menu.close()
        app.settle()
    assert "第一句。[[声音 哼]][[语速 1.1]]第二句。[[停顿 1.5秒]][[语速]][[声音]]\n" in app.text
    size = app.editor.font().pointSizeF()
    wait(lambda: 0 < style_of(app, "停顿").fontPointSize() < size < style_of(app, "Title").fontPointSize())
    assert style_of(app, "第二句").foreground().color() == voice_colour("tone_zh")
    assert style_of(app, "第一句") == QTextCharFormat()
    assert style_of(app, "speed 9").background() == style_of(app, "Nobody").background()
    app.commands.write.clear.trigger()
    assert "\n第一句。第二句。\n" in app.text


def test_just_one_sentence_is_saved_as_it_was_heard(app, tone_engine, tmp_path):
    app.write("[[speed 2]]Not this. Just these three. Nor this.")
    app.select("these", keep=False)
    app.commands.write.take.trigger()
    app.settle()
    app.services.preferences.change(export_folder=str(tmp_path), export_format="wav")
    click(app.dialog(app.commands.write.export).confirm)
    app.told("Saved")
    samples, rate_hz = soundfile.read(next(tmp_path.glob("*.wav")))
    assert np.flatnonzero(samples)[-1] / rate_hz == pytest.approx(3 * WORD_S / 2, abs=0.01)
    assert len(tone_engine.sentences) == 1


def test_a_script_is_recognised_and_cast(app, tone_engine):
    app.write("小雨：你好。\nANNA: Hello.\nShe said, “Go.”")
    app.click("Cast (2)")
    panel = app.edit().desk.cast
    assert list(panel.choices) == ["小雨", "ANNA", "quotes"]
    click(panel.everyone)
    wait(lambda: not panel.everyone.isEnabled())
    for name, voice in ("ANNA", ""), ("小雨", "哼"), ("quotes", "哼"):
        box = panel.choices[name]
        box.setCurrentIndex(box.findData(voice))
        box.activated.emit(box.currentIndex())
    assert app.text.startswith("[[角色 小雨=哼]][[cast ANNA=]][[角色 对白=哼]]\n小雨：")
    app.speak()
    app.settle()
    heard = [(each.voice, each.text) for each in tone_engine.sentences]
    assert heard == [("哼", "你好。"), (None, "Hello."), (None, "She said,"), ("哼", "“Go.”")]
    wait(lambda: app.session.documents.entry.name == "小雨：你好。" and app.session.text.current.is_saved)
    wait(lambda: style_of(app, "小雨：").foreground().color() == voice_colour("tone_zh"))


def test_replacing_keeps_every_cue_and_is_undone_in_one_step(app, tmp_path):
    open_subtitles(app, tmp_path)
    bar, before = app.edit().desk.find_bar, app.document
    app.press("Ctrl+H", app.editor)
    QTest.keyClicks(bar.words, "cat")
    wait(lambda: bar.status.text() == "1 of 3")
    app.press("Shift+F3")
    assert (bar.status.text(), app.editor.textCursor().selectedText()) == ("3 of 3", "Cat")
    bar.replacement.setText("cat \\1 😀")
    app.click("Replace")
    assert (bar.status.text(), app.text[-9:]) == ("1 of 3", "cat \\1 😀.")
    app.editor.undo()
    app.click("Replace all")
    after = app.document
    assert after.text == app.text
    assert [after.text[cue.start : cue.end].split()[:2] for cue in after.cues] == [["A", "cat"]] * 2 + [["cat", "\\1"]]
    app.editor.undo()
    assert app.document == before
    app.editor.redo()
    assert app.document == after
    app.press("Esc", bar.words)
    assert (bar.isVisible(), app.editor.hasFocus()) == (False, True)


def test_replacing_around_the_speech_loses_no_place(app):
    app.write("A cat. An earlier place. " + "It goes on and on and on. " * 9 + "A cat.")
    text, bar = app.session.text, app.edit().desk.find_bar
    text.current.earlier_places = (Span(7, 24),)
    app.session.read_aloud.speak_from(30)
    wait(lambda: app.marked and app.state is State.PLAYING)
    app.commands.read.speak.trigger()
    place = text.place
    app.commands.write.replace.trigger()
    bar.words.setText("cat")
    bar.replacement.setText("kitten")
    app.click("Replace all")
    assert text.current.earlier_places == (Span(10, 27),)
    assert app.session.read_aloud.spoken == text.place == Span(place.start + 3, place.end + 3)
    app.editor.undo()
    assert (text.current.earlier_places, text.place) == ((Span(7, 24),), place)


@pytest.mark.parametrize(
    ("search", "starts"),
    [
        (Search("speed"), [11, 18, 32]),
        (Search("Speed", matches_case=True), [11]),
        (Search("speed", is_whole_word=True), [11, 32]),
        (Search("[[speed"), [0]),
        (Search("it's ("), [45]),
    ],
)
def test_a_search_spares_the_keywords_of_tags(search, starts):
    assert [span.start for span in search.spans("[[speed 2]]Speed, speedy [[cast speed=A]]... it’s (")] == starts


def test_a_cue_that_does_not_fit_is_marked_until_it_is_shortened(app, fake_devices, tmp_path):
    open_subtitles(app, tmp_path)
    fits, gutter = app.session.write_controllers.cue_fits, app.editor.gutter
    app.click("Check the cues")
    app.button("Too long: 1")
    assert [bool(fits.fault_of(index)) for index, _ in gutter.boxes()] == [False, True, False]
    assert app.editor.textCursor().block().text().startswith("A cat that")
    app.settle()
    fake_devices.speed = 0.01  # A short cue is marked only while it is heard.
    QTest.mouseClick(gutter, Qt.MouseButton.LeftButton, pos=dict(gutter.boxes())[2].center())
    wait(lambda: app.marked == "Cat.")
    app.services.playback.stop()
    app.select(" that has far too much to say for itself here and there, as ever")
    app.type("")
    app.button("Check the cues")
    app.session.documents.new()
    assert gutter.width() == 0


def test_doubtful_readings_are_underlined_and_stepped_through(app, monkeypatch):
    def doubting(*arguments, read=pronounce.pronounce):
        unsure = {"银行": (1,), "bass": (0, 1, 2, 3), "Zork": (0, 1, 2, 3)}
        return tuple(dataclasses.replace(word, unsure=unsure.get(word.spoken, ())) for word in read(*arguments))

    monkeypatch.setattr(pronounce, "pronounce", doubting)
    app.write("😀去银行。\n\nZork told Zork of the bass.")
    for keys, selected in ("F4", "行"), ("F4", "Zork"), ("F4", "bass"), ("Shift+F4", "Zork"), ("Shift+F4", "行"):
        app.press(keys, app.editor)
        wait(lambda selected=selected: f"“{selected}” is read" in QToolTip.text())
        assert app.editor.textCursor().selectedText() == selected
    wait(lambda: style_of(app, "bass").underlineStyle() == QTextCharFormat.UnderlineStyle.WaveUnderline)
    assert style_of(app, "银") == QTextCharFormat()
    app.press("Shift+F4")
    app.told("No reading before")
    app.press("Ctrl+Shift+I")
    wait(lambda: style_of(app, "bass") == QTextCharFormat())


def test_the_view_is_not_pulled_back_from_where_the_user_has_scrolled(app, monkeypatch):
    monkeypatch.setattr("hwamei.ui.write.editor._BUSY_S", 0)
    app.speak("\n\n".join(f"Line number {number}." for number in range(300)))
    app.reach(State.PLAYING)
    bar = app.editor.verticalScrollBar()
    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMaximum)
    for _ in range(2):
        wait(lambda before=app.marked: app.marked != before)
    let_pass()
    assert bar.value() > 0.9 * bar.maximum()
    click(app.editor.follow)
    assert bar.value() < 0.5 * bar.maximum()
    assert not app.editor.follow.isVisible()
