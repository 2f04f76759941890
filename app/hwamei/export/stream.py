"""Turns chunks into plain samples, or into a stream of encoded bytes for a pipe or a reply."""

import itertools
from collections.abc import Generator, Iterable, Iterator

from hwamei.audio.clip import Samples, resampled_blocks
from hwamei.audio.files.encode import StreamEncoder
from hwamei.studio.speech.run import nothing_to_say
from hwamei.studio.synthesis.chunk import Chunk

# Raw samples have no header to give their rate, so it is always the one that OpenAI's clients assume.
PCM_RATE_HZ = 24_000


class EncodedSpeech:
    """Encodes chunks as they arrive. It waits for the first, so a bad text fails before any byte is sent."""

    def __init__(self, chunks: Iterable[Chunk], stream_format: str) -> None:
        rate_hz, chunks = with_rate(chunks)
        rate_hz = PCM_RATE_HZ if stream_format == "pcm" else rate_hz
        self._blocks = samples_at(chunks, rate_hz)
        self._encoder = StreamEncoder(stream_format, rate_hz)
        self.media_type = self._encoder.media_type

    def pieces(self) -> Generator[bytes, None, None]:
        for samples in self._blocks:
            if piece := self._encoder.encode(samples):
                yield piece
        if piece := self._encoder.finish():
            yield piece


def with_rate(chunks: Iterable[Chunk]) -> tuple[int, Iterator[Chunk]]:
    """Waits for the first chunk, and gives its rate and then every chunk."""
    remaining = iter(chunks)
    first = next(remaining, None)
    if first is None:
        raise nothing_to_say()
    return first.rate_hz, itertools.chain([first], remaining)


def samples_at(chunks: Iterable[Chunk], rate_hz: int) -> Iterator[Samples]:
    """Yields the samples at one rate. The chunks may be those of several texts, whose rates differ."""
    for own_rate_hz, run in itertools.groupby(chunks, lambda chunk: chunk.rate_hz):
        yield from resampled_blocks((chunk.samples for chunk in run), own_rate_hz, rate_hz)
