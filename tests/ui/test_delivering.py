"""Finished files, made through the window."""

import pytest

from hwamei.documents.positions import Span
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.ui.library.export import ExportDialog, Kind
from support.decoded import decoded
from support.media import FILM_TONE_HZ, frames_of, level_db, measured_lufs, picture, tags_of, write_epub, write_film
from support.window import click, let_pass, wait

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
    ExportDialog(app.window, app.session.documents, span).open()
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
    choose(dialog.captions.format, "srt")
    click(dialog.confirm)
    app.told("Saved")
    assert (tone_engine.sentences[-1].text, tone_engine.sentences[-1].voice) == ("Just these words.", "tone_zh")
    assert (tmp_path / "part.srt").read_text("utf-8").splitlines()[2:] == ["Just these words.", ""]
    assert decoded(tmp_path / "part.wav").duration_s == pytest.approx(0.6, abs=0.7)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Plain words. Tags help (Brill et al., 1999).", "Brill"),
        ("Plain words.\n\nReferences\n\nNgai, G. (1999). Tags. In Proc. ACL, pp. 1-9.", "Ngai"),
    ],
)
def test_citations_are_offered_only_where_there_are_some_and_the_choice_is_kept(app, tone_engine, tmp_path, text, name):
    app.write(text)
    dialog = export_dialog(app, tmp_path, "part.wav", Span(0, len("Plain words.")))
    app.settle()
    assert not dialog.citations.isVisible()
    dialog.reject()
    for is_wanted in (False, True):
        dialog = export_dialog(app, tmp_path, f"{is_wanted}.wav")
        wait(dialog.citations.isVisible)
        dialog.citations.setChecked(is_wanted)
        click(dialog.confirm)
        app.settle()
        assert any(name in sentence.spoken for sentence in tone_engine.sentences) == is_wanted
    assert export_dialog(app, tmp_path, "again.wav").citations.isChecked()


def test_cues_are_judged_by_a_dub_and_by_a_check_that_writes_nothing(app, tmp_path):
    opened(app, tmp_path / "film.srt", SUBTITLES)
    app.session.write_controllers.cue_fits._timer.setInterval(3_600_000)  # It would check again by itself.
    judged, exports, options = [], app.session.documents.exports, SpeechOptions(app.session.voices.selected)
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


def test_an_epub_becomes_an_audiobook_whose_details_can_be_changed_and_are_kept(app, tmp_path):
    app.open(write_epub(tmp_path / "book.epub"))
    dialog = app.dialog(app.commands.library.export)
    assert (dialog.kind, dialog.book.cover.picture.pixmap().height()) == (Kind.AUDIOBOOK, 56)
    dialog.folder.setText(str(tmp_path))
    click(dialog.confirm)
    app.told("Saved")
    tags = tags_of(tmp_path / "The Mill.m4b")
    assert [tags[name] for name in ("title", "artist", "cover")] == ["The Mill", "磨坊主", picture()]
    assert [title for title, *_ in tags["chapters"]] == ["Dawn", "尾声"]

    (tmp_path / "mine.jpg").write_bytes(picture("mjpeg"))
    dialog = export_dialog(app, tmp_path, "parts")
    dialog.book.title.setText("The Old Mill")
    dialog.book.author.setText("Me")
    click(dialog.book.cover.choose)
    app.choose_file(tmp_path / "mine.jpg")
    click(dialog.by_chapter)
    click(dialog.confirm)
    app.settle()
    tags = tags_of(tmp_path / "parts" / "02 尾声.mp3")
    assert [tags[name] for name in ("album", "artist", "cover")] == ["The Old Mill", "Me", picture("mjpeg")]
    wait(lambda: app.session.documents.entry.title == "The Old Mill")
    click(app.dialog(app.commands.library.export).confirm)
    app.told("Chapters already finished: 2 of 2")


def test_the_video_beside_the_subtitles_is_dubbed_but_never_replaced(app, tmp_path):
    film = write_film(tmp_path / "film.mov")
    opened(app, tmp_path / "film.zh.srt", SUBTITLES)
    dialog = export_dialog(app, tmp_path, "film")
    dialog.tabs.setCurrentIndex(Kind.VIDEO)
    choose(dialog.original, True)
    click(dialog.confirm)
    app.told("video being dubbed")
    dialog.name.setText("dubbed")
    click(dialog.confirm)
    app.told("Saved")
    assert frames_of(tmp_path / "dubbed.mov")[0] == frames_of(film)[0]
    clip = decoded(tmp_path / "dubbed.mov")
    assert level_db(clip, FILM_TONE_HZ, 1.1, 1.4) == pytest.approx(level_db(clip, FILM_TONE_HZ, 0.2, 0.5) - 15, abs=1)
    dialog = app.dialog(app.commands.library.export)
    assert (dialog.kind, dialog.video.text(), dialog.original.currentData()) == (Kind.VIDEO, str(film), True)


def test_the_speed_is_shown_and_the_choices_outlast_the_window(app, open_window, tone_engine, tmp_path):
    app.type("One two three, four five six.")
    app.services.preferences.change(speed=2.0)
    dialog = export_dialog(app, tmp_path, "talk")
    assert dialog.speed.currentText() == "2.00×, as you are listening"
    chosen = {"format": "flac", "speed": 1.0, "loudness": -16.0}
    for name, value in chosen.items():
        choose(getattr(dialog, name), value)
    choose(dialog.captions.format, "srt")
    dialog.captions.characters.setValue(16)
    click(dialog.confirm)
    app.told("Saved")
    assert (tone_engine.deliveries[-1].speed, app.services.preferences.values.speed) == (1, 2)
    assert measured_lufs(tmp_path / "talk.flac") == pytest.approx(-16, abs=0.2)
    assert (tmp_path / "talk.srt").read_text("utf-8").splitlines()[2::4] == ["One two three,", "four five six."]
    app.close()

    again = open_window()
    wait(lambda: again.text and again.commands.library.export.isEnabled())
    dialog = again.dialog(again.commands.library.export)
    assert {name: getattr(dialog, name).currentData() for name in chosen} == chosen
    assert (dialog.captions.columns, dialog.name.text(), dialog.folder.text()) == (16, "talk", str(tmp_path))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_kind_fits_half_of_a_small_screen(app, tmp_path, language):
    opened(app, tmp_path / "book.txt", "第一章 山\n\n一。\n\n第二章 水\n\n二。\n")
    app.studio.documents.set_cover(app.session.documents.entry.id, picture())
    app.services.preferences.change(interface_language=language, speed=0.5, export_subtitles="vtt")
    let_pass(0.01)
    dialog = app.dialog(app.commands.library.export)
    for kind in Kind:
        dialog.tabs.setCurrentIndex(kind)
        let_pass()
        assert max(dialog.width(), dialog.minimumSizeHint().width()) <= 680
        assert dialog.height() <= 560
