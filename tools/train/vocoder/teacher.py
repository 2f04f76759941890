"""Has Kokoro's own generator say made-up sentences in many voices, and keeps what went in and what came out.

An utterance depends on its number alone, so processes can share the work, and a later run adds to an earlier one.
"""

import functools
import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hwamei.engines.kokoro import INFO, timeline
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning import base_style, resynthesis
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES, FRAMES_PER_STEP, TIMBRE_SIZE, Floats
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer
from hwamei.engines.kokoro.voicing import Blend
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths, storage
from hwamei.text.english import lexicon
from hwamei.text.mandarin import dictionary
from hwamei.text.sentences.reader import read_sentences

SEED = 1
PITCH_LIMITS_HZ = (65, 400)
CLONE_PITCHES_HZ = (68, 80, 92, 104, 116, 130, 146, 165, 185, 205, 230, 260, 310, 380)
DESIGNED_VOICES = 40
SHARES = {"built-in": 0.65, "cloned": 0.2, "designed": 0.15}
OTHER_LANGUAGE_SHARE = 0.2
MARGIN_FRAMES = 6
MANDARIN_SHARE = 0.3
"""Of the built-in voices' utterances, this share is Mandarin. Most go to the high voices, which are hardest."""
# The dictionary does not say which words are common, and these are half of all that is said.
SMALL_WORDS = """the the the the a a and and of of to to in is it that was he she you we they I for on with as at by
from this but not be are have had his her my your our their there what when where who how why will would can could
should do did one two three all some very just out up down over into through about after before then than so if or
now more much each other these those which were been said think thought know good new old first long right thing"""


@dataclass(frozen=True, eq=False)
class TrainingVoice:
    timbre: Blend
    deliveries: dict[str, Blend]
    language: str
    centre_hz: float | None = None
    """Where its pitch is moved to, if anywhere."""


@functools.cache
def training_voices() -> dict[str, list[TrainingVoice]]:
    random = np.random.default_rng(SEED)
    built_in = [own_delivery(Blend({preset.id: 1})) for preset in INFO.presets]
    cloned = []
    for centre_hz in CLONE_PITCHES_HZ:
        bases = base_style.bases_for(centre_hz)
        deliveries = {language: Blend({bases.delivery(language): 1}) for language in INFO.languages}
        timbre = Blend(dict.fromkeys(base_style.blend_for(centre_hz), 1))
        cloned.append(TrainingVoice(timbre, deliveries, "", centre_hz))
    designed = []
    for index in range(DESIGNED_VOICES):
        pool = [preset.id for preset in INFO.presets] if index % 4 else list(base_voices())
        names = random.choice(pool, random.integers(2, 4), replace=False)
        weights = dict(zip(map(str, names), random.dirichlet(np.ones(len(names))), strict=True))
        own_hz = np.exp(sum(weight * np.log(base_voices()[name].pitch_hz) for name, weight in weights.items()))
        centre_hz = float(np.clip(own_hz * 2 ** random.normal(0.1, 0.45), *PITCH_LIMITS_HZ))
        designed.append(replace(own_delivery(Blend(weights)), centre_hz=centre_hz))
    return {"built-in": built_in, "cloned": cloned, "designed": designed}


def own_delivery(blend: Blend) -> TrainingVoice:
    return TrainingVoice(blend, dict.fromkeys(INFO.languages, blend), blend.language)


@functools.cache
def vocabulary(language: str) -> tuple[list[str], Floats]:
    """Returns a language's words, and the running total of their chances."""
    if language == "zh":
        words, chances = zip(*((row[0], np.exp(-0.08 * int(row[1]))) for row in dictionary.words().rows()), strict=True)
    else:
        listed = [row[0] for row in lexicon.table().rows() if row[0].isalpha() and row[0].islower() and len(row[0]) > 2]
        rare, small = 0.45 ** np.array([max(len(word), 4) for word in listed]), SMALL_WORDS.split()
        words, chances = [*listed, *small], [*(rare / rare.sum()), *[0.9 / len(small)] * len(small)]
    return list(words), np.cumsum(chances) / np.sum(chances)


def made_up_sentence(language: str, random: np.random.Generator) -> str:
    """Makes a sentence of random words, so that every real sentence is held out."""
    words, totals = vocabulary(language)
    count = random.choice([random.integers(1, 4), random.integers(4, 13), random.integers(13, 24)], p=[0.2, 0.7, 0.1])
    space, comma, stops = ("", "，", "。？！") if language == "zh" else (" ", ", ", ".?!")
    gaps = [*random.choice([space, comma], count - 1, p=[0.9, 0.1]), random.choice([*stops], p=[0.76, 0.14, 0.1])]
    return "".join(words[np.searchsorted(totals, random.random())] + gap for gap in gaps).capitalize()


class Teacher:
    def __init__(self, folder: Path) -> None:
        self._folder, self._job = folder, Job()
        store = ModelStore(paths.models_folder())
        store.install("kokoro", self._job)
        self._synthesizer = Synthesizer(store, 1, self._job)

    def utterance(self, number: int) -> dict[str, np.ndarray]:
        random = np.random.default_rng([SEED, number])
        kind = str(random.choice(list(SHARES), p=list(SHARES.values())))
        index = int(random.integers(len(training_voices()[kind])))
        if kind == "built-in" and random.random() < MANDARIN_SHARE:
            chances = np.array([(p.language == "zh") * base_voices()[p.id].pitch_hz ** 1.5 for p in INFO.presets])
            index = int(random.choice(len(chances), p=chances / chances.sum()))
        voice, language = training_voices()[kind][index], str(random.choice(INFO.languages))
        if voice.language and random.random() > 2 * OTHER_LANGUAGE_SHARE:
            language = voice.language
        spellings = []
        while not spellings:
            spellings = resynthesis.phonemes_of(read_sentences(made_up_sentence(language, random), language))
        speed = float(np.exp(random.normal(-0.15 if kind == "cloned" else 0, 0.13)))
        style, prosody = self._planned(voice, language, spellings[0], speed)
        if kind == "cloned":
            is_voiced = prosody.pitch_hz > base_style.VOICED_ABOVE_HZ
            spread = (prosody.pitch_hz[is_voiced] / voice.centre_hz) ** random.uniform(0.55, 1.3)
            prosody.pitch_hz[is_voiced] = np.maximum(voice.centre_hz * spread, base_style.VOICED_ABOVE_HZ + 1)
        features = self._synthesizer.decode(prosody, style)
        steps = timeline.sounding_steps(prosody)
        start = max(0, FRAMES_PER_STEP * steps.start - MARGIN_FRAMES)
        frames = range(start, min(len(features), FRAMES_PER_STEP * steps.stop + MARGIN_FRAMES))
        statistics = self._statistics(voice, self._folder / f"{kind}-{index}.npy")
        vocoder = self._synthesizer.full_vocoder(statistics, self._job)
        blocks = self._synthesizer.generate(
            features, prosody.pitch_hz, style, vocoder, job=self._job, frames=frames, seed=number
        )
        return {
            "voice": np.array(f"{kind}-{index}"),
            "timbre": style[:TIMBRE_SIZE],
            "features": features[: frames.stop].astype(np.float16),
            "pitch_hz": prosody.pitch_hz[: frames.stop],
            "first_frame": np.array(start),
            "samples": np.concatenate(list(blocks)).astype(np.float16),
        }

    def _planned(self, voice: TrainingVoice, language: str, phonemes: str, speed: float) -> tuple[Floats, Prosody]:
        timbre, delivery = (
            blend.style(language, len(phonemes)) for blend in (voice.timbre, voice.deliveries[language])
        )
        style = np.concatenate([timbre[:TIMBRE_SIZE], delivery[TIMBRE_SIZE:]])
        timing = self._synthesizer.timing(self._synthesizer.token_ids(phonemes), style, speed)
        timing.durations[0] = max(1, round(timing.durations[0] * speed))
        prosody = self._synthesizer.prosody(timing, style)
        is_voiced = prosody.pitch_hz > base_style.VOICED_ABOVE_HZ
        if voice.centre_hz and is_voiced.any():
            moved = prosody.pitch_hz[is_voiced] * voice.centre_hz / np.median(prosody.pitch_hz[is_voiced])
            prosody.pitch_hz[is_voiced] = np.maximum(moved, base_style.VOICED_ABOVE_HZ + 1)
        return style, prosody

    def _statistics(self, voice: TrainingVoice, path: Path) -> Floats:
        if not path.exists():
            language = voice.language or "en"
            style, prosody = self._planned(voice, language, CALIBRATION_PHONEMES[language], 1.0)
            features = self._synthesizer.decode(prosody, style)
            with storage.atomic_path(path) as draft, draft.open("wb") as file:
                np.save(file, self._synthesizer.calibrate(features, prosody.pitch_hz, style)[1].statistics)
        return np.load(path)


def teach(folder: Path, utterance_count: int, share: int, shares: int) -> None:
    """Makes every `shares`th of the utterances that are missing, starting with number `share`."""
    for name in ("utterances", "voices"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    teacher = Teacher(folder / "voices")
    for number in itertools.islice(range(utterance_count), share, None, shares):
        if not (path := folder / "utterances" / f"{number:05}.npz").exists():
            utterance = teacher.utterance(number)
            with storage.atomic_path(path) as draft, draft.open("wb") as file:
                np.savez(file, **utterance)
