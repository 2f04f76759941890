"""SRT and WebVTT files that show the text as it was typed, less its Markdown and markup."""

import html
import itertools
from typing import TextIO

from hwamei.export.captions import captions_of
from hwamei.export.timeline import TimedSentence
from hwamei.text.markup import without_markup
from hwamei.text.scripts import joined_lines


class SubtitleWriter:
    def __init__(self, stream: TextIO, text: str, columns: int, *, is_vtt: bool) -> None:
        self._stream = stream
        self._text = text
        self._columns = columns
        self._is_vtt = is_vtt
        self._numbers = itertools.count(1)
        if is_vtt:
            stream.write("WEBVTT\n\n")

    def write(self, sentence: TimedSentence) -> None:
        for caption in captions_of(sentence, self._text, self._columns):
            times = f"{self._timestamp(caption.start_s)} --> {self._timestamp(caption.end_s)}"
            self._stream.write(f"{next(self._numbers)}\n{times}\n{self._escaped(caption.text)}\n\n")

    def finish(self) -> None:
        self._stream.flush()

    def _escaped(self, shown: str) -> str:
        # SRT has no escapes, and a line with an arrow would be taken for a cue's times.
        return html.escape(shown, quote=False) if self._is_vtt else shown.replace("-->", "--\u200b>")

    def _timestamp(self, time_s: float) -> str:
        seconds, milliseconds = divmod(round(time_s * 1000), 1000)
        separator = "." if self._is_vtt else ","
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{milliseconds:03}"


def plain_text(typed: str) -> str:
    """On one line and without markup."""
    return joined_lines(without_markup(typed).splitlines())
