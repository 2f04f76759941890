"""A script from an empty page to a captioned file, through the real window."""

from support.decoded import decoded
from support.editor import choose, style_of
from support.window import click, wait

SCRIPT = "【片头音乐】\n小雨：今年618真的很热闹。（停顿）你买了什么？\n阿明：一口锅（不粘锅），只要299元。"


def test_a_script_is_cast_directed_exported_mended_and_exported_again(app, tone_engine, tmp_path):
    app.write(SCRIPT)
    wait(lambda: style_of(app, "片头音乐").toolTip() == style_of(app, "停顿").toolTip() == "This is not spoken.")
    assert not style_of(app, "不粘锅").toolTip()
    app.click("Cast (2)")
    app.click("Give everyone a voice")
    app.select("618")
    app.editor.show_readings()
    choose(menu := app.menu(), "Read as 六幺八 here")
    menu.close()
    app.select("真的")
    app.click("Stress")
    app.select("只要", keep=False)
    choose(app.commands.write.pause, "2 s")
    app.settle()

    assert not app.page.export_again.isVisible()
    app.click("Export…")
    dialog = app.dialog()
    dialog.folder.setText(str(tmp_path))
    dialog.name.setText("clip")
    dialog.captions.format.setCurrentIndex(dialog.captions.format.findData("srt"))
    click(dialog.captions.drops_punctuation)
    click(dialog.confirm)
    app.settle()
    captions = (tmp_path / "clip.srt").read_text("utf-8").splitlines()[2::4]
    assert captions == ["今年618真的很热闹", "你买了什么？", "一口锅（不粘锅）", "只要299元"]
    spoken = "".join(sentence.spoken for sentence in tone_engine.sentences)
    assert [words in spoken for words in ("六幺八", "不粘锅", "音乐", "停顿", "小雨")] == [
        True,
        True,
        False,
        False,
        False,
    ]
    first_s = decoded(tmp_path / "clip.wav").duration_s

    app.select("只要", keep=False)
    choose(app.commands.write.pause, "5 s")
    app.click("Export again")
    app.settle()
    assert round(decoded(tmp_path / "clip.wav").duration_s - first_s, 1) == 3
