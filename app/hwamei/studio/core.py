"""Studio: clone a recording into a voice, and speak text in it."""

import dataclasses
import functools
import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path

from hwamei import paths
from hwamei.audio.clip import Clip
from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo, HasteningEngine, Options
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.models.catalogue import Model
from hwamei.models.store import ModelStore
from hwamei.settings import SettingsFile
from hwamei.studio import roster
from hwamei.studio.acceptance import Acceptance, Verdict
from hwamei.studio.chunk import Chunk
from hwamei.studio.joining import joined_if_short
from hwamei.studio.pool import RECOGNISER_MODEL, ModelPool
from hwamei.studio.references import MAX_GIVEN_CHARACTERS, Take
from hwamei.studio.rendering import Part
from hwamei.studio.saved_pronunciations import SavedPronunciations
from hwamei.studio.speakers import Speakers, cache_stamp
from hwamei.studio.speaking import Casting, Performance, Request, cast, nothing_to_say, unsayable
from hwamei.studio.transcripts import language_of
from hwamei.text.markup import without_markup
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.reader import check_tags, read_sentences
from hwamei.text.units import Sentence
from hwamei.voices import metadata
from hwamei.voices.cache import to_npz
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.recording import from_flac, to_flac
from hwamei.voices.voice import Voice, VoiceSettings

_LANGUAGE_SAMPLE_CHARACTERS = 2_000
_WARM_UP_TEXTS = {"en": "Hello, it is 10 already.", "zh": "你好，现在是10点。"}


class Studio:
    """Cheap to make: models load on first use, and missing ones are downloaded then.

    Any method may be called from any thread. Callers take turns at the models, block by block.
    """

    def __init__(self, home: Path | None = None) -> None:
        self.home = home or paths.home_folder()
        self.settings = SettingsFile(self.home)
        self.library = VoiceLibrary(self.home / "voices")
        self.pronunciations_path = self.home / "pronunciations.csv"
        self._pronunciations = SavedPronunciations(self.pronunciations_path)
        self._pool = ModelPool(self.settings)
        self._acceptance = Acceptance(self._pool)
        self._speakers = Speakers(self.library, self._pool)

    # Voices

    def voices(self) -> list[Voice]:
        """The user's own, then the default engine's, then those of other engines that are installed."""
        infos = registry.engine_infos().values()
        offered = [info for info in infos if info.id == registry.DEFAULT_ENGINE or not self._missing(info, {})]
        return [*self.library.scan().voices, *(voice for info in offered for voice in roster.builtin_voices(info))]

    def find_voice(self, name_or_id: str) -> Voice:
        return roster.find_voice(self.library, name_or_id)

    def default_voice(self, text: str = "", engine: str | None = None) -> Voice:
        """The built-in voice for the language of `text`."""
        language = language_of(without_markup(text[:_LANGUAGE_SAMPLE_CHARACTERS]))
        return roster.default_voice(registry.engine_info(engine or ""), language)

    def clone(
        self,
        source: Path | Clip,
        name: str,
        *,
        transcript: str | None = None,
        script: str | None = None,
        span_s: tuple[float, float] | None = None,
        engine: str | None = None,
        fetch_recogniser: bool = True,
        job: Job | None = None,
    ) -> Voice:
        """The caller has the speaker's consent. Advice on the recording arrives as notices.

        `transcript` is what was said and `script` what was meant to be read. Either is checked against the recording
        if the recogniser is installed. A transcript causes its download only if it covers more than the stretch used.
        """
        from hwamei.audio.reference import take_stretch  # Brings in the decoders, which speaking never needs.

        job = job or Job()
        expected = metadata.checked_transcript(transcript or script or "", MAX_GIVEN_CHARACTERS)
        settings = VoiceSettings(engine=engine or "")
        voice = Voice("", self.library.free_name(name), "recorded", "en", consent=True, settings=settings)
        casting = cast(voice)
        flac = to_flac(take_stretch(source, span_s, job))
        # The voice is made from what is stored, so that a rebuilt cache gives the same voice.
        take = Take(from_flac(flac), self._pool)
        for advice in take.assessment.advice:
            job.notify(advice)
        loaded = self._acceptance.accepted_engine(casting.info, casting.options, job)
        needs_recogniser = not transcript or not take.could_hold(expected)
        words = take.find_words(expected, fetch_recogniser and needs_recogniser, job)
        language = language_of(words or expected) if words or expected else self._likely_language(voice.name)
        voice = dataclasses.replace(voice, transcript=words, language=language)
        enrolment = take.enrol(loaded, words, voice.language, job)
        job.check()
        return self.library.add(voice, flac, {casting.info.id: to_npz(enrolment, cache_stamp(loaded, voice))})

    def _likely_language(self, name: str) -> str:
        """For a recording whose words are not known. A Chinese name or window is the only sign of Chinese."""
        return "zh" if self.settings.load().interface_language.startswith("zh") else language_of(name)

    def design(self, name: str, settings: VoiceSettings, language: str) -> Voice:
        if not metadata.checked_settings(settings).blend:
            raise InputError("A designed voice needs at least one built-in voice in its blend.")
        return self.library.add(cast(Voice("", name, "designed", language, consent=True, settings=settings)).voice)

    def set_transcript(self, voice: Voice, transcript: str, job: Job | None = None, *, learn: bool = True) -> Voice:
        """The voice is learnt from these words, now or when it next speaks. If it fails now, nothing changes."""
        if voice.kind != "recorded":
            raise InputError("“{name}” has no recording, so it has no transcript.", name=voice.name)
        transcript = metadata.checked_transcript(transcript)
        language = language_of(transcript) if transcript else voice.language
        if learn:
            self._prepare(cast(dataclasses.replace(voice, transcript=transcript, language=language)), job or Job())
        return self.library.set_transcript(voice.id, transcript, language)

    def set_voice_settings(self, voice: Voice, settings: VoiceSettings) -> Voice:
        """Refuses an engine or options with which the voice could not speak."""
        if voice.kind == "builtin":
            raise InputError("“{name}” is built in and cannot be changed. Design a voice from it.", name=voice.name)
        cast(dataclasses.replace(voice, settings=settings))
        return self.library.set_settings(voice.id, settings)

    # Speaking

    def read(
        self,
        text: str | Iterable[str],
        voice: Voice | None = None,
        *,
        start: int = 0,
        engine: str | None = None,
        job: Job | None = None,
    ) -> Iterator[Sentence]:
        self._pronunciations.report_fault(job or Job())
        voice = voice or self.default_voice(text if isinstance(text, str) else "")
        sentences = read_sentences(text, voice.language, self._pronunciations.usable(), start=start)
        fewest_words = registry.engine_info(engine or voice.settings.engine).fewest_words
        # Joining looks a sentence ahead, which would hold up text that is still arriving.
        return (
            joined_if_short(sentences, text, fewest_words) if isinstance(text, str) and fewest_words > 1 else sentences
        )

    def check_markup(self, text: str, engine: str | None = None) -> None:
        """Finds a bad tag, or a voice that is unknown or that `engine` lacks, now and not after an hour of speech."""
        for name in check_tags(text):
            cast(self.find_voice(name), engine)

    def unspeakable_words(self, text: str, voice: Voice) -> list[str]:
        """What `speak` will leave out for its script. Text in Latin and Chinese alone is not even read."""
        from hwamei.text.pronounce import has_other_script  # Its tables load on first use.

        voices = functools.cache(self.find_voice)
        return [
            word.spoken
            for sentence in (self.read(text, voice) if has_other_script(text) else ())
            for word in unsayable(sentence, cast(voices(sentence.voice) if sentence.voice else voice).info)
        ]

    def speak(
        self,
        text: str | Iterable[str],
        voice: Voice | None = None,
        *,
        speed: float = 1.0,
        seed: int = 0,
        engine: str | None = None,
        options: Options | None = None,
        job: Job | None = None,
    ) -> Generator[Chunk, None, None]:
        """The arguments and a whole text's markup are checked at once. Closing the generator stops the work."""
        if isinstance(text, str):
            if not text.strip():
                raise nothing_to_say()
            self.check_markup(text, engine)
            voice = voice or self.default_voice(text, engine)
        request = Request(voice, speed, seed, engine, options, text_is_arriving=not isinstance(text, str))
        return self._performance(request, job).chunks(self.read(text, voice, engine=engine), must_sound=True)

    def speak_sentences(
        self,
        sentences: Iterable[Sentence],
        voice: Voice | None = None,
        *,
        speed: float = 1.0,
        seed: int = 0,
        engine: str | None = None,
        options: Options | None = None,
        job: Job | None = None,
    ) -> Generator[Chunk, None, None]:
        """Like `speak`, but silence is no error: every sentence gives at least its pause."""
        return self._performance(Request(voice, speed, seed, engine, options), job).chunks(sentences, must_sound=False)

    def warm_up(
        self,
        voice: Voice | None = None,
        *,
        engine: str | None = None,
        options: Options | None = None,
        job: Job | None = None,
    ) -> None:
        """Fetches, loads and exercises all that the voice needs, so that its next sound comes at once."""
        casting = cast(voice, engine, options)
        text = " ".join(text for language, text in _WARM_UP_TEXTS.items() if language in casting.info.languages)
        for _ in self.speak(text, casting.voice, engine=engine, options=options, job=job):
            pass

    def rate_hz(
        self,
        voice: Voice | None = None,
        engine: str | None = None,
        options: Options | None = None,
        job: Job | None = None,
    ) -> int:
        """The rate of the voice's chunks. This loads its engine."""
        casting = cast(voice, engine, options)
        return self._acceptance.accepted_engine(casting.info, casting.options, job or Job()).engine.rate_hz

    def quicker_options(
        self, voice: Voice | None, engine: str | None = None, options: Options | None = None
    ) -> Options:
        """What to offer for a long export. Only an engine that is loaded has any."""
        casting = cast(voice, engine, options)
        ready = self._pool.ready_engine(casting.info.id)
        return ready.quicker_options(casting.options) if isinstance(ready, HasteningEngine) else {}

    def fingerprint(self, voice: Voice, engine: str | None = None, options: Options | None = None) -> str:
        """Changes with whatever changes the voice's sound, and not with its name."""
        casting = cast(voice, engine, options)
        models = self._pool.stamp(casting.info, casting.options)
        sound = (voice.id, voice.language, voice.transcript, voice.settings, casting.info.id, casting.options, models)
        return hashlib.sha256(repr(sound).encode()).hexdigest()

    def pronunciations(self) -> Pronunciations:
        """The whole list, for showing or changing. Raises InputError if any of it cannot be read."""
        return self._pronunciations.whole()

    def change_pronunciations(self, change: Callable[[Pronunciations], Pronunciations]) -> Pronunciations:
        """Changes the list as it is on disk now, so that processes do not undo each other's changes."""
        return self._pronunciations.change(change)

    # Models

    @property
    def store(self) -> ModelStore:
        return self._pool.store

    def missing_models(
        self, voice: Voice | None = None, engine: str | None = None, options: Options | None = None
    ) -> list[Model]:
        """What speaking would download. With no voice: what the engine needs."""
        if voice is None:
            return self._missing(registry.engine_info(engine or ""), options or {})
        casting = cast(voice, engine, options)
        return self._missing(casting.info, casting.options)

    def missing_recogniser(self) -> Model | None:
        """What a clone without a transcript would download."""
        return None if self.store.is_installed(RECOGNISER_MODEL) else self.store.model(RECOGNISER_MODEL)

    def verdict(self, engine: str, options: Options | None = None) -> Verdict | None:
        """The result of the engine's last check on this machine, with its speed."""
        info = registry.engine_info(engine)
        return self._acceptance.verdict(info, registry.checked_options(info, options or {}))

    def install_model(self, model_id: str, job: Job | None = None, source: Path | None = None) -> None:
        self.store.install(model_id, job or Job(), source)

    def verify_model(self, model_id: str, job: Job | None = None) -> Verdict | None:
        """Checks the hashes and then, if all of its engine's models are there, that the engine speaks."""
        job, model = job or Job(), self.store.model(model_id)
        self.store.verify(model.id, job)
        if not model.engine:
            return None
        info = registry.engine_info(model.engine)
        options = registry.options_for_model(info, model.id)
        if not all(map(self.store.is_installed, registry.model_ids(info, options))):
            return None
        self._pool.unload(info.id)
        return self._acceptance.check(info, options, job)

    def remove_model(self, model_id: str) -> None:
        model = self.store.model(model_id)
        self._pool.unload(model.engine)
        self.store.remove(model.id)
        self._acceptance.forget(model.engine)

    def _missing(self, info: EngineInfo, options: Options) -> list[Model]:
        options = registry.checked_options(info, options)
        needed = list(registry.model_ids(info, options))
        is_unchecked = not info.run_on_real_weights and self._acceptance.verdict(info, options) is None
        if is_unchecked or info.needs_transcript:
            needed.append(RECOGNISER_MODEL)
        if is_unchecked and not info.presets:
            needed += registry.engine_info().models
        store = self.store
        return [store.model(model_id) for model_id in needed if not store.is_installed(model_id)]

    def _performance(self, request: Request, job: Job | None) -> Performance:
        job = job or Job()
        self._pronunciations.report_fault(job)
        return Performance(request, self.find_voice, self._prepare, self._pool.turns, job)

    def _prepare(self, casting: Casting, job: Job) -> Part:
        loaded = self._acceptance.accepted_engine(casting.info, casting.options, job)
        speaker = self._speakers.get(loaded, casting.voice, job)
        return Part(loaded, speaker, casting.options, casting.voice.settings.pace)
