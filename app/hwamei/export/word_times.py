"""Writes and reads a JSON file with the time of every sentence and word, for captions and lip sync."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from hwamei.engines.protocol import WordTime
from hwamei.export.timeline import TimedSentence
from hwamei.text.markup import without_markup
from hwamei.text.scripts import joined_lines

FORMAT = 1


class WordTimesWriter:
    """Writes a sentence a line, so that a book's words are never all in memory."""

    def __init__(self, stream: TextIO, text: str) -> None:
        self._stream = stream
        self._text = text
        self._separator = "\n"
        stream.write(f'{{"format": {FORMAT}, "sentences": [')

    def write(self, sentence: TimedSentence) -> None:
        fields = {**self._fields(sentence), "words": [self._fields(word) for word in sentence.words]}
        self._stream.write(self._separator + json.dumps(fields, ensure_ascii=False))
        self._separator = ",\n"

    def finish(self) -> None:
        self._stream.write("\n]}\n")

    def _fields(self, span: TimedSentence | WordTime) -> dict[str, object]:
        return {
            "text": joined_lines(without_markup(self._text[span.start : span.end]).splitlines()),
            "start": span.start,
            "end": span.end,
            "start_s": round(float(span.start_s), 3),
            "end_s": round(float(span.end_s), 3),
        }


def read_word_times(path: Path, shift_s: float) -> Iterator[TimedSentence]:
    """Reads a file that the writer made, with every time `shift_s` later."""

    def span(fields: dict[str, Any]) -> tuple[int, int, float, float]:
        return fields["start"], fields["end"], fields["start_s"] + shift_s, fields["end_s"] + shift_s

    with path.open(encoding="utf-8", newline="\n") as lines:
        for fields in (json.loads(line.rstrip(",\n")) for line in lines if line.startswith('{"text"')):
            yield TimedSentence(*span(fields), tuple(WordTime(*span(word)) for word in fields["words"]))
