"""Speech as a stream of encoded bytes, for a pipe or a reply."""

from collections.abc import Generator, Iterable, Iterator

import numpy as np
import soxr

from hwamei.audio.clip import Samples
from hwamei.audio.encode import StreamEncoder
from hwamei.export.track import with_rate
from hwamei.studio.chunk import Chunk

# Raw samples have no header to give their rate, so it is always the one that OpenAI's clients assume.
PCM_RATE_HZ = 24_000


class EncodedSpeech:
    def __init__(self, chunks: Iterable[Chunk], stream_format: str) -> None:
        """Waits for the first chunk, so a text that cannot be spoken fails here, before any byte is sent."""
        rate_hz, chunks = with_rate(chunks)
        self._blocks: Iterable[Samples] = (chunk.samples for chunk in chunks)
        if stream_format == "pcm" and rate_hz != PCM_RATE_HZ:
            self._blocks, rate_hz = _resampled(self._blocks, rate_hz, PCM_RATE_HZ), PCM_RATE_HZ
        self._encoder = StreamEncoder(stream_format, rate_hz)
        self.media_type = self._encoder.media_type

    def pieces(self) -> Generator[bytes, None, None]:
        for samples in self._blocks:
            if piece := self._encoder.encode(samples):
                yield piece
        if piece := self._encoder.finish():
            yield piece


def _resampled(blocks: Iterable[Samples], from_hz: int, to_hz: int) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(from_hz, to_hz, num_channels=1)
    yield from map(resampler.resample_chunk, blocks)
    yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
