"""Makes the sound of Talk's lines and phrases."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from hwamei.errors import HwameiError, Message
from hwamei.job import Job, Priority
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.text.capitals import with_capitals_directed
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.talk.controllers.phrases import Phrase
from hwamei.ui.talk.controllers.recordings import Recordings
from hwamei.ui.talk.controllers.voice import TalkVoice

_Speak = Callable[[str, Job], Iterator[Chunk]]

_MOST_KEPT_S = 600.0
"""About 60 MB. Phrases beyond it are made when they are asked for."""
_MOST_RECORDED_KEPT_S = 150.0


@dataclass(eq=False)
class TalkLine:
    """A line and its sound, which one thread makes while another plays it. It can be played again."""

    text: str
    recording: str = ""
    """The name of the user's own recording, if that is played in place of speech."""
    made: list[Chunk] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    """Shown when the line is said, and not when it is made."""
    is_whole: bool = False
    failure: Exception | None = None
    _grown: threading.Condition = field(default_factory=threading.Condition)

    def make(self, speak: _Speak, priority: Priority, job: Job) -> None:
        try:
            for chunk in speak(self.text, job.child(priority=priority, on_notice=self.notices.append)):
                with self._grown:
                    self.made.append(chunk)
                    self._grown.notify_all()
        except Exception as error:
            job.check()
            self.failure = error.with_traceback(None) if isinstance(error, HwameiError) else error
        with self._grown:
            self.is_whole = True
            self._grown.notify_all()

    def rate_hz(self, job: Job) -> int:
        return next(self.chunks(job)).rate_hz

    def chunks(self, job: Job) -> Generator[Chunk, None, None]:
        count = 0
        while not self.is_whole or count < len(self.made):
            job.wait(self._grown, lambda: self.is_whole or count < len(self.made))  # noqa: B023
            yield from (new := self.made[count:])
            count += len(new)
        if self.failure:
            raise self.failure


class LineSounds(Controller):
    """Makes typed lines at urgent priority, and keeps the saved phrases ready."""

    def __init__(self, services: Services, voice: TalkVoice, recordings: Recordings) -> None:
        super().__init__(services)
        self._voice = voice
        self._recordings = recordings
        self._recorded: dict[str, list[Chunk]] = {}
        self._reading = Job()
        self._phrases: Sequence[str] = ()
        self._ready: dict[str, TalkLine] = {}
        self._preparing = Job()
        self._writing = threading.Lock()
        """Held while a phrase is made, so that one which is removed meanwhile is erased only afterwards."""
        self._prepared_for: tuple[object, ...] = ()
        for signal in (voice.changed, services.preferences.changed):
            signal.connect(self._prepare_phrases)

    def line(self, text: str, recording: str = "") -> TalkLine:
        """Returns the ready phrase with that text or recording, or else a line that has yet to be made."""
        if recording:
            made = self._recorded.get(recording, [])
            return TalkLine(text, recording, made, is_whole=bool(made))
        self._prepare_phrases()
        return line if (line := self._ready.get(text)) and not line.failure else TalkLine(text)

    def make(self, line: TalkLine, on_made: Callable[[None], object]) -> Job:
        # What someone says in a conversation must not stay on the disk as sound.
        speak = partial(self._recorded_sound, line.recording) if line.recording else self._speaking(is_kept=False)
        return self.services.tasks.start(partial(line.make, speak, Priority.URGENT), on_made)

    def keep_ready(self, phrases: Sequence[Phrase]) -> None:
        """Makes these phrases ahead of time, and erases the cached sound of those that are no longer among them."""
        self._reading.cancel()
        self._recorded = {}
        if names := [phrase.recording for phrase in phrases if phrase.recording]:
            self._reading = self.services.tasks.start(partial(self._read_recordings, names, self._recorded))
        texts = [phrase.text for phrase in phrases if not phrase.recording]
        removed, self._phrases = set(self._phrases) - set(texts), texts
        self._prepare_phrases()
        if removed:
            self.services.tasks.start(lambda _: self._erase(removed))

    def _recorded_sound(self, name: str, *_: object) -> Iterator[Chunk]:
        clip = self._recordings.clip(name)
        yield Chunk(clip.samples, clip.rate_hz, 0, 0, 0)

    def _read_recordings(self, names: Sequence[str], recorded: dict[str, list[Chunk]], job: Job) -> None:
        """Reads recordings ahead. One that cannot be read is reported when it is asked for."""
        for name in names:
            job.check()
            if sum(chunks[0].duration_s for chunks in recorded.values()) < _MOST_RECORDED_KEPT_S:
                with contextlib.suppress(HwameiError):
                    recorded[name] = list(self._recorded_sound(name))

    def _erase(self, texts: set[str]) -> None:
        with self._writing:
            for text in texts:
                self.services.studio.speech.cache.forget_document(_cache_id(text))

    def _speaking(self, *, is_kept: bool) -> _Speak:
        """Binds the present choices, which are checked on the worker, where a refusal becomes the line's failure."""
        speech, speed = self.services.studio.speech, self.services.preferences.values.talk_speed
        options = partial(self.services.speech_options, self._voice.current, speed=speed)
        return lambda text, job: speech.speak(
            with_capitals_directed(text), options(_cache_id(text) if is_kept else None), job
        )

    def _prepare_phrases(self) -> None:
        settings, readings_path = self.services.preferences.values, self.services.studio.pronunciations.path
        readings_ns = os.path.exists(readings_path) and readings_path.stat().st_mtime_ns  # noqa: PTH110
        sound = (self._voice.current, settings.talk_speed, settings.seed, readings_ns)
        before, self._prepared_for = self._prepared_for, (sound, self._phrases, self._voice.is_ready)
        if before != self._prepared_for:
            self._preparing.cancel()
            self._ready = {
                text: self._ready[text] for text in self._phrases if text in self._ready and before[0] == sound
            }
            if self._phrases and self._voice.is_ready:
                work = partial(self._make_phrases, self._phrases, self._ready, self._speaking(is_kept=True))
                self._preparing = self.services.tasks.start(work)

    def _make_phrases(self, texts: Sequence[str], ready: dict[str, TalkLine], speak: _Speak, job: Job) -> None:
        for text in texts:
            if text not in ready and sum(line.made[-1].end_s for line in ready.values() if line.made) < _MOST_KEPT_S:
                with self._writing:
                    job.check()
                    (line := TalkLine(text)).make(speak, Priority.NORMAL, job)
                ready[text] = line


def _cache_id(phrase: str) -> str:
    """Returns the name under which a phrase's sound is cached, as a document's is under its id."""
    return f"phrase-{hashlib.sha256(phrase.encode()).hexdigest()}"
