"""Says all of a recording in another voice, with the speaker's own timing and melody."""

import contextlib
import dataclasses
from collections.abc import Generator, Iterator

from hwamei.audio.channels import to_mono
from hwamei.audio.clip import Clip
from hwamei.audio.files.tape import Tape, open_tape
from hwamei.documents.changes import with_cues
from hwamei.documents.document import Document
from hwamei.documents.recordings import located
from hwamei.documents.transcripts import text_of
from hwamei.errors import InputError, Message
from hwamei.export.cue_lines import CueLines, Line
from hwamei.export.dubbing import Dub
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.performance import LONGEST_PERFORMANCE_S, Performance

_MARGIN_S = 0.12
"""Of the recording around a cue, so much is sure to hold none of its neighbours' words."""
_LEAD_S, _SLACK_S = 0.05, 0.3
"""A performance sounds for a moment before its first word and after its last."""


class Revoicing(Dub):
    """Dubs a recording's transcript. A cue that says about what the speaker said is their performance of it."""

    def __init__(self, studio: Studio, document: Document, options: SpeechOptions, job: Job) -> None:
        assert document.recording
        self._recording, document = located(document.recording), with_cues(document)
        options = dataclasses.replace(studio.speech.for_text(document.text, options), speed=1.0)
        studio.performing.check(options)
        super().__init__(studio.speech, document, options, job)
        self._lines = CueLines(document, joins=False)
        self._performing = studio.performing
        self._files = contextlib.ExitStack()
        self._tape: Tape | None = None
        self._plain_count = 0

    def chunks(self, start: int = 0) -> Generator[Chunk, None, None]:
        with self._files:
            yield from super().chunks(start)
        if self._plain_count:
            self._job.notify(
                Message(
                    "Cues that are said in the voice's own way, since they do not match the recording: {count}.",
                    count=self._plain_count,
                )
            )

    def _spoken(self, line: Line) -> Iterator[Chunk]:
        try:
            performances = self._performances(line)
            line = dataclasses.replace(line, start_s=max(line.start_s - _LEAD_S, 0), end_s=line.end_s + _SLACK_S)
        except InputError:
            performances = {}
            self._plain_count += 1
        self._options = dataclasses.replace(self._options, performances=performances)
        yield from super()._spoken(line)

    def _performances(self, line: Line) -> dict[int, Performance]:
        start_s, end_s = line.start_s - _MARGIN_S, min(line.end_s, line.start_s + LONGEST_PERFORMANCE_S + 1) + _MARGIN_S
        tape = self._tape = self._tape or self._files.enter_context(open_tape(self._recording.path, self._job, start_s))
        tape.wind(round(start_s * tape.rate_hz))
        clip = Clip(to_mono(tape.peek(round(end_s * tape.rate_hz)), tape.rate_hz), tape.rate_hz)
        words = self._recording.words
        heard = text_of([word for word in words if line.start_s <= (word.start_s + word.end_s) / 2 <= line.end_s])
        return self._performing.by_sentence(clip, line.sentences, heard, self._options, self._job.child(reports=False))
