"""Each document's own export: remembered, stored with it, and repeated with one key."""

import json
import shutil
from pathlib import Path

import pytest

from hwamei.documents import entry
from hwamei.ui.library.export import Kind
from support.decoded import decoded
from support.window import click, wait

FIXTURES = Path(__file__).parents[1] / "fixtures"


def export_dialog(app):
    return app.dialog(app.commands.library.export)


def export(app, folder, name):
    dialog = export_dialog(app)
    dialog.folder.setText(str(folder))
    dialog.name.setText(name)
    click(dialog.confirm)
    app.settle()


def export_again(app):
    app.notices.clear()
    app.press("Ctrl+Shift+X", app.editor)
    app.settle()


def test_each_document_opens_on_its_own_export_also_after_a_restart(app, open_window, tmp_path):
    app.write("A short script.")
    export(app, tmp_path, "script.flac")
    script_id = app.session.documents.entry.id
    app.session.documents.new()
    app.write("Another one.")
    dialog = export_dialog(app)
    assert (dialog.name.text(), dialog.folder.text()) == ("Another one", str(tmp_path))
    dialog.tabs.setCurrentIndex(Kind.AUDIOBOOK)
    dialog.name.setText("other")
    click(dialog.confirm)
    app.settle()
    app.close()

    again = open_window()
    wait(lambda: again.text and again.commands.library.export.isEnabled())
    dialog = export_dialog(again)
    assert (dialog.kind, dialog.name.text()) == (Kind.AUDIOBOOK, "other")
    dialog.reject()
    again.session.documents.select(script_id)
    wait(lambda: again.text == "A short script.")
    dialog = export_dialog(again)
    assert (dialog.kind, dialog.name.text(), dialog.format.currentData()) == (Kind.AUDIO, "script", "flac")


def test_one_key_repeats_an_export_and_asks_only_about_a_file_that_has_changed(app, tmp_path):
    app.write("One.")
    export_again(app)
    app.dialog().reject()
    export(app, tmp_path, "take.wav")
    first_s = decoded(tmp_path / "take.wav").duration_s
    app.write("One, and then three more.")
    export_again(app)
    app.told("Saved")
    assert decoded(tmp_path / "take.wav").duration_s > first_s + 0.5

    (tmp_path / "take.wav").write_bytes(b"my own edit")
    export_again(app)
    app.told("already exists")
    assert (tmp_path / "take.wav").read_bytes() == b"my own edit"


def test_repeating_never_replaces_the_export_of_another_document_unasked(app, tmp_path):
    app.write("The first.")
    export(app, tmp_path, "same.wav")
    first = (tmp_path / "same.wav").read_bytes()
    app.session.documents.new()
    app.write("The second, which is longer.")
    export(app, tmp_path, "same.wav")
    export_again(app)
    app.told("already exists")
    assert (tmp_path / "same.wav").read_bytes() == first


def test_repeating_into_a_folder_that_is_gone_says_so(app, tmp_path):
    (tmp_path / "stick").mkdir()
    app.write("One.")
    export(app, tmp_path / "stick", "take.wav")
    shutil.rmtree(tmp_path / "stick")
    export_again(app)
    app.told("There is no folder")


def test_chinese_captions_are_counted_in_characters_and_have_a_vertical_preset(app, tmp_path):
    app.write("这款电饭煲现在只要299元，煮一锅饭只需要15分钟。")
    dialog = export_dialog(app)
    captions = dialog.captions
    captions.format.setCurrentIndex(captions.format.findData("srt"))
    captions.preset.setCurrentIndex(captions.preset.findText("Vertical video"))
    captions.preset.activated.emit(captions.preset.currentIndex())
    assert captions.characters.text() == "Up to 12 characters"
    captions.drops_punctuation.click()
    dialog.folder.setText(str(tmp_path))
    click(dialog.confirm)
    app.told("Saved")
    lines = next(tmp_path.glob("*.srt")).read_text("utf-8").splitlines()[2::4]
    assert lines == ["这款电饭煲现在只要299元", "煮一锅饭只需要15分钟"]


def test_the_export_that_the_first_release_remembered_is_still_offered(app, tmp_path):
    app.write("One.")
    app.session.documents.save()
    remembered = {"export_document": app.session.documents.entry.id, "export_name": "mine", "export_format": "opus"}
    app.services.preferences.change(**remembered)
    dialog = export_dialog(app)
    assert (dialog.name.text(), dialog.format.currentData()) == ("mine", "opus")


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        ("nonsense", None),
        ({"name": "a", "loudness_lufs": "loud", "from_the_future": 1}, entry.ExportChoices(name="a")),
    ],
)
def test_a_document_opens_with_no_export_or_a_damaged_one(stored, read):
    content = next((FIXTURES / "document-format-1").rglob("document.json")).read_bytes()
    assert entry.from_json("id", content).export is None
    assert entry.from_json("id", json.dumps({**json.loads(content), "export": stored}).encode()).export == read


def test_a_stored_export_keeps_its_format():
    export = entry.from_json("id", (FIXTURES / "document-export-format-1.json").read_bytes()).export
    assert (export.kind, export.path, export.video) == ("video", Path("/home/me/Videos/第一集.mp4"), "/home/me/raw.mp4")
    assert (export.loudness_lufs, export.caption_columns, export.drops_punctuation) == (-14, 24, True)
