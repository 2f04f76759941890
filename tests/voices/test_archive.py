import contextlib
import dataclasses
import io
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.errors import InputError
from hwamei.voices import archive, metadata
from hwamei.voices.library import VoiceLibrary

FIXTURES = Path(__file__).parents[1] / "fixtures" / "voice-format-1"
SOUND = (FIXTURES / "recorded.hwamei").read_bytes()
MEMBERS = {path.name: path.read_bytes() for path in (FIXTURES / "voices" / "0123456789ab").iterdir()}


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return content.getvalue()


def accept(engine_id, arrays):
    pass


def import_bytes(tmp_path, content):
    (tmp_path / "in.hwamei").write_bytes(content)
    return VoiceLibrary(tmp_path / "home" / "voices").import_file(tmp_path / "in.hwamei")


@pytest.mark.parametrize("voice_id", ["0123456789ab", "ba9876543210"])
def test_a_voice_survives_export_and_import(tmp_path, voice_id):
    source = VoiceLibrary(FIXTURES / "voices")
    source.export(voice_id, tmp_path / "out.hwamei")
    voice = import_bytes(tmp_path, (tmp_path / "out.hwamei").read_bytes())
    assert dataclasses.replace(voice, id=voice_id) == source.get(voice_id)


def test_a_folder_zipped_by_hand_imports(tmp_path):
    members = {f"my voice/{name}": data for name, data in MEMBERS.items()} | {"__MACOSX/my voice/._voice.json": b"x"}
    assert import_bytes(tmp_path, zipped(members)).name == "小雨"


def test_only_the_two_known_files_are_written(tmp_path):
    described = json.dumps(json.loads(MEMBERS["voice.json"]) | {"id": "../../out"})
    extras = {"../../out.txt": b"x", str(tmp_path / "out.txt"): b"x", "kokoro.npz": b"x", "voice.json": described}
    voice = import_bytes(tmp_path, zipped(MEMBERS | extras))
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("[!.]*.*")}
    assert written == {"in.hwamei", f"home/voices/{voice.id}/voice.json", f"home/voices/{voice.id}/reference.flac"}


@pytest.mark.parametrize(
    ("make_content", "reason"),
    [
        (lambda: b"RIFF", "not a voice"),
        (lambda: SOUND[:-40], "not a voice"),
        (lambda: zipped({"voice.json": MEMBERS["voice.json"]}), "not a voice"),
        (lambda: zipped(MEMBERS, zipfile.ZIP_BZIP2), "not a voice"),
        (lambda: zipped(MEMBERS | {"reference.flac": MEMBERS["reference.flac"][:900]}), "recording is damaged"),
        (lambda: zipped(MEMBERS | {"reference.flac": bytes(51_000_000)}), "larger than 50 MB"),
        (lambda: zipped(MEMBERS | {"voice.json": b'{"format": 9}'}), "newer Hwamei"),
        (lambda: zipped(MEMBERS | {"b/voice.json": b""}), "several voices"),
    ],
)
def test_a_faulty_file_is_refused_with_its_reason(tmp_path, make_content, reason):
    with pytest.raises(InputError, match=reason):
        import_bytes(tmp_path, make_content())
    assert not list(tmp_path.rglob("voice.json"))


@given(st.lists(st.tuples(st.integers(-300, 500), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_archive_gives_the_same_voice_or_a_clear_error(edits):
    content = bytearray(SOUND)
    for place, value in edits:
        content[place] = value
    with contextlib.suppress(InputError):
        assert archive.unpack(bytes(content), accept) == archive.unpack(SOUND, accept)


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@given(st.data())
def test_any_description_that_opens_can_be_saved_again(data):
    fields = json.loads(MEMBERS["voice.json"])
    table = data.draw(st.sampled_from([fields, fields["settings"]]))
    table[data.draw(st.sampled_from(sorted(table)))] = data.draw(JSON_VALUES)
    try:
        saved = metadata.to_json(metadata.from_json("id", json.dumps(fields).encode()))
    except InputError:
        return
    assert metadata.to_json(metadata.from_json("id", saved)) == saved
