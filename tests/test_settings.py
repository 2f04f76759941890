import json
import shutil
from pathlib import Path

import pytest

from hwamei.errors import StorageError
from hwamei.settings import Settings, SettingsFile


@pytest.mark.parametrize("content", [b"", b"{", b"[1]", b"\xff\xfe\x00", b'{"speed": NaN, "threads": -1, "voice": 3}'])
def test_damaged_settings_fall_back_to_defaults_and_can_be_changed(home, content):
    file = SettingsFile(home)
    file.path.write_bytes(content)
    assert file.load() == Settings()
    assert file.update(volume=0.5) == file.load() == Settings(volume=0.5)


def test_a_change_keeps_what_others_stored(home):
    SettingsFile(home).path.write_text('{"format": 1, "later_setting": 1}')
    SettingsFile(home).update(speed=2)
    SettingsFile(home).update(speaker="耳机")
    stored = json.loads(SettingsFile(home).path.read_bytes())
    assert stored == {"format": 1, "later_setting": 1, "speed": 2, "speaker": "耳机"}


def test_settings_of_a_newer_format_are_not_overwritten(home):
    file = SettingsFile(home)
    file.path.write_text('{"format": 2}')
    with pytest.raises(StorageError, match="newer"):
        file.update(speed=2)
    assert file.path.read_text() == '{"format": 2}'


def test_format_1_opens_whole(home):
    fixture = Path(shutil.copy(Path(__file__).parent / "fixtures" / "settings-format-1" / "settings.json", home))
    stored, loaded = json.loads(fixture.read_bytes()), vars(SettingsFile(home).load())
    assert stored.pop("format") == 1
    assert {name: loaded[name] for name in stored} == stored


def test_talk_starts_from_the_voice_that_was_chosen_and_then_keeps_its_own(home, tmp_path):
    shutil.copy(Path(__file__).parent / "fixtures" / "settings-format-1" / "settings.json", home)
    file = SettingsFile(home)
    assert (file.load().talk_voice, file.load().talk_speed) == ("0123456789ab", 1)
    assert file.update(voice="narrator").talk_voice == file.load().talk_voice == "0123456789ab"
    assert SettingsFile(tmp_path / "new").update(voice="narrator").talk_voice == ""


def test_a_stray_comma_is_reported_and_the_file_is_kept(home):
    file, typed = SettingsFile(home), '{\n"speed": 1.5,,\n"voice": "Me"\n}'
    for number in (1, 2):
        file.path.write_text(typed)
        assert "line 2" in str(file.fault()) and f"settings-damaged-{number}.json" in str(file.fault())
        assert file.path.read_text() == typed
        file.update(volume=0.5)
        assert (home / f"settings-damaged-{number}.json").read_text() == typed
        assert file.fault() is None


def test_a_value_that_cannot_be_used_is_named(home):
    SettingsFile(home).path.write_text('{"threads": "2", "speed": 9, "volume": 1, "unknown": 3}')
    assert str(SettingsFile(home).fault()).endswith("defaults are used: threads, speed.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_by_notepad_are_read(home, encoding):
    SettingsFile(home).path.write_text('{"speaker": "耳机"}', encoding)
    assert (SettingsFile(home).load().speaker, SettingsFile(home).fault()) == ("耳机", None)
