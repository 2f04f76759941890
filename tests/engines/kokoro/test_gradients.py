"""The graphs that carry a gradient back, on the real weights, and the loss that starts it."""

from functools import cache

import numpy as np
import pytest

from hwamei.engines.kokoro import gradients, preparation
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs.derivation import agreement_db
from hwamei.engines.kokoro.layout import NO_DECODER_OFFSETS, TIMBRE_SIZE
from hwamei.engines.kokoro.refining.spectral_loss import POINT_COUNT, Target, contrasts_of, loss_gradients, spectrum_of
from hwamei.job import Job
from hwamei.models.runtime import open_graph
from support.kokoro import store, synthesizer

STYLE = base_voices()["af_heart"].style(10)
TIMBRE = STYLE[:TIMBRE_SIZE]
VOWEL = slice(34, 50)


@cache
def network():
    return synthesizer().differentiable(Job())


@cache
def prosody():
    return synthesizer().prosody(synthesizer().timing(synthesizer().token_ids("mˈɔɹnɪŋ."), STYLE), STYLE)


def decoded(timbre=TIMBRE, offsets=NO_DECODER_OFFSETS):
    return network().decode(prosody().text_features, prosody().pitch_hz, prosody().energy, timbre, offsets, Job())


@cache
def statistics():
    return network().statistics(decoded()[0], prosody().pitch_hz, TIMBRE, Job())


def generated(features, timbre=TIMBRE):
    source = network().source.spectrum(prosody().pitch_hz[VOWEL], 0)
    samples, back = network().generate(features, source, timbre, statistics(), Job())
    spectrum, by_samples = spectrum_of(samples)
    return spectrum, lambda by_spectrum: back(by_samples(by_spectrum))


def noise(shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def test_it_makes_the_features_of_the_decoder_that_speaks():
    offsets = 0.2 * noise(NO_DECODER_OFFSETS.shape)
    spoken = synthesizer().decode(prosody(), STYLE, offsets)
    assert agreement_db(spoken, decoded(offsets=offsets)[0]) > 18 > agreement_db(spoken, decoded()[0])


def test_its_blocks_make_the_sound_of_the_published_generator(monkeypatch):
    features, source = decoded()[0], network().source.spectrum(prosody().pitch_hz, 0)
    published = open_graph(preparation.gradients_folder(store(), Job()) / "generator.onnx", 1)
    whole = published.run(None, {"features": features, "source": source, "timbre": TIMBRE[None]})[0]
    monkeypatch.setattr(gradients, "_BLOCK_FRAMES", 9)
    vowel = network().sound(features, source, TIMBRE, statistics(), range(len(features))[VOWEL], Job())
    assert np.abs(spectrum_of(vowel)[0] - spectrum_of(whole)[0][VOWEL])[2:-2].mean() < 0.35


@pytest.mark.parametrize("name", ["timbre", "offsets", "features", "generator's timbre"])
def test_a_gradient_foretells_what_a_step_along_it_does(name):
    features = decoded()[0][VOWEL]
    run, index = {
        "timbre": (lambda step: decoded(timbre=TIMBRE + step), 0),
        "offsets": (lambda step: decoded(offsets=NO_DECODER_OFFSETS + step), 1),
        "features": (lambda step: generated(features + step), 0),
        "generator's timbre": (lambda step: generated(features, TIMBRE + step), 1),
    }[name]
    result, back = run(0)
    tilt = np.tile(np.linspace(-1, 1, result.shape[1], dtype=np.float32), (len(result), 1))
    gradient = back(tilt)[index]
    # The features are large, and a smaller step would be lost in their rounding to 8 bits.
    step = (0.05 if name == "features" else 0.02) * np.sign(gradient)
    change = ((run(step)[0] - run(-step)[0]) * tilt).sum() / 2
    assert change == pytest.approx((gradient * step).sum(), rel=0.2)


def fitted_to(person, spectrum, clearness=1.0):
    paired, stock = np.ones(len(person), bool), spectrum.copy()
    aim = Target(person, contrasts_of(person), np.full_like(person, clearness), stock, paired, ~paired)
    for _ in range(150):
        spectrum = spectrum - loss_gradients(spectrum, np.zeros(POINT_COUNT), aim, POINT_COUNT)[0]
    return spectrum


def test_the_loss_leads_to_the_person_but_not_up_to_their_noise():
    person = noise((20, POINT_COUNT)) / 2
    assert np.abs(fitted_to(person, np.zeros_like(person)) - person).mean() < 0.1
    assert fitted_to(person, person - 3, clearness=0.0) == pytest.approx(person - 3)


def test_the_loss_does_not_reward_a_blur_where_the_details_cannot_agree():
    ours, *readings = noise((41, 20, POINT_COUNT)) / 2
    paired = np.ones(len(ours), bool)
    aims = [Target(each, contrasts_of(each), np.ones_like(each), ours, paired, ~paired) for each in readings]
    blurred = ours / 2
    gradient = sum(loss_gradients(blurred, np.zeros(POINT_COUNT), aim, POINT_COUNT)[0] for aim in aims)
    assert (gradient * blurred).sum() < 0
