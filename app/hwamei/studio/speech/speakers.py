"""Turns voices into what an engine speaks with, rebuilding stale or damaged caches on the way."""

import contextlib
import hashlib
from collections import OrderedDict

from hwamei.engines.protocol import Enrolment, Speaker
from hwamei.errors import StorageError
from hwamei.job import Job
from hwamei.studio.cloning.references import Take
from hwamei.studio.runtime.pool import LoadedEngine, ModelPool
from hwamei.studio.runtime.turns import Turns
from hwamei.voices.cache import to_npz
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.voice import Voice

_KEPT_SPEAKERS = 8


def cache_stamp(loaded: LoadedEngine, voice: Voice) -> str:
    words = hashlib.sha256(f"{voice.language} {voice.transcript}".encode()).hexdigest()
    return f"{loaded.stamp} {words}"


class Speakers:
    def __init__(self, library: VoiceLibrary, pool: ModelPool) -> None:
        self._library = library
        self._pool = pool
        self._recent: OrderedDict[object, Speaker] = OrderedDict()
        self._turns = Turns()

    def get(self, loaded: LoadedEngine, voice: Voice, job: Job) -> Speaker:
        settings = voice.settings
        shaping = (settings.likeness, settings.pitch_semitones, settings.brightness)
        key = (loaded.info.id, voice.id, cache_stamp(loaded, voice), tuple(settings.blend.items()), shaping)
        with self._turns.take(job):
            speaker = self._recent.get(key)
        # Enrolling takes seconds, during which other voices must stay usable.
        if speaker is None:
            enrolment = self._enrolment(loaded, voice, job) if voice.kind == "recorded" else None
            speaker = Speaker(enrolment, settings.blend, *shaping)
        with self._turns.take(job):
            speaker = self._recent.setdefault(key, speaker)
            self._recent.move_to_end(key)
            if len(self._recent) > _KEPT_SPEAKERS:
                self._recent.popitem(last=False)
        return speaker

    def _enrolment(self, loaded: LoadedEngine, voice: Voice, job: Job) -> Enrolment:
        stamp = cache_stamp(loaded, voice)
        enrolment = self._library.read_cache(voice.id, loaded.info.id, stamp)
        if enrolment is None:
            take = Take(self._library.recording(voice.id), self._pool)
            enrolment = take.enrol(loaded, voice.transcript, voice.language, job)
            with contextlib.suppress(StorageError):  # The voice still speaks from a full or read-only disk.
                self._library.write_cache(voice.id, loaded.info.id, to_npz(enrolment, stamp))
        return enrolment
