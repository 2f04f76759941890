"""Further recordings and refinements, in a folder and in an archive."""

import contextlib
import dataclasses
import io
import json
import shutil
import zipfile
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.audio.clip import Clip
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.voices import refinement
from hwamei.voices.cache import packed
from hwamei.voices.contents import digest_of
from hwamei.voices.library import VoiceLibrary

FIXTURES = Path(__file__).parents[1] / "fixtures" / "voice-format-2"
VOICE_ID = "0123456789ab"
MEMBERS = {path.name: path.read_bytes() for path in (FIXTURES / "voices" / VOICE_ID).iterdir()}
(NPZ,) = [name for name in MEMBERS if name.endswith(".npz")]


@pytest.fixture
def library(tone_engine, home):
    shutil.copytree(FIXTURES / "voices", home / "voices")
    return Studio().voices


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return content.getvalue()


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def imported(library, tmp_path, members):
    notices = []
    (tmp_path / "in.hwamei").write_bytes(zipped(members))
    return library.import_file(tmp_path / "in.hwamei", Job(on_notice=notices.append)), list(map(str, notices))


def described(**changes):
    return json.dumps(json.loads(MEMBERS["voice.json"]) | changes)


def test_format_2_opens_whole(library):
    voice = library.get(VOICE_ID)
    heard, unheard = voice.further_recordings
    assert (voice.name, voice.transcript, voice.refined) == ("小雨", "你好。", True)
    assert dataclasses.astuple(heard)[1:] == (1, "en", "Good morning.", True)
    assert dataclasses.astuple(unheard)[1:] == (1, "zh", "早上好。", False)
    assert voice.learnt_from(voice.refinements["tone"]) == (heard,)
    copy = library.import_file(FIXTURES / "refined.hwamei")
    assert copy == dataclasses.replace(voice, id=copy.id, name="小雨 (2)")
    for each in (voice, copy):
        assert library.refinement(each, "tone") == {"offset_hz": 20}
        assert library.further_recording(each.id, unheard).duration_s == 1
    assert library.get("ba9876543210").settings.blend
    assert not list(library.damaged_files())


def test_a_format_1_voice_gains_recordings_and_keeps_all_that_it_had(tmp_path):
    library = VoiceLibrary(shutil.copytree(FIXTURES.with_name("voice-format-1") / "voices", tmp_path / "voices"))
    before, clip = library.get(VOICE_ID), Clip(np.ones(96_000, np.float32) / 2, 96_000)
    for _ in range(2):
        voice = library.add_recording(VOICE_ID, clip, "en")
    (item,) = voice.further_recordings
    assert library.get(VOICE_ID) == dataclasses.replace(before, further_recordings=(item,))
    assert library.further_recording(VOICE_ID, item).rate_hz == 48_000
    assert library.remove_recordings(VOICE_ID, [item.digest]) == before
    assert {path.name for path in (library.folder / VOICE_ID).iterdir()} == {"voice.json", "reference.flac"}


def test_an_export_may_replace_an_earlier_one(library, tmp_path):
    for _ in range(2):
        library.export(VOICE_ID, tmp_path / "out.hwamei")
    with zipfile.ZipFile(tmp_path / "out.hwamei") as file:
        assert {name: file.read(name) for name in file.namelist()} == MEMBERS | {"voice.json": ANY}


def offsets_hz(library, voice):
    kept = (voice.with_refinement("tone", stored) for stored in voice.refinement_history["tone"])
    return [float(library.refinement(each, "tone")["offset_hz"]) for each in kept]


def test_format_3_opens_whole(tone_engine, tmp_path):
    fixtures = FIXTURES.with_name("voice-format-3")
    library = VoiceLibrary(shutil.copytree(fixtures / "voices", tmp_path / "voices"))
    for path in (library.folder / ".deleted").iterdir():
        path.touch()  # Or the bin would be emptied 30 days after the checkout.
    voice, copy = library.get(VOICE_ID), library.import_file(fixtures / "refined.hwamei")
    assert copy == dataclasses.replace(voice, id=copy.id, name="小雨 (2)")
    for each in (voice, copy):
        assert (offsets_hz(library, each), library.refinement(each, "tone")) == ([20, 5], {"offset_hz": 20})
    (removed,) = library.removed_recordings(voice)
    assert library.restore_recording(removed).further_recordings[1].transcript == "早上好。"
    assert not list(library.damaged_files())


def test_earlier_refinements_are_kept_chosen_and_exported(library, tmp_path):
    first = library.get(VOICE_ID).refinements["tone"]
    voice = library.set_refinement(VOICE_ID, "tone", {"offset_hz": np.array(5.0)}, [])
    assert library.refinement(voice, "tone") == {"offset_hz": 5}
    voice = library.use_refinement(VOICE_ID, "tone", first)
    assert voice.refinements["tone"] == first and voice.learnt_from(first)
    library.export(VOICE_ID, tmp_path / "out.hwamei")
    copy = library.import_file(tmp_path / "out.hwamei")
    assert (offsets_hz(library, copy), copy.refinements) == ([20, 5], voice.refinements)


def test_past_ten_refinements_the_oldest_goes_that_is_not_the_chosen_one(library):
    first = library.get(VOICE_ID).refinements["tone"]
    for number in range(10):
        library.use_refinement(VOICE_ID, "tone", first)
        voice = library.set_refinement(VOICE_ID, "tone", {"offset_hz": np.array(float(number))}, [])
    assert offsets_hz(library, voice) == [20, *range(1, 10)]
    assert len(list((library.folder / VOICE_ID).glob("refinement-*"))) == 10


def test_a_damaged_earlier_refinement_is_not_put_to_use_and_costs_an_export_nothing_else(library, tmp_path):
    voice = library.set_refinement(VOICE_ID, "tone", {"offset_hz": np.array(5.0)}, [])
    (library.folder / VOICE_ID / NPZ).write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        library.use_refinement(VOICE_ID, "tone", voice.refinement_history["tone"][0])
    library.export(VOICE_ID, tmp_path / "out.hwamei")
    copy = library.import_file(tmp_path / "out.hwamei")
    assert (offsets_hz(library, copy), copy.refined) == ([5], True)


@pytest.mark.parametrize(
    ("arrays", "reason"),
    [
        ({"offset_hz": npy(np.array(np.nan))}, "not finite"),
        ({"offset_hz": npy(np.array([{}], dtype=object))}, "plain numbers"),
        ({"offset_hz": npy(np.zeros(3))}, "not of a tone"),
        ({"offset_hz": npy(np.zeros(1_000_000))}, "larger than 5 MB"),
        ({"offset_hz": npy(np.zeros(1)).replace(b"(1,), }" + b" " * 12, b"(9999999999999,), }")}, "damaged"),
        ({"offset_hz": b"text"}, "damaged"),
    ],
)
def test_an_unusable_refinement_is_left_out_of_an_import(library, tmp_path, arrays, reason):
    npz = zipped({f"{name}.npy": content for name, content in arrays.items()})
    description = described(refinements={"tone": {"digest": digest_of(npz), "recordings": []}})
    members = MEMBERS | {"voice.json": description, f"refinement-{digest_of(npz)}.npz": npz}
    voice, (notice,) = imported(library, tmp_path, members)
    assert (voice.refined, voice.refinements, len(voice.further_recordings)) == (False, {}, 2)
    assert reason in notice
    assert not list((library.folder / voice.id).glob("*.npz"))


def test_other_numbers_under_the_same_name_count_as_damage(library, tmp_path):
    voice, (notice,) = imported(library, tmp_path, MEMBERS | {NPZ: packed({"offset_hz": np.array(1.0)})})
    assert not voice.refined and "damaged" in notice


def test_the_refinement_of_an_engine_that_is_not_here_is_kept(library, tmp_path):
    refinements = {"../later": json.loads(MEMBERS["voice.json"])["refinements"]["tone"]}
    voice, notices = imported(library, tmp_path, MEMBERS | {"voice.json": described(refinements=refinements)})
    assert (list(voice.refinements), notices) == (["../later"], [])


def test_damaged_files_are_found_and_left_out_of_an_export(library, tmp_path):
    voice, notices = library.get(VOICE_ID), []
    (library.folder / VOICE_ID / voice.further_recordings[0].file_name).write_bytes(b"fLaC")
    (library.folder / VOICE_ID / NPZ).unlink()
    library.export(VOICE_ID, tmp_path / "out.hwamei", Job(on_notice=notices.append))
    assert [(notice, False) for notice in notices] == list(library.damaged_files())
    assert "Recording 2" in str(notices[0]) and "refinement" in str(notices[1])
    assert library.import_file(tmp_path / "out.hwamei").further_recordings == voice.further_recordings[1:]
    assert library.get(VOICE_ID) == voice


def further(count, **changes):
    fields = {"duration_s": 20, "language": "en", "transcript": "", "is_heard": False}
    return [{"digest": f"{number:016x}", **fields, **changes} for number in range(count)]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"further_recordings": further(31)}, "at most 10 minutes"),
        ({"further_recordings": further(1, digest="../../../../x")}, "damaged"),
        ({"further_recordings": further(1, duration_s=float("nan"))}, "damaged"),
        ({"further_recordings": further(1) * 2}, "damaged"),
        ({"refinements": {"tone": {"digest": 7, "recordings": []}}}, "damaged"),
        ({"refinements": {str(number): {"digest": "0" * 16, "recordings": []} for number in range(9)}}, "damaged"),
    ],
)
def test_a_description_past_the_limits_is_refused(library, tmp_path, changes, reason):
    with pytest.raises(InputError, match=reason):
        imported(library, tmp_path, MEMBERS | {"voice.json": described(**changes)})


def test_every_plain_kind_of_array_comes_back_as_it_was():
    arrays = {"a": np.arange(6, dtype=">f2").reshape(2, 3).T, "b": np.array("名"), "c": np.zeros((0, 2), bool)}
    np.testing.assert_equal(refinement.from_npz(packed(arrays)), arrays)


@given(st.lists(st.tuples(st.integers(0, 127), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_array_header_gives_arrays_or_a_clear_error(edits):
    content = bytearray(npy(np.arange(4.0)))
    for place, value in edits:
        content[place] = value
    with contextlib.suppress(InputError):
        assert refinement.from_npz(zipped({"a.npy": bytes(content)}))["a"].nbytes == 32
