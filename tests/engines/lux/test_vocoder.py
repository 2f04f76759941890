"""Graphs that return a known signal, whatever they are fed, show that the work around the vocoder rebuilds it."""

import numpy as np
import pytest

from hwamei.audio.spectrum import stft
from hwamei.engines.lux.features import FFT_SIZE, HOP, RATE_HZ, griffin_lim, log_mel
from hwamei.engines.lux.vocoder import LuxVocoder
from hwamei.job import Job
from support.builtin_speech import builtin_speech
from support.fake_models import lux as fake_models
from support.fake_models.building import graph
from support.made_speech import made_speech

FRAMES = 51
LENGTH = HOP * (FRAMES - 1)


def vocoded(folder, choice, **outputs):
    declared = ", ".join(f"float{list(array.shape)} {name}" for name, array in outputs.items())
    body = " ".join(f"{name} = Identity(known_{name})" for name in outputs)
    constants = {f"known_{name}": array.astype(np.float32) for name, array in outputs.items()}
    fixed = graph(f"(float[1, 100, T] features) => ({declared}) {{ {body} }}", **constants)
    store = fake_models.install(folder, {"vocos_24khz.onnx": fixed, "vocos.onnx": fixed})
    return LuxVocoder(store, choice, 1).vocode(np.zeros((FRAMES, 100), np.float32), Job(on_notice=pytest.fail))


def burst(pitch_hz, rate_hz):
    length = LENGTH * rate_hz // RATE_HZ
    return 0.4 * np.sin(2 * np.pi * pitch_hz * np.arange(length) / rate_hz) * np.hanning(length + 1)[:-1]


def test_a_tone_lands_in_its_band_of_the_htk_scale():
    mel = log_mel(burst(1000, RATE_HZ).astype(np.float32))
    assert mel.shape == (FRAMES - 1, 100)
    assert mel[25].argmax() == round(np.log(1 + 1000 / 700) / np.log(1 + 12000 / 700) * 101) - 1
    # A Hann window gives a quarter of its size times the amplitude; filters of equal area would give far less.
    assert 0.4 * FFT_SIZE / 4 < np.exp(mel[25].max()) < 0.4 * FFT_SIZE / 2


def test_the_24khz_spectrum_becomes_its_signal(tmp_path):
    signal = made_speech(2).samples[4000 : 4000 + LENGTH]
    spectra = stft(signal, FFT_SIZE, HOP).T[np.newaxis]
    phase = np.angle(spectra)
    rebuilt = vocoded(tmp_path, "24khz", mag=np.abs(spectra), x=np.cos(phase), y=np.sin(phase))
    np.testing.assert_allclose(rebuilt, signal, atol=1e-5)


@pytest.mark.parametrize("surplus", [0, 128])
def test_the_48khz_bands_are_aligned_and_meet_at_12khz(tmp_path, surplus):
    low = np.pad(burst(1000, RATE_HZ), surplus)
    high = np.pad(burst(12500, 48000) + burst(11500, 48000), (surplus, 5 * surplus))
    merged = vocoded(tmp_path, "48khz", audio_48k=high[np.newaxis], audio_24k=low[np.newaxis])
    np.testing.assert_allclose(merged, burst(1000, 48000) + burst(12500, 48000), atol=1e-3)


def assert_griffin_lim_rebuilds(clip):
    mel = log_mel(clip.resampled(RATE_HZ).samples)
    wanted, rebuilt = np.exp(mel[:-1]), np.exp(log_mel(griffin_lim(mel, Job())))
    assert np.linalg.norm(rebuilt - wanted) / np.linalg.norm(wanted) < 0.15


def test_griffin_lim_rebuilds_the_spectrum_of_made_speech():
    assert_griffin_lim_rebuilds(made_speech(2))


@pytest.mark.parametrize("speaker", ["bm_george", "zf_xiaoxiao"])
def test_griffin_lim_rebuilds_the_spectrum_of_spoken_words(speaker):
    assert_griffin_lim_rebuilds(builtin_speech(speaker).between(0, 3))
