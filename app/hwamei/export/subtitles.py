"""Writes SRT and WebVTT files that show the text as it was typed, less its Markdown and markup."""

import html
import itertools
import re
from typing import TextIO

from hwamei.export.captions import captions_of
from hwamei.export.request import Finish
from hwamei.export.timeline import TimedSentence

# What players act on: ASS's override codes and escapes in either format; in SRT also tags, entities and a cue's arrow.
_ASS_CODE = re.compile(r"\{(?=\\)|\\(?=[Nnh{}])")
_SRT_CODE = re.compile(r"<(?=.*>)|&(?=#?\w+;)|--(?=>)")
_BRACED = re.compile(r"\{.*\}")
_WIDE_BRACES = str.maketrans("{}", "｛｝")
_BROKEN_UP = "\\g<0>\u200b"


class SubtitleWriter:
    def __init__(self, stream: TextIO, text: str, finish: Finish, *, is_vtt: bool) -> None:
        self._stream = stream
        self._text = text
        self._finish = finish
        self._is_vtt = is_vtt
        self._numbers = itertools.count(1)
        if is_vtt:
            stream.write("WEBVTT\n\n")

    def write(self, sentence: TimedSentence) -> None:
        width, drops_punctuation = self._finish.caption_columns, self._finish.drops_punctuation
        for caption in captions_of(sentence, self._text, width, drops_punctuation=drops_punctuation):
            times = f"{self._timestamp(caption.start_s)} --> {self._timestamp(caption.end_s)}"
            self._stream.write(f"{next(self._numbers)}\n{times}\n{self._escaped(caption.text)}\n\n")

    def finish(self) -> None:
        self._stream.flush()

    def _escaped(self, shown: str) -> str:
        """Keeps a player from taking the text for styling. Where there is no escape, a zero-width space is used."""
        if self._is_vtt:
            shown = html.escape(shown, quote=False)
        else:
            # Players that draw with libass hide whatever stands between plain braces.
            shown = _SRT_CODE.sub(_BROKEN_UP, _BRACED.sub(lambda found: found[0].translate(_WIDE_BRACES), shown))
        return _ASS_CODE.sub(_BROKEN_UP, shown)

    def _timestamp(self, time_s: float) -> str:
        seconds, milliseconds = divmod(round(time_s * 1000), 1000)
        separator = "." if self._is_vtt else ","
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{milliseconds:03}"
