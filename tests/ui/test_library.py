"""Several documents in the window, and several windows on one library."""

import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from hwamei.documents.document import Document
from hwamei.errors import StorageError
from hwamei.system import storage
from hwamei.ui.core.machine import State
from hwamei.ui.widgets.cards import SUMMARY
from support.window import click, fire_timers, wait

BOOK = "# One 😀\n\nThe first part.\n\n# Two\n\nThe second part.\n\n# Three\n\nThe end."
SUBTITLES = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nLine 😀 {n}.\n\n" for n in (1, 2, 3))


def opened(app, path, content=BOOK, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    app.open(path)
    app.settle()


def rows(app):
    cards = app.workspace.documents.list
    return [(cards.item(index).text(), cards.item(index).data(SUMMARY)) for index in range(cards.count())]


def choose(app, name):
    wait(lambda: name in dict(rows(app)))
    app.workspace.documents.list.setCurrentRow(list(dict(rows(app))).index(name))
    wait(lambda: app.session.documents.entry.name == name)


def stored_texts(app):
    return sorted(app.studio.documents.load(entry.id)[1].text for entry in app.studio.documents.scan().entries)


def go_to(app, words):
    app.session.read_aloud.leap(app.editor.document().find(words).selectionStart())
    wait(lambda: words in app.marked)


@pytest.fixture
def disk(monkeypatch):
    class Disk:
        is_full, failures = False, 0

    def flush(path):
        if Disk.is_full:
            Disk.failures += 1
            raise StorageError("Cannot write {path}.", path="there")

    monkeypatch.setattr(storage, "flush_to_disk", flush)
    return Disk


def test_each_document_keeps_its_text_place_voice_and_speed(app, open_window, tmp_path):
    app.type("My own words.")
    opened(app, tmp_path / "book.md")
    go_to(app, "second")
    app.session.voices.select(app.studio.voices.find("哼"))
    app.transport.speed.set_value(1.5)

    def state(app):
        return app.text, app.marked, app.session.voices.selected.name, app.transport.speed.value

    choose(app, "My own words.")
    assert state(app) == ("My own words.", "", "Hum", 1)
    wait(lambda: rows(app) == [("book", "48% heard"), ("My own words.", "Not started")])
    choose(app, "book")
    assert state(app) == (BOOK, "The second part.", "哼", 1.5)
    app.commands.library.new.trigger()
    assert (app.text, app.document.chapters) == ("", ())
    app.close()
    assert state(open_window()) == (BOOK, "The second part.", "哼", 1.5)


def test_a_file_is_listed_as_newer_than_what_was_typed_just_before(tone_engine, open_window, tmp_path, monkeypatch):
    monkeypatch.setattr("hwamei.ui.library.controllers.documents._SAVE_DELAY_MS", 60_000)
    app = open_window()
    app.type("My own words.")
    opened(app, tmp_path / "book.md")
    wait(lambda: len(rows(app)) == 2)
    assert list(dict(rows(app))) == ["book", "My own words."]


def test_what_is_typed_and_the_place_are_on_disk_without_closing(app, open_window, home, tmp_path, monkeypatch):
    opened(app, tmp_path / "book.md")
    go_to(app, "second")
    app.type("\u00a0")
    wait(lambda: app.session.text.current.is_saved and app.studio.settings.load().document)
    # What a crash at this moment would leave behind.
    monkeypatch.setenv("HWAMEI_HOME", str(shutil.copytree(home, tmp_path / "after")))
    again = open_window()
    assert (again.document, again.marked) == (app.document, app.marked)
    assert "\u00a0" in again.document.text


def test_a_file_that_is_opened_again_goes_on_at_its_place(app, tmp_path):
    opened(app, tmp_path / "book.md")
    go_to(app, "second")
    app.commands.library.new.trigger()
    app.open(tmp_path / "book.md")
    assert (app.marked, len(stored_texts(app))) == ("The second part.", 1)


def test_switching_stops_the_speech_and_a_document_heard_to_its_end_is_finished(app, fake_devices, tmp_path):
    app.speak("Short.")
    wait(lambda: rows(app) == [("Short.", "Finished")])
    opened(app, tmp_path / "book.md")
    fake_devices.speed = 0.2
    app.speak()
    app.reach(State.PLAYING)
    choose(app, "Short.")
    assert (app.state, app.marked, app.session.read_aloud.timeline.duration_s) == (State.READY, "", 0)


def test_a_released_draft_opens_at_its_place(tone_engine, open_window, home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "draft-format-1", home, dirs_exist_ok=True)
    app = open_window()
    wait(lambda: app.marked == "你好。")
    assert [cue.start_s for cue in app.document.cues] == [1, 4]


@pytest.mark.parametrize(("name", "content"), [("book.md", BOOK), ("film.srt", SUBTITLES)])
def test_undo_never_loses_chapters_cues_or_the_place(app, tmp_path, name, content):
    app.type("My own words.")
    opened(app, tmp_path / name, content)
    app.session.read_aloud.step(1)
    states = [(app.document, wait(lambda: app.marked))]
    app.press("Ctrl+Z", app.editor)
    assert (app.document, app.marked) == states[0]

    cursor = app.editor.textCursor()
    cursor.setPosition(9)
    cursor.setPosition(len(app.text) - 3, QTextCursor.MoveMode.KeepAnchor)
    cursor.removeSelectedText()
    shortened = app.document
    app.write("Other words.")
    assert app.document == Document("Other words.")
    for keys, expected in (("Ctrl+Z", shortened), ("Ctrl+Z", states[0][0]), ("Ctrl+Shift+Z", shortened)):
        app.press(keys, app.editor)
        assert app.document == expected
    app.press("Ctrl+Z", app.editor)
    assert (app.document, app.marked) == states[0]


@pytest.mark.parametrize("text", ["第一句。第二句。第三句。", "第一句。第二句。\n第三句。"])
def test_an_input_method_leaves_the_place(app, text):
    app.type(text)
    go_to(app, "第二句")
    app.editor.moveCursor(QTextCursor.MoveOperation.Start)
    for preedit, commit in (("n", ""), ("ni", ""), ("", "你好。")):
        event = QInputMethodEvent(preedit, [])
        event.setCommitString(commit)
        QApplication.sendEvent(app.editor, event)
        assert app.marked == "第二句。"
    assert app.document.text == f"你好。{text}"


PIECES = st.text("a 好😀\n\r\u2028\u2029\ufeff\ufdd0\u00a0\0", max_size=5)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), PIECES | st.sampled_from(["undo", "redo"])), max_size=9)
)
def test_what_is_saved_is_what_the_editor_holds(app, steps):
    for start, length, piece in steps:
        cursor = QTextCursor(app.editor.document())
        cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, n=start)
        cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor, length)
        getattr(app.editor, piece)() if piece in ("undo", "redo") else cursor.insertText(piece)
        assert app.document.text.replace("\u00a0", " ") == app.text
        assert app.session.text.current.length == app.editor.document().characterCount() - 1


def test_two_windows_follow_each_other_and_both_texts_are_kept_when_they_cross(app, open_window):
    app.type("First.")
    wait(lambda: app.studio.settings.load().document)
    second = open_window()
    second.write("Second.")
    wait(lambda: app.text == "Second.")

    app.write("Mine.")
    second.write("Theirs.")
    wait(lambda: stored_texts(app) == ["Mine.", "Theirs."])
    wait(lambda: any("kept as a new document" in notice for notice in app.notices + second.notices))
    assert (app.text, second.text) == ("Mine.", "Theirs.")


def test_what_the_command_line_does_shows_in_the_window(app, tmp_path):
    opened(app, tmp_path / "book.md")
    library, book_id = app.studio.documents, app.session.documents.entry.id
    library.rename(book_id, "<b>Named")
    wait(lambda: rows(app) == [("<b>Named", "Not started")])
    library.delete(book_id)
    wait(lambda: (app.text, rows(app)) == ("", []))


def test_a_full_disk_is_reported_once_holds_the_text_and_is_saved_to_when_it_can(app, disk, tmp_path):
    opened(app, tmp_path / "book.md")
    app.services.preferences.save()
    disk.is_full = True
    app.write("One.")
    app.told("Cannot write")
    app.type("Two. ")
    app.settle()
    for _ in range(2):  # Each failure sets the timer for the next try.
        failures = disk.failures
        fire_timers(app.session.documents)
        app.settle()
        assert disk.failures > failures
    assert len(app.notices) == 1
    app.commands.library.new.trigger()
    assert app.text == "Two. One."
    assert not app.window.close()
    assert app.told("not saved")
    disk.is_full = False
    wait(lambda: stored_texts(app) == ["Two. One."])


def test_a_document_is_renamed_saved_as_a_file_deleted_and_restored(app, tmp_path):
    app.type("My own 😀 words.")
    app.dialog(app.commands.library.rename_document).name.setText("Mine")
    app.click("Rename")
    app.commands.library.save_text.trigger()
    app.choose_file(tmp_path / "mine.txt")
    app.told("Saved")
    assert (tmp_path / "mine.txt").read_text("utf-8") == "My own 😀 words."
    for restore in (
        lambda: app.click("Undo"),
        lambda: click(app.dialog(app.commands.library.restore_document).confirm),
    ):
        wait(lambda: rows(app) == [("Mine", "Not started")])
        app.press("Delete", app.workspace.documents.list)
        wait(lambda: (app.text, rows(app)) == ("", []) and app.commands.library.restore_document.isEnabled())
        restore()
        wait(lambda: app.text == "My own 😀 words.")


def test_the_list_is_searched(app):
    for title in ("Red book", "Blue book"):
        app.studio.documents.add(Document(f"{title}."), title=title)
    wait(lambda: len(rows(app)) == 2)
    app.workspace.documents.search.setText("RED")
    app.press("Return", app.workspace.documents.search)
    wait(lambda: app.text == "Red book.")


def test_another_encoding_or_language_is_chosen_in_place_of_the_first(app, tmp_path):
    lines = ("今天天气很好，我们一起去公园散步。", "他说明天还要下雨，记得带伞。")
    content = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}\nIt is line {n}.\n\n" for n, line in enumerate(lines * 2)
    )
    opened(app, tmp_path / "film.srt", content, "gb18030")
    line = app.page.document_line

    def pick(box, value):
        before = app.text
        assert box.isVisible()
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        wait(lambda: app.text != before)
        app.settle()

    assert lines[0] in app.text
    pick(line.language, "en")
    assert ("It is line 1." in app.text, lines[0] in app.text) == (True, False)
    app.commands.library.new.trigger()
    app.open(tmp_path / "film.srt")
    assert "It is line 1." in app.text
    pick(line.language, "zh")
    pick(line.encoding, "cp1252")
    pick(line.encoding, "gb18030")
    assert lines[0] in app.text
    assert stored_texts(app) == [app.text]


def test_text_that_was_typed_over_is_restored_after_another_document_was_open(app):
    app.type("A letter that took long to write.")
    app.write("x")
    app.commands.library.new.trigger()
    wait(lambda: rows(app))
    app.workspace.documents.list.setCurrentRow(0)
    wait(lambda: app.text == "x")
    dialog = app.dialog(app.commands.library.history)
    assert dialog.preview.toPlainText() == "A letter that took long to write."
    click(dialog.confirm)
    assert app.text == "A letter that took long to write."


def test_a_document_in_the_bin_is_erased_for_good_once_that_is_confirmed(app, home):
    app.type("A secret.")
    app.commands.library.delete_document.trigger()
    wait(app.commands.library.restore_document.isEnabled)
    dialog = app.dialog(app.commands.library.restore_document)
    click(dialog.erase)
    app.click("Cancel")
    app.settle()
    assert list(home.rglob("text.txt"))
    click(dialog.erase)
    app.click("Erase")
    wait(lambda: not app.commands.library.restore_document.isEnabled())
    assert not list(home.rglob("text.txt"))


@pytest.mark.parametrize("use", ["read", "exported", "fitted"])
def test_a_documents_speech_outlasts_the_deletion_of_another_but_not_its_own(app, home, tmp_path, use):
    opened(app, tmp_path / "talk.srt", SUBTITLES)
    if use == "exported":
        dialog = app.dialog(app.commands.library.export)
        dialog.folder.setText(str(tmp_path))
        click(dialog.confirm)
    else:
        (app.commands.read.speak if use == "read" else app.commands.write.check_cues).trigger()
    app.settle()
    assert (speech := set(home.glob("speech-cache/*.npz")))
    opened(app, tmp_path / "book.md")
    app.commands.library.delete_document.trigger()
    assert set(home.glob("speech-cache/*.npz")) == speech
    choose(app, "talk")
    app.commands.library.delete_document.trigger()
    assert not list(home.glob("speech-cache/*.npz"))
