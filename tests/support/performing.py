"""Performances that no voice would give by itself, made by bending a built-in voice's plan."""

import functools
from dataclasses import dataclass

import numpy as np
import soundfile

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.voicing import Blend
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.kokoro import frame_levels_db, synthesizer

RATE_HZ = 24_000
LINES = {"en": "The little boat sailed far away over the water.", "zh": "我们明天一起去学校看老师。"}
_PERFORMERS = {"en": "af_sarah", "zh": "zf_xiaoxiao"}


@dataclass(frozen=True)
class Take:
    samples: np.ndarray
    word_starts_s: np.ndarray

    @property
    def clip(self):
        """With a quiet room around it."""
        samples = np.pad(self.samples, RATE_HZ // 3)
        return Clip((samples + np.random.default_rng(0).normal(0, 1e-4, len(samples))).astype(np.float32), RATE_HZ)

    def saved(self, path):
        soundfile.write(path, self.clip.samples, RATE_HZ)
        return path


@functools.cache
def odd_take(language, text=None):
    """It starts slowly and climbs in waves. The line of LINES also stops after three words, and goes on softly."""
    (sentence,) = read_sentences(text or LINES[language])
    spelling, job = phonemize(sentence), Job()
    if not text:
        spelling.insert(5, (",", None))
    (passage,), planner = passages(spelling), Planner(synthesizer(), Blend({_PERFORMERS[language]: 1}), 0)
    timing = planner.timing(passage, language, job)
    timing.durations[1 : len(timing.durations) // 3] += 1
    comma = passage.phonemes.find(",")
    if not text:
        timing.durations[comma] = 12
    plan = planner.bare_plan(passage, language, timing, job)
    frames = np.arange(len(plan.stretch)) - plan.frames.start
    plan = plan.with_semitones(-4 + 8 * frames / plan.frame_count + 1.5 * np.sin(frames / 24))
    if not text:
        cut = 2 * (int(timing.durations[: comma + 1].sum()) - 3)
        plan.prosody.energy[cut - 12 : cut + 6], plan.prosody.pitch_hz[cut - 12 : cut + 6] = timeline.SILENT_ENERGY, 0
    prosody = plan.prosody.followed_by(plan.padding) if plan.padding else plan.prosody
    features = synthesizer().decode(prosody, plan.style)
    samples = synthesizer().render(features, prosody.pitch_hz, plan.style, job=job)
    samples = samples[300 * plan.frames.start : 300 * plan.frames.stop]
    starts_s = np.array([word.start_s for word in timeline.word_times(passage, plan.prosody, plan.steps)])
    if not text:
        cut = 300 * (cut - plan.frames.start)
        if language == "zh":
            samples[cut : cut + RATE_HZ // 6] = 0  # This voice hums once more before it goes on.
        samples = np.concatenate([samples[:cut], np.zeros(RATE_HZ // 2, np.float32), 0.3 * samples[cut:]])
        starts_s[3:] += 0.5
    return Take(samples * (0.5 / np.abs(samples).max()), starts_s)


def pitch_of(samples):
    pitch_hz = track_pitch(samples)
    return np.where(pitch_hz > 0, pitch_hz, np.nan)


def melody_match(first, second):
    """The rank correlation of two sounds' pitch, frame by frame, at the one delay where their voicing agrees best."""
    theirs, ours = np.pad(track_pitch(first), 40), track_pitch(second)
    theirs = np.pad(theirs, (0, len(ours)))
    delay = np.argmax(np.correlate(np.sign(theirs), np.sign(ours), "valid")[:80])
    pairs = np.column_stack([theirs[delay : delay + len(ours)], ours])
    voiced = pairs[pairs.all(axis=1)]
    assert len(voiced) > 0.3 * np.count_nonzero(theirs)
    return np.corrcoef(voiced.argsort(axis=0).argsort(axis=0).T)[0, 1]


def longest_pause_s(samples):
    levels_db = frame_levels_db(samples)
    return np.diff(np.flatnonzero(levels_db > levels_db.max() - 35)).max() / 80
