"""Defines what every engine offers. An engine is a folder whose `__init__` has a cheap `INFO` and a `load`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, runtime_checkable

from numpy.typing import NDArray

from hwamei.audio.clip import Clip, Samples
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.text.performance import Performance
from hwamei.text.units import Sentence, TimedWord

Enrolment = Mapping[str, NDArray[Any]]
"""All that an engine keeps of a recording. It is cached as an .npz file, so it holds plain arrays only."""

Refinement = Mapping[str, NDArray[Any]]
"""What refining learnt of a person. It took minutes, so it is stored with the voice, for every later release."""

OptionValue = int | float | str
Options = Mapping[str, OptionValue]

LANGUAGE_OPTION = "language"
"""The name of the option, if an engine has one, with which the user says what language the text is in."""


@dataclass(frozen=True)
class Option:
    """An engine's option: one of `choices`, a number of the default's type within `limits`, or text that long."""

    name: str
    label: Message
    default: OptionValue
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] = (0, 0)
    models: Mapping[str, str] = field(default_factory=dict)
    """The catalogue entry that each choice needs. Such an option is fixed when the engine is loaded."""
    shapes_sound: bool = True

    @property
    def is_text(self) -> bool:
        return isinstance(self.default, str) and not self.choices


@dataclass(frozen=True)
class Preset:
    """A voice that comes with an engine."""

    id: str
    name: str
    language: str
    female: bool = False
    traits: tuple[str, ...] = ()
    """What a description can ask for beyond sex and language: `british` or `american`."""
    native_name: str = ""
    """In its own script, if `name` is a romanisation."""


@dataclass(frozen=True)
class EngineInfo:
    """Describes an engine without loading it."""

    id: str
    title: str
    summary: Message
    models: tuple[str, ...]
    """The catalogue entries that it always needs."""
    languages: tuple[str, ...]
    clones: bool
    needs_transcript: bool
    run_on_real_weights: bool
    """Whether this project has ever run the engine on its published weights."""
    method_version: int
    """Raised whenever the sound changes, so that enrolments and all else that was kept of it are made again."""
    presets: tuple[Preset, ...] = ()
    options: tuple[Option, ...] = ()
    ignored_options: tuple[str, ...] = ()
    """Names that voices and requests may hold, and that change nothing."""
    other_scripts: tuple[str, ...] = ()
    """Scripts that it speaks besides Latin and Chinese, by the first word of their Unicode names: `HANGUL`."""
    likeness_rank: int = 0
    """Among engines that clone, the highest is offered as the closest likeness."""
    speed_limits: tuple[float, float] = (0.5, 2.0)
    """Beyond these the studio stretches the finished sound."""
    fewest_words: int = 1
    """The studio joins a shorter sentence to its neighbour in the paragraph."""
    shapes_voice: bool = True
    """Whether it follows a Speaker's likeness, pitch and brightness."""
    follows_directions: bool = False
    """Whether it follows each word's Direction, and is a PerformingEngine.

    For the others the studio does speed and volume, phrase by phrase.
    """
    check_refinement: Callable[[Refinement], None] | None = None
    """Only an engine that refines has this. It raises InputError with the reason if the numbers are unusable."""
    is_remote: bool = False
    """It speaks through the user's server, which has voices of its own. It has no `load` and uses no processor."""
    voice_prefix: str = ""
    """If only a server knows the voices: what their ids begin with. Alone, it is the server's first voice."""

    @property
    def needs_check(self) -> bool:
        """Whether it must prove itself on the user's machine before it is used."""
        return not (self.run_on_real_weights or self.is_remote)

    def unlisted_preset(self, voice_id: str) -> Preset | None:
        """Gives the server's voice with this id, which need not be in any list."""
        is_own = self.voice_prefix and voice_id.startswith(self.voice_prefix) and voice_id.isprintable()
        return Preset(voice_id, voice_id, "en") if is_own else None

    def default_preset(self, language: str) -> Preset | None:
        if self.voice_prefix:
            return Preset(self.voice_prefix, self.title, language)
        return min(self.presets, key=lambda preset: preset.language != language, default=None)

    def has_blend(self, ids: Collection[str]) -> bool:
        """Tells whether it can speak in a blend of these voices. A server's cannot be blended."""
        if self.voice_prefix:
            return len(ids) == 1 and all(map(self.unlisted_preset, ids))
        return set(ids) <= {preset.id for preset in self.presets}


@dataclass(frozen=True)
class Reference:
    """A person's recording, ready to enrol."""

    clip: Clip
    """Cleaned and levelled, at its own rate."""
    bandwidth_hz: float
    language: str
    transcript: tuple[Sentence, ...]
    """Empty when the words are not known. They may be partly wrong."""
    heard: tuple[TimedWord, ...] = ()
    """The transcript's words with their times in `clip`. Given only to engines that need a transcript."""


@dataclass(frozen=True, eq=False)
class Refined:
    refinement: Refinement
    enrolment: Enrolment
    is_better: bool
    """Whether it is nearer to the person than the voice was before, on speech that was held out from the fit."""


@dataclass(frozen=True, eq=False)
class Speaker:
    """A voice as an engine sees it: an enrolment, or else a blend of presets.

    The studio passes the same object for as long as the voice is unchanged, so it may key a weak cache.
    """

    enrolment: Enrolment | None = None
    blend: Mapping[str, float] = field(default_factory=dict)
    """Weights by preset id."""
    likeness: float = 1.0
    """From 0, the clearest, to 1, the closest to the recording."""
    pitch_semitones: float = 0.0
    brightness: float = 0.0
    """From -1, dark, to 1, bright."""


@dataclass(frozen=True)
class Delivery:
    speed: float = 1.0
    seed: int = 0
    options: Options = field(default_factory=dict)
    """Every option of the engine, checked and with defaults filled in."""
    urgent: bool = True
    """Someone waits for this sentence's first sound, so the first block should be small. The sound is the same."""
    performance: Performance | None = None
    """How a person said these very words. Only a PerformingEngine is given one."""


@dataclass(frozen=True)
class WordTime:
    """When the typed text from `start` to `end` is spoken."""

    start: int
    end: int
    start_s: float
    end_s: float

    def moved(self, shift_s: float, stretch: float = 1.0) -> "WordTime":
        """Returns it in a sound that is `stretch` times as fast and starts `shift_s` later."""
        return replace(self, start_s=shift_s + self.start_s / stretch, end_s=shift_s + self.end_s / stretch)


@dataclass(frozen=True, eq=False)
class Block:
    samples: Samples
    words: tuple[WordTime, ...] = ()
    """In a sentence's first block: the times of all its words, counted from the sentence's first sample."""
    remaining_s: float | None = None
    """How much of the sentence is still to come, if the engine knows."""
    planning_s: float = 0.0
    """In a sentence's first block: how much of the wait for it went on work that no later block repeats."""


class Engine(Protocol):
    """Enrols voices and speaks. One thread at a time is inside it, but the blocks of sentences may interleave."""

    @property
    def rate_hz(self) -> int: ...

    def enrol(self, reference: Reference, job: Job) -> Enrolment: ...

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        """Yields the whole sentence near -20 dBFS RMS, with no more silence at its ends than its sounds need."""
        ...


@runtime_checkable
class ConcurrentEngine(Engine, Protocol):
    def sentences_ahead(self) -> int:
        """Returns how many more sentences other threads may make meanwhile, once the voice has made a sound."""
        ...


@runtime_checkable
class PerformingEngine(Engine, Protocol):
    """Follows `Delivery.performance`."""

    def measure_performances(self, reference: Reference, job: Job) -> tuple[Performance, ...]:
        """Returns how each sentence of the transcript was said. Raises InputError if the recording cannot tell."""
        ...


@runtime_checkable
class RefiningEngine(Engine, Protocol):
    """Fits a voice to `references`: one person's recordings, in either language, the instant voice's first."""

    def refine(self, references: Sequence[Reference], before: Refinement | None, job: Job) -> Refined:
        """Fits a refinement, which takes minutes. It reports progress, and checks `job` several times a second."""
        ...

    def enrol_refined(self, references: Sequence[Reference], refinement: Refinement, job: Job) -> Enrolment:
        """Makes `Refined.enrolment` again, in a fraction of the time."""
        ...


class EngineModule(Protocol):
    INFO: EngineInfo

    def load(self, store: ModelStore, threads: int, options: Options, job: Job) -> Engine:
        """Loads the engine from installed models. Raises ModelError if a graph is not what it expects."""
        ...
