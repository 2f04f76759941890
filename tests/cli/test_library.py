"""clone, voices and pronunciations."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import soundfile

from hwamei.cli import clone
from hwamei.studio.core import Studio
from support.made_speech import made_speech
from support.virtual_audio import no_audio_devices, virtual_audio  # noqa: F401

pytestmark = pytest.mark.usefixtures("tone_engine")


@pytest.fixture
def me(run, tmp_path):
    clip = made_speech(5)
    soundfile.write(tmp_path / "me.wav", clip.samples, clip.rate_hz)
    outcome = run("clone", "me.wav", "--name", "Me", "--transcript", "These are my words.")
    assert outcome.status == 0
    return outcome.out.strip()


def own_voices(run):
    return [voice for voice in json.loads(run("voices", "--json").out) if voice["kind"] != "builtin"]


def test_a_clone_prints_its_id_counts_as_consent_and_speaks(run, me, tone_engine):
    assert [(voice["id"], voice["name"]) for voice in own_voices(run)] == [(me, "Me")]
    assert Studio().voices.find(me).consent
    assert "used with permission" in run("clone", "--help").out
    assert run("say", "Hello.", "--voice", "Me", "-o", "out.wav").status == 0
    assert tone_engine.speakers[-1].enrolment


def test_recording_shows_the_words_and_takes_the_microphone(run, virtual_audio, monkeypatch):  # noqa: F811
    def record_while_speaking(microphone, duration_s, job):
        assert duration_s == 14
        with ThreadPoolExecutor() as pool:
            pool.submit(virtual_audio.speak, made_speech(5))
            return record(microphone, 5, job)

    record = clone.Microphone.record
    monkeypatch.setattr(clone.Microphone, "record", record_while_speaking)
    monkeypatch.setattr(clone, "_COUNTDOWN_S", 0)
    outcome = run("clone", "--record", "--name", "Me", "--transcript", "Words of my own.")

    assert "Words of my own." in outcome.err
    assert Studio().voices.recording(outcome.out.strip()).duration_s > 3


def test_nobody_is_asked_to_read_in_vain(run, me, no_audio_devices):  # noqa: F811
    assert run("clone", "--record", "--name", "Me").fails_with("already a voice")
    assert run("clone", "--record", "--name", "You", "--engine", "nothing").fails_with("no engine")
    assert run("clone", "--record", "--name", "You").fails_with("No microphone")


def test_a_voice_can_be_renamed_exported_deleted_and_imported(run, me):
    run("voices", "rename", "Me", "小雨 🐦")
    assert "小雨 🐦" in run("voices").out
    run("voices", "export", me, "me.hwamei")
    run("voices", "delete", "小雨 🐦")
    assert own_voices(run) == []
    imported = run("voices", "import", "me.hwamei").out.strip()
    assert [(voice["id"], voice["name"]) for voice in own_voices(run)] == [(imported, "小雨 🐦")]


def test_a_deleted_voice_is_listed_restored_and_erased(run, me, home):
    assert f"voices restore {me}" in run("voices", "delete", "Me").err
    assert [voice["id"] for voice in json.loads(run("voices", "--deleted", "--json").out)] == [me]
    other = run("voices", "design", "male", "--name", "Me").out.strip()
    assert run("voices", "delete", "Me", "--forever").fails_with("Several voices")
    assert "“Me (2)”" in run("voices", "restore", "me").err
    assert run("voices", "restore", "Me").fails_with("No deleted voice")
    run("voices", "delete", me)
    assert (
        run("voices", "delete", "Me (2)", "--forever").status == run("voices", "delete", other, "--forever").status == 0
    )
    assert not list((home / "voices").rglob("voice.json"))


def test_removed_recordings_are_listed_restored_and_erased(run, me, home):
    for seed in (1, 2):
        Studio().voices.add_recording(me, made_speech(2, seed=seed), "en", f"Script {seed}.")
    before = run("voices", "recordings", "Me").out
    assert "Script 1" not in run("voices", "recordings", "Me", "--remove", 2).out
    assert "Script 1" in run("voices", "recordings", "Me", "--deleted").out
    assert run("voices", "recordings", "Me", "--restore", 2).fails_with("no recording 2")
    assert run("voices", "recordings", "Me", "--restore", 1).out == before
    run("voices", "recordings", "Me", "--remove", 2)
    assert run("voices", "recordings", "Me", "--deleted", "--remove", 1).fails_with("--forever")
    run("voices", "recordings", "Me", "--deleted", "--remove", 1, "--forever")
    run("voices", "recordings", "Me", "--remove", 2, "--forever")
    assert [path.name for path in (home / "voices").rglob("*.flac")] == ["reference.flac"]


def test_the_user_goes_back_to_an_earlier_refinement_and_forward_again(run, me, tone_engine):
    def pitch_hz(*uses):
        for use in uses:
            assert run("voices", "set", "Me", "--use", use).status == 0
        run("say", "Hello.", "--voice", "Me", "-o", "-", "--seed", len(tone_engine.speakers))
        return tone_engine.speakers[-1].enrolment["pitch_hz"]

    assert "earlier" not in run("voices", "refine", "Me").err
    first_hz = pitch_hz()
    Studio().voices.add_recording(me, made_speech(7), "en", "More.")
    assert "--use earlier" in run("voices", "refine", "Me").err
    second_hz = pitch_hz()
    assert pitch_hz("earlier") == pitch_hz("instant", "refined") == first_hz != second_hz
    assert run("voices", "set", "Me", "--use", "earlier").fails_with("no earlier refinement")
    assert pitch_hz("latest") == second_hz


def test_settings_change_one_at_a_time(run, me, add_engine, tone_engine):
    add_engine(tone_engine, id="other")
    run("voices", "set", "Me", "--likeness", "0", "--option", "steps=8")
    run("voices", "set", "Me", "--pitch", "-2", "--transcript", "我的话。")
    (voice,) = own_voices(run)
    chosen = ("likeness", "options", "pitch", "transcript", "engine")
    assert [voice[name] for name in chosen] == [0, {"steps": 8}, -2, "我的话。", "tone"]

    run("voices", "set", "Me", "--engine", "other")
    assert [own_voices(run)[0][name] for name in chosen] == [0, {}, -2, "我的话。", "other"]


def test_the_accent_of_a_voice_can_be_chosen(run, me):
    assert own_voices(run)[0]["accent"] == "american"
    for accent, spoken in [("british", "one hundred and five"), ("american", "one hundred five")]:
        assert run("voices", "set", "Me", "--accent", accent).status == 0
        assert own_voices(run)[0]["accent"] == accent
        assert spoken in run("read", "Take 105.", "--voice", "Me").out


def test_citations_are_said_on_request(run):
    text = "It is hard (Brill and Ngai, 1999)."
    skipped, asked_for = run("read", text), run("read", text, "--citations")
    assert (skipped.out.strip(), skipped.err.count("Citations")) == ("It is hard.", 1)
    assert "Brill" in asked_for.out
    assert not asked_for.err


def test_a_designed_voice_says_what_was_understood(run):
    outcome = run("voices", "design", "female, low pitch, purple", "--name", "Low", "--pace", "1.2")
    (voice,) = own_voices(run)
    assert (voice["id"], voice["kind"], voice["pace"]) == (outcome.out.strip(), "designed", 1.2)
    assert voice["pitch"] < 0
    assert "female" in outcome.err
    assert "purple" not in outcome.err


def test_a_damaged_voice_is_reported_and_can_be_deleted_by_its_id(run, me, home):
    (home / "voices" / me / "voice.json").write_text("{")
    outcome = run("voices", "--json")
    assert json.loads(outcome.out)
    assert me in outcome.err
    run("voices", "delete", me)
    assert run("voices").err == ""


def test_a_failure_is_one_line_and_changes_nothing(run, me, tmp_path):
    (tmp_path / "notes.txt").write_text("no sound")
    before = own_voices(run)
    for arguments, words in [
        (["clone", "missing.wav", "--name", "You"], "missing.wav"),
        (["clone", "notes.txt", "--name", "You"], "notes.txt"),
        (["clone", "me.wav", "--name", " "], "needs a name"),
        (["clone", "me.wav"], "--name"),
        (["voices", "delete", "Nobody"], "No voice is named"),
        (["voices", "delete", ".."], "No voice is named"),
        (["voices", "delete", "Hum"], "built in"),
        (["voices", "import", "notes.txt"], "cannot be imported"),
        (["voices", "export", "Me", "."], "folder"),
        (["voices", "set", "Me"], "what to change"),
        (["voices", "set", "Me", "--engine", "nothing", "--transcript", "Other words."], "no engine"),
        (["voices", "set", "Me", "--option", "steps=0", "--likeness", "0.5"], "1 to 16"),
        (["voices", "design", "purple", "--name", "You"], "No word"),
        (["pronunciations", "add", "银行", "yin2"], "银行"),
        (["pronunciations", "remove", "nothing"], "not in the list"),
        (["pronunciations", "import", "missing.csv"], "missing.csv"),
    ]:
        assert run(*arguments).fails_with(words), arguments
    assert own_voices(run) == before


def test_the_pronunciation_list_changes_the_reading_and_can_be_shared(run):
    def spoken():
        return json.loads(run("read", "Use nginx", "--json").out)[0]["spoken"]

    run("pronunciations", "add", "nginx", "engine x")
    run("pronunciations", "export", "list.csv")
    assert spoken() == "Use engine x"
    run("pronunciations", "remove", "nginx")
    assert spoken() == "Use nginx"

    run("pronunciations", "add", "行", "hang2")
    run("pronunciations", "import", "list.csv")
    assert run("pronunciations").out.splitlines() == ["行     hang2", "nginx  engine x"]
    assert json.loads(run("pronunciations", "--json").out)[0] == {"written": "行", "reading": "hang2"}


@pytest.mark.parametrize(
    ("command", "name"), [(["voices", "export", "Me"], "me.wav"), (["pronunciations", "export"], "a.md")]
)
def test_an_export_replaces_only_a_file_of_its_own_kind(run, me, tmp_path, command, name):
    (tmp_path / "a.md").write_text("Dear diary, today I sang.")
    with zipfile.ZipFile(tmp_path / "other.hwamei", "w") as other:
        other.writestr("letter.txt", "Hello")
    for path in (tmp_path / name, tmp_path / "other.hwamei"):
        before = path.read_bytes()
        assert run(*command, path).fails_with("left as it is")
        assert path.read_bytes() == before
    assert run(*command, tmp_path).fails_with("is a folder")
    assert [run(*command, "own").status for _ in range(2)] == [0, 0]


def test_doctor_finds_a_reference_that_was_cut_off(run, me, home):
    (recording,) = (home / "voices" / me).glob("*.flac")
    recording.write_bytes(recording.read_bytes()[:20_000])
    outcome = run("doctor")
    assert outcome.status == 1
    assert [line.split()[1] for line in outcome.out.splitlines() if line.startswith("FAULT")] == ["voices"]


def test_damaged_settings_are_reported_by_every_command_and_by_doctor(run, home):
    (home / "settings.json").write_text('{"speed": 2,}')
    assert "damaged near line 1" in run("voices").err
    assert "damaged near line 1" in run("doctor").out


def test_a_language_that_the_engine_lacks_is_answered_with_those_that_it_has(run):
    assert run("say", "Bonjour.", "--option", "language=fr", "-o", "a.wav").fails_with("It speaks: en, zh")


def test_the_encoding_of_a_list_that_is_not_unicode_is_named(run, home, tmp_path):
    content = "written,reading\n单田芳,shan4 tian2 fang1\n".encode("gb18030")
    (tmp_path / "names.csv").write_bytes(content)
    assert "names.csv was read as" in run("pronunciations", "import", "names.csv").err
    assert run("read", "你好").err == ""
    (home / "pronunciations.csv").write_bytes(content)
    assert "pronunciations.csv was read as" in run("read", "你好").err


def test_a_clone_of_several_files_is_refined_from_all_their_speech(run, tone_engine, tmp_path):
    soundfile.write(tmp_path / "long.wav", made_speech(45, 16_000).samples, 16_000)
    soundfile.write(tmp_path / "short.wav", made_speech(5, 16_000, seed=1).samples, 16_000)
    assert run("clone", "long.wav", "missing.wav", "--name", "Me", "--refine").fails_with("missing.wav")
    outcome = run("clone", "long.wav", "short.wav", "--name", "Me", "--refine")
    assert [(voice["id"], voice["refined"]) for voice in own_voices(run)] == [(outcome.out.strip(), True)]
    assert 46 < sum(reference.clip.duration_s for reference in tone_engine.refinings[0][0]) <= 50
    for use in ("instant", "refined"):
        run("voices", "set", "Me", "--use", use)
        assert own_voices(run)[0]["refined"] == (use == "refined")
    listed = run("voices", "recordings", "Me").out.splitlines()
    assert len(listed) - 1 == len(tone_engine.refinings[0][0])
    assert run("voices", "recordings", "Me", "--remove", "2", "99").fails_with("no recording 99")
    assert run("voices", "recordings", "Me", "--remove", "1").fails_with("cannot be removed")
    assert len(run("voices", "recordings", "Me", "--remove", "2", "3").out.splitlines()) == len(listed) - 2


def test_refining_that_does_not_help_is_no_failure(run, me, tone_engine, add_engine):
    tone_engine.is_better = False
    outcome = run("clone", "me.wav", "--name", "You", "--refine")
    assert outcome.status == 0 and "speaks as before" in outcome.err
    assert run("voices", "set", "You", "--use", "refined", "--pace", "2").fails_with("has not been refined")
    add_engine(tone_engine, id="plain", check_refinement=None)
    assert run("clone", "me.wav", "--name", "Other", "--engine", "plain", "--refine").fails_with("cannot refine")
    assert [(voice["refined"], voice["pace"]) for voice in own_voices(run)] == [(False, 1)] * 2
