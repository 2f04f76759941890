"""The sound of lines and phrases, made before it is wanted."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject

from hwamei.errors import HwameiError, Message
from hwamei.job import Job, Priority
from hwamei.studio.core import Studio
from hwamei.studio.speech.chunk import Chunk
from hwamei.studio.speech.options import SpeechOptions
from hwamei.ui.logic.preferences import Preferences
from hwamei.ui.logic.talking.voice import TalkVoice
from hwamei.ui.logic.tasks import Tasks

_POLL_S = 0.003
_MOST_KEPT_S = 600.0
"""About 60 MB. Phrases beyond it are made when they are asked for."""


@dataclass(eq=False)
class Line:
    """One thread adds the chunks while another plays them. They are kept, so that it can be said again."""

    text: str
    chunks: list[Chunk] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    is_whole: bool = False
    failure: Exception | None = None

    def heard(self, job: Job) -> Iterator[Chunk]:
        count = 0
        while not self.is_whole or count < len(self.chunks):
            if count < len(self.chunks):
                yield self.chunks[count]
                count += 1
            else:
                job.sleep(_POLL_S)
        if self.failure:
            raise self.failure


class Sounds(QObject):
    def __init__(self, studio: Studio, tasks: Tasks, preferences: Preferences, voice: TalkVoice) -> None:
        super().__init__(tasks)
        self.phrases: dict[str, Line] = {}
        """Those that are ready, by their text."""
        self._studio = studio
        self._tasks = tasks
        self._preferences = preferences
        self._voice = voice
        self._waiting: list[Line] = []
        self._making: Job | None = None
        self._wanted: Sequence[str] = ()
        self._preparing: Job | None = None
        self._made_with: object = None
        for signal in (voice.changed, preferences.changed):
            signal.connect(self._carry_on)

    def line(self, text: str) -> Line:
        """Returns at once. Lines are made in order, as soon as there is a voice."""
        self._forget_stale_phrases()
        if not (line := self.phrases.get(text)) or line.failure:
            self._waiting.append(line := Line(text))
        self._carry_on()
        return line

    def keep_ready(self, phrases: Sequence[str]) -> None:
        self._wanted = phrases
        self.phrases = {text: line for text, line in self.phrases.items() if text in phrases}
        self._carry_on()

    def drop_lines(self) -> None:
        self._waiting.clear()
        if self._making:
            self._making.cancel()

    def _carry_on(self) -> None:
        self._forget_stale_phrases()
        if not self._voice.is_ready or self._making:
            return
        if self._waiting:
            work = partial(self._make, self._waiting.pop(0), self._choices(), is_typed=True)
            self._making = self._tasks.start(work, on_end=self._on_line_ended)
        elif not self._preparing and (text := self._next_phrase()):
            work = partial(self._make, Line(text), self._choices(), is_typed=False)
            self._preparing = self._tasks.start(work, self._keep, on_end=self._on_phrase_ended)

    def _choices(self) -> "partial[SpeechOptions]":
        """Made on the worker, where a refusal becomes the line's failure."""
        settings = self._preferences.values
        return partial(SpeechOptions, self._voice.current, settings.talk_speed, settings.seed)

    def _next_phrase(self) -> str | None:
        kept_s = sum(line.chunks[-1].end_s for line in self.phrases.values() if line.chunks)
        return next((text for text in self._wanted if text not in self.phrases and kept_s < _MOST_KEPT_S), None)

    def _forget_stale_phrases(self) -> None:
        readings_path = self._studio.pronunciations.path
        readings_ns = os.path.exists(readings_path) and readings_path.stat().st_mtime_ns  # noqa: PTH110
        if (made_with := (self._choices().args, readings_ns)) != self._made_with:
            self._made_with, self.phrases = made_with, {}
            if self._preparing:
                self._preparing.cancel()

    def _make(self, line: Line, choices: "partial[SpeechOptions]", task_job: Job, *, is_typed: bool) -> Line:
        # Notices are kept with the line, so that they are shown when it is said and not when it is made.
        job = task_job.child(priority=Priority.URGENT if is_typed else None, on_notice=line.notices.append)
        try:
            # What someone says in a conversation must not stay on the disk as sound.
            chunks = self._studio.speech.speak(line.text, choices(), job, is_cached=not is_typed)
            with contextlib.closing(chunks):
                for chunk in chunks:
                    line.chunks.append(chunk)
        except Exception as error:
            task_job.check()
            line.failure = error.with_traceback(None) if isinstance(error, HwameiError) else error
        line.is_whole = True
        return line

    def _keep(self, line: Line) -> None:
        if line.text in self._wanted:
            self.phrases[line.text] = line

    def _on_line_ended(self) -> None:
        self._making = None
        self._carry_on()

    def _on_phrase_ended(self) -> None:
        self._preparing = None
        self._carry_on()
