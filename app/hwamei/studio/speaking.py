"""A text from its first sentence to its last: which voice and engine says each, and what cannot be said."""

import contextlib
import dataclasses
import functools
import re
import unicodedata
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass

from hwamei.engines import registry
from hwamei.engines.protocol import LANGUAGE_OPTION, EngineInfo, Options
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.studio import roster
from hwamei.studio.ahead import Upcoming
from hwamei.studio.chunk import Chunk
from hwamei.studio.rendering import Part, Renderer, excerpt
from hwamei.studio.speakers import can_voice, require_voice
from hwamei.studio.turns import Turns
from hwamei.text.units import Sentence, Word
from hwamei.voices.voice import Voice

SPEED_LIMITS = (0.25, 4.0)
MAX_SEED = 2**63 - 1
# Once this much is made, a listener has sound in hand and the engine may use larger blocks.
_URGENT_S = 5.0
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LANGUAGE_NAMES = {"zh": Message("Chinese"), "en": Message("English")}


@dataclass(frozen=True)
class Casting:
    """A voice with the engine and the checked options that it is to be spoken with."""

    voice: Voice
    info: EngineInfo
    options: Options


def cast(voice: Voice | None, engine: str | None = None, options: Options | None = None) -> Casting:
    """An engine that is asked for overrides the voice's own; the voice's options belong to its own."""
    voice = voice or roster.default_voice(registry.engine_info(engine or ""), "en")
    own_engine = voice.settings.engine or registry.DEFAULT_ENGINE
    info = registry.engine_info(engine or own_engine)
    require_voice(info, voice)
    stored = voice.settings.options if info.id == own_engine else {}
    return Casting(voice, info, registry.checked_options(info, {**stored, **(options or {})}))


@dataclass(frozen=True)
class Request:
    voice: Voice | None
    """None for the built-in voice of the first sentence's language."""
    speed: float
    seed: int
    engine: str | None
    options: Options | None
    text_is_arriving: bool = False

    def __post_init__(self) -> None:
        lowest, highest = SPEED_LIMITS
        if not lowest <= self.speed <= highest:
            raise InputError("The speed must be from {lowest} to {highest}.", lowest=lowest, highest=highest)
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError("The seed must be from 0 to {highest}.", highest=MAX_SEED)
        cast(self.voice, self.engine, self.options)


class Performance:
    def __init__(
        self,
        request: Request,
        find_voice: Callable[[str], Voice],
        prepare: Callable[[Casting, Job], Part],
        turns: Turns,
        job: Job,
    ) -> None:
        self._request = request
        self._find_voice = functools.cache(find_voice)
        self._prepare = prepare
        self._turns = turns
        self._job = job
        self._parts: dict[tuple[str, str], Part] = {}
        self._told_of_fallback = False

    def chunks(self, sentences: Iterable[Sentence], must_sound: bool) -> Generator[Chunk, None, None]:
        """With `must_sound`, a text of which nothing could be said is an error."""
        request, renderer, lead = self._request, None, None
        upcoming, has_sounded = Upcoming(sentences), False
        with contextlib.ExitStack() as stack:
            for sentence in upcoming:
                self._job.check()
                info = registry.engine_info(request.engine or "")
                voice = request.voice or roster.default_voice(info, sentence.language)
                lead = lead or cast(voice, request.engine, request.options)
                casting = self._casting_for(sentence, lead)
                sentence = self._speakable(sentence, casting.info)
                if renderer is None:
                    rate_hz = self._part(lead).loaded.engine.rate_hz
                    renderer = Renderer(self._turns, rate_hz, request.speed, request.seed, self._job)
                    stack.callback(renderer.close)
                if sentence.words:
                    urgent = request.text_is_arriving or renderer.made_s < _URGENT_S
                    following = functools.partial(self._following, upcoming, sentence.voice, casting)
                    yield from renderer.speech(sentence, self._part(casting), urgent, following)
                has_sounded = has_sounded or bool(sentence.words) or sentence.pause_is_timed
                if has_sounded or not must_sound:
                    yield renderer.pause(sentence)
        if must_sound and renderer is None:
            raise nothing_to_say()
        if must_sound and not has_sounded:
            raise InputError("None of the text is in a script that can be spoken. Type some Chinese or English.")

    def _following(self, upcoming: Upcoming, voice: str | None, casting: Casting, count: int) -> list[Sentence]:
        """Only those that need no notice and no other engine, so that nothing is told or loaded out of turn."""
        if self._request.text_is_arriving or self._told_of_fallback:
            return []
        return [
            sentence
            for sentence in upcoming.peek(count)
            if sentence.voice == voice
            and any(word.kind != "mark" for word in sentence.words)
            and not (unsayable(sentence, casting.info) or _lacking_languages(sentence, casting))
        ]

    def _casting_for(self, sentence: Sentence, lead: Casting) -> Casting:
        casting = lead
        if sentence.voice:
            asked = self._request.engine
            casting = cast(self._find_voice(sentence.voice), asked)
            if casting.info.id == lead.info.id:
                casting = cast(casting.voice, asked, self._request.options)
        lacking = _lacking_languages(sentence, casting)
        if not lacking:
            return casting
        default = registry.engine_info()
        names = {"engine": casting.info.title, "language": _LANGUAGE_NAMES[lacking[0]]}
        if not can_voice(default, casting.voice):
            raise InputError(
                "{engine} cannot speak {language}, as in “{sentence}”. It speaks: {known}. "
                "Choose another voice or engine.",
                known=", ".join(casting.info.languages),
                sentence=excerpt(sentence.text),
                **names,
            )
        if not self._told_of_fallback:
            self._told_of_fallback = True
            self._job.notify(
                Message(
                    "{engine} cannot speak {language}, so {default} speaks those sentences in the same voice.",
                    default=default.title,
                    **names,
                )
            )
        return cast(casting.voice, default.id)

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

    def _part(self, casting: Casting) -> Part:
        key = (casting.voice.id, casting.info.id)
        if key not in self._parts:
            self._parts[key] = self._prepare(casting, self._job)
            settings = casting.voice.settings
            if not casting.info.shapes_voice and (
                settings.pitch_semitones or settings.brightness or settings.likeness < 1
            ):
                self._job.notify(
                    Message(
                        "{engine} does not follow a voice's likeness, pitch or brightness.", engine=casting.info.title
                    )
                )
        return self._parts[key]


def unsayable(sentence: Sentence, info: EngineInfo) -> list[Word]:
    return [word for word in sentence.words if not _can_say(info, word)]


def nothing_to_say() -> InputError:
    return InputError("There is nothing to say. Type some Chinese or English.")


def _lacking_languages(sentence: Sentence, casting: Casting) -> list[str]:
    used = {word.kind for word in sentence.words if word.kind in _LANGUAGE_NAMES}
    is_japanese = casting.options.get(LANGUAGE_OPTION) == "ja" or _KANA.search(sentence.spoken)
    if is_japanese and "ja" in casting.info.languages:
        used.discard("zh")  # Japanese is written with Chinese characters too.
    return sorted(used - set(casting.info.languages))


def _can_say(info: EngineInfo, word: Word) -> bool:
    letters = filter(str.isalnum, word.spoken)
    return word.kind != "foreign" or (
        bool(info.other_scripts)
        and all(unicodedata.name(letter, "").startswith(info.other_scripts) for letter in letters)
    )
