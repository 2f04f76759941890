"""Holds the choices that speech is made with, and resolves them to a voice and an engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo, Options, Preset
from hwamei.errors import InputError
from hwamei.text.markup import SPEED_LIMITS as SPEED_LIMITS
from hwamei.text.performance import Performance
from hwamei.text.units import Mood
from hwamei.voices.voice import Voice, VoiceSettings

MAX_SEED = 2**63 - 1
MAX_PAUSE_SCALE = 4


@dataclass(frozen=True)
class ResolvedVoice:
    """A voice with the engine and the checked options that it is to be spoken with."""

    voice: Voice
    info: EngineInfo
    options: Options


@dataclass(frozen=True)
class SpeechOptions:
    """All the choices that speech is made with. Impossible ones are refused at once, without loading a model."""

    voice: Voice | None = None
    """None for the built-in voice of the text's language."""
    speed: float = 1.0
    seed: int = 0
    engine: str | None = None
    engine_options: Options | None = None
    mood: Mood | None = None
    """The mood that the text starts in."""
    citations: bool = False
    """Whether citations and lists of references are said."""
    pause_scale: float = 1.0
    """Multiplies the pauses between sentences and paragraphs, but not those that the markup times."""
    performances: Mapping[int, Performance] = field(default_factory=dict, hash=False)
    """By the offset of its sentence, each performance that was given with the text and has no tag in it."""
    is_cached: bool = True
    """False for speech that must not reach the disk."""
    document_id: str = field(default="", compare=False)
    """The library document that is spoken, if any. Its speech outlasts the deletion of other documents."""

    def __post_init__(self) -> None:
        lowest, highest = SPEED_LIMITS
        if not lowest <= self.speed <= highest:
            raise InputError("The speed must be from {lowest} to {highest}.", lowest=lowest, highest=highest)
        if not 0 <= self.pause_scale <= MAX_PAUSE_SCALE:
            raise InputError("The scale of pauses must be from 0 to {highest}.", highest=MAX_PAUSE_SCALE)
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError("The seed must be from 0 to {highest}.", highest=MAX_SEED)
        self.resolved()

    def resolved(self, switched_to: Voice | None = None) -> ResolvedVoice:
        """Resolves the voice, or one that markup switched to, which shares the options if it shares the engine."""
        lead = resolve_voice(self.voice, self.engine, self.engine_options)
        if switched_to is None:
            return lead
        other = resolve_voice(switched_to, self.engine)
        return resolve_voice(switched_to, self.engine, self.engine_options) if other.info.id == lead.info.id else other


def resolve_voice(voice: Voice | None, engine: str | None = None, options: Options | None = None) -> ResolvedVoice:
    """Chooses the voice's engine and checks the options. The voice's own options hold only for its own engine."""
    voice = voice or default_voice(registry.engine_info(engine or ""), "en")
    info = registry.engine_info(engine or engine_of(voice))
    if not can_voice(info, voice):
        names = {"engine": info.title, "name": voice.title}
        if voice.kind == "recorded":
            raise InputError("{engine} cannot clone, so it cannot speak as “{name}”. Choose another engine.", **names)
        raise InputError("{engine} does not have the voice “{name}”. Choose another voice or engine.", **names)
    stored = voice.settings.options if info.id == engine_of(voice) else {}
    return ResolvedVoice(voice, info, registry.checked_options(info, {**stored, **(options or {})}))


def engine_of(voice: Voice) -> str:
    return voice.settings.engine or registry.DEFAULT_ENGINE


def can_voice(info: EngineInfo, voice: Voice) -> bool:
    if voice.kind == "recorded":
        return info.clones
    # A server may be another Hwamei, which has the same built-in voices as this one.
    return info.has_blend(voice.settings.blend) or (voice.kind == "builtin" and bool(info.voice_prefix))


def is_british(voice: Voice) -> bool:
    """Tells whether the voice was given a British accent or, if it was given none, most of its blend has one."""
    if voice.settings.accent:
        return voice.settings.accent == "british"
    british = {preset.id for preset in registry.engine_info().presets if "british" in preset.traits}
    blend = {} if voice.kind == "recorded" else voice.settings.blend
    return sum(weight for name, weight in blend.items() if name in british) > sum(blend.values()) / 2


def has_refinement(voice: Voice) -> bool:
    """Tells whether the voice has a refinement for its own engine, in use or not."""
    return engine_of(voice) in voice.refinements


def is_refined(voice: Voice) -> bool:
    return voice.refined and has_refinement(voice)


def builtin_voice(info: EngineInfo, preset: Preset) -> Voice:
    settings = VoiceSettings(info.id, blend={preset.id: 1})
    return Voice(preset.id, preset.name, "builtin", preset.language, settings=settings, native_name=preset.native_name)


def builtin_voices(info: EngineInfo) -> list[Voice]:
    return [builtin_voice(info, preset) for preset in info.presets]


def default_voice(info: EngineInfo, language: str) -> Voice:
    """Gives the engine's first voice in that language, or else its first."""
    if preset := info.default_preset(language):
        return builtin_voice(info, preset)
    raise InputError("{engine} has no built-in voices. Choose a recorded voice.", engine=info.title)
