"""What a listener chooses in Read is kept, heard and exported: bookmarks, chapters, pauses and citations."""

import pytest

from hwamei.ui.core.machine import State
from support.decoded import decoded
from support.fake_engine import WORD_S
from support.page import chapters_file, choose, untick
from support.window import click, wait


def step(app, key):
    app.press(key)
    app.settle()
    return app.marked


def test_a_book_is_opened_marked_heard_and_exported_across_a_restart(app, open_window, tone_engine, tmp_path):
    app.open(chapters_file(tmp_path, lines=2), "read")
    assert step(app, "F8") == "Part 1 line 0 one."
    app.press("Ctrl+D")
    untick(app, 0, 2)
    choose(app.page.page_commands.pauses, "Very short")
    app.speak()
    app.settle()
    assert not any("2" in sentence.text for sentence in tone_engine.sentences)
    assert app.close()

    app = open_window()
    app.reach(State.READY)
    choose(app.page.page_commands.bookmarks, "Part 1 line 0 one.")
    wait(lambda: app.marked == "Part 1 line 0 one.")
    dialog = app.dialog(app.commands.library.export)
    dialog.tabs.setCurrentIndex(0)
    dialog.folder.setText(str(tmp_path))
    dialog.name.setText("some.wav")
    click(dialog.confirm)
    app.told("Only the chosen chapters are exported: 2 of 4.")
    app.settle()
    pauses_s = 0.25 * (2 * 1.0 + 4 * 0.8)
    assert len(decoded(tmp_path / "some.wav").samples) / 24_000 == pytest.approx(24 * WORD_S + pauses_s, abs=0.12)


def test_bookmarks_follow_edits_and_come_back_with_undo(app, tmp_path):
    def bookmarks():
        return [app.session.read_aloud.bookmarks.words_at(each) for each in app.session.read_aloud.bookmarks.all]

    app.open(chapters_file(tmp_path, lines=2), "read")
    for _ in range(2):
        step(app, "F8")
        app.press("Ctrl+D")
    both = ["Part 1 line 0 one.", "Part 1 line 1 one."]
    app.edit()
    app.select("The Mill")
    app.type("😀 A longer title")
    assert bookmarks() == both
    app.select(both[0])
    app.type("Other words.")
    assert [words[:12] for words in bookmarks()] == ["Other words.", both[1][:12]]
    app.write("Another text altogether.")
    assert bookmarks() == []
    app.editor.undo()
    assert bookmarks()[1] == both[1]
    app.commands.library.open_in_read.trigger()
    app.session.read_aloud.leap(app.session.read_aloud.bookmarks.all[1].start)
    app.settle()
    app.press("Ctrl+D", app.editor)
    assert len(bookmarks()) == 1


def test_speech_and_steps_agree_on_whether_references_are_read(app, tone_engine, tmp_path):
    entries = "".join(f"[{n}] A. Smith. Nests of terns. Journal of Birds, 12(3):1–9, 2020.\n\n" for n in range(1, 60))
    text = f"Terns nest here [12].\n\nReferences\n\n{entries}Appendix\n\nThat is all."
    (tmp_path / "paper.txt").write_text(text, encoding="utf-8")
    app.open(tmp_path / "paper.txt", "read")
    assert [step(app, key) for key in ("F8", "F8", "F7")] == ["References", "Appendix", "References"]
    app.select("[40]", keep=False)
    app.press("F6")
    app.settle()
    assert [sentence.text for sentence in tone_engine.sentences] == ["Appendix", "That is all."]
    app.page.page_commands.citations.trigger()
    assert step(app, "F8") == "References"
    assert step(app, "F8").startswith("[1]")
    tone_engine.sentences.clear()
    app.press("F5")
    assert "twelve" in wait(lambda: tone_engine.sentences)[0].spoken
