"""The real Kokoro, loaded once for all tests."""

import functools

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro.cloning.match.envelope import cepstra
from hwamei.engines.kokoro.cloning.match.frames import RATE_HZ
from hwamei.engines.kokoro.cloning.match.recording import analysed
from hwamei.engines.kokoro.engine import KokoroEngine
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Delivery, Speaker
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths
from hwamei.text.sentences.reader import read_sentences


@functools.cache
def store():
    models = ModelStore(paths.models_folder())
    models.install("kokoro", Job())
    return models


@functools.cache
def synthesizer():
    return Synthesizer(store(), 0, Job())


@functools.cache
def engine():
    return KokoroEngine(synthesizer())


@functools.cache
def preset(preset_id, **settings):
    """The same object each time, so that its level is measured once."""
    return Speaker(blend={preset_id: 1}, **settings)


def blocks_of(text, speaker, **delivery):
    (sentence,) = read_sentences(text)
    return list(engine().speak(sentence, speaker, Delivery(**delivery), Job()))


def sound_of(text, speaker, **delivery):
    return np.concatenate([block.samples for block in blocks_of(text, speaker, **delivery)])


def frame_levels_db(samples):
    return 10 * np.log10(samples.reshape(-1, 300).var(axis=1) + 1e-20)


def heard(samples):
    return analysed(Clip(samples, RATE_HZ), 12_000)


def distance(samples, person):
    """From each frame to the person's nearest. The long-term spectrum is taken out, so an equaliser cannot help."""
    ours, theirs = (cepstra(r.envelope[r.speech], 30)[:, 1:] for r in map(heard, (samples, person)))
    gaps = (ours - ours.mean(axis=0))[:, None] - (theirs - theirs.mean(axis=0))
    return np.linalg.norm(gaps, axis=2).min(axis=1).mean()
