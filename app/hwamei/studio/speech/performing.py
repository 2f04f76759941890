"""Turns a person's recording of a text into performances, once it is sure that they said those words."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path

from hwamei.audio.clip import Clip
from hwamei.audio.contour import contour_of
from hwamei.audio.files.decode import decode
from hwamei.engines import registry
from hwamei.engines.protocol import PerformingEngine, Reference
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import ModelPool, engine_failures
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.performance import LONGEST_PERFORMANCE_S, Performance
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Sentence

_MOST_SOUNDS_PER_S = 30
_MOST_MISHEARD_SHARE = 0.5
_TWO_WORDS_SOUNDS, _USUAL_MISSING_SHARE, _MOST_MISSING_SHARE = 6, 0.04, 0.25
"""The recogniser may lose or add a word or two. More than that was left out or added by the person."""
_UNHEARD_SYMBOLS = str.maketrans("", "", "ˈˌː12345 ")


class Performing:
    """Measures how a person said a text, for any voice to say it likewise."""

    def __init__(self, speech: Speech, models: Models, pool: ModelPool) -> None:
        self._speech = speech
        self._models = models
        self._pool = pool

    def check(self, options: SpeechOptions) -> None:
        """Raises InputError if the voice's engine cannot follow a performance. It loads no model."""
        if not (info := options.resolved().info).follows_directions:
            raise _cannot_follow(info.title)

    def like(self, recording: Path, text: str | None, options: SpeechOptions, job: Job) -> tuple[str, SpeechOptions]:
        """Returns the text, or else the recording's own words, and the options that speak it as it was recorded."""
        self.check(options)
        clip = _speech_in(decode(recording, 0, LONGEST_PERFORMANCE_S + 1, job))
        is_recognised = text is None
        text = self._heard(clip, (), job) if text is None else text
        options = self._speech.for_text(text, options)
        sentences = _sayable(self._speech.read(text, options))
        if not is_recognised:
            self._check_words(clip, sentences, job)
        starts = (sentence.start for sentence in sentences)
        performances = dict(zip(starts, self._measured(clip, sentences, options, job), strict=True))
        return text, dataclasses.replace(options, performances=performances)

    def measure(
        self, recording: Clip, sentences: Iterable[Sentence], options: SpeechOptions, job: Job
    ) -> tuple[Performance, ...]:
        """Returns how the recording says each sentence. Raises InputError if it says something else, or nothing."""
        self.check(options)
        clip, sentences = _speech_in(recording), _sayable(sentences)
        self._check_words(clip, sentences, job)
        return self._measured(clip, sentences, options, job)

    def by_sentence(
        self, recording: Clip, sentences: Iterable[Sentence], heard: str, options: SpeechOptions, job: Job
    ) -> dict[int, Performance]:
        """Like `measure`, for a recording whose words were `heard` before. The keys are the sentences' offsets."""
        clip, sentences = _speech_in(recording), _sayable(sentences)
        self._check_words(clip, sentences, job, heard)
        starts = (sentence.start for sentence in sentences)
        return dict(zip(starts, self._measured(clip, sentences, options, job), strict=True))

    def _check_words(self, clip: Clip, sentences: Sequence[Sentence], job: Job, heard: str | None = None) -> None:
        heard = self._heard(clip, sentences, job) if heard is None else heard
        if not is_same_speech(" ".join(sentence.spoken for sentence in sentences), heard, sentences[0].language):
            raise InputError(
                "The recording does not match the text. Say the words as they are written. Hwamei heard: {heard}",
                heard=heard,
            )

    def _heard(self, clip: Clip, expected: Sequence[Sentence], job: Job) -> str:
        languages = {sentence.language for sentence in expected}
        if heard := self._pool.recognise(clip, job, languages.pop() if len(languages) == 1 else None).text:
            return heard
        raise InputError("No words were recognised in the recording. Speak aloud, close to the microphone.")

    def _measured(
        self, clip: Clip, sentences: Sequence[Sentence], options: SpeechOptions, job: Job
    ) -> tuple[Performance, ...]:
        from hwamei.audio.recording.assess import assess

        loaded = self._models.engine(options.resolved(), job)
        if not isinstance(loaded.engine, PerformingEngine):
            raise _cannot_follow(loaded.info.title)
        reference = Reference(clip, assess(clip).bandwidth_hz, sentences[0].language, tuple(sentences))
        with self._pool.scheduler.shared_slot(job) as sharing, engine_failures(loaded.info.title):
            sharing.report(Message("Following the performance"))
            return loaded.engine.measure_performances(reference, sharing)


def is_same_speech(expected: str, heard: str, language: str) -> bool:
    """Compares sounds, not spellings, since a recogniser mishears a word as one that sounds like it."""
    ours, theirs = ("".join(map(_sounds, read_sentences(text, language))) for text in (expected, heard))
    shorter, longer = sorted(map(len, (ours, theirs)))
    most_missing = min(1 + _MOST_MISSING_SHARE * longer, _TWO_WORDS_SOUNDS + _USUAL_MISSING_SHARE * longer)
    return longer - shorter <= most_missing and _edit_distance(ours, theirs) <= _MOST_MISHEARD_SHARE * longer


def _edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for count, symbol in enumerate(first, 1):
        above, row = row, [count]
        for index, other in enumerate(second):
            row.append(min(row[-1] + 1, above[index + 1] + 1, above[index] + (symbol != other)))
    return row[-1]


def _sounds(sentence: Sentence) -> str:
    return "".join(word.phonemes or "".join(word.pinyin) for word in sentence.words).translate(_UNHEARD_SYMBOLS)


def _sayable(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Returns those with Chinese or English words. A book is refused after its first lines."""
    found, sound_count = [], 0
    for sentence in filter(_sounds, sentences):
        found.append(sentence)
        sound_count += len(_sounds(sentence))
        if sound_count > _MOST_SOUNDS_PER_S * LONGEST_PERFORMANCE_S:
            raise InputError(
                "The text is too long to be said in {seconds} s, the longest performance. Give only what was recorded.",
                seconds=LONGEST_PERFORMANCE_S,
            )
    if not found:
        raise nothing_to_say()
    return found


def _speech_in(recording: Clip) -> Clip:
    """Returns the recording cleaned and trimmed, unless it is too long or holds no speech."""
    from hwamei.audio.recording.clean import clean

    if int(recording.duration_s) > LONGEST_PERFORMANCE_S:
        raise InputError(
            "A performance can be up to {seconds} s long, and this recording is longer. Use a shorter one.",
            seconds=LONGEST_PERFORMANCE_S,
        )
    if not contour_of(recording).speech().any():
        raise InputError("No speech was found in the recording. Check that the right microphone was on.")
    return clean(recording)


def _cannot_follow(engine: str) -> InputError:
    return InputError(
        "{engine} cannot follow a performance. Choose a voice that {default} speaks.",
        engine=engine,
        default=registry.engine_info().title,
    )
