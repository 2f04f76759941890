"""Checks that an engine really speaks on this machine: it says a known sentence, which is then recognised."""

import hashlib
import json
import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo, Options, Speaker
from hwamei.errors import EngineError, InputError, Message, ModelError
from hwamei.job import Job
from hwamei.studio.enrolment import transcripts
from hwamei.studio.enrolment.references import CleanRecording
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, LoadedEngine, ModelPool
from hwamei.studio.synthesis.rendering import PreparedVoice, Renderer, excerpt
from hwamei.system.storage import remove, write_atomically
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Language

_SENTENCES: dict[Language, str] = {
    "en": "The morning train leaves the city after breakfast.",
    "zh": "今天天气很好，我们一起去公园散步。",
}
_REFERENCE_TEXTS: dict[Language, str] = {
    "en": "My brother painted the kitchen last week. He chose a warm yellow for the walls. "
    "Now the whole room feels bright, even on a rainy day.",
    "zh": "我哥哥上个星期把厨房刷了一遍。他给墙面选了温暖的黄色。现在就算是下雨天，整个房间也很明亮。",
}
_MIN_AGREEMENT = 0.7
# An engine that samples slips now and then, so two seeds out of three decide.
_DECIDING_SEEDS = 2
FORMAT = 2


@dataclass(frozen=True)
class Verdict:
    """The result of an engine's self-test."""

    passed: bool
    """In at least one language."""
    times_real_time: float = 0.0
    """Seconds of speech made in a second, on this machine."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """The reason, for each language in which it failed."""

    @property
    def reason(self) -> str:
        return " ".join(dict.fromkeys(self.failures.values()))


class SelfTest:
    """Tests engines. A verdict is kept beside the models, and holds until they or the engine's method change."""

    def __init__(self, pool: ModelPool) -> None:
        self._pool = pool
        self._checked_here: set[Path] = set()

    def verdict(self, info: EngineInfo, options: Options) -> Verdict | None:
        """Gives the stored verdict on the models that these options use, if there is a readable one."""
        try:
            stored = json.loads(self._path(info, options).read_bytes())
            failures = {str(language): str(reason) for language, reason in dict(stored["failures"]).items()}
            verdict = Verdict(stored["passed"] is True, float(stored["times_real_time"]), failures)
            return verdict if stored["format"] == FORMAT else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def accepted_engine(self, info: EngineInfo, options: Options, job: Job) -> LoadedEngine:
        """Loads the engine, and first tests it if the project has never run it on real weights.

        One that it has run fails only by accident, such as a lack of memory, so each start checks it anew.
        """
        verdict = self.verdict(info, options)
        if info.needs_check:
            is_due = verdict is None
        else:
            is_due = bool(verdict and verdict.failures) and self._path(info, options) not in self._checked_here
        if is_due:
            verdict = self.check(info, options, job)
        if verdict and not verdict.passed:
            raise _rejection(info, verdict.reason)
        return self._pool.engine(info, options, job)

    def check(self, info: EngineInfo, options: Options, job: Job) -> Verdict:
        """Tests the engine at its defaults, with the same models. Raises ModelError if it fails in every language."""
        options = {option.name: options[option.name] if option.models else option.default for option in info.options}
        loaded = self._pool.engine(info, options, job)
        if info.needs_check:
            job.notify(
                Message(
                    "Hwamei's makers have never run {engine} on its real weights, so it is checked on this machine.",
                    engine=info.title,
                )
            )
        self._pool.fetch(RECOGNISER_MODEL, job)
        speeds, failures = [], {}
        for language in (language for language in _SENTENCES if language in info.languages):
            reference = None if info.presets else self._synthetic_recording(language, job)
            try:
                speeds.append(self._test_language(loaded, options, language, reference, job))
            except (EngineError, InputError) as error:
                failures[language] = error.message
        reasons = {str(language): str(reason) for language, reason in failures.items()}
        verdict = Verdict(bool(speeds), statistics.harmonic_mean(speeds or [0]), reasons)
        write_atomically(self._path(info, options), json.dumps({"format": FORMAT, **vars(verdict)}).encode())
        self._checked_here.add(self._path(info, options))
        if not verdict.passed:
            self._pool.unload(info.id)
            raise _rejection(info, next(iter(failures.values())))
        return verdict

    def forget(self, engine_id: str) -> None:
        for path in (self._pool.store.folder / "checks").glob(f"{engine_id}-*.json"):
            remove(path)

    def _test_language(
        self, loaded: LoadedEngine, options: Options, language: Language, reference: Clip | None, job: Job
    ) -> float:
        """Gives its speed. A clone speaks from a recording in the same language, as it mostly will in use."""
        if reference:
            speaker = Speaker(
                CleanRecording(reference, self._pool).enrol(loaded, _REFERENCE_TEXTS[language], language, job)
            )
        else:
            speaker = _preset(loaded.info, language)
        voice = PreparedVoice(loaded, speaker, options)
        speeds: list[float] = []
        slips = 0
        while len(speeds) < _DECIDING_SEEDS:
            job.report(Message("Checking {engine}", engine=loaded.info.title))
            try:
                speeds.append(self._speed_if_understood(voice, language, len(speeds) + slips, job))
            except EngineError:
                slips += 1
                if slips == _DECIDING_SEEDS:
                    raise
        return speeds[-1]  # A voice's first sentence also prepares the voice.

    def _speed_if_understood(self, voice: PreparedVoice, language: Language, seed: int, job: Job) -> float:
        sentence, started_at = _SENTENCES[language], time.perf_counter()
        clip = self._say(voice, sentence, language, seed, job)
        work_s = time.perf_counter() - started_at
        heard = self._heard_in(clip, language, job)
        if transcripts.agreement(sentence, heard) < _MIN_AGREEMENT:
            raise EngineError("Asked to say “{sentence}”, it said “{heard}”.", sentence=sentence, heard=excerpt(heard))
        return clip.duration_s / work_s

    def _heard_in(self, clip: Clip, language: Language, job: Job) -> str:
        try:
            return self._pool.recognise(clip, job, language).text
        except EngineError as error:
            # The recogniser's failure says nothing about the engine, so it must leave no verdict.
            raise ModelError("The words could not be recognised. {reason}", reason=error.message) from error

    def _synthetic_recording(self, language: Language, job: Job) -> Clip:
        """An engine with no voices of its own clones one of the default engine's."""
        info = registry.engine_info()
        options = registry.checked_options(info, {})
        voice = PreparedVoice(self.accepted_engine(info, options, job), _preset(info, language), options)
        return self._say(voice, _REFERENCE_TEXTS[language], language, 0, job)

    def _say(self, voice: PreparedVoice, text: str, language: str, seed: int, job: Job) -> Clip:
        rate_hz = voice.loaded.engine.rate_hz
        renderer = Renderer(self._pool.scheduler, rate_hz, speed=1, seed=seed, job=job)
        chunks = []
        for sentence in read_sentences(text, language):
            chunks += [*renderer.speech(sentence, voice, urgent=False), renderer.pause(sentence)]
        return Clip(np.concatenate([chunk.samples for chunk in chunks]), rate_hz)

    def _path(self, info: EngineInfo, options: Options) -> Path:
        digest = hashlib.sha256(self._pool.stamp(info, options).encode()).hexdigest()[:16]
        return self._pool.store.folder / "checks" / f"{info.id}-{digest}.json"


def _preset(info: EngineInfo, language: str) -> Speaker:
    preset = next((preset for preset in info.presets if preset.language == language), info.presets[0])
    return Speaker(blend={preset.id: 1.0})


def _rejection(info: EngineInfo, reason: Message | str) -> ModelError:
    return ModelError(
        "{engine} failed its check on this machine and is not used until its model is verified again. {reason}",
        engine=info.title,
        reason=reason,
    )
