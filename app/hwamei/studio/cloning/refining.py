"""Giving a voice more recordings, and learning the person closely from all of them."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from hwamei.audio.clip import Clip
from hwamei.engines import registry
from hwamei.engines.protocol import Reference, Refined, Refinement, RefiningEngine
from hwamei.errors import EngineError, InputError, Message, ModelError, UnknownVoiceError
from hwamei.job import CancellableLock, Job, Priority
from hwamei.studio.enrolment.references import CleanRecording, further_clips, references_of
from hwamei.studio.enrolment.speakers import store_enrolment
from hwamei.studio.enrolment.transcripts import language_of
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, ModelPool, engine_failures
from hwamei.studio.synthesis.options import ResolvedVoice, resolve_voice
from hwamei.studio.voices import VoiceCatalogue
from hwamei.voices.contents import unusable_refinement
from hwamei.voices.recording import MAX_SPEECH_S
from hwamei.voices.voice import Voice

_UNLIKE_DISTANCE = 2.7
"""Between timbres. One in twenty of a person's own recordings lies further from their first."""


@dataclasses.dataclass(frozen=True)
class Outcome:
    voice: Voice
    is_better: bool
    """If not, the voice speaks as it did before."""


def refinable(voice: Voice) -> ResolvedVoice:
    """Returns the engine and options that refine the voice. Raises InputError if it cannot be refined."""
    _check_recorded(voice)
    resolved = resolve_voice(voice)
    if not resolved.info.check_refinement:
        raise InputError(
            "{engine} cannot refine a voice. Choose {default} as the voice's engine.",
            engine=resolved.info.title,
            default=registry.engine_info().title,
        )
    return resolved


def lacks_words(voice: Voice) -> bool:
    """Whether it has speech of which only the recogniser could give the words."""
    return not (voice.transcript and all(item.transcript or item.is_heard for item in voice.further_recordings))


def check_readable(sources: Sequence[Path | Clip]) -> None:
    """Raises InputError for a file that cannot be opened, before minutes go into the others."""
    from hwamei.audio.files.decode import open_sound  # Brings in the decoders, which speaking never needs.

    for source in sources:
        if isinstance(source, Path):
            with open_sound(source):
                pass


class Refining:
    """Stores a voice's further recordings, and runs one refinement at a time."""

    def __init__(self, voices: VoiceCatalogue, models: Models, pool: ModelPool) -> None:
        self._voices = voices
        self._models = models
        self._pool = pool
        self._one_at_a_time = CancellableLock()

    def teach(self, voice: Voice, sources: Sequence[Path | Clip], script: str, job: Job) -> Voice:
        from hwamei.audio.recording.speaker_filter import SHORTEST_S, SpeakerFilter

        _check_recorded(voice)
        check_readable(sources)
        voice = self._voices.get(voice.id)
        further = further_clips(self._voices, voice, voice.further_recordings, job)
        held = [self._voices.recording(voice.id), *further.values()]
        lost_s = sum(item.duration_s for item in voice.further_recordings if item not in further)
        speaker_filter = SpeakerFilter(held, MAX_SPEECH_S - lost_s)
        if speaker_filter.room_s < SHORTEST_S:
            raise InputError(
                "“{name}” already holds {minutes} minutes of speech, the most that a voice can. "
                "Refine it as it is, or remove some of its recordings.",
                name=voice.name,
                minutes=MAX_SPEECH_S // 60,
            )
        language = language_of(script) if script else voice.language
        refusals = []
        for source in sources:
            try:
                for clip in speaker_filter.segments(source, job):
                    voice = self._voices.add_recording(voice.id, clip, language, script)
            except InputError as error:
                if len(sources) == 1:
                    raise
                refusals.append(error)
                name = source.name if isinstance(source, Path) else Message("the recording")
                job.notify(Message("{name} is left out. {reason}", name=name, reason=error.message))
        if len(refusals) == len(sources) > 1:
            raise InputError("None of the recordings could be used, so “{name}” is unchanged.", name=voice.name)
        return voice

    def refine(self, voice: Voice, transcript: str, fetch_recogniser: bool, job: Job) -> Outcome:
        with self._one_at_a_time.held(job):  # Two at once would double the memory, and end no sooner.
            voice = self._voices.get(voice.id)
            resolved = refinable(voice)
            loaded = self._models.engine(resolved, job)
            assert isinstance(loaded.engine, RefiningEngine)
            unlike = self._unlike_the_first(voice, job)
            heard = self._with_words(voice, unlike, transcript, fetch_recogniser, job)
            alike = [item for item in heard.further_recordings if item.digest not in unlike]
            if wordless := [item for item in alike if item.is_heard and not item.transcript]:
                seconds = round(sum(item.duration_s for item in wordless))
                job.notify(Message("No words were recognised in {seconds} s, which are left out.", seconds=seconds))
            used = [item for item in alike if item not in wordless]
            references = references_of(self._voices, heard, used, self._pool, job)
            refined = self._fit(loaded.engine, resolved, references, job)
            if not refined.is_better:
                job.notify(
                    Message(
                        "Refining did not bring “{name}” closer to the recordings, so it speaks as before. "
                        "More speech, recorded in a quiet room, may help.",
                        name=voice.name,
                    )
                )
                return Outcome(self._voices.get(voice.id), is_better=False)
            job.check()
            with _faults_of(resolved):
                stored = self._voices.set_refinement(
                    voice.id, resolved.info.id, refined.refinement, [item.digest for item in used]
                )
            if heard.transcript and not stored.transcript:
                stored = self._voices.set_transcript(voice.id, heard.transcript, heard.language)
            # Stamped with what it was made from, which the user may have changed meanwhile.
            made_from = dataclasses.replace(heard, refinements=stored.refinements, refined=True)
            store_enrolment(self._voices, loaded, made_from, refined.enrolment)
            return Outcome(stored, is_better=True)

    def _unlike_the_first(self, voice: Voice, job: Job) -> set[str]:
        """The digests of the further recordings that would pull the voice away from its first, with a notice."""
        from hwamei.audio.recording.interference import Timbre

        first, unlike = Timbre.of(self._voices.recording(voice.id)), {}
        for number, item in enumerate(voice.further_recordings, 2):
            job.check()
            # A damaged one is reported when the references are made.
            for clip in further_clips(self._voices, voice, [item], Job()).values():
                if first.distance(timbre := Timbre.of(clip)) > _UNLIKE_DISTANCE or not first.is_same_speaker(timbre):
                    unlike[number] = item
        if unlike:
            job.notify(
                Message(
                    "Refining leaves out {seconds} s that sound unlike the first recording, as another microphone "
                    "or room does (recordings {numbers}). For that sound, make a new voice from them.",
                    seconds=round(sum(item.duration_s for item in unlike.values())),
                    numbers=", ".join(map(str, unlike)),
                )
            )
        return {item.digest for item in unlike.values()}

    def _fit(
        self, engine: RefiningEngine, resolved: ResolvedVoice, references: Sequence[Reference], job: Job
    ) -> Refined:
        before = self._before(resolved, job)
        background = job.child(priority=Priority.BACKGROUND)
        with self._pool.scheduler.shared_slot(background) as sharing, engine_failures(resolved.info.title):
            sharing.report(Message("Refining the voice"))
            return engine.refine(references, before, sharing)

    def _before(self, resolved: ResolvedVoice, job: Job) -> Refinement | None:
        if resolved.voice.refinement_in_use(resolved.info.id):
            try:
                return self._voices.refinement(resolved.voice, resolved.info.id)
            except InputError as error:
                job.notify(unusable_refinement(resolved.voice, error.message))
        return None

    def _with_words(self, voice: Voice, skipped: set[str], transcript: str, may_download: bool, job: Job) -> Voice:
        """Stores the further recordings' words one by one, so that an interrupted run is not begun again."""
        unheard = [item for item in voice.further_recordings if not (item.is_heard or item.digest in skipped)]
        if not (self._pool.store.is_installed(RECOGNISER_MODEL) or (may_download and lacks_words(voice))):
            return voice
        first_words, unseen = "", job.child(priority=Priority.BACKGROUND, reports=False)
        try:
            self._pool.fetch(RECOGNISER_MODEL, job)
            if not voice.transcript:
                first_words = CleanRecording(self._voices.recording(voice.id), self._pool).hear(transcript, unseen)
            for done, item in enumerate(unheard):
                job.report(Message("Recognising the words"), done, len(unheard))
                # A damaged one is reported when the references are made.
                for clip in further_clips(self._voices, voice, [item], Job()).values():
                    words = (
                        CleanRecording(clip, self._pool).hear(item.transcript or transcript, unseen) or item.transcript
                    )
                    self._voices.set_heard(voice.id, item.digest, words, language_of(words) if words else item.language)
        except (ModelError, EngineError) as error:
            job.notify(Message("The words could not be recognised. {reason}", reason=error.message))
        voice = self._voices.get(voice.id)
        if first_words and not voice.transcript:
            return dataclasses.replace(voice, transcript=first_words, language=language_of(first_words))
        return voice


def _check_recorded(voice: Voice) -> None:
    if voice.kind != "recorded":
        raise InputError("“{name}” has no recording, so it cannot be refined. Clone a voice first.", name=voice.name)


@contextlib.contextmanager
def _faults_of(resolved: ResolvedVoice) -> Iterator[None]:
    """Numbers that fail their check are the engine's fault here, and not the user's."""
    try:
        yield
    except UnknownVoiceError:
        raise
    except InputError as error:
        raise EngineError(
            "{engine} made a refinement that cannot be used, so the voice speaks as before. {reason}",
            engine=resolved.info.title,
            reason=error.message,
        ) from error
