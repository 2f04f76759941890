"""Turns voices into what an engine speaks with, rebuilding stale or damaged caches on the way."""

import contextlib
import dataclasses
import functools
import hashlib
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable

from hwamei.engines.protocol import Enrolment, Refinement, RefiningEngine, Speaker
from hwamei.errors import InputError, Message, StorageError
from hwamei.job import Job
from hwamei.studio.enrolment.learning import Learning
from hwamei.studio.enrolment.references import CleanRecording, references_of
from hwamei.studio.runtime.pool import LoadedEngine, ModelPool, engine_failures
from hwamei.voices.cache import to_npz
from hwamei.voices.contents import unusable_refinement
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.voice import Voice

_KEPT_SPEAKERS = 8


def origin_digest(voice: Voice, engine_id: str) -> str:
    """Hashes all that the engine learns the voice from."""
    origin = f"{voice.language} {voice.transcript}"
    if refinement := voice.refinement_in_use(engine_id):
        further = [(item.digest, item.language, item.transcript) for item in voice.learnt_from(refinement)]
        origin = repr((origin, refinement.digest, further))
    return hashlib.sha256(origin.encode()).hexdigest()


def cache_stamp(loaded: LoadedEngine, voice: Voice) -> str:
    return f"{loaded.stamp} {origin_digest(voice, loaded.info.id)}"


def store_enrolment(library: VoiceLibrary, loaded: LoadedEngine, voice: Voice, enrolment: Enrolment) -> None:
    with contextlib.suppress(StorageError):  # The voice still speaks from a full or read-only disk.
        library.write_cache(voice.id, _cache_name(loaded, voice), to_npz(enrolment, cache_stamp(loaded, voice)))


class Speakers:
    """Keeps the most recently used voices ready for their engines."""

    def __init__(self, library: VoiceLibrary, pool: ModelPool) -> None:
        self._library = library
        self._pool = pool
        self._recent: OrderedDict[object, Speaker] = OrderedDict()
        self._learning: weakref.WeakValueDictionary[object, Learning] = weakref.WeakValueDictionary()
        self._watchers: list[Callable[[Learning], None]] = []
        self._lock = threading.Lock()

    def watch(self, on_learning: Callable[[Learning], None]) -> None:
        """Has `on_learning` called, on the caller's thread, whenever a stored voice is about to be learnt again."""
        self._watchers.append(on_learning)

    def get(self, loaded: LoadedEngine, voice: Voice, job: Job) -> tuple[Speaker, Voice]:
        """Gives the speaker, and the voice that it is: another if the refinement was replaced or is unusable."""
        settings = voice.settings
        shaping = (settings.likeness, settings.pitch_semitones, settings.brightness)
        key = (loaded.info.id, voice.id, cache_stamp(loaded, voice), tuple(settings.blend.items()), shaping)
        with self._lock:
            speaker = self._recent.get(key)
        # Enrolling takes seconds, during which other voices must stay usable.
        if speaker is None:
            enrolment = self._enrolment(loaded, voice, job) if voice.kind == "recorded" else None
            if isinstance(enrolment, Voice):
                return self.get(loaded, enrolment, job)
            speaker = Speaker(enrolment, settings.blend, *shaping)
        with self._lock:
            speaker = self._recent.setdefault(key, speaker)
            self._recent.move_to_end(key)
            if len(self._recent) > _KEPT_SPEAKERS:
                self._recent.popitem(last=False)
        return speaker, voice

    def _enrolment(self, loaded: LoadedEngine, voice: Voice, job: Job) -> Enrolment | Voice:
        """Returns the enrolment, or a fallback voice if the refinement is unusable."""
        engine, info = loaded.engine, loaded.info
        enrolment = self._library.read_cache(voice.id, _cache_name(loaded, voice), cache_stamp(loaded, voice))
        if enrolment is not None:
            return enrolment
        refinement = None
        if voice.refinement_in_use(info.id) and isinstance(engine, RefiningEngine):
            try:
                refinement = self._library.refinement(voice, info.id)
            except InputError as error:
                return self._fallback(voice, error.message, job)
        key = (voice.id, info.id, cache_stamp(loaded, voice))
        with self._lock:
            learning = self._learning.get(key)
            if not (learning and learning.attend(job)):
                learn = functools.partial(self._learn, loaded, voice, refinement)
                learning = self._learning[key] = Learning(voice, learn, job)
                for on_learning in self._watchers:
                    on_learning(learning)
                learning.start()
        return learning.wait(job)

    def _learn(self, loaded: LoadedEngine, voice: Voice, refinement: Refinement | None, job: Job) -> Enrolment:
        engine, info = loaded.engine, loaded.info
        if refinement is not None and isinstance(engine, RefiningEngine):
            stored = voice.refinements[info.id]
            references = references_of(self._library, voice, voice.learnt_from(stored), self._pool, job)
            with self._pool.scheduler.shared_slot(job) as sharing, engine_failures(info.title):
                sharing.report(Message("Learning the voice"))
                enrolment = engine.enrol_refined(references, refinement, sharing)
        else:
            recording = CleanRecording(self._library.recording(voice.id), self._pool)
            enrolment = recording.enrol(loaded, voice.transcript, voice.language, job)
        store_enrolment(self._library, loaded, voice, enrolment)
        return enrolment

    def _fallback(self, voice: Voice, reason: Message, job: Job) -> Voice:
        """Gives the voice as it is now if it has been refined again since, and otherwise its instant version."""
        now = self._library.get(voice.id)
        if now.refinements != voice.refinements:
            return dataclasses.replace(voice, refinements=now.refinements, further_recordings=now.further_recordings)
        job.notify(unusable_refinement(voice, reason))
        return dataclasses.replace(voice, refined=False)


def _cache_name(loaded: LoadedEngine, voice: Voice) -> str:
    """Names the cache. The instant and the refined one are both kept, so that changing over costs nothing."""
    return f"{loaded.info.id}.refined" if voice.refinement_in_use(loaded.info.id) else loaded.info.id
