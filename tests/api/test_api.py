import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hwamei
from support.decoded import decoded, is_same_sound, joined
from support.manual import code_blocks, write_example_files


def modules_after(code):
    script = f"import sys; {code}; print(*sys.modules)"
    return set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split())


def test_importing_loads_nothing_and_listing_loads_neither_qt_nor_a_model():
    assert {name for name in modules_after("import hwamei") if name.startswith(("hwamei", "numpy"))} == {"hwamei"}
    modules = modules_after("from hwamei import *; assert list_voices()")
    assert "hwamei.api" in modules
    assert not modules & {"PySide6", "onnxruntime", "fastapi", "sounddevice"}


def test_an_async_iterable_is_refused_at_once():
    async def reply():
        yield "Hello."

    with pytest.raises(hwamei.HwameiError, match="async iterable"):
        hwamei.speak(reply())


def test_the_public_names_are_these_and_no_subpackage_hides_one():
    assert dir(hwamei) == [
        *("Chunk", "HwameiError", "Voice", "__version__"),
        *("clone", "list_voices", "refine", "save", "speak", "use_refined"),
    ]
    assert all(callable(getattr(hwamei, name)) for name in dir(hwamei) if name != "__version__")


def test_the_manual(tone_engine, tmp_path, monkeypatch, capsys):
    write_example_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(code_blocks("python.md", "python")), {})

    printed = capsys.readouterr().out
    assert all(words in printed for words in ("['Me', ", " $5\n", "No voice is named"))
    assert all(decoded(tmp_path / name).duration_s > 0.3 for name in ("hello.mp3", "reply.wav", "yes.wav", "no.wav"))
    assert hwamei.list_voices()[0].consent


def test_a_voice_is_cloned_from_several_files_and_refined(tone_engine, tmp_path):
    write_example_files(tmp_path)
    voice = hwamei.clone([tmp_path / "me.wav", str(tmp_path / "more.wav")], "Me", refine=True)
    assert voice.refined and len(tone_engine.refinings[0][0]) == 2
    assert not hwamei.use_refined("Me", False).refined
    assert hwamei.use_refined(voice) == voice


def test_chunks_carry_their_times_and_text_and_are_saved_as_they_are(tone_engine, tmp_path):
    text = "One two. 你好。"
    chunks = list(hwamei.speak(text))
    assert [text[chunk.start : chunk.end] for chunk in chunks if chunk.is_pause] == ["One two.", "你好。"]
    assert all(one.end_s == pytest.approx(other.start_s) for one, other in itertools.pairwise(chunks))
    hwamei.save(chunks, str(tmp_path / "out.flac"))
    assert is_same_sound(decoded(tmp_path / "out.flac"), joined(chunks))


def test_speech_starts_while_the_text_is_still_being_written_and_stops_when_closed(tone_engine):
    pieces = iter(["One tw", "o. Thr", "ee four. ", *["More. "] * 100])
    chunks = hwamei.speak(pieces)
    assert (next(chunks).start, len(list(pieces)) >= 100) == (0, True)
    chunks.close()
    assert len(tone_engine.sentences) == 1


def test_a_failure_is_a_hwamei_error_and_leaves_no_file(tone_engine, tmp_path):
    for attempt in (
        lambda: hwamei.speak("Hi.", speed=5),
        lambda: hwamei.speak("Hi.", options={"steps": 0}),
        lambda: hwamei.clone(tmp_path / "missing.wav", "Me"),
        lambda: hwamei.clone([], "Me"),
        lambda: hwamei.refine("Hum"),
        lambda: hwamei.save([], tmp_path / "out.wav"),
        lambda: hwamei.save(hwamei.speak("Hi."), tmp_path / "out.txt"),
        lambda: hwamei.save(hwamei.speak("Fine. Now explode."), tmp_path / "out.wav"),
    ):
        with pytest.raises(hwamei.HwameiError):
            attempt()
    assert not list(tmp_path.iterdir())


def test_speech_of_two_rates_is_saved_at_its_true_length(tone_engine, add_engine, tmp_path):
    add_engine(type(tone_engine)(48_000), id="wide")
    chunks = [*hwamei.speak("One two."), *hwamei.speak("Three.", engine="wide")]
    hwamei.save(chunks, tmp_path / "out.wav")
    assert decoded(tmp_path / "out.wav").duration_s == pytest.approx(
        sum(chunk.duration_s for chunk in chunks), abs=0.01
    )


def test_notices_are_logged(tone_engine, caplog):
    list(hwamei.speak("Hello привет."))
    assert [(record.name, "привет" in record.getMessage()) for record in caplog.records] == [("hwamei", True)]


def test_a_generator_that_rests_or_waits_for_text_holds_nobody_up_and_may_change_threads(tone_engine):
    is_waiting, may_go_on = threading.Event(), threading.Event()

    def slow_writer():
        yield "First. And"
        is_waiting.set()
        assert may_go_on.wait(60)
        yield " last."

    resting = hwamei.speak("One two three.")
    first = next(resting)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(list, hwamei.speak(slow_writer()))
        assert is_waiting.wait(60)
        rest = pool.submit(list, resting).result(60)
        may_go_on.set()
        assert waiting.result()[-1].end == len("First. And last.")
    assert is_same_sound(joined([first, *rest]), joined(hwamei.speak("One two three.")))


def test_threads_on_the_real_model_get_the_sound_that_they_would_get_alone():
    def samples(text):
        return joined(hwamei.speak(text)).samples

    texts = ["Good morning.", "早上好。", "It is 5."]
    with ThreadPoolExecutor(len(texts)) as pool:
        together = list(pool.map(samples, texts))
    for text, sound in zip(texts, together, strict=True):
        assert np.abs(sound).max() > 0.05
        assert np.array_equal(sound, samples(text))


@pytest.mark.parametrize("citations", [False, True])
def test_citations_are_said_only_on_request(tone_engine, citations):
    list(hwamei.speak("Taggers differ (Brill et al., 1999).", citations=citations))
    assert ("Brill" in tone_engine.sentences[0].spoken) == citations
