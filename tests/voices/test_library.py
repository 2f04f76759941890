import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.errors import InputError, StorageError, UnknownVoiceError
from hwamei.voices.cache import to_npz
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.recording import from_flac, to_flac
from hwamei.voices.voice import Voice, VoiceSettings

FIXTURES = Path(__file__).parents[1] / "fixtures" / "voice-format-1"
CLIP = Clip(np.sin(np.arange(8000, dtype=np.float32) / 9) / 2, 8000)


@pytest.fixture
def library(tmp_path):
    return VoiceLibrary(tmp_path / "voices")


def add(library, name):
    voice = Voice("", name, "recorded", "en", transcript="Hello.", consent=True)
    return library.add(voice, to_flac(CLIP), {"tone": to_npz({"x": np.arange(3)}, "stamp")})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_voice_is_found_again_after_a_restart(library):
    voice = add(library, "Ann")
    restarted = VoiceLibrary(library.folder)
    assert restarted.scan().voices == (voice,)
    np.testing.assert_allclose(restarted.recording(voice.id).samples, CLIP.samples, atol=1e-6)


@pytest.mark.parametrize("name", ["../x", "CON", "<b>", "🐦", "长" * 200, "a/b\\c:d", "{name}", ".", "-o"])
def test_any_text_is_a_name_and_none_becomes_a_path(library, tmp_path, name):
    voice = add(library, name)
    assert library.get(voice.id).name == name
    assert [path.parent for path in tmp_path.rglob("voice.json")] == [library.folder / voice.id]


@pytest.mark.parametrize("name", ["", "  \n", "x" * 257, "a\x1b[2J", "\udc80"])
def test_an_unusable_name_is_refused(library, name):
    with pytest.raises(InputError, match="name"):
        add(library, name)
    assert not library.scan().voices


def test_names_may_differ_only_in_case_but_not_be_equal(library):
    add(library, "Zoé")
    other = add(library, "zoé")
    with pytest.raises(InputError, match="already"):
        add(library, " Zoe\u0301 ")
    with pytest.raises(InputError, match="already"):
        library.rename(other.id, "Zoé")
    assert library.rename(other.id, "ZOÉ").name == "ZOÉ"


@pytest.mark.parametrize("voice_id", ["", ".", "..", "../voices", "a/../..", "\0", "x" * 999])
def test_an_id_cannot_leave_the_library(library, voice_id):
    voice = add(library, "Ann")
    with pytest.raises(UnknownVoiceError):
        library.delete(voice_id)
    assert library.scan().voices == (voice,)


def test_every_change_by_another_process_changes_the_revision(library):
    other, seen = VoiceLibrary(library.folder), [library.revision()]
    voice = add(other, "Ann")
    for change in (
        lambda: None,
        lambda: other.rename(voice.id, "Bo"),
        lambda: other.set_settings(voice.id, VoiceSettings(likeness=0.5)),
        lambda: other.delete(voice.id),
    ):
        change()
        seen.append(library.revision())
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b'{"format": 1, "na', "damaged"), (b"", "damaged"), (b"[]", "damaged"), (b'{"format": 4}', "newer Hwamei")],
)
def test_a_faulty_voice_is_reported_and_left_untouched(library, content, reason):
    sound, faulty = add(library, "Ann"), add(library, "Bo")
    (library.folder / faulty.id / "voice.json").write_bytes(content)
    before = contents(library.folder / faulty.id)
    listing = library.scan()
    assert listing.voices == (sound,)
    assert [reason in str(problem) and faulty.id in str(problem) for problem in listing.problems] == [True]
    with pytest.raises(StorageError, match=reason):
        library.rename(faulty.id, "Cy")
    assert contents(library.folder / faulty.id) == before


def test_a_missing_recording_is_reported_and_the_voice_kept(library):
    voice = add(library, "Ann")
    (library.folder / voice.id / "reference.flac").unlink()
    listing = library.scan()
    assert listing.voices == (voice,)
    assert "recording is missing" in str(listing.problems[0])
    with pytest.raises(StorageError, match=r"reference\.flac is missing"):
        library.recording(voice.id)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_description_saved_by_notepad_opens(library, encoding):
    voice = add(library, "小雨")
    path = library.folder / voice.id / "voice.json"
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert library.get(voice.id) == voice


def test_a_stale_damaged_or_pickled_cache_counts_as_missing(library):
    voice = add(library, "Ann")
    path = library.folder / voice.id / "tone.npz"
    assert library.read_cache(voice.id, "tone", "stamp")["x"].tolist() == [0, 1, 2]
    assert library.read_cache(voice.id, "tone", "newer") is None
    path.write_bytes(path.read_bytes().replace(np.arange(3).tobytes(), np.arange(1, 4).tobytes()))
    assert library.read_cache(voice.id, "tone", "stamp") is None
    np.savez(path, _stamp="stamp", x=np.array([{}], dtype=object))
    assert library.read_cache(voice.id, "tone", "stamp") is None


@pytest.mark.parametrize("change", [{"likeness": 2}, {"pace": float("nan")}, {"blend": {"a": 0}}, {"blend": {"a": -1}}])
def test_settings_out_of_range_are_refused(library, change):
    voice = add(library, "Ann")
    with pytest.raises(InputError):
        library.set_settings(voice.id, VoiceSettings(**change))
    assert library.get(voice.id) == voice


@pytest.mark.parametrize("rate_hz", [8_000, 44_056, 88_201, 384_000])
def test_a_recording_at_any_rate_and_past_full_scale_keeps_its_length_and_shape(rate_hz):
    stored = from_flac(to_flac(Clip(3 * np.sin(np.arange(rate_hz, dtype=np.float32) * 600 / rate_hz), rate_hz)))
    assert stored.duration_s == pytest.approx(1, abs=0.001)
    assert stored.samples.std() == pytest.approx(0.707, abs=0.01)


def test_format_1_opens_whole(tmp_path):
    library = VoiceLibrary(shutil.copytree(FIXTURES / "voices", tmp_path / "voices"))
    recorded, designed = library.scan().voices
    assert recorded == Voice(
        "0123456789ab",
        "小雨",
        "recorded",
        "zh",
        "2026-12-25T10:00:00.000+00:00",
        "你好。",
        True,
        VoiceSettings("lux", {"steps": 8}, likeness=0.8, pitch_semitones=1, pace=1.1, brightness=-0.2),
    )
    assert library.recording(recorded.id).duration_s == 1
    assert (designed.kind, designed.settings.blend) == ("designed", {"af_heart": 0.7, "af_bella": 0.3})
    imported = library.import_file(FIXTURES / "recorded.hwamei")
    assert imported == dataclasses.replace(recorded, id=imported.id, name="小雨 (2)")
    assert json.loads((library.folder / imported.id / "voice.json").read_bytes())["format"] == 3
