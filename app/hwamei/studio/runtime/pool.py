"""Fetches models, loads engines and runs the recogniser."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hwamei.audio.clip import Clip
from hwamei.audio.devices.streams import LOW_WATER_S
from hwamei.engines import registry
from hwamei.engines.protocol import Engine, EngineInfo, Options
from hwamei.errors import Cancelled, EngineError, HwameiError, Message, ModelError
from hwamei.job import CancellableLock, Job, Priority
from hwamei.models.catalogue import Model
from hwamei.models.runtime import physical_cores
from hwamei.models.store import ModelStore
from hwamei.settings import SettingsFile
from hwamei.studio.runtime.remote import RemoteServer
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.system import paths
from hwamei.system.malloc import release_memory
from hwamei.text.units import Language

if TYPE_CHECKING:
    from hwamei.recognition.transcript import Transcript

RECOGNISER_MODEL = "whisper-base"

# Below this cost sound is made so much faster than it is played that the length of a sentence does not matter.
_EASY_COST = 0.5
_COST_MARGIN = 1.25
_COST_MEMORY_S = 10.0
# On the quickest machine, another program can still hold a thread up for this long.
_HOLD_UP_S = 0.15


def fetching_notice(model: Model) -> Message:
    return Message(
        "Fetching {title} ({size} MB). Licence: {licence}", title=model.title, size=model.size_mb, licence=model.licence
    )


class CostMeter:
    """Measures an engine's recent real-time factor: the seconds of work in a second of sound."""

    def __init__(self) -> None:
        self._work_s = 0.0
        self._sound_s = 0.0

    def add(self, work_s: float, sound_s: float) -> None:
        kept = math.exp(-sound_s / _COST_MEMORY_S)
        self._work_s = self._work_s * kept + work_s
        self._sound_s = self._sound_s * kept + sound_s

    def lead_s(self, block_s: float, remaining_s: float | None, opening_s: float) -> float:
        """Returns how much sound must be buffered for the rest of a sentence to be made before silence is added.

        `block_s` is the length of the block just made, and `opening_s` the time that the sentence's first one took.
        """
        if remaining_s == 0:
            return 0.0
        if not self._sound_s:
            return math.inf
        cost = self._work_s / self._sound_s
        # The sound in hand must outlast the wait for one more block, which may be twice as long as this one.
        block_wait_s = max(opening_s * _COST_MARGIN, 2 * block_s * min(cost, _EASY_COST), _HOLD_UP_S)
        if cost < _EASY_COST:
            rest_wait_s = 0.0
        elif remaining_s is None:
            rest_wait_s = cost if cost * _COST_MARGIN < 1 else math.inf
        else:
            rest_wait_s = remaining_s * cost * _COST_MARGIN
        return LOW_WATER_S + max(block_wait_s, rest_wait_s)


@dataclass(eq=False)
class LoadedEngine:
    info: EngineInfo
    engine: Engine
    stamp: str
    """Changes with the models and with the engine's method."""
    meter: CostMeter = field(default_factory=CostMeter)


class ModelPool:
    """Holds the loaded engines, and the scheduler by which threads share them."""

    def __init__(self, settings: SettingsFile, remote: RemoteServer) -> None:
        self.remote = remote
        self.scheduler = Scheduler()
        self._settings = settings
        self._loading: dict[str, CancellableLock] = {}
        self._recognising = {priority: CancellableLock() for priority in Priority}
        self._loaded: dict[str, dict[object, LoadedEngine]] = {}

    @property
    def store(self) -> ModelStore:
        settings = self._settings.load()
        return ModelStore(paths.models_folder(settings.models_folder), settings.mirror)

    @property
    def threads(self) -> int:
        return self._settings.load().threads or physical_cores()

    def fetch(self, model_id: str, job: Job) -> None:
        """Downloads the model if it is missing."""
        store = self.store
        model = store.model(model_id)
        if not store.is_installed(model_id):
            job.notify(fetching_notice(model))
            self.install(model_id, job)

    def install(self, model_id: str, job: Job, source: Path | None = None) -> None:
        """Installs a model. If a mirror of the hub may lack it, a failure also names the options that do without."""
        store = self.store
        model = store.model(model_id)
        try:
            store.install(model_id, job, source)
        except ModelError as error:
            is_off_hub = model.engine and any(file.url for file in model.files)
            if is_off_hub and (others := registry.choices_without(registry.engine_info(model.engine), model.id)):
                raise ModelError(
                    "{problem} Or set one of these options for the voice, which need no such file: {choices}.",
                    problem=error.message,
                    choices=", ".join(others),
                ) from error
            raise

    def stamp(self, info: EngineInfo, options: Options) -> str:
        """Gives a text that changes with the engine's method and with its models or server."""
        method = str(info.method_version)
        if info.is_remote:
            return f"{method} {self.remote.stamp()}"
        return " ".join([method, *map(self.store.fingerprint, registry.model_ids(info, options))])

    def engine(self, info: EngineInfo, options: Options, job: Job) -> LoadedEngine:
        """Gives the engine, and loads it if need be. Of each engine only the last variant is kept."""
        with self._loading.setdefault(info.id, CancellableLock()).held(job):
            variant, load = self._loader(info, options, job)
            if not (loaded := self._loaded.get(info.id, {}).get(variant)):
                loaded = LoadedEngine(*load(), self.stamp(info, options))
                self._loaded[info.id] = {variant: loaded}
                release_memory()
            return loaded

    def _loader(
        self, info: EngineInfo, options: Options, job: Job
    ) -> tuple[object, Callable[[], tuple[EngineInfo, Engine]]]:
        """Gives all that the engine is loaded from, and the function that loads it."""
        if info.is_remote:
            connection = self.remote.connection()
            return connection, lambda: self.remote.load(connection)
        model_ids, store, threads = registry.model_ids(info, options), self.store, self.threads

        def load() -> tuple[EngineInfo, Engine]:
            for model_id in model_ids:
                self.fetch(model_id, job)
            job.report(Message("Loading {engine}", engine=info.title))
            self.unload(info.id)  # Two variants at once would double the memory.
            with engine_failures(info.title):
                return info, registry.engine_module(info.id).load(store, threads, options, job)

        return (model_ids, store.folder, threads), load

    def unload(self, engine_id: str) -> None:
        """Frees the engine. Speech that is under way keeps it until it ends."""
        self._loaded.pop(engine_id, None)

    def recognise(
        self, clip: Clip, job: Job, language: Language | None = None, *, greedy: bool = False
    ) -> "Transcript":
        """Transcribes a clip. The recogniser is in memory only for this call."""
        from hwamei.recognition.recogniser import Recogniser

        # One at a time saves memory. Background work may wait long with its lock, so each priority has its own.
        with self._recognising[job.priority].held(job):
            self.fetch(RECOGNISER_MODEL, job)
            with engine_failures(self.store.model(RECOGNISER_MODEL).title):
                recogniser = Recogniser(self.store, self.threads, job)
                with self.scheduler.shared_slot(job) as sharing:
                    sharing.report(Message("Recognising the words"))
                    return recogniser.transcribe(clip, sharing, language, greedy=greedy)


@contextlib.contextmanager
def engine_failures(title: str) -> Iterator[None]:
    """Turns any error of onnxruntime, which have no common base class, into a message for the user."""
    try:
        yield
    except (HwameiError, Cancelled):
        raise
    except Exception as error:
        raise EngineError(
            "{engine} failed ({reason}). Verify its model and try again.", engine=title, reason=first_line(error)
        ) from error


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200] or type(error).__name__
