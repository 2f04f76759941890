"""From a short description of a voice to settings for the sliders."""

import re
from dataclasses import dataclass

from hwamei.engines import registry
from hwamei.studio.enrolment.transcripts import language_of
from hwamei.voices.metadata import SETTING_LIMITS
from hwamei.voices.voice import VoiceSettings

# The leading preset sets the character; the second keeps the result from being a stock voice.
_BLEND_WEIGHTS = (0.7, 0.3)


@dataclass(frozen=True)
class Design:
    settings: VoiceSettings
    language: str
    understood: tuple[str, ...]
    """The words of the description that had an effect, as typed."""


@dataclass(frozen=True)
class _Effect:
    female: bool | None = None
    language: str = ""
    trait: str = ""
    pitch_semitones: float = 0.0
    pace: float = 0.0
    brightness: float = 0.0


_VOCABULARY = {
    "female|woman|women|lady|feminine|女声|女性|女生|女人|女士|女": _Effect(female=True),
    "male|man|men|gentleman|masculine|guy|男声|男性|男生|男人|男士|男": _Effect(female=False),
    "girl|少女|女孩|小女孩": _Effect(female=True, pitch_semitones=2.5, brightness=0.2),
    "boy|少年|男孩|小男孩": _Effect(female=False, pitch_semitones=4, brightness=0.2),
    "grandmother|grandma|奶奶|老太太": _Effect(female=True, pitch_semitones=-2, pace=-0.12, brightness=-0.3),
    "grandfather|grandpa|爷爷|老爷爷": _Effect(female=False, pitch_semitones=-1, pace=-0.12, brightness=-0.3),
    "child|kid|childlike|童声|儿童|小孩|孩子": _Effect(pitch_semitones=5, brightness=0.3),
    "teenager|teenage|teen|青少年": _Effect(pitch_semitones=2, pace=0.05, brightness=0.2),
    "young adult|young|youthful|年轻|青年": _Effect(pitch_semitones=1, pace=0.03, brightness=0.15),
    "middle aged|mature|中年|成熟": _Effect(pitch_semitones=-1, brightness=-0.1),
    "elderly|old|senior|老年|老人|苍老": _Effect(pitch_semitones=-1.5, pace=-0.12, brightness=-0.3),
    "low pitch|low pitched|low|lower|deep|bass|低沉|低音|低音调|浑厚|磁性": _Effect(pitch_semitones=-3),
    "high pitch|high pitched|high|higher|高音|高音调|尖细|高亢": _Effect(pitch_semitones=3),
    "slow|slowly|unhurried|缓慢|舒缓|慢": _Effect(pace=-0.15),
    "fast|quick|quickly|brisk|快速|急促|快": _Effect(pace=0.18),
    "bright|crisp|clear|明亮|清脆|清亮|清晰": _Effect(brightness=0.5),
    "dark|warm|mellow|温暖|醇厚|柔和": _Effect(brightness=-0.4),
    "gentle|soft|tender|soothing|温柔|轻柔|温和": _Effect(pace=-0.08, brightness=-0.3),
    "calm|steady|serious|沉稳|平静|稳重|严肃": _Effect(pitch_semitones=-1, pace=-0.08),
    "lively|cheerful|energetic|happy|活泼|欢快|开朗|元气": _Effect(pitch_semitones=1.5, pace=0.1, brightness=0.3),
    "sweet|cute|甜美|可爱": _Effect(pitch_semitones=2, brightness=0.25),
    "chinese|mandarin|中文|普通话|汉语": _Effect(language="zh"),
    "english|英文|英语": _Effect(language="en"),
    "british|英式|英音|英国": _Effect(language="en", trait="british"),
    "american|美式|美音|美国": _Effect(language="en", trait="american"),
}
_EFFECTS = {word: effect for words, effect in _VOCABULARY.items() for word in words.split("|")}
_STRENGTHS = {
    **dict.fromkeys(["very", "really", "extremely", "非常", "特别", "很"], 1.6),
    **dict.fromkeys(["slightly", "a little", "a bit", "somewhat", "稍微", "有点", "略"], 0.5),
    **dict.fromkeys(["not", "not too", "not very", "不", "不要", "不太", "不要太"], -0.5),
}


def _any_of(words: list[str]) -> str:
    """Longest first, and Latin words only whole, so that "male" is not found in "female"."""
    ordered = sorted(words, key=len, reverse=True)
    return "|".join(f"(?<![a-z]){word.replace(' ', '[ -]')}(?![a-z])" if word.isascii() else word for word in ordered)


_PHRASE = re.compile(f"(?:({_any_of(list(_STRENGTHS))}) ?)?({_any_of(list(_EFFECTS))})", re.IGNORECASE | re.ASCII)


def describe(description: str) -> Design:
    """Turns a description such as "deep, slow man" into a blend of presets and settings."""
    language: str = language_of(description)
    female, trait = True, ""
    sliders = {"pitch_semitones": 0.0, "pace": 1.0, "brightness": 0.0}
    phrases = list(_PHRASE.finditer(" ".join(description.split())))
    for phrase in phrases:
        adverb, word = (part.lower().replace("-", " ") for part in phrase.groups(""))
        effect, strength = _EFFECTS[word], _STRENGTHS.get(adverb, 1.0)
        if effect.female is not None:
            female = effect.female == (strength > 0)
        if strength > 0:
            language, trait = effect.language or language, effect.trait or trait
        for name, value in sliders.items():
            lowest, highest = SETTING_LIMITS[name]
            sliders[name] = round(min(max(value + strength * getattr(effect, name), lowest), highest), 2)
    presets = [preset for preset in registry.engine_info().presets if preset.language == language]
    presets.sort(key=lambda preset: (preset.female != female, bool(trait) and trait not in preset.traits))
    settings = VoiceSettings(
        pitch_semitones=sliders["pitch_semitones"],
        pace=sliders["pace"],
        brightness=sliders["brightness"],
        blend={preset.id: weight for preset, weight in zip(presets, _BLEND_WEIGHTS, strict=False)},
    )
    return Design(settings, language, tuple(phrase[0] for phrase in phrases))
