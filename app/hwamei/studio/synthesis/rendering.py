"""Renders one sentence through one engine: schedules its blocks, checks the sound, and fits its speed and rate."""

import contextlib
import functools
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from hwamei.audio.clip import Samples, resampled_blocks
from hwamei.audio.tempo import stretched
from hwamei.engines.protocol import Block, ConcurrentEngine, Delivery, Options, Speaker, WordTime
from hwamei.errors import Cancelled, EngineError, HwameiError, Message, ModelError, StorageError
from hwamei.job import Job
from hwamei.studio.runtime.pool import LoadedEngine, first_line
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.studio.synthesis.cache import VoiceCache
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import MAX_SEED
from hwamei.studio.synthesis.prefetch import Prefetch
from hwamei.text import pauses
from hwamei.text.performance import Performance
from hwamei.text.units import Sentence

# Speech is made near -20 dBFS, so a sample this far past full scale means that the graph has blown up.
_MAX_AMPLITUDE = 4.0
_EXCERPT_CHARACTERS = 60
_CUSHION_S = 1.0


@dataclass(frozen=True)
class PreparedVoice:
    """A voice on an engine, ready to speak."""

    loaded: LoadedEngine
    speaker: Speaker
    options: Options
    pace: float = 1.0
    cache: VoiceCache | None = None
    failures: Mapping[str, str] = field(default_factory=dict)
    """By language: why the engine failed its check in it."""


class Renderer:
    """Makes the chunks of one text, sentence after sentence, on one clock and at one rate."""

    def __init__(
        self, scheduler: Scheduler, rate_hz: int, speed: float, seed: int, job: Job, pause_scale: float = 1.0
    ) -> None:
        self._scheduler = scheduler
        self._rate_hz = rate_hz
        self._speed = speed
        self._seed = seed
        self._pause_scale = pause_scale
        self._job = job
        self._samples_made = 0
        self._ahead: dict[tuple[Sentence, int], Prefetch] = {}

    @property
    def made_s(self) -> float:
        return self._samples_made / self._rate_hz

    def close(self) -> None:
        for prefetch in self._ahead.values():
            prefetch.cancel()

    def speech(
        self,
        sentence: Sentence,
        voice: PreparedVoice,
        urgent: bool,
        following: Callable[[int], Iterable[Sentence]] | None = None,
        performance: Performance | None = None,
    ) -> Generator[Chunk, None, None]:
        """Yields a sentence's chunks. `following(n)` gives those of the next n sentences that may be prefetched."""
        delivery = self._delivery(sentence, voice, urgent, performance)
        stretch = self._speed_of(sentence, voice, performance) / delivery.speed
        words: list[WordTime] = []
        lead_s = 0.0

        def engine_samples(blocks: Iterable[Block]) -> Iterator[Samples]:
            nonlocal lead_s
            asked_at, opening_s = time.perf_counter(), 0.0
            for block in blocks:
                opening_s = opening_s or time.perf_counter() - asked_at - block.planning_s
                words.extend(word.moved(self.made_s, stretch) for word in block.words)
                block_s = len(block.samples) / voice.loaded.engine.rate_hz
                lead_s = voice.loaded.meter.lead_s(block_s, block.remaining_s, opening_s)
                yield block.samples
                # The first sentence has every core until the speaker has enough of it to bear sharing them.
                can_share = self.made_s >= _CUSHION_S or block.remaining_s == 0
                if following and can_share and isinstance(engine := voice.loaded.engine, ConcurrentEngine):
                    self._make_ahead(following(engine.sentences_ahead()), voice)

        with contextlib.closing(self._blocks(sentence, voice, delivery)) as blocks:
            sound, engine_rate_hz = engine_samples(blocks), voice.loaded.engine.rate_hz
            if stretch != 1:
                sound = stretched(sound, engine_rate_hz, stretch)
            if not voice.loaded.info.follows_directions and (volume_db := sentence.words[0].direction.volume_db):
                sound = (np.tanh(samples * 10 ** (volume_db / 20)) for samples in sound)  # Peaks bend, and never clip.
            for samples in filter(len, resampled_blocks(sound, engine_rate_hz, self._rate_hz)):
                yield self._chunk(np.clip(samples, -1, 1), sentence, tuple(words), lead_s=lead_s)
                words.clear()

    def pause(self, sentence: Sentence) -> Chunk:
        pause_s = sentence.pause_after_s
        if not sentence.pause_is_timed:
            is_inside_sentence = pause_s <= pauses.CLAUSE_S
            pause_s *= (1 if is_inside_sentence else self._pause_scale) / (self._speed * sentence.speed)
        return self._chunk(np.zeros(round(pause_s * self._rate_hz), np.float32), sentence, is_pause=True)

    def _chunk(
        self,
        samples: Samples,
        sentence: Sentence,
        words: tuple[WordTime, ...] = (),
        is_pause: bool = False,
        lead_s: float = 0.0,
    ) -> Chunk:
        chunk = Chunk(samples, self._rate_hz, self.made_s, sentence.start, sentence.end, words, is_pause, lead_s)
        self._samples_made += len(samples)
        return chunk

    def _speed_of(self, sentence: Sentence, voice: PreparedVoice, performance: Performance | None) -> float:
        """A performance has the person's pace in place of the voice's."""
        return self._speed * sentence.speed * (1 if performance else voice.pace)

    def _delivery(
        self, sentence: Sentence, voice: PreparedVoice, urgent: bool, performance: Performance | None = None
    ) -> Delivery:
        slowest, fastest = voice.loaded.info.speed_limits
        speed = min(max(self._speed_of(sentence, voice, performance), slowest), fastest)
        # An engine that samples its speech needs no more than another seed for another take.
        return Delivery(speed, (self._seed + sentence.take - 1) % (MAX_SEED + 1), voice.options, urgent, performance)

    def _make_ahead(self, sentences: Iterable[Sentence], voice: PreparedVoice) -> None:
        for sentence in sentences:
            key, delivery = (sentence, id(voice)), self._delivery(sentence, voice, urgent=False)
            if key not in self._ahead and not (voice.cache and voice.cache.has(sentence, delivery)):
                speak = functools.partial(voice.loaded.engine.speak, sentence, voice.speaker, delivery)
                self._ahead[key] = Prefetch(speak, self._scheduler, self._job)
                self._ahead[key].start()

    def _blocks(self, sentence: Sentence, voice: PreparedVoice, delivery: Delivery) -> Generator[Block, None, None]:
        if voice.cache and (cached := voice.cache.get(sentence, delivery)):
            if prefetch := self._ahead.pop((sentence, id(voice)), None):
                prefetch.cancel()
            yield cached
            return
        made = []
        with contextlib.closing(self._checked_blocks(sentence, voice, delivery)) as blocks:
            for block in blocks:
                made.append(block)
                yield block
        if voice.cache:
            voice.cache.put(sentence, delivery, made)

    def _checked_blocks(
        self, sentence: Sentence, voice: PreparedVoice, delivery: Delivery
    ) -> Generator[Block, None, None]:
        loaded = voice.loaded
        prefetch = self._ahead.pop((sentence, id(voice)), None)
        blocks = prefetch.blocks() if prefetch else None
        # Waiting for a server must not hold the others up, least of all when it is this very process.
        needs_slot = not (prefetch or loaded.info.is_remote)
        has_sound = False
        while True:
            asked_at = time.perf_counter()
            with (
                self._scheduler.slot(self._job) if needs_slot else contextlib.nullcontext(),
                _failures_in(sentence, loaded),
            ):
                blocks = blocks or loaded.engine.speak(sentence, voice.speaker, delivery, self._job)
                block = next(blocks, None)
            if block is None:
                break
            # NaN fails this comparison too.
            if not np.abs(block.samples).max(initial=0) <= _MAX_AMPLITUDE:
                raise _failure(sentence, loaded, Message("it made noise in place of speech"))
            # Planning says nothing of how the rest will go, so a first block counts only if the engine has timed that.
            if not prefetch and (has_sound or block.planning_s):
                work_s = time.perf_counter() - asked_at - block.planning_s
                loaded.meter.add(work_s, len(block.samples) / loaded.engine.rate_hz)
            has_sound = has_sound or len(block.samples) > 0
            yield block
        if not has_sound:
            raise _failure(sentence, loaded, Message("it made no sound"))


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _EXCERPT_CHARACTERS else line[:_EXCERPT_CHARACTERS] + "…"


@contextlib.contextmanager
def _failures_in(sentence: Sentence, loaded: LoadedEngine) -> Iterator[None]:
    try:
        yield
    except (Cancelled, ModelError, StorageError):
        raise  # These are not the sentence's fault, and have remedies of their own.
    except Exception as error:
        reason = error.message if isinstance(error, HwameiError) else first_line(error)
        raise _failure(sentence, loaded, reason) from error


def _failure(sentence: Sentence, loaded: LoadedEngine, reason: Message | str) -> EngineError:
    if loaded.info.is_remote:
        return EngineError(
            "The speech server failed on the sentence “{sentence}” ({reason}). Check the server and try again.",
            sentence=excerpt(sentence.text),
            reason=reason,
        )
    return EngineError(
        "{engine} failed on the sentence “{sentence}” ({reason}). Reword it, or verify the model.",
        engine=loaded.info.title,
        sentence=excerpt(sentence.text),
        reason=reason,
    )
