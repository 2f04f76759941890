"""Has Kokoro's own generator say real sentences in many voices and manners, and keeps what went in and came out.

An utterance depends on its number and the prose alone, so processes can share the work, and a later run adds to it.
"""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import torch
from generator import FloatGenerator
from threadpoolctl import threadpool_limits

from hwamei.engines.kokoro import INFO
from hwamei.engines.kokoro.cloning import base_style
from hwamei.engines.kokoro.cloning.clone import ProsodyScales
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import (
    DECODER_COLUMNS,
    FRAME_SAMPLES,
    MODEL_ID,
    SOURCE_ROWS_PER_FRAME,
    TIMBRE_SIZE,
    Floats,
)
from hwamei.engines.kokoro.melody import tempo
from hwamei.engines.kokoro.melody.plan import Plan
from hwamei.engines.kokoro.melody.planner import Planner
from hwamei.engines.kokoro.passages import passages
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.kokoro.voicing import Blend, Voicing
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths, storage
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Direction, Mood, Sentence

SEED = 3
CLONE_PITCHES_HZ = (85, 95, 103, 110, 118, 126, 136, 148, 165, 180, 195, 215, 245, 290)
DESIGNED_VOICES = 16
SHARES = {"built-in": 0.47, "cloned": 0.45, "designed": 0.08}
HARD_VOICES = ("af_nicole", "am_santa", "bf_emma", "zf_xiaoyi", "zf_xiaoni", "zf_xiaoxiao", "zm_yunxia", "zm_yunyang")
"""Those that the network learns slowest. Each gets three shares."""
OTHER_LANGUAGE_SHARE, LONE_WORD_SHARE, DIRECTED_SHARE, FAST_SHARE = 0.12, 0.1, 0.25, 0.1
REFINED_SHARE, REFINED_TIMBRE_SPREAD, REFINED_DECODER_SPREAD = 0.6, 0.08, 0.12
"""Of the clones. Offsets drawn by lot stand in for what refining learns."""
SPOKEN_LENGTHS = {"en": range(25, 65), "zh": range(8, 22)}
MOST_FRAMES, MARGIN_FRAMES = 104, 8
"""The generator costs most, so a sentence gives only 1.3 s, and the time goes to more sentences."""
GREATEST_PEAK = 2
"""A few timbres that are drawn by lot make the generator scream. Their utterances are left out."""
CONTEXT_FRAMES = 6
"""What lies further away changes the sound by about -60 dB."""


class StartingVoice(Blend):
    """A clone before its filter, for a person with this median pitch."""

    def __init__(self, bases: base_style.Bases, centre_hz: float, scales: ProsodyScales) -> None:
        self._bases, self._centre_hz, self._scales = bases, centre_hz, scales
        self.decoder_offsets = bases.decoder

    def refined(self, random: np.random.Generator) -> "StartingVoice":
        timbre = REFINED_TIMBRE_SPREAD * random.standard_normal(TIMBRE_SIZE, np.float32)
        decoder = REFINED_DECODER_SPREAD * random.standard_normal(self.decoder_offsets.shape, np.float32)
        decoder[:, DECODER_COLUMNS["features"]] /= 4
        bases = replace(self._bases.moved("timbre", timbre), decoder=decoder)
        return StartingVoice(bases, self._centre_hz, self._scales)

    @property
    def centre_hz(self) -> float:
        return self._centre_hz

    def style(self, language: str, phoneme_count: int) -> Floats:
        return self._bases.style(language, phoneme_count)

    def pace(self, language: str) -> float:
        return self._scales.pace

    def pitch(self, pitch_hz: Floats, language: str) -> Floats:
        delivery = self._bases.delivery(language)
        return base_style.moved_pitch(pitch_hz, delivery, self._centre_hz, self._scales.range_scale)


@dataclass(frozen=True, eq=False)
class TrainingVoice:
    name: str
    voicing: Voicing
    language: str = ""
    """Empty if it speaks both equally often."""
    pitch_semitones: float = 0.0


@functools.cache
def training_voices() -> dict[str, list[TrainingVoice]]:
    random = np.random.default_rng(SEED)
    built_in = [
        TrainingVoice(preset.id, Blend({preset.id: 1}), preset.language)
        for preset in INFO.presets
        for _ in range(3 if preset.id in HARD_VOICES else 1)
    ]
    cloned = []
    for hz in CLONE_PITCHES_HZ:
        scales = ProsodyScales(pace=random.uniform(0.7, 1.1), range_scale=random.uniform(0.5, 1.3))
        cloned.append(TrainingVoice(f"cloned-{hz}", StartingVoice(base_style.bases_for(hz), hz, scales)))
    designed = []
    for index in range(DESIGNED_VOICES):
        names = random.choice([preset.id for preset in INFO.presets], random.integers(2, 4), replace=False)
        blend = Blend(dict(zip(map(str, names), random.dirichlet(np.ones(len(names))), strict=True)))
        designed.append(TrainingVoice(f"designed-{index}", blend, blend.language, random.normal(0, 3)))
    return {"built-in": built_in, "cloned": cloned, "designed": designed}


def sentences_by_language(prose: Sequence[Path]) -> dict[str, list[Sentence]]:
    found: dict[str, list[Sentence]] = {language: [] for language in INFO.languages}
    for path in prose:
        for sentence in read_sentences(path.read_text(encoding="utf-8")):
            if len(sentence.spoken) in SPOKEN_LENGTHS[sentence.language]:
                found[sentence.language].append(sentence)
    return found


def varied(sentence: Sentence, random: np.random.Generator) -> Sentence:
    """Now and then cuts the sentence down to one word, or directs its pitch, mood and stress."""
    spoken = [word for word in sentence.words if word.kind == sentence.language]
    chosen = spoken[random.integers(len(spoken))]
    if random.random() < LONE_WORD_SHARE:
        return next(read_sentences(chosen.spoken + random.choice([*"..?!"]), sentence.language))
    if random.random() < DIRECTED_SHARE:
        moods = [None, *get_args(Mood)]
        manner = Direction(pitch_semitones=random.normal(0, 2.5), mood=moods[random.integers(len(moods))])
        words = (replace(word, direction=replace(manner, stressed=word is chosen)) for word in sentence.words)
        return replace(sentence, words=tuple(words))
    return sentence


class Teacher:
    def __init__(self, folder: Path, prose: Sequence[Path]) -> None:
        self._folder, self._job, self._sentences = folder, Job(), sentences_by_language(prose)
        store = ModelStore(paths.models_folder())
        store.install(MODEL_ID, self._job)
        self._synthesizer = Synthesizer(store, 1, self._job)
        self._kokoro = self._synthesizer.differentiable(self._job)
        self._generator = FloatGenerator(PublishedModel(store.path(MODEL_ID, "onnx/model.onnx")))

    def utterance(self, number: int) -> dict[str, np.ndarray]:
        random = np.random.default_rng([SEED, number])
        voices = training_voices()[str(random.choice(list(SHARES), p=list(SHARES.values())))]
        voice, language = voices[random.integers(len(voices))], str(random.choice(INFO.languages))
        if voice.language and random.random() > 2 * OTHER_LANGUAGE_SHARE:
            language = voice.language
        sentence = varied(self._sentences[language][random.integers(len(self._sentences[language]))], random)
        speed = random.uniform(1.3, 2.5) if random.random() < FAST_SHARE else 1.0
        # A refined voice keeps the statistics of the one that it started from.
        statistics = self._statistics(voice, Planner(self._synthesizer, voice.voicing, voice.pitch_semitones))
        if isinstance(voice.voicing, StartingVoice) and random.random() < REFINED_SHARE:
            voice = replace(voice, voicing=voice.voicing.refined(random))
        planner = Planner(self._synthesizer, voice.voicing, voice.pitch_semitones)
        plan = planner.plan(next(passages(phonemize(sentence))), sentence, speed, self._job)
        features, pitch_hz = self._decoded(plan, voice)
        whole = range(tempo.MARGIN_FRAMES - MARGIN_FRAMES, len(features) - tempo.MARGIN_FRAMES + MARGIN_FRAMES)
        spare = max(0, len(whole) - MOST_FRAMES)
        # Reaching past the ends gives a sentence's opening and close their share.
        frames = whole[int(np.clip(random.uniform(-0.5, 1.5), 0, 1) * spare) :][:MOST_FRAMES]
        timbre, source = plan.style[:TIMBRE_SIZE], self._kokoro.source.spectrum(pitch_hz, number)
        first, end = frames.start - CONTEXT_FRAMES, frames.stop + CONTEXT_FRAMES
        source = source[first * SOURCE_ROWS_PER_FRAME : end * SOURCE_ROWS_PER_FRAME + 1]
        made = self._generator.sound(features[first:end], source, timbre, statistics)
        samples = made.reshape(-1, FRAME_SAMPLES)[CONTEXT_FRAMES:-CONTEXT_FRAMES].ravel()
        return {
            "voice": np.array(voice.name),
            "timbre": timbre,
            "features": features[frames.start : frames.stop].astype(np.float16),
            "pitch_hz": pitch_hz[: frames.stop],
            "samples": samples.astype(np.float16),
        }

    def _decoded(self, plan: Plan, voice: TrainingVoice) -> tuple[Floats, Floats]:
        padded = plan.prosody.followed_by(plan.padding) if plan.padding else plan.prosody
        features = self._synthesizer.decode(padded, plan.style, voice.voicing.decoder_offsets)
        positions = tempo.source_frames(plan)
        return tempo.resampled(features, positions), tempo.resampled_pitch(padded.pitch_hz, positions)

    def _statistics(self, voice: TrainingVoice, planner: Planner) -> Floats:
        if not (path := self._folder / f"{voice.name}.npy").exists():
            plan = planner.ordinary_plan(voice.language or "en", self._job)
            features = self._synthesizer.decode(plan.prosody, plan.style, voice.voicing.decoder_offsets)
            measured = self._kokoro.statistics(features, plan.prosody.pitch_hz, plan.style[:TIMBRE_SIZE], self._job)
            with storage.atomic_path(path) as draft, draft.open("wb") as file:
                np.save(file, measured)
        return np.load(path)


def teach(folder: Path, prose: Sequence[Path], utterance_count: int, share: int, shares: int) -> None:
    """Makes every `shares`th of the utterances that are missing, starting with number `share`."""
    torch.set_num_threads(1)
    threadpool_limits(1)
    for name in ("utterances", "voices"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    teacher = Teacher(folder / "voices", prose)
    for number in itertools.islice(range(utterance_count), share, None, shares):
        if not (path := folder / "utterances" / f"{number:05}.npz").exists():
            utterance = teacher.utterance(number)
            if np.abs(utterance["samples"]).max() < GREATEST_PEAK:
                with storage.atomic_path(path) as draft, draft.open("wb") as file:
                    np.savez(file, **utterance)
