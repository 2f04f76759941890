"""Reads text, and speaks it."""

import dataclasses
import functools
import hashlib
import weakref
from collections.abc import Generator, Iterable, Iterator

from hwamei.documents.performances import PerformanceStore
from hwamei.errors import Message, UnknownVoiceError
from hwamei.job import Job
from hwamei.studio.enrolment.speakers import Speakers, origin_digest
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.speech.joining import joined_if_short
from hwamei.studio.speech.pronunciations import SavedPronunciations
from hwamei.studio.speech.run import SpeechRun, nothing_to_say, unsayable
from hwamei.studio.synthesis.cache import SentenceCache
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import ResolvedVoice, SpeechOptions, is_british
from hwamei.studio.synthesis.rendering import PreparedVoice
from hwamei.studio.voices import VoiceCatalogue
from hwamei.text.sentences.reader import check_tags, read_sentences
from hwamei.text.units import Sentence

_WARM_UP_TEXTS = {"en": "Hello, it is 10 already.", "zh": "你好，现在是10点。"}


class Speech:
    """Turns text into sentences and sentences into chunks of sound, for every front end."""

    def __init__(
        self,
        voices: VoiceCatalogue,
        models: Models,
        pronunciations: SavedPronunciations,
        pool: ModelPool,
        cache: SentenceCache,
        performances: PerformanceStore,
    ) -> None:
        self.cache = cache
        self._voices = voices
        self._models = models
        self._pronunciations = pronunciations
        self._performances = performances
        self._pool = pool
        self._told: weakref.WeakKeyDictionary[Job, set[Message]] = weakref.WeakKeyDictionary()
        self.speakers = Speakers(voices, pool)

    def read(
        self, text: str | Iterable[str], options: SpeechOptions, job: Job | None = None, *, start: int = 0
    ) -> Iterator[Sentence]:
        """Yields the sentences from the offset `start`. Earlier markup still applies."""
        job = job or Job()
        self._pronunciations.report_fault(job)
        voice = options.voice or self._voices.default(text if isinstance(text, str) else "")

        @functools.cache
        def speaks_british(switched_to: str | None) -> bool:
            try:
                return is_british(self._voices.find(switched_to) if switched_to else voice)
            except UnknownVoiceError:
                return False  # Only speaking needs the voice, and that reports it.

        def tell_once(notice: Message) -> None:
            """One job reads a book chapter by chapter, and a dub cue by cue."""
            if notice not in (told := self._told.setdefault(job, set())):
                told.add(notice)
                job.notify(notice)

        pronunciations = self._pronunciations.usable()
        sentences = read_sentences(
            text,
            voice.language,
            pronunciations,
            start=start,
            is_british=speaks_british,
            mood=options.mood,
            citations=options.citations,
            on_notice=tell_once,
        )
        fewest_words = options.resolved().info.fewest_words
        # Joining looks a sentence ahead, which would hold up text that is still arriving.
        return (
            joined_if_short(sentences, text, fewest_words) if isinstance(text, str) and fewest_words > 1 else sentences
        )

    def for_text(self, text: str, options: SpeechOptions) -> SpeechOptions:
        """Chooses the options' voice for a text. A bad tag or voice switch is refused now, not after an hour."""
        options = dataclasses.replace(options, voice=options.voice or self._voices.default(text, options.engine))
        for name in check_tags(text):
            self._resolved(options, name)
        return options

    def unspeakable_words(self, text: str, options: SpeechOptions) -> list[str]:
        """Lists the words that `speak` will leave out because the engine lacks their script."""
        from hwamei.text.pronounce import has_other_script  # Its tables load on first use.

        resolved = functools.cache(functools.partial(self._resolved, options))
        return [
            word.spoken
            for sentence in (self.read(text, options) if has_other_script(text) else ())
            for word in unsayable(sentence, resolved(sentence.voice).info)
        ]

    def speak(
        self, text: str | Iterable[str], options: SpeechOptions, job: Job | None = None
    ) -> Generator[Chunk, None, None]:
        """Yields the text's speech. A whole text's markup is checked at once. Closing the generator stops the work."""
        if isinstance(text, str):
            if not text.strip():
                raise nothing_to_say()
            options = self.for_text(text, options)
        run = self._run(options, job or Job())
        return run.chunks(self.read(text, options, job), must_sound=True, is_arriving=not isinstance(text, str))

    def speak_sentences(
        self, sentences: Iterable[Sentence], options: SpeechOptions, job: Job
    ) -> Generator[Chunk, None, None]:
        """Like `speak`, but silence is no error: every sentence gives at least its pause."""
        return self._run(options, job).chunks(sentences)

    def warm_up(self, options: SpeechOptions, job: Job) -> None:
        """Fetches, loads and exercises all that the voice needs, so that its next sound comes at once."""
        resolved = options.resolved()
        options = dataclasses.replace(options, voice=resolved.voice, is_cached=False)
        self._models.engine(resolved, job)  # This may run its check.
        spoken = set(resolved.info.languages) - self._models.failures(resolved).keys()
        if resolved.info.is_remote:  # The server may have only the voice's own language.
            spoken = {"zh" if resolved.voice.language == "zh" else "en"}
        text = " ".join(text for language, text in _WARM_UP_TEXTS.items() if language in spoken)
        for _ in self.speak_sentences(self.read(text, options, job), options, job):
            pass

    def _run(self, options: SpeechOptions, job: Job) -> SpeechRun:
        prepare = functools.partial(self._prepared, options=options)
        return SpeechRun(options, self._voices.find, prepare, self._performances, self._pool.scheduler, job)

    def prepare(self, resolved: ResolvedVoice, job: Job) -> None:
        """Loads the engine, and has it learn the voice if it has not."""
        self.speakers.get(self._models.engine(resolved, job), resolved.voice, job)

    def _prepared(self, resolved: ResolvedVoice, job: Job, options: SpeechOptions) -> PreparedVoice:
        loaded = self._models.engine(resolved, job)
        speaker, voice = self.speakers.get(loaded, resolved.voice, job)
        fingerprint = self._fingerprint(dataclasses.replace(resolved, voice=voice))
        cache = self.cache.of_voice(voice.id, fingerprint, options.document_id) if options.is_cached else None
        return PreparedVoice(
            loaded, speaker, resolved.options, voice.settings.pace, cache, self._models.failures(resolved)
        )

    def rate_hz(self, options: SpeechOptions, job: Job) -> int:
        """Gives the rate of the voice's chunks. This loads its engine."""
        return self._models.engine(options.resolved(), job).engine.rate_hz

    def fingerprint(self, options: SpeechOptions, switched_to: str | None = None) -> str:
        """Hashes all that shapes the sound of the options' voice, or of the one that markup switched to."""
        voice = self._fingerprint(self._resolved(options, switched_to))
        return (
            hashlib.sha256(ascii((voice, options.performances)).encode()).hexdigest() if options.performances else voice
        )

    def _fingerprint(self, resolved: ResolvedVoice) -> str:
        voice, models = resolved.voice, self._pool.stamp(resolved.info, resolved.options)
        idle = {option.name for option in resolved.info.options if not option.shapes_sound}
        stored, options = (
            {name: value for name, value in given.items() if name not in idle}
            for given in (voice.settings.options, resolved.options)
        )
        sound = (
            voice.id,
            origin_digest(voice, resolved.info.id),
            dataclasses.replace(voice.settings, options=stored),
            resolved.info.id,
            options,
            models,
        )
        return hashlib.sha256(repr(sound).encode()).hexdigest()

    def _resolved(self, options: SpeechOptions, switched_to: str | None) -> ResolvedVoice:
        return options.resolved(self._voices.find(switched_to) if switched_to else None)
