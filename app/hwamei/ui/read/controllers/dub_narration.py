"""Speaks subtitles for listening as an export would: each cue at its time and at the speed that fits it."""

import contextlib
from collections.abc import Generator

from hwamei.documents.document import Document
from hwamei.export.cue_lines import CueLines
from hwamei.export.request import UnfittedCue
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.ui.read.controllers.narration import Extent, Narration
from hwamei.ui.read.controllers.sentences import Sentences

_LEAD_IN_S = 3.0
"""Of the silence before the first cue, at most about this much is played."""


class DubNarration(Narration):
    """Plays the part of the dub that has the sentences which the extent reaches into."""

    def __init__(self, studio: Studio, extent: Extent, options: SpeechOptions, subtitles: Document) -> None:
        super().__init__(studio.speech, extent, options)
        self._studio = studio
        self.unfitted: list[UnfittedCue] = []
        """Those met so far. The worker adds to it."""
        self._subtitles = subtitles

    def _spoken(self, job: Job) -> Generator[Chunk, None, None]:
        from hwamei.export.exporter import dub_of  # It brings in the encoders.

        extent, subtitles, start = self._extent, self._subtitles, self._extent.start
        if extent.whole_sentence:
            found = Sentences(self._speech, CueLines(subtitles).text, self._options).find(start)
            start = found.start if found else start
        has_lead_in = not (start or extent.skip_s or extent.is_selection)
        dub = dub_of(self._studio, subtitles, self._options, job)
        self.unfitted = dub.unfitted
        with contextlib.closing(dub.chunks(start)) as chunks:
            for chunk in chunks:
                if extent.is_selection and chunk.start >= len(extent.text):
                    return
                if self.origin_s is None:
                    is_lead_in = has_lead_in and chunk.end_s > subtitles.cues[0].start_s - _LEAD_IN_S
                    if not (is_lead_in if chunk.is_gap else chunk.end > start):
                        continue
                    self.origin_s = chunk.start_s + extent.skip_s
                yield chunk
