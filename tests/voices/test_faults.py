"""Real kills, real second processes and real write failures."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hwamei.voices.library import VoiceLibrary
from support.killing import kill_at_every_step, posix_only

FIXTURES = Path(__file__).parents[1] / "fixtures" / "voice-format-1"
VOICE_ID = "0123456789ab"

PRELUDE = f"""
import os, sys
from pathlib import Path
from hwamei.errors import HwameiError
from hwamei.voices.library import VoiceLibrary
library, archive, voice_id = VoiceLibrary(Path(sys.argv[1])), Path({str(FIXTURES / "recorded.hwamei")!r}), {VOICE_ID!r}
"""


@pytest.fixture
def library(tmp_path):
    return VoiceLibrary(shutil.copytree(FIXTURES / "voices", tmp_path / "voices"))


def start(code, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", PRELUDE + code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def recorded_names(library):
    listing = library.scan()
    assert not listing.problems
    recorded = [voice for voice in listing.voices if voice.kind == "recorded"]
    assert all(library.recording(voice.id).duration_s == 1 for voice in recorded)
    return tuple(sorted(voice.name for voice in recorded))


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("library.import_file(archive)", ("小雨", "小雨 (2)")),
        ("library.rename(voice_id, 'Ann')", ("Ann",)),
        ("library.delete(voice_id)", ()),
        ("library.delete(voice_id, forever=True)", ()),
        ("library.write_cache(voice_id, 'kokoro', b'x')", ("小雨",)),
    ],
)
def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(library, tmp_path, action, after):
    start(kill_at_every_step(f"library = VoiceLibrary(folder); {action}"), library.folder).communicate()
    folders = list(tmp_path.glob("step-*"))
    assert len(folders) > 4
    assert {recorded_names(VoiceLibrary(folder)) for folder in folders} == {("小雨",), after}
    assert not list(tmp_path.rglob("*.part"))


def test_processes_that_write_at_once_lose_nothing(library):
    code = "for n in range(10): library.rename(library.import_file(archive).id, f'{sys.argv[2]} {n}')"
    writers = [start(code, library.folder, writer) for writer in "abc"]
    while any(writer.poll() is None for writer in writers):
        assert not library.scan().problems
    for writer in writers:
        writer.communicate()
    assert set(recorded_names(library)) == {"小雨", *(f"{writer} {n}" for writer in "abc" for n in range(10))}


@posix_only
def test_a_disk_that_takes_no_more_gives_a_message_and_loses_nothing(library):
    code = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
for action in (lambda: library.import_file(archive), lambda: library.rename(voice_id, "Ann")):
    try:
        action()
    except HwameiError as error:
        print(error)
library.delete("ba9876543210")
"""
    lines = start(code, library.folder).communicate()[0].splitlines()
    assert [line.startswith("Cannot write") and "free space" in line for line in lines] == [True, True]
    assert [voice.name for voice in library.scan().voices] == ["小雨"]
    assert not list(library.folder.rglob("*.part"))


@posix_only
def test_a_read_only_library_is_listed_and_refuses_changes(library):
    code = """
os.chdir(library.folder.parent)
library = VoiceLibrary(Path("voices"))
if os.geteuid() == 0:
    import filelock  # The other user may be unable to read Python's own files.
    os.seteuid(65534)
try:
    library.rename(voice_id, "Ann")
except HwameiError as error:
    print(error)
print(library.scan().voices[0].name)
"""
    library.folder.parent.chmod(0o755)
    library.folder.chmod(0o555)
    error, name = start(code, library.folder).communicate()[0].splitlines()
    library.folder.chmod(0o755)
    assert error.startswith("Cannot write") and "Permission denied" in error
    assert name == "小雨"


REFINED = FIXTURES.with_name("voice-format-2") / "voices"
CHANGES = {
    "refine": "library.set_refinement(voice_id, 'tone', {'offset_hz': numpy.array(5.0)}, [])",
    "teach": "library.add_recording(voice_id, library.recording(voice_id), 'en')",
    "remove": "library.remove_recordings(voice_id, [library.get(voice_id).further_recordings[0].digest])",
}


def learnt(folder):
    library = VoiceLibrary(folder)
    assert not list(library.damaged_files())
    voice = library.get(VOICE_ID)
    assert len(voice.further_recordings) + len(library.removed_recordings(voice)) >= 2
    return len(voice.further_recordings), float(library.refinement(voice, "tone")["offset_hz"])


@pytest.mark.parametrize(("change", "after"), [("refine", (2, 5)), ("teach", (3, 20)), ("remove", (1, 20))])
def test_a_kill_at_any_step_leaves_a_refined_voice_whole(tmp_path, change, after):
    code = "import numpy\n" + kill_at_every_step(f"library = VoiceLibrary(folder); {CHANGES[change]}")
    start(code, shutil.copytree(REFINED, tmp_path / "voices")).communicate()
    assert {learnt(folder) for folder in tmp_path.glob("step-*")} == {(2, 20), after}


@posix_only
def test_a_disk_that_fills_between_a_refinement_and_its_description_leaves_the_old_one(tmp_path):
    code = f"""
import numpy, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
try:
    {CHANGES["refine"]}
except HwameiError as error:
    print(error)
"""
    folder = shutil.copytree(REFINED, tmp_path / "voices")
    assert "voice.json" in start(code, folder).communicate()[0]
    assert learnt(folder) == (2, 20)
    assert len(list(folder.rglob("*.npz"))) == 1
