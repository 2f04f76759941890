"""From a person's recording to what an engine enrols: cleaned sound and the words in it."""

from collections.abc import Sequence

from hwamei.audio.clip import Clip
from hwamei.audio.recording.assess import assess
from hwamei.audio.recording.clean import clean
from hwamei.engines.protocol import Enrolment, Reference
from hwamei.errors import EngineError, InputError, Message, ModelError, StorageError
from hwamei.job import Job
from hwamei.recognition.transcript import Transcript
from hwamei.studio.enrolment import transcripts
from hwamei.studio.runtime.pool import RECOGNISER_MODEL, LoadedEngine, ModelPool, engine_failures
from hwamei.text.markup import without_markup
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Language, TimedWord
from hwamei.voices.contents import unusable_recording
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.metadata import MAX_TRANSCRIPT_CHARACTERS
from hwamei.voices.voice import FurtherRecording, Voice

MAX_GIVEN_CHARACTERS = 200_000
"""The transcript of the longest recording. A voice keeps only the words of its excerpt."""
# In Chinese characters or English words. Nobody keeps up this pace.
_MOST_WORDS_PER_S = 10


class CleanRecording:
    """One recording on its way into an engine. It is cleaned once, and the words that were heard are kept."""

    def __init__(self, recording: Clip, pool: ModelPool) -> None:
        self.assessment = assess(recording)
        self._clip = clean(recording)
        self._pool = pool
        self.heard: Transcript | None = None
        """None until the recogniser has heard it."""

    def could_hold(self, text: str) -> bool:
        is_sayable = transcripts.word_count(text) <= self._clip.duration_s * _MOST_WORDS_PER_S
        return is_sayable and len(text) <= MAX_TRANSCRIPT_CHARACTERS

    def find_words(self, expected: str, may_download: bool, job: Job) -> str:
        """What the person said: `expected` as far as the recording bears it out, or else what is recognised."""
        heard = ""
        if may_download or self._pool.store.is_installed(RECOGNISER_MODEL):
            try:
                if self._plainly_says(expected, job):
                    return expected
                heard, _ = self._recognise(job)
            except (ModelError, EngineError, StorageError) as error:
                job.notify(Message("The words could not be recognised. {reason}", reason=error.message))
        if not heard and not self.could_hold(expected):
            job.notify(Message("The text is longer than the part of the recording that is used, so it is left out."))
            return ""
        if not (heard or expected):
            job.notify(Message("The voice is made without knowing the words. A transcript would improve it."))
        if not (heard and expected):
            return heard or expected
        said = _as_expected(expected, heard)
        if said is None:
            job.notify(Message("The recording does not say what was expected, so the recognised words are used."))
        return said or heard

    def hear(self, expected: str, job: Job) -> str:
        """Like `find_words`, but it gives no advice, and a failure of the recogniser is raised."""
        if self._plainly_says(expected, job):
            return expected
        heard, _ = self._recognise(job)
        return (heard and _as_expected(expected, heard)) or heard

    def reference(self, transcript: str, language: str, heard: tuple[TimedWord, ...] = ()) -> Reference:
        sentences = tuple(sentence for sentence in read_sentences(transcript, language) if sentence.words)
        return Reference(self._clip, self.assessment.bandwidth_hz, language, sentences, heard)

    def enrol(self, loaded: LoadedEngine, transcript: str, language: str, job: Job) -> Enrolment:
        heard: tuple[TimedWord, ...] = ()
        if loaded.info.needs_transcript:
            heard_text, heard_words = self._recognise(job, transcripts.language_of(transcript) if transcript else None)
            transcript = transcript or heard_text
            language = transcripts.language_of(transcript)
            heard = transcripts.timed_words(without_markup(transcript), heard_words)
            if not heard:
                raise InputError(
                    "{engine} needs the recording's words, and none were recognised. Use a clearer recording.",
                    engine=loaded.info.title,
                )
        reference = self.reference(transcript, language, heard)
        with self._pool.scheduler.shared_slot(job) as sharing, engine_failures(loaded.info.title):
            sharing.report(Message("Learning the voice"))
            return loaded.engine.enrol(reference, sharing)

    def _plainly_says(self, expected: str, job: Job) -> bool:
        """A quick recognition is enough to confirm a text, but not to cut or replace it."""
        if not (0 < len(expected) <= MAX_TRANSCRIPT_CHARACTERS and self.could_hold(expected)):
            return False
        heard, written = self._pool.recognise(self._clip, job, greedy=True), without_markup(expected).strip()
        if transcripts.part_that_was_said(written, heard.text) != written:
            return False
        self.heard = heard
        return True

    def _recognise(self, job: Job, language: Language | None = None) -> tuple[str, tuple[TimedWord, ...]]:
        self.heard = self.heard or self._pool.recognise(self._clip, job, language)
        return self.heard.text, self.heard.words


def further_clips(
    library: VoiceLibrary, voice: Voice, items: Sequence[FurtherRecording], job: Job
) -> dict[FurtherRecording, Clip]:
    """Reads these further recordings. A damaged one is reported and left out."""
    clips = {}
    for item in items:
        job.check()
        try:
            clips[item] = library.further_recording(voice.id, item)
        except StorageError:
            job.notify(unusable_recording(voice, item))
    return clips


def references_of(
    library: VoiceLibrary, voice: Voice, items: Sequence[FurtherRecording], pool: ModelPool, job: Job
) -> list[Reference]:
    """The voice's first recording, and then these further ones."""
    references = [CleanRecording(library.recording(voice.id), pool).reference(voice.transcript, voice.language)]
    for done, item in enumerate(items):
        job.report(Message("Preparing the recordings"), done, len(items))
        for clip in further_clips(library, voice, [item], job).values():
            references.append(CleanRecording(clip, pool).reference(item.transcript, item.language))
    return references


def _as_expected(expected: str, heard: str) -> str | None:
    """The part of `expected` that was heard, or None if something else was said."""
    said = transcripts.part_that_was_said(without_markup(expected), heard)
    said = expected if said == without_markup(expected).strip() else said
    # Laid out as a table or with wide margins, even a few words can be too long to keep.
    return heard if said and len(said) > MAX_TRANSCRIPT_CHARACTERS else said
