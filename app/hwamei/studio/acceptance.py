"""The check that an engine really speaks on this machine: it says a known sentence, which is then recognised."""

import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo, Options, Speaker
from hwamei.errors import EngineError, InputError, Message, ModelError
from hwamei.job import Job
from hwamei.storage import remove, write_atomically
from hwamei.studio.cloning import transcripts
from hwamei.studio.cloning.references import Take
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, LoadedEngine, ModelPool
from hwamei.studio.speech.rendering import PreparedVoice, Renderer, excerpt
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Language

_SENTENCES: dict[Language, str] = {
    "en": "The morning train leaves the city after breakfast.",
    "zh": "今天天气很好，我们一起去公园散步。",
}
_REFERENCE_TEXT = (
    "My brother painted the kitchen last week. He chose a warm yellow for the walls. "
    "Now the whole room feels bright, even on a rainy day."
)
_MIN_AGREEMENT = 0.7


@dataclass(frozen=True)
class Verdict:
    passed: bool
    times_real_time: float = 0.0
    """Seconds of speech made in a second, on this machine."""
    reason: str = ""


class Acceptance:
    """A verdict is kept beside the models, and holds until they or the engine's method change."""

    def __init__(self, pool: ModelPool) -> None:
        self._pool = pool
        self._failed_here: set[Path] = set()

    def verdict(self, info: EngineInfo, options: Options) -> Verdict | None:
        try:
            stored = json.loads(self._path(info, options).read_bytes())
            return Verdict(stored["passed"] is True, float(stored["times_real_time"]), str(stored["reason"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def accepted_engine(self, info: EngineInfo, options: Options, job: Job) -> LoadedEngine:
        """An engine that the project has never run on real weights is checked before its first use.

        One that it has run fails only by accident, such as a lack of memory, so each start checks it anew.
        """
        verdict = self.verdict(info, options)
        if not info.needs_check:
            is_due = verdict is not None and not verdict.passed and self._path(info, options) not in self._failed_here
        else:
            is_due = verdict is None
        if is_due:
            verdict = self.check(info, options, job)
        if verdict and not verdict.passed:
            raise _rejection(info, verdict.reason)
        return self._pool.engine(info, options, job)

    def check(self, info: EngineInfo, options: Options, job: Job) -> Verdict:
        """Raises ModelError with the reason if the engine fails."""
        loaded = self._pool.engine(info, options, job)
        if not info.run_on_real_weights:
            job.notify(
                Message(
                    "Hwamei's makers have never run {engine} on its real weights, so it is checked on this machine.",
                    engine=info.title,
                )
            )
        self._pool.fetch(RECOGNISER_MODEL, job)
        reference = None if info.presets else self._stand_in_recording(job)
        try:
            verdict = self._audition(loaded, options, reference, job)
        except (EngineError, InputError) as error:
            self._keep(info, options, Verdict(False, reason=str(error)))
            self._failed_here.add(self._path(info, options))
            self._pool.unload(info.id)
            raise _rejection(info, error.message) from error
        self._keep(info, options, verdict)
        return verdict

    def forget(self, engine_id: str) -> None:
        for path in (self._pool.store.folder / "checks").glob(f"{engine_id}-*.json"):
            remove(path)

    def _audition(self, loaded: LoadedEngine, options: Options, reference: Clip | None, job: Job) -> Verdict:
        enrolment = Take(reference, self._pool).enrol(loaded, _REFERENCE_TEXT, "en", job) if reference else None
        work_s = sound_s = 0.0
        for language, sentence in _SENTENCES.items():
            if language not in loaded.info.languages:
                continue
            job.report(Message("Checking {engine}", engine=loaded.info.title))
            voice = PreparedVoice(loaded, Speaker(enrolment) if enrolment else _preset(loaded.info, language), options)
            self._say(voice, sentence, language, job)  # Untimed: a voice's first sentence also prepares the voice.
            started_at = time.perf_counter()
            clip = self._say(voice, sentence, language, job)
            work_s += time.perf_counter() - started_at
            sound_s += clip.duration_s
            heard = self._heard_in(clip, language, job)
            if transcripts.agreement(sentence, heard) < _MIN_AGREEMENT:
                raise EngineError(
                    "Asked to say “{sentence}”, it said “{heard}”.", sentence=sentence, heard=excerpt(heard)
                )
        return Verdict(True, sound_s / work_s)

    def _heard_in(self, clip: Clip, language: Language, job: Job) -> str:
        try:
            return self._pool.recognise(clip, job, language).text
        except EngineError as error:
            # The recogniser's failure says nothing about the engine, so it must leave no verdict.
            raise ModelError("The words could not be recognised. {reason}", reason=error.message) from error

    def _stand_in_recording(self, job: Job) -> Clip:
        """An engine with no voices of its own clones one of the default engine's."""
        info = registry.engine_info()
        options = registry.checked_options(info, {})
        voice = PreparedVoice(self.accepted_engine(info, options, job), _preset(info, "en"), options)
        return self._say(voice, _REFERENCE_TEXT, "en", job)

    def _say(self, voice: PreparedVoice, text: str, language: str, job: Job) -> Clip:
        rate_hz = voice.loaded.engine.rate_hz
        renderer = Renderer(self._pool.turns, rate_hz, speed=1, seed=0, job=job)
        chunks = []
        for sentence in read_sentences(text, language):
            chunks += [*renderer.speech(sentence, voice, urgent=False), renderer.pause(sentence)]
        return Clip(np.concatenate([chunk.samples for chunk in chunks]), rate_hz)

    def _keep(self, info: EngineInfo, options: Options, verdict: Verdict) -> None:
        write_atomically(self._path(info, options), json.dumps(vars(verdict)).encode())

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
