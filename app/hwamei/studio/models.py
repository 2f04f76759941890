"""Says which models have to be downloaded, and installs, checks and removes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from hwamei.engines import registry
from hwamei.engines.protocol import Options
from hwamei.job import Job
from hwamei.models.catalogue import Model
from hwamei.models.store import ModelStore
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, LoadedEngine, ModelPool
from hwamei.studio.self_test import SelfTest, Verdict
from hwamei.studio.synthesis.options import ResolvedVoice, resolve_voice
from hwamei.voices.voice import Voice


class Models:
    def __init__(self, pool: ModelPool) -> None:
        self.remote = pool.remote
        self._pool = pool
        self._self_test = SelfTest(pool)

    @property
    def store(self) -> ModelStore:
        return self._pool.store

    def missing(
        self, voice: Voice | None = None, engine: str | None = None, options: Options | None = None
    ) -> list[Model]:
        """Lists the models that speaking would download or, with no voice, that the engine lacks."""
        resolved = voice and resolve_voice(voice, engine, options)
        info = resolved.info if resolved else registry.engine_info(engine or "")
        options = resolved.options if resolved else registry.checked_options(info, options or {})
        needed = list(registry.model_ids(info, options))
        verdict = self._self_test.verdict(info, options) if info.needs_check else None
        is_unchecked = info.needs_check and verdict is None
        if is_unchecked or info.needs_transcript:
            needed.append(RECOGNISER_MODEL)
        if (is_unchecked or (verdict and verdict.passed and verdict.failures)) and not info.presets:
            needed += registry.engine_info().models
        return self._lacking(needed)

    def missing_recogniser(self) -> Model | None:
        """Returns the model that a clone without a transcript would download."""
        return next(iter(self._lacking([RECOGNISER_MODEL])), None)

    def verdict(self, engine: str, options: Options | None = None) -> Verdict | None:
        """Returns the result of the engine's last self-test on this machine, with its speed."""
        info = registry.engine_info(engine)
        return self._self_test.verdict(info, registry.checked_options(info, options or {}))

    def engine(self, resolved: ResolvedVoice, job: Job) -> LoadedEngine:
        return self._self_test.accepted_engine(resolved.info, resolved.options, job)

    def failures(self, resolved: ResolvedVoice) -> Mapping[str, str]:
        """Returns the reason for each language in which the engine failed its self-test."""
        verdict = self._self_test.verdict(resolved.info, resolved.options)
        return verdict.failures if verdict else {}

    def install(self, model_id: str, job: Job | None = None, source: Path | None = None) -> None:
        self._pool.install(model_id, job or Job(), source)

    def verify(self, model_id: str, job: Job | None = None) -> Verdict | None:
        """Checks the hashes and then, if all of its engine's models are there, that the engine speaks."""
        job, model = job or Job(), self.store.model(model_id)
        self.store.verify(model.id, job)
        if not model.engine:
            return None
        info = registry.engine_info(model.engine)
        options = registry.options_for_model(info, model.id)
        if self._lacking(registry.model_ids(info, options)):
            return None
        self._pool.unload(info.id)
        return self._self_test.check(info, options, job)

    def remove(self, model_id: str) -> None:
        model = self.store.model(model_id)
        self._pool.unload(model.engine)
        self.store.remove(model.id)
        self._self_test.forget(model.engine)

    def _lacking(self, model_ids: Iterable[str]) -> list[Model]:
        store = self.store
        return [store.model(model_id) for model_id in model_ids if not store.is_installed(model_id)]
