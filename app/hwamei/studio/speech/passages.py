"""Reads and speaks some stretches of a text, under the markup of the whole."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from hwamei.documents.positions import Span
from hwamei.job import Job
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.units import Sentence


def read_passages(
    speech: Speech, text: str, passages: Iterable[Span], options: SpeechOptions, job: Job | None = None
) -> Iterator[Sentence]:
    for start, end in passages:
        yield from speech.read(text[:end], options, job, start=start)


def speak_passages(
    speech: Speech, text: str, passages: Sequence[Span], options: SpeechOptions, job: Job
) -> Generator[Chunk, None, None]:
    """Speaks the passages as one track. Raises InputError if they hold nothing to say."""
    if list(passages) == [(0, len(text))]:
        return speech.speak(text, options, job)
    options = speech.for_text(text, options)
    if not any(sentence.words for sentence in read_passages(speech, text, passages, options)):
        raise nothing_to_say()
    return speech.speak_sentences(read_passages(speech, text, passages, options, job), options, job)
