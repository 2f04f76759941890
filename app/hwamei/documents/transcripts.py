"""Lays out the words of a recording as a document with a cue for each sentence."""

import itertools
import re
from collections.abc import Iterator, Sequence

from hwamei.documents.document import Cue, Document, Recording
from hwamei.text.units import TimedWord

_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|vs))(?<!\bMrs)[.]\W*\Z|[!?。！？]\W*\Z")
_SENTENCE_PAUSE_S = 1.0
_LONGEST_CUE_S = 14.0
_COMMA_WORTH_S = 0.3


def transcript_document(recording: Recording) -> Document:
    paragraphs: list[str] = []
    cues, position = [], 0
    for number, words in enumerate(_sentences(recording.words), 1):
        paragraphs.append(text_of(words))
        cues.append(Cue(number, words[0].start_s, words[-1].end_s, position, position + len(paragraphs[-1])))
        position = cues[-1].end + len("\n\n")
    return Document("\n\n".join(paragraphs), cues=tuple(cues), recording=recording)


def text_of(words: Sequence[TimedWord]) -> str:
    return "".join(word.text for word in words).strip()


def _sentences(words: Sequence[TimedWord]) -> Iterator[Sequence[TimedWord]]:
    ends = [
        index
        for index, (word, following) in enumerate(itertools.pairwise(words), 1)
        if _FULL_STOP.search(word.text) or following.start_s - word.end_s >= _SENTENCE_PAUSE_S
    ]
    for start, end in itertools.pairwise([0, *ends, len(words)] if words else []):
        yield from _short_enough(words[start:end])


def _short_enough(words: Sequence[TimedWord]) -> Iterator[Sequence[TimedWord]]:
    """Splits a long sentence at the clearest break in its middle half."""
    parts = [words]
    while parts:
        part = parts.pop()
        if len(part) < 4 or part[-1].end_s - part[0].start_s <= _LONGEST_CUE_S:
            yield part
            continue
        breaks_s = {
            index: part[index].start_s
            - part[index - 1].end_s
            + _COMMA_WORTH_S * (not part[index - 1].text[-1].isalnum())
            for index in range(len(part) // 4, 3 * len(part) // 4 + 1)
        }
        cut = max(breaks_s, key=breaks_s.__getitem__)
        parts += [part[cut:], part[:cut]]
