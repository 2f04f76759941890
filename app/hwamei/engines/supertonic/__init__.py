"""Supertonic 3: ten preset voices in 31 languages. It cannot clone, and has no Chinese."""

from hwamei.engines.protocol import LANGUAGE_OPTION, Engine, EngineInfo, Option, Options, Preset
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore

_LANGUAGES = """en ar bg cs da de el es et fi fr hi hr hu id it ja ko lt lv nl pl pt ro ru sk sl sv tr uk vi"""

INFO = EngineInfo(
    id="supertonic",
    title="Supertonic",
    summary=Message("Ten built-in voices in 31 languages. It cannot clone, and has no Chinese."),
    models=("supertonic",),
    languages=tuple(_LANGUAGES.split()),
    other_scripts=("LATIN", "ARABIC", "CYRILLIC", "DEVANAGARI", "GREEK", "HANGUL", "HIRAGANA", "KATAKANA", "CJK"),
    clones=False,
    needs_transcript=False,
    run_on_real_weights=False,
    method_version=1,
    presets=tuple(
        Preset(f"supertonic_{sex.lower()}{number}", f"Supertonic {sex}{number}", "en", female=sex == "F")
        for sex in "FM"
        for number in range(1, 6)
    ),
    options=(
        Option("steps", Message("Steps (more is slower and cleaner)"), 8, limits=(1, 100)),
        Option(LANGUAGE_OPTION, Message("Language of the text"), "auto", choices=("auto", *_LANGUAGES.split())),
    ),
    speed_limits=(0.7, 1.9),
    shapes_voice=False,
)


def load(store: ModelStore, threads: int, options: Options, job: Job) -> Engine:
    from hwamei.engines.supertonic.engine import SupertonicEngine
    from hwamei.engines.supertonic.network import SupertonicNetwork

    return SupertonicEngine(SupertonicNetwork(store, threads, job))
