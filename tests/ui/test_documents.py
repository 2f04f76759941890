"""Opening, correcting and exporting text."""

import pytest
import soundfile
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QInputMethodEvent
from PySide6.QtWidgets import QApplication

from hwamei.text.pronunciations import Pronunciations
from hwamei.ui.core.machine import State
from support.window import click, wait

BOOK = "# One 😀\r\n\r\nThe first part.\r\n\r\n# Two\r\n\r\nThe second part.\r\n"
SUBTITLES = """1
00:00:01,000 --> 00:00:02,000
Short 😀 line.

2
00:00:04,000 --> 00:00:04,300
This line has far too many words to fit into so short a time.
"""


def drop(app, widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    details = (
        QPointF(20, 20),
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(*details), QDropEvent(*details)):
        QApplication.sendEvent(widget, event)
    wait(lambda: app.session.documents.entry.source == str(path))


def opened(app, path, content):
    path.write_bytes(content.encode())
    drop(app, app.window, path)


def export_dialog(app, folder, name):
    dialog = app.dialog(app.commands.library.export)
    dialog.folder.setText(str(folder))
    dialog.name.setText(name)
    return dialog


def right_click(app, words):
    app.select(words, keep=False)
    point = app.editor.cursorRect().center() + QPoint(app.editor.fontMetrics().horizontalAdvance(words[0]) * 3 // 4, 0)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, app.editor.viewport().mapToGlobal(point))
    QApplication.sendEvent(app.editor.viewport(), event)
    return app.menu()


def pick(menu, text):
    next(action for action in menu.actions() if action.text() == text).trigger()
    menu.close()


def test_a_document_is_dropped_on_the_editor_and_a_chapter_is_chosen(app, tmp_path):
    (tmp_path / "书.md").write_bytes(BOOK.encode("utf-16"))
    drop(app, app.editor.viewport(), tmp_path / "书.md")
    assert app.text == BOOK.replace("\r", "")
    app.press("Shift+F8")
    wait(lambda: "Two" in app.marked)


def test_an_unreadable_document_leaves_the_text(app, tmp_path):
    app.type("My own words.")
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7")
    app.commands.library.open.trigger()
    app.choose_file(tmp_path / "paper.pdf")
    assert app.told("paper.pdf: ")
    assert app.text == "My own words."


def test_a_character_is_corrected_once_or_for_the_list(app):
    app.type("😀我去银行。")
    menu = right_click(app, "行")
    assert menu.actions()[0].text() == "“行” is read háng"
    pick(menu, "Read as xíng here")
    assert app.text == "😀我去银[[行|xing2]]。"
    pick(right_click(app, "xing2"), "Remove this correction")
    assert app.text == "😀我去银行。"
    menu = right_click(app, "行")
    pick(next(action for action in menu.actions() if action.text() == "Always read “银行” as").menu(), "yín xíng")
    menu.close()
    assert app.studio.pronunciations.whole().entries == {"银行": "yin2 xing2"}
    assert right_click(app, "行").actions()[0].text() == "“行” is read xíng"


def test_a_reading_is_typed_from_the_keyboard(app):
    app.type("Ask Siobhan, 重庆.")
    app.select("Siobhan", keep=False)
    app.press("Ctrl+I", app.editor)
    pick(app.menu(), "Type a reading…")
    app.dialog().text.setText("shivawn")
    app.click("Use this reading")
    app.select("重庆")
    app.press("Ctrl+I", app.editor)
    pick(app.menu(), "Type a reading…")
    app.dialog().text.setText("chong2")
    app.click("Use this reading")
    assert app.told("is not pinyin")
    assert app.text == "Ask [[Siobhan|shivawn]], 重庆."


def test_the_pronunciation_list_is_edited_imported_and_exported(app, tmp_path, tone_engine):
    Pronunciations({"GIF": "jif"}).save(tmp_path / "shared.csv")
    dialog = app.dialog(app.commands.pronunciations)
    for written, reading in (("SQL", "sequel"), ("<i>", "eye")):
        dialog.written.setText(written)
        dialog.reading.setText(reading)
        app.press("Return", dialog.reading)
    dialog.table.setCurrentItem(dialog.table.topLevelItem(1))
    app.click("Remove")
    app.click("Import…")
    app.choose_file(tmp_path / "shared.csv")
    app.click("Export…")
    app.choose_file(tmp_path / "mine.csv")
    assert Pronunciations.load(tmp_path / "mine.csv").entries == {"SQL": "sequel", "GIF": "jif"}
    app.click("Close")
    app.speak("SQL")
    app.settle()
    assert tone_engine.sentences[-1].spoken == "sequel"


def test_export_with_subtitles_and_timings_asks_before_replacing(app, tmp_path):
    app.type("One two three.")
    (tmp_path / "out.flac").write_bytes(b"precious")
    dialog = export_dialog(app, tmp_path, "out.flac")
    dialog.captions.format.setCurrentIndex(dialog.captions.format.findData("srt"))
    click(dialog.word_times)
    click(dialog.confirm)
    app.told("already exists")
    assert (tmp_path / "out.flac").read_bytes() == b"precious"
    app.settle()
    app.click("Replace")
    app.told("Saved")
    assert soundfile.info(tmp_path / "out.flac").duration > 0.59
    assert "One two three." in (tmp_path / "out.srt").read_text(encoding="utf-8")
    assert (tmp_path / "out.words.json").exists()


@pytest.mark.parametrize(("folder", "name"), [("", "../x"), ("", "CON"), ("", ""), ("missing", "x")])
def test_a_bad_destination_keeps_the_dialog_open(app, tmp_path, folder, name):
    app.type("One.")
    click(export_dialog(app, tmp_path / folder, name).confirm)
    assert app.told("Choose")
    app.dialogs[0].reject()
    assert app.services.notices.shown == []


def test_an_export_shows_progress_runs_beside_playback_and_can_be_cancelled(app, tmp_path):
    app.type("One two three. " * 20 + "On forever.")
    click(export_dialog(app, tmp_path, "long").confirm)
    wait(lambda: any(activity.progress.done for activity in app.services.activities.running.values()))
    app.commands.voices.preview.trigger()
    app.reach(State.PLAYING)
    app.click("Cancel")
    app.settle()
    assert list(tmp_path.iterdir()) == []


def test_a_book_gives_a_file_per_chapter_even_after_edits(app, tmp_path):
    opened(app, tmp_path / "book.md", BOOK)
    app.select("first")
    app.type("very 😀 first")
    dialog = export_dialog(app, tmp_path, "book")
    click(dialog.by_chapter)
    dialog.captions.format.setCurrentIndex(dialog.captions.format.findData("vtt"))
    click(dialog.confirm)
    app.told("Saved")
    first, second = (path.read_text(encoding="utf-8") for path in sorted((tmp_path / "book").glob("*.vtt")))
    assert "very 😀 first part." in first
    assert "second" in second
    assert "first" not in second


def test_subtitles_are_dubbed_and_cues_that_do_not_fit_are_shown(app, tmp_path):
    opened(app, tmp_path / "film.srt", SUBTITLES)
    app.select("Short 😀 line.")
    for event in (QInputMethodEvent("ni", []), QInputMethodEvent()):
        event.setCommitString("" if event.preeditString() else "你好。")
        QApplication.sendEvent(app.editor, event)
    click(export_dialog(app, tmp_path, "dub").confirm)
    app.told("too long: 1")
    samples, rate_hz = soundfile.read(tmp_path / "dub.wav")
    sounding = [bool(samples[round(s * rate_hz) : round((s + 0.1) * rate_hz)].any()) for s in (0.8, 1.05, 2.8, 3.05)]
    assert sounding == [False, True, False, True]
    app.click("Show them")
    assert app.editor.caret.start == app.session.text.current.outline.cues.starts[1]
