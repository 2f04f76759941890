"""Kokoro-82M: built-in English and Mandarin voices, and clones made by the voice match."""

from hwamei.engines.protocol import Engine, EngineInfo, Options, Preset, Refinement
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore

# The first of each language is its default. An id's second letter says whether the voice is female or male.
_PRESET_IDS = {
    "en": """af_heart af_bella af_nicole af_aoede af_kore af_sarah af_alloy af_nova af_sky af_jessica af_river
        am_michael am_fenrir am_puck am_echo am_eric am_liam am_onyx am_adam am_santa
        bf_emma bf_isabella bf_alice bf_lily bm_george bm_fable bm_lewis bm_daniel""",
    "zh": "zf_xiaoyi zf_xiaoxiao zf_xiaobei zf_xiaoni zm_yunxi zm_yunjian zm_yunyang zm_yunxia",
}
_TRAITS = {"a": ("american",), "b": ("british",)}
"""By an id's first letter."""
_CHINESE_NAMES = {
    "zf_xiaoyi": "晓伊",
    "zf_xiaoxiao": "晓晓",
    "zf_xiaobei": "晓北",
    "zf_xiaoni": "晓妮",
    "zm_yunxi": "云希",
    "zm_yunjian": "云健",
    "zm_yunyang": "云扬",
    "zm_yunxia": "云夏",
}


def _preset(preset_id: str, language: str) -> Preset:
    traits, native_name = _TRAITS.get(preset_id[0], ()), _CHINESE_NAMES.get(preset_id, "")
    return Preset(preset_id, preset_id[3:].title(), language, preset_id[1] == "f", traits, native_name)


def _check_refinement(refinement: Refinement) -> None:
    from hwamei.engines.kokoro.refining.refinement import learnt_from  # Listing the engines needs no numpy.

    learnt_from(refinement)


INFO = EngineInfo(
    id="kokoro",
    title="Kokoro",
    summary=Message("Fast and clear. A clone has the person's timbre and pitch, and a British or American accent."),
    models=("kokoro",),
    languages=("en", "zh"),
    clones=True,
    needs_transcript=False,
    run_on_real_weights=True,
    ignored_options=("vocoder",),
    speed_limits=(0.5, 4.0),
    follows_directions=True,
    method_version=11,
    check_refinement=_check_refinement,
    presets=tuple(_preset(preset_id, language) for language, ids in _PRESET_IDS.items() for preset_id in ids.split()),
)


def load(store: ModelStore, threads: int, options: Options, job: Job) -> Engine:
    from hwamei.engines.kokoro.engine import KokoroEngine
    from hwamei.engines.kokoro.synthesizer import Synthesizer

    return KokoroEngine(Synthesizer(store, threads, job))
