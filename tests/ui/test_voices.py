import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSpinBox

from hwamei.engines import registry
from hwamei.engines.protocol import Preset
from hwamei.ui.core.machine import State
from hwamei.ui.core.wording import voice_character
from hwamei.ui.voices.gallery import play_box
from support.fake_engine import ToneEngine
from support.made_speech import made_speech
from support.model_hub import model_of
from support.window import click, let_pass, wait


def listed(app):
    voices = app.go("voices").voices
    return [view.item(row).text() for view in (voices.own, voices.built_in) for row in range(view.count())]


def test_search_and_preview(app, tone_engine, recording):
    app.clone(recording, "Grandma")
    for words, names in (("GRAND", ["Grandma"]), ("hum english", ["Hum"]), ("zzz", [])):
        app.go("voices").voices.search.setText(words)
        assert listed(app) == names
    app.go("voices").voices.search.setText("哼")
    app.press("Return", app.go("voices").voices.search)
    app.press("Ctrl+P")
    app.settle()
    assert tone_engine.sentences[-1].language == "zh"


def test_rename_delete_and_undo(app, recording):
    voice = app.clone(recording, "Me")
    app.dialog(app.commands.voices.rename).name.setText("../CON")
    app.click("Rename")
    wait(lambda: listed(app)[0] == "../CON")
    app.press("Del", app.go("voices").voices.own)
    wait(lambda: "../CON" not in listed(app))
    assert app.studio.voices.scan().voices == ()
    assert not app.commands.voices.delete.isEnabled()
    app.click("Undo")
    wait(lambda: app.session.voices.selected.id == voice.id)
    assert not app.commands.voices.undo_delete.isEnabled()


def test_two_deleted_voices_of_one_name_are_both_restored(app, recording):
    for _ in range(2):
        app.clone(recording, "Me")
        app.commands.voices.delete.trigger()
        wait(lambda: "Me" not in listed(app))
    for _ in range(2):
        app.commands.voices.undo_delete.trigger()
        app.settle()
    assert sorted(listed(app)[:2]) == ["Me", "Me (2)"]


def test_the_bin_lists_restores_and_erases_what_an_earlier_run_deleted(app, recording):
    library = app.studio.voices
    assert not app.go("voices").voices.open_bin.isVisible()
    kept, gone = (app.studio.cloning.clone(recording, name, transcript="Hello.") for name in ("Kept", "Gone"))
    (item,) = library.add_recording(kept.id, made_speech(2), "en", "Good morning.").further_recordings
    library.remove_recordings(kept.id, [item.digest])
    library.delete(gone.id)
    wait(lambda: len(app.session.voices.deleted) == 2)
    assert app.go("voices").voices.open_bin.isVisible()
    dialog = app.dialog(app.commands.voices.bin)
    assert "Gone" in dialog.entries.itemText(0) and "Good morning." in dialog.entries.itemText(1)
    click(dialog.erase)
    app.dialog().reject()
    app.settle()
    assert library.deleted().voices == (gone,)
    click(dialog.erase)
    app.click("Erase")
    wait(lambda: dialog.entries.count() == 1)
    assert not library.deleted().voices
    click(dialog.confirm)
    wait(lambda: not app.go("voices").voices.open_bin.isVisible())
    assert library.get(kept.id).further_recordings == (item,)


def test_export_import_and_play_the_original(app, recording, fake_devices, tmp_path):
    app.clone(recording, "Me")
    app.commands.voices.export_voice.trigger()
    app.choose_file(tmp_path / "me")
    app.told("is saved as")
    app.commands.voices.import_voice.trigger()
    app.choose_file(tmp_path / "me.hwamei")
    wait(lambda: app.session.voices.selected.name == "Me (2)")
    fake_devices.speed = 40
    app.commands.voices.original.trigger()
    app.settle()
    assert len(fake_devices.heard) > 8 * 24_000
    (tmp_path / "bad.hwamei").write_bytes(b"PK")
    app.window.open_path(tmp_path / "bad.hwamei")
    assert app.told("cannot be imported")


def test_transcript_and_likeness_reach_the_engine(app, recording, tone_engine):
    app.clone(recording)
    dialog = app.dialog(app.commands.voices.adjust)
    dialog.transcript.setPlainText("What I really said.")
    dialog.sliders["likeness"].set_value(0.5)
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.transcript and not app.dialogs)
    assert tone_engine.references[-1].transcript[0].text == "What I really said."
    app.speak("Hello.")
    app.settle()
    assert tone_engine.speakers[-1].likeness == 0.5


def test_the_accent_is_offered_and_the_engine_is_folded_away(app, recording):
    app.clone(recording)
    dialog = app.dialog(app.commands.voices.adjust)
    assert not dialog.engine.isVisible()
    app.click("Advanced")
    assert dialog.engine.isVisible()
    app.press("Down", dialog.accent)
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.settings.accent == "british")


def test_a_cards_button_plays_its_sample_without_selecting_it(app, tone_engine):
    app.transport.speed.set_value(2)
    cards, selected = app.go("voices").voices.built_in, app.session.voices.selected
    let_pass()
    cell = cards.visualItemRect(cards.item(1))
    QTest.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=play_box(cell).center())
    app.settle()
    assert (tone_engine.sentences[-1].language, tone_engine.deliveries[-1].speed) == ("zh", 1)
    assert app.session.voices.selected == selected
    QTest.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    assert app.session.voices.selected.name == "哼"


def test_built_in_voices_are_filtered_by_accent_sex_and_character(fake_devices, open_window, monkeypatch, home):
    monkeypatch.setenv("HWAMEI_MODELS", str(home / "no models"))
    app = open_window()
    voices = app.go("voices").voices
    for box, text in ((voices.accent, "British"), (voices.sex, "Male")):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
    assert sorted(listed(app)) == ["Daniel", "Fable", "George", "Lewis"]
    assert all(voice_character(voice) for voice in app.session.voices.all if voice.settings.engine in ("", "kokoro"))
    voices.accent.setCurrentIndex(0)
    voices.search.setText("deep")
    assert "Onyx" in listed(app) and "Santa" not in listed(app)


def test_design_from_a_description(app, tone_engine):
    dialog = app.dialog(app.commands.voices.design)
    dialog.description.setText("a purple voice")
    assert "No word understood" in dialog.understood.text()
    dialog.description.setText("purple, low pitch, 温柔")
    assert dialog.understood.text() == "Understood: low pitch · 温柔"
    click(dialog.preview)
    app.settle()
    assert tone_engine.speakers[-1].pitch_semitones < 0
    assert app.studio.voices.scan().voices == ()
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.kind == "designed")
    assert app.session.voices.selected.settings.pitch_semitones == tone_engine.speakers[-1].pitch_semitones


def test_the_closest_engine_is_marked_and_remembered(add_engine, request, recording, tmp_path):
    tone_engine = request.getfixturevalue("tone_engine")
    closer = add_engine(ToneEngine(), id="echo", title="Echo", likeness_rank=10**6, presets=())
    add_engine(ToneEngine(), id="choir", title="Choir", clones=False, presets=(Preset("alto", "Alto", "en", True),))
    app = request.getfixturevalue("app")
    app.clone(recording)
    chooser = app.dialog(app.commands.voices.adjust).engine
    chooser.engine.setCurrentIndex(chooser.engine.findData("echo"))
    assert chooser.engine.currentText() == "Echo (closest likeness)"
    assert chooser.engine.findData("choir") == -1
    chooser.findChild(QSpinBox).setValue(9)
    app.click("Save")
    wait(lambda: app.session.voices.selected.settings.engine == "echo")
    assert app.session.voices.selected.settings.options == {"steps": 9}
    app.reach(State.READY)
    app.speak("Heard and saved.")
    app.settle()
    app.dialog(app.commands.library.export).folder.setText(str(tmp_path))
    app.click("Export")
    app.told("Saved")
    assert [sentence.text for sentence in closer.sentences].count("Heard and saved.") == 1
    assert not any("Heard" in sentence.text for sentence in tone_engine.sentences)


def test_an_engine_that_was_never_run_says_so_and_is_not_fetched_unasked(app, recording):
    untried = next(info for info in registry.engine_infos().values() if info.clones and not info.run_on_real_weights)
    app.clone(recording)
    dialog = app.dialog(app.commands.voices.adjust)
    dialog.engine.engine.setCurrentIndex(dialog.engine.engine.findData(untried.id))
    assert f"never run {untried.title} on its real weights" in dialog.engine.facts.text()
    assert "MB. Licence: " in dialog.engine.facts.text()
    click(dialog.preview)
    assert app.told("Download it first")
    click(dialog.confirm)
    app.reach(State.IDLE)
    assert app.workspace.setup.download.isVisible()
    assert not any("Fetching" in notice or "HF_HUB_OFFLINE" in notice for notice in app.notices)


def test_changes_by_another_process_appear_and_damage_is_reported(app, recording, home):
    voice = app.clone(recording)
    subprocess.run([sys.executable, "-m", "hwamei", "voices", "rename", voice.id, "New"], check=True)
    wait(lambda: app.session.voices.selected.name == "New")
    (home / "voices" / "broken").mkdir()
    assert app.told("has a fault")
    assert listed(app)[0] == "New"


@pytest.mark.parametrize(
    "missing", [[], [model_of("other", {"weights": b"1"}, "other")]], ids=["learnt now", "learnt later"]
)
def test_a_corrected_transcript_brings_its_language(app, recording, monkeypatch, missing):
    app.clone(recording)
    dialog = app.dialog(app.commands.voices.adjust)
    dialog.transcript.setPlainText("我说的是中文。")
    with monkeypatch.context() as patch:
        real = app.studio.models.missing
        patch.setattr(app.studio.models, "missing", lambda *voice, **choice: missing if voice else real(**choice))
        click(dialog.confirm)
        wait(lambda: app.session.voices.selected.transcript and not app.dialogs)
    assert app.studio.voices.scan().voices[0].language == "zh"
