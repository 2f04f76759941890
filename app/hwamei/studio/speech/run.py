"""Speaks a text from start to end: chooses each sentence's voice and engine, and reports what cannot be said."""

import contextlib
import dataclasses
import functools
import re
import unicodedata
from collections.abc import Callable, Generator, Iterable

from hwamei.documents.performances import PerformanceStore
from hwamei.engines import registry
from hwamei.engines.protocol import LANGUAGE_OPTION, EngineInfo
from hwamei.errors import InputError, Message, ModelError
from hwamei.job import Job
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.studio.speech.performances import NamedPerformances
from hwamei.studio.speech.phrases import needs_melody, phrases
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import ResolvedVoice, SpeechOptions, can_voice, default_voice, resolve_voice
from hwamei.studio.synthesis.prefetch import Upcoming
from hwamei.studio.synthesis.rendering import PreparedVoice, Renderer, excerpt
from hwamei.text.performance import Performance
from hwamei.text.units import Direction, Sentence, Word
from hwamei.voices.voice import Voice

# Once this much is made, a listener has sound in hand and the engine may use larger blocks.
_URGENT_S = 5.0
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LANGUAGE_NAMES = {"zh": Message("Chinese"), "en": Message("English")}


class SpeechRun:
    def __init__(
        self,
        options: SpeechOptions,
        find_voice: Callable[[str], Voice],
        prepare: Callable[[ResolvedVoice, Job], PreparedVoice],
        performances: PerformanceStore,
        scheduler: Scheduler,
        job: Job,
    ) -> None:
        self._options = options
        self._find_voice = functools.cache(find_voice)
        self._prepare = prepare
        self._performances = NamedPerformances(performances)
        self._scheduler = scheduler
        self._job = job
        self._voices: dict[tuple[str, str], PreparedVoice] = {}
        self._told_of_fallback = self._told_of_melody = self._told_of_performance = False

    def chunks(
        self, sentences: Iterable[Sentence], *, must_sound: bool = False, is_arriving: bool = False
    ) -> Generator[Chunk, None, None]:
        """Yields the sentences' speech. With `must_sound`, a text of which nothing could be said is an error."""
        options, renderer = self._options, None
        upcoming, has_sounded = Upcoming(sentences), False
        with contextlib.ExitStack() as stack:
            for sentence in upcoming:
                self._job.check()
                if options.voice is None:
                    voice = default_voice(registry.engine_info(options.engine or ""), sentence.language)
                    options = dataclasses.replace(options, voice=voice)
                resolved = self._voice_for(sentence, options)
                sentence = self._speakable(sentence, resolved.info)
                if renderer is None:
                    rate_hz = self._prepared(options.resolved()).loaded.engine.rate_hz
                    renderer = Renderer(
                        self._scheduler, rate_hz, options.speed, options.seed, self._job, options.pause_scale
                    )
                    stack.callback(renderer.close)
                performance = self._performance(sentence, resolved.info)
                if sentence.words:
                    urgent = is_arriving or renderer.made_s < _URGENT_S
                    following = functools.partial(self._following, upcoming, sentence.voice, resolved)
                    for phrase in self._phrases(sentence, resolved.info):
                        yield from renderer.speech(
                            phrase, self._prepared(resolved), urgent, None if is_arriving else following, performance
                        )
                has_sounded = has_sounded or bool(sentence.words) or sentence.pause_is_timed
                if has_sounded or not must_sound:
                    yield renderer.pause(_with_pause_of(performance, sentence))
        if must_sound and renderer is None:
            raise nothing_to_say()
        if must_sound and not has_sounded:
            raise InputError("None of the text is in a script that can be spoken. Type some Chinese or English.")

    def _following(self, upcoming: Upcoming, voice: str | None, resolved: ResolvedVoice, count: int) -> list[Sentence]:
        """Lists the next sentences to prefetch: those that need no notice or other engine, which must come in order."""
        if self._told_of_fallback:
            return []
        return [
            sentence
            for sentence in upcoming.peek(count)
            if sentence.voice == voice
            and not (sentence.performance_name or sentence.start in self._options.performances)
            and any(word.kind != "mark" for word in sentence.words)
            and not (unsayable(sentence, resolved.info) or _lacking_languages(sentence, resolved))
            and not self._failed_languages(sentence, resolved)
        ]

    def _performance(self, sentence: Sentence, info: EngineInfo) -> Performance | None:
        """Returns the performance to follow. If there is one that cannot be followed, the user is told why."""
        found = self._options.performances.get(sentence.start) or self._performances.find(sentence)
        if isinstance(found, Message):
            self._job.notify(found)
        elif found and info.follows_directions:
            return found
        elif found and not self._told_of_performance:
            self._told_of_performance = True
            self._job.notify(
                Message("{engine} cannot follow a performance, so it says the words its own way.", engine=info.title)
            )
        return None

    def _phrases(self, sentence: Sentence, info: EngineInfo) -> list[Sentence]:
        if info.follows_directions:
            return [sentence]
        if needs_melody(sentence) and not self._told_of_melody:
            self._told_of_melody = True
            self._job.notify(
                Message("{engine} follows speed and volume, but not stress, pitch or mood.", engine=info.title)
            )
        return phrases(sentence) if any(word.direction != Direction() for word in sentence.words) else [sentence]

    def _voice_for(self, sentence: Sentence, options: SpeechOptions) -> ResolvedVoice:
        resolved = options.resolved(self._find_voice(sentence.voice) if sentence.voice else None)
        lacking = _lacking_languages(sentence, resolved)
        if not lacking:
            return self._fallback_if_failed(sentence, resolved)
        default = registry.engine_info()
        names = {"engine": resolved.info.title, "language": _LANGUAGE_NAMES[lacking[0]]}
        if not can_voice(default, resolved.voice):
            raise InputError(
                "{engine} cannot speak {language}, as in “{sentence}”. It speaks: {known}. "
                "Choose another voice or engine.",
                known=", ".join(resolved.info.languages),
                sentence=excerpt(sentence.text),
                **names,
            )
        notice = Message(
            "{engine} cannot speak {language}, so {default} speaks those sentences in the same voice.",
            default=default.title,
            **names,
        )
        return self._fall_back(resolved, notice)

    def _fallback_if_failed(self, sentence: Sentence, resolved: ResolvedVoice) -> ResolvedVoice:
        if not (failed := self._failed_languages(sentence, resolved)):
            return resolved
        default = registry.engine_info()
        names = {"engine": resolved.info.title, "language": _LANGUAGE_NAMES[failed[0]]}
        if resolved.info.id == default.id or not can_voice(default, resolved.voice):
            raise ModelError(
                "{engine} failed its check in {language} on this machine, so it cannot say “{sentence}” "
                "until its model is verified again. {reason}",
                sentence=excerpt(sentence.text),
                reason=self._prepared(resolved).failures[failed[0]],
                **names,
            )
        notice = Message(
            "{engine} failed its check in {language}, so {default} speaks those sentences in the same voice.",
            default=default.title,
            **names,
        )
        return self._fall_back(resolved, notice)

    def _fall_back(self, resolved: ResolvedVoice, notice: Message) -> ResolvedVoice:
        if not self._told_of_fallback:
            self._told_of_fallback = True
            self._job.notify(notice)
        return resolve_voice(resolved.voice, registry.DEFAULT_ENGINE)

    def _failed_languages(self, sentence: Sentence, resolved: ResolvedVoice) -> list[str]:
        used = {word.kind for word in sentence.words if word.kind in _LANGUAGE_NAMES}
        return sorted(used & self._prepared(resolved).failures.keys()) if used else []

    def _speakable(self, sentence: Sentence, info: EngineInfo) -> Sentence:
        """Leaves out, and reports, the words in scripts that the engine lacks."""
        skipped = unsayable(sentence, info)
        spoken = sentence.spoken
        for word in skipped:
            spoken = spoken.replace(word.spoken, " ", 1)
        if skipped:
            self._job.notify(
                Message(
                    "{engine} cannot speak the script of “{words}”, so that is left out.",
                    engine=info.title,
                    words=excerpt(" ".join(word.spoken for word in skipped)),
                )
            )
        words = tuple(word for word in sentence.words if word not in skipped)
        has_sound = any(word.kind != "mark" for word in words)
        return dataclasses.replace(sentence, spoken=spoken, words=words if has_sound else ())

    def _prepared(self, resolved: ResolvedVoice) -> PreparedVoice:
        key = (resolved.voice.id, resolved.info.id)
        if key not in self._voices:
            self._voices[key] = self._prepare(resolved, self._job)
            settings = resolved.voice.settings
            if not resolved.info.shapes_voice and (
                settings.pitch_semitones or settings.brightness or settings.likeness < 1
            ):
                self._job.notify(
                    Message(
                        "{engine} does not follow a voice's likeness, pitch or brightness.", engine=resolved.info.title
                    )
                )
        return self._voices[key]


def unsayable(sentence: Sentence, info: EngineInfo) -> list[Word]:
    return [word for word in sentence.words if not _can_say(info, word)]


def nothing_to_say() -> InputError:
    return InputError("There is nothing to say. Type some Chinese or English.")


def _with_pause_of(performance: Performance | None, sentence: Sentence) -> Sentence:
    """Gives the sentence the person's pause, unless a tag has timed it or a cue ends there."""
    if not performance or performance.pause_after_s is None or sentence.pause_is_timed or not sentence.pause_after_s:
        return sentence
    return dataclasses.replace(sentence, pause_after_s=performance.pause_after_s)


def _lacking_languages(sentence: Sentence, resolved: ResolvedVoice) -> list[str]:
    used = {word.kind for word in sentence.words if word.kind in _LANGUAGE_NAMES}
    is_japanese = resolved.options.get(LANGUAGE_OPTION) == "ja" or _KANA.search(sentence.spoken)
    if is_japanese and "ja" in resolved.info.languages:
        used.discard("zh")  # Japanese is written with Chinese characters too.
    return sorted(used - set(resolved.info.languages))


def _can_say(info: EngineInfo, word: Word) -> bool:
    letters = filter(str.isalnum, word.spoken)
    return word.kind != "foreign" or (
        bool(info.other_scripts)
        and all(unicodedata.name(letter, "").startswith(info.other_scripts) for letter in letters)
    )
