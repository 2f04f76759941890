"""Hearing a dub as it will be, with its picture, and editing its cues."""

import random

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hwamei.audio.devices.player import Player
from hwamei.documents.positions import Span
from hwamei.ui.core.machine import State
from hwamei.ui.library.export import Kind
from support.media import write_film
from support.window import click, wait

TEN_WORDS = "One two three four five six seven eight nine ten."  # Two seconds on the tone engine.
CUES = (1, 2, "A cat 😀."), (3, 4, "We went to"), (4, 5, "the shop."), (5, 5.5, TEN_WORDS), (5.5, 7, "Then home.")


def open_cues(app, folder, *cues):
    blocks = (f"00:00:{start_s:06.3f} --> 00:00:{end_s:06.3f}\n{words}\n\n" for start_s, end_s, words in cues)
    (folder / "film.srt").write_text("".join(blocks), "utf-8")
    return app.open(folder / "film.srt")


def click_cue(app, index):
    QTest.mouseClick(app.editor.gutter, Qt.MouseButton.LeftButton, pos=dict(app.editor.gutter.boxes())[index].center())


def exported(app, folder):
    dialog = app.dialog(app.commands.library.export)
    dialog.folder.setText(str(folder))
    dialog.name.setText("dub.wav")
    click(dialog.confirm)
    app.settle()
    return soundfile.read(folder / "dub.wav", dtype="float32")


@pytest.fixture
def play(app, fake_devices, monkeypatch):
    """Does something that speaks, and gives all that went to the speaker, with its silence."""
    queued, put = [], Player.put
    monkeypatch.setattr(Player, "put", lambda self, samples, job: (queued.append(samples), put(self, samples, job)))
    fake_devices.speed = 100

    def played(action):
        queued.clear()
        action()
        wait(lambda: queued)
        app.settle()
        return np.concatenate(queued)

    return played


def test_speak_plays_what_an_export_writes_from_the_start_or_from_any_cue(app, play, tmp_path):
    open_cues(app, tmp_path, *CUES)
    whole = play(app.speak)
    track, rate_hz = exported(app, tmp_path)
    assert whole == pytest.approx(track, abs=1e-3)

    app.select("the shop", keep=False)
    assert play(app.commands.read.from_cursor.trigger) == pytest.approx(track[3 * rate_hz :], abs=1e-3)
    assert play(lambda: click_cue(app, 2)) == pytest.approx(track[3 * rate_hz : 4 * rate_hz], abs=1e-3)


def test_a_long_wait_for_the_first_cue_is_cut_short_and_the_clock_is_the_films(app, play, fake_devices, tmp_path):
    open_cues(app, tmp_path, (50, 51, "At last."))
    assert len(play(app.speak)) / 24_000 == pytest.approx(4)
    fake_devices.speed = 0.01
    click_cue(app, 0)
    app.reach(State.PLAYING)
    wait(lambda: app.transport._clock.text() == "0:50 / 0:51")


def test_stepping_and_takes_treat_a_sentence_across_cues_as_one(app, play, tone_engine, tmp_path):
    open_cues(app, tmp_path, *CUES)
    for expected in ("We went to the shop.", TEN_WORDS):
        app.commands.read.next.trigger()
        wait(lambda expected=expected: " ".join(app.marked.split()) == expected)
    app.select("shop", keep=False)
    play(app.commands.write.take.trigger)
    assert [(each.spoken, each.take) for each in tone_engine.sentences if each.take > 1] == [
        ("We went to the shop.", 2)
    ]


def test_listening_marks_the_cue_that_is_too_long_apart_from_the_one_that_waits(app, play, tmp_path):
    open_cues(app, tmp_path, *CUES)
    play(app.speak)
    app.button("Too long: 1  ·  Late: 1")
    for _ in range(2):
        app.commands.write.next_cue.trigger()
        assert app.editor.textCursor().block().text() == TEN_WORDS
    app.type("So. ")
    app.button("Check the cues")


def cues_of(document):
    return [(cue.number, cue.start_s, cue.end_s, document.text[cue.start : cue.end].strip()) for cue in document.cues]


def enter(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def test_new_times_are_judged_heard_saved_and_undone(app, play, tmp_path):
    panel = open_cues(app, tmp_path, (0, 1, TEN_WORDS), (4, 5, "Two.")).desk.cue_panel
    app.click("Check the cues")
    app.button("Too long: 1")
    enter(panel.end, "00:00:02,5")
    app.button("Check the cues")
    app.select("Two.", keep=False)
    enter(panel.start, "6")
    retimed = [(1, 0, 2.5, TEN_WORDS), (2, 6, 7, "Two.")]
    assert (cues_of(app.document), panel.end.text()) == (retimed, "0:07.000")
    assert len(play(app.speak)) / 24_000 == pytest.approx(7)

    def stored():
        assert app.session.documents.save()
        return cues_of(app.studio.documents.load(app.session.documents.entry.id)[1])

    assert stored() == retimed
    app.editor.undo()
    assert stored() == [retimed[0], (2, 4, 5, "Two.")]
    app.editor.redo()
    assert stored() == retimed
    app.session.documents.read_again(encoding="gb18030")
    wait(lambda: len(app.session.documents.all) == 2)


def test_times_that_cannot_be_are_refused(app, tmp_path):
    panel = open_cues(app, tmp_path, *CUES).desk.cue_panel
    before = app.document
    for field, text, notice in (panel.start, "3.5", "stay in order"), (panel.end, "0.5", "must end after"):
        enter(field, text)
        app.told(notice)
    for text in ("soon", "-1", "13:00:00", ""):
        enter(panel.end, text or " ")
    assert (app.document, panel.start.text(), panel.end.text()) == (before, "0:01.000", "0:02.000")
    app.click("Split")
    app.told("between the words")
    app.select("home")
    app.click("Join")
    app.told("no cue after")
    assert app.document == before


@pytest.mark.parametrize(
    ("words", "caret", "first", "second", "cut_s"),
    [
        ("Cat 😀 came, dogs left.", ", dogs", "Cat 😀 came,", "dogs left.", 4.095),
        ("Cats don't swim.", "'t", "Cats", "don't swim.", 3.067),
        ("Cats [[speed 2]]swim.", "2]]", "Cats", "[[speed 2]]swim.", 3.778),
        ("我们明天去银行吧。", "去", "我们明天", "去银行吧。", 3.778),
        ("下雨了，不去。", "不", "下雨了，", "不去。", 4.286),
    ],
)
def test_a_cue_is_split_between_words_and_joined_again(app, tmp_path, words, caret, first, second, cut_s):
    open_cues(app, tmp_path, (0, 1, "😀 Hi."), (2, 6, words), (7, 8, "Bye."))
    whole = app.document
    app.select(caret, keep=False)
    app.press("Alt+Return", app.editor)
    halves = [(1, 0, 1, "😀 Hi."), (2, 2, cut_s, first), (3, cut_s, 6, second), (4, 7, 8, "Bye.")]
    assert cues_of(app.document) == halves
    app.select(first, keep=False)
    app.click("Join")
    assert app.document == whole
    app.editor.undo()
    assert cues_of(app.document) == halves
    app.editor.undo()
    assert app.document == whole


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_edits_keeps_the_cues_in_order_and_is_undone_whole(app, tmp_path, seed):
    open_cues(app, tmp_path, *CUES, (6, 9, "你好，我们走吧。"), (9, 9, "ANNA: No."))
    text, editing, chance = app.session.text, app.session.write_controllers.cue_editing, random.Random(seed)
    first = app.document
    for _ in range(80):
        at = text.snapshot().position(chance.randint(0, len(app.text)))
        index, time_s = text.current.outline.cues.index_at(at), chance.randint(0, 90) / 10
        edit, *arguments = chance.choice(
            [
                (editing.split, at),
                (editing.join, at),
                (editing.set_start, index, time_s),
                (editing.set_end, index, time_s),
                (text.write, Span(at, at), chance.choice("a好 \n")),
                (app.editor.undo,),
                (app.editor.redo,),
            ]
        )
        edit(*arguments)
        cues = app.document.cues
        assert app.document.text == app.text
        assert [cue.start_s for cue in cues] == sorted(cue.start_s for cue in cues)
        assert all(cue.start_s <= cue.end_s for cue in cues)
    while text.document.isUndoAvailable():
        app.editor.undo()
    assert app.document == first


def test_cues_that_were_emptied_can_be_joined_and_give_nothing_to_say(app, tmp_path):
    open_cues(app, tmp_path, (1, 2, "One."), (3, 4, "Two."), (5, 6, "Three."))
    app.select("Two.")
    app.type("")
    app.select("One.")
    app.click("Join")
    assert cues_of(app.document) == [(1, 1, 4, "One."), (2, 5, 6, "Three.")]
    assert app.text.split("\n")[0] == "One."
    for words in ("One.", "Three."):
        app.select(words)
        app.type("")
    app.speak()
    app.told("nothing to say")


def test_the_picture_follows_the_cursor_and_the_dub(app, play, tmp_path):
    def shows(time_s):  # Each tenth of a second is five shades lighter.
        image = panel.screen_view.image
        return not image.isNull() and abs(image.pixelColor(9, 9).green() - 50 * time_s) < 8

    write_film(tmp_path / "film.mp4", 5)
    panel = open_cues(app, tmp_path, (1, 2, "One."), (3, 4, "Two.")).desk.cue_panel
    wait(lambda: shows(1))
    app.select("Two")
    wait(lambda: shows(3))
    play(app.commands.read.from_start.trigger)
    wait(lambda: shows(4))


def test_a_chosen_video_is_kept_for_the_export_and_a_bad_one_is_named(app, open_window, tmp_path):
    page = open_cues(app, tmp_path, *CUES)
    panel, film = page.desk.cue_panel, write_film(tmp_path / "影片.webm", 2)
    assert not panel.screen_view.isVisible()
    app.click("Choose a video")
    app.choose_file(tmp_path / "film.srt")
    wait(lambda: "film.srt is damaged or is not a video" in panel.remark.text())
    app.click("Choose a video")
    app.choose_file(film)
    wait(lambda: panel.screen_view.isVisible() and not panel.screen_view.image.isNull())
    assert not page.export_again.isVisible()
    app.close()

    again = open_window()
    wait(lambda: again.text and again.commands.library.export.isEnabled())
    dialog = again.dialog(again.commands.library.export)
    dialog.tabs.setCurrentIndex(Kind.VIDEO)
    assert (dialog.video.text(), dialog.name.text()) == (str(film), "film dubbed")
    dialog.reject()
    again.session.documents.new()
    assert not again.page.desk.cue_panel.isVisible()
