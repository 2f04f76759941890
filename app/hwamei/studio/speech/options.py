"""The choices that speech is made with, and which voice and engine they lead to."""

from dataclasses import dataclass, field

from hwamei.engines import registry
from hwamei.engines.protocol import EngineInfo, Options
from hwamei.engines.remote import VOICE_PREFIX
from hwamei.errors import InputError
from hwamei.studio.remote import server_voice
from hwamei.text.markup import SPEED_LIMITS as SPEED_LIMITS
from hwamei.voices.voice import Voice, VoiceSettings

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Casting:
    """A voice with the engine and the checked options that it is to be spoken with."""

    voice: Voice
    info: EngineInfo
    options: Options


@dataclass(frozen=True)
class SpeechOptions:
    """Choices that cannot be spoken with are refused as they are made, without loading a model."""

    voice: Voice | None = None
    """None for the built-in voice of the text's language."""
    speed: float = 1.0
    seed: int = 0
    engine: str | None = None
    engine_options: Options | None = None
    document_id: str = field(default="", compare=False)
    """The library document that is spoken, if any. Its speech outlasts the deletion of other documents."""

    def __post_init__(self) -> None:
        lowest, highest = SPEED_LIMITS
        if not lowest <= self.speed <= highest:
            raise InputError("The speed must be from {lowest} to {highest}.", lowest=lowest, highest=highest)
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError("The seed must be from 0 to {highest}.", highest=MAX_SEED)
        self.casting()

    def casting(self, switched_to: Voice | None = None) -> Casting:
        """The engine's options also hold for a voice that markup switches to, if it is on the same engine."""
        lead = cast(self.voice, self.engine, self.engine_options)
        if switched_to is None:
            return lead
        other = cast(switched_to, self.engine)
        return cast(switched_to, self.engine, self.engine_options) if other.info.id == lead.info.id else other


def cast(voice: Voice | None, engine: str | None = None, options: Options | None = None) -> Casting:
    """An engine that is asked for overrides the voice's own; the voice's options belong to its own."""
    voice = voice or default_voice(registry.engine_info(engine or ""), "en")
    own_engine = voice.settings.engine or registry.DEFAULT_ENGINE
    info = registry.engine_info(engine or own_engine)
    if not can_voice(info, voice):
        names = {"engine": info.title, "name": voice.title}
        if voice.kind == "recorded":
            raise InputError("{engine} cannot clone, so it cannot speak as “{name}”. Choose another engine.", **names)
        raise InputError("{engine} does not have the voice “{name}”. Choose another voice or engine.", **names)
    stored = voice.settings.options if info.id == own_engine else {}
    return Casting(voice, info, registry.checked_options(info, {**stored, **(options or {})}))


def can_voice(info: EngineInfo, voice: Voice) -> bool:
    if voice.kind == "recorded":
        return info.clones
    if info.is_remote:
        # Only the server knows its voices. Another Hwamei has the same built-in ones as this.
        blend = list(voice.settings.blend)
        return voice.kind == "builtin" or (len(blend) == 1 and blend[0].startswith(VOICE_PREFIX))
    return voice.settings.blend.keys() <= {preset.id for preset in info.presets}


def is_british(voice: Voice) -> bool:
    """A blend is if most of it is."""
    british = {preset.id for preset in registry.engine_info().presets if "british" in preset.traits}
    blend = {} if voice.kind == "recorded" else voice.settings.blend
    return sum(weight for name, weight in blend.items() if name in british) > sum(blend.values()) / 2


def has_refinement(voice: Voice) -> bool:
    """For its own engine, whether or not it is in use."""
    return (voice.settings.engine or registry.DEFAULT_ENGINE) in voice.refinements


def is_refined(voice: Voice) -> bool:
    return voice.refined and has_refinement(voice)


def builtin_voices(info: EngineInfo) -> list[Voice]:
    return [
        Voice(
            preset.id,
            preset.name,
            "builtin",
            preset.language,
            settings=VoiceSettings(info.id, blend={preset.id: 1}),
            native_name=preset.native_name,
        )
        for preset in info.presets
    ]


def default_voice(info: EngineInfo, language: str) -> Voice:
    if info.is_remote:
        return server_voice("", info.title, language)
    voices = builtin_voices(info)
    if not voices:
        raise InputError("{engine} has no built-in voices. Choose a recorded voice.", engine=info.title)
    return next((voice for voice in voices if voice.language == language), voices[0])
