"""The main job with the real window and models, and a private sound server for both devices."""

import numpy as np
import pytest
import soundfile

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.engine import KokoroEngine
from hwamei.job import Job
from hwamei.recognition.recogniser import Recogniser
from hwamei.studio.cloning.scripts import reading_script
from hwamei.studio.enrolment.transcripts import agreement
from hwamei.ui.core.machine import State
from hwamei.voices.voice import Voice, VoiceSettings
from support.speaking import speak
from support.virtual_audio import RATE_HZ, virtual_audio  # noqa: F401
from support.window import click, wait

SENTENCES = {
    "en": ["The little boat left the harbour.", "Nobody saw it go.", "By noon it had reached the island."],
    "zh": ["今天天气很好。", "我们一起去公园散步。", "晚上再回家吃饭。"],
}
BLENDS = {"en": {"bm_george": 1, "am_fenrir": 1}, "zh": {"zf_xiaoxiao": 1, "zf_xiaoyi": 1}}
PITCH_WINDOW_S = 0.04


def synthetic_speaker(app, language):
    """A blend of built-in voices made lower, darker and slower, so that it is none of those that clones start from."""
    settings = VoiceSettings(blend=BLENDS[language], pitch_semitones=-3, brightness=-0.3, pace=0.9)
    voice = Voice("", "Reader", "designed", language, settings=settings)
    chunks = list(speak(app.studio, reading_script(language), voice))
    return Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz)


def median_pitch_hz(clip):
    """By autocorrelation, independently of the voice match's own tracker."""
    samples, size = clip.resampled(16_000).samples, round(PITCH_WINDOW_S * 16_000)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    frames = frames[frames.std(axis=1) > 0.5 * samples.std()]
    correlations = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * size)) ** 2)
    lags = correlations[:, 40:260].argmax(axis=1) + 40
    return 16_000 / np.median(lags[correlations[np.arange(len(lags)), lags] > 0.5 * correlations[:, 0]])


def record_voice(app, audio, speech, language):
    dialog = app.dialog(app.commands.voices.clone)
    step = dialog.record_step
    step.language.setCurrentIndex(step.language.findData(language))
    click(step.record)
    wait(lambda: app.session.voice_controllers.cloner.microphone.duration_s)
    talker = audio.speak(speech)
    wait(lambda: talker.poll() is not None)
    if app.state is State.RECORDING:
        click(step.record)
    wait(lambda: app.session.voice_controllers.cloner.recording)
    dialog.name.setText("Recorded here")
    click(dialog.consent)
    click(dialog.confirm)
    wait(lambda: app.session.voices.selected.name == "Recorded here" and app.state is State.READY, 240)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_record_clone_type_and_hear(private_models, virtual_audio, open_window, tmp_path, language):  # noqa: F811
    app = open_window()
    app.reach(State.READY, 240)
    speech = synthetic_speaker(app, language)
    record_voice(app, virtual_audio, speech, language)
    assert [voice.name for voice in app.studio.voices.scan().voices] == ["Recorded here"]

    text = " ".join(SENTENCES[language])
    app.type(text)
    app.select(SENTENCES[language][1], keep=False)
    app.commands.write.slower.trigger()
    app.commands.write.take.trigger()
    app.settle()
    assert app.text.count("[[") == 3
    speak = KokoroEngine.speak

    def speak_the_last_once_the_first_is_heard(engine, sentence, *others):
        if sentence.text == SENTENCES[language][-1]:
            heard.wait_for_sound()
        return speak(engine, sentence, *others)

    with virtual_audio.capture() as heard, pytest.MonkeyPatch.context() as patch:
        patch.setattr(KokoroEngine, "speak", speak_the_last_once_the_first_is_heard)
        app.press("Ctrl+Return", app.editor)
        app.reach(State.PLAYING, 120)
        app.reach(State.READY, 120)

    app.dialog(app.commands.library.export).folder.setText(str(tmp_path))
    app.click("Export")
    app.told("Saved")
    saved, sound = Clip(*soundfile.read(next(tmp_path.glob("*.wav")), dtype="float32")), heard.sound()
    assert abs(12 * np.log2(median_pitch_hz(sound) / median_pitch_hz(speech))) < 2
    recognised = Recogniser(app.studio.models.store, 0, Job()).transcribe(sound, Job(), language)
    assert agreement(text, recognised.text) >= 0.8, recognised.text
    assert_unbroken(heard, saved)


def assert_unbroken(heard, saved):
    """Sample for sample the speaker played the saved speech. Any dropout, even a longer pause, would shift the rest."""
    played, expected = heard.samples, saved.resampled(RATE_HZ).samples
    size = 1 << (len(played) + len(expected)).bit_length()
    spectrum = np.fft.rfft(played, size)
    cross = spectrum * np.fft.rfft(expected[:RATE_HZ], size).conj()
    # The sound server resamples, so the capture starts between two samples.
    turn = 2j * np.pi * np.fft.rfftfreq(size)
    delays = np.fft.irfft(cross).argmax() + np.linspace(-0.5, 0.5, 33)
    delay = max(delays, key=lambda delay: (cross * np.exp(turn * delay)).real.sum())
    aligned = np.fft.irfft(spectrum * np.exp(turn * delay))[: len(expected)]
    assert np.abs(aligned - expected).max() < 0.02, f"silences (start, length): {heard.dropouts()}"
