"""One voice with one set of choices, for speaking the parts of a document."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from hwamei.engines.protocol import Options
from hwamei.job import Job
from hwamei.studio.chunk import Chunk
from hwamei.studio.core import Studio
from hwamei.studio.speaking import cast
from hwamei.text.units import Sentence
from hwamei.voices.voice import Voice


@dataclass(frozen=True)
class Narrator:
    studio: Studio
    voice: Voice | None
    """None for a built-in voice of the text's language."""
    job: Job
    speed: float = 1.0
    seed: int = 0
    engine: str | None = None
    options: Options | None = None

    def __post_init__(self) -> None:
        # Speaking nothing checks the choices without loading a model.
        self.speak_sentences([], self.speed).close()

    @property
    def rate_hz(self) -> int:
        return self.studio.rate_hz(self.voice, self.engine, self.options, self.job)

    def fingerprint(self, switched_to: str | None) -> str:
        """Changes with the sound of the narrator's voice, or of the one that markup switched to."""
        voice = self.studio.find_voice(switched_to) if switched_to else self.voice or self.studio.default_voice()
        shares_engine = not switched_to or cast(voice, self.engine).info.id == cast(self.voice, self.engine).info.id
        return self.studio.fingerprint(voice, self.engine, self.options if shares_engine else None)

    def read(self, text: str, start: int, end: int) -> Iterator[Sentence]:
        """Offsets stay those of the whole text, and a voice switch before `start` stays in force."""
        for sentence in self.studio.read(text[:end], self.voice, start=start, engine=self.engine):
            self.job.check()
            yield sentence

    def speak(self, text: str | Iterable[str]) -> Generator[Chunk, None, None]:
        return self.studio.speak(
            text, self.voice, speed=self.speed, seed=self.seed, engine=self.engine, options=self.options, job=self.job
        )

    def speak_sentences(self, sentences: Iterable[Sentence], speed: float) -> Generator[Chunk, None, None]:
        return self.studio.speak_sentences(
            sentences, self.voice, speed=speed, seed=self.seed, engine=self.engine, options=self.options, job=self.job
        )
