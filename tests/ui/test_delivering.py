"""Finished files, made through the window."""

import pytest

from hwamei.studio.speech.options import SpeechOptions
from hwamei.ui.dialogs.export import ExportDialog
from support.decoded import decoded
from support.window import click, wait

SUBTITLES = """1
00:00:01,000 --> 00:00:02,000
Short line.

2
00:00:02,500 --> 00:00:02,800
This line has far too many words to fit.
"""


def opened(app, path, content):
    path.write_text(content, "utf-8")
    app.open(path)


def export_dialog(app, folder, name, span=None):
    ExportDialog(app.window, app.session, span).open()
    dialog = app.dialog()
    dialog.folder.setText(str(folder))
    dialog.name.setText(name)
    return dialog


def choose(box, value):
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))


def test_a_selection_is_saved_alone_in_the_voice_that_is_in_force(app, tone_engine, tmp_path):
    opened(
        app, tmp_path / "book.md", "# 😀😀 One\n\n[[voice tone_zh]] Not this.\n\n# Two\n\nJust these words. Nor this."
    )
    app.select("Just these words.")
    dialog = export_dialog(app, tmp_path, "part.wav", app.editor.selection)
    assert not dialog.by_chapter.isVisible()
    choose(dialog.subtitles, "srt")
    click(dialog.confirm)
    app.told("Saved")
    assert (tone_engine.sentences[-1].text, tone_engine.sentences[-1].voice) == ("Just these words.", "tone_zh")
    assert (tmp_path / "part.srt").read_text("utf-8").splitlines()[2:] == ["Just these words.", ""]
    assert decoded(tmp_path / "part.wav").duration_s == pytest.approx(0.6, abs=0.7)


def test_cues_are_judged_by_a_dub_and_by_a_check_that_writes_nothing(app, tmp_path):
    opened(app, tmp_path / "film.srt", SUBTITLES)
    judged, exports, options = [], app.session.exports, SpeechOptions(app.session.voices.selected)
    exports.cues_judged.connect(lambda document, cues: judged.append((document, [cue.number for cue in cues])))
    click(export_dialog(app, tmp_path, "dub.wav").confirm)
    assert wait(lambda: judged) == [(app.document, [2])]

    exports.check_cues(app.document, options)
    app.select("This line has far too many words to fit.")
    app.type("No.")
    exports.check_cues(app.document, options)
    app.settle()
    assert judged[1:] == [(app.document, [])]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dub.wav", "film.srt"]
