"""Speech as a stream of encoded bytes, for a pipe or a reply."""

from collections.abc import Generator, Iterable

from hwamei.audio.encode import StreamEncoder
from hwamei.export.samples import samples_at, with_rate
from hwamei.studio.speech.chunk import Chunk

# Raw samples have no header to give their rate, so it is always the one that OpenAI's clients assume.
PCM_RATE_HZ = 24_000


class EncodedSpeech:
    def __init__(self, chunks: Iterable[Chunk], stream_format: str) -> None:
        """Waits for the first chunk, so a text that cannot be spoken fails here, before any byte is sent."""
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
