"""Speaks through a server with OpenAI's speech API, such as qwentts.cpp's, in place of local models."""

from hwamei.engines.protocol import LANGUAGE_OPTION, EngineInfo, Option
from hwamei.errors import Message

LANGUAGE_NAMES = {
    "en": "English",
    "zh": "Chinese",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "pt": "Portuguese",
    "ru": "Russian",
}
"""Qwen3-TTS's languages, as its servers name them."""

VOICE_PREFIX = "remote:"
"""Before the server's own id of a voice. Alone, it stands for the server's first voice."""

DESCRIPTION = Option("description", Message("Voice, manner or dialect, in words"), "", limits=(0, 1_000))
WAIT = Option("wait", Message("Seconds to wait for a silent server"), 60, limits=(1, 600), shapes_sound=False)
# These defaults are qwentts.cpp's. They are not sent, so another server keeps its own.
SAMPLING = (
    Option("temperature", Message("Temperature (more is livelier and less steady)"), 0.9, limits=(0, 2)),
    Option("top_k", Message("Top k (0 is off)"), 50, limits=(0, 2_048)),
    Option("top_p", Message("Top p"), 1.0, limits=(0.01, 1)),
    Option("repetition_penalty", Message("Repetition penalty"), 1.05, limits=(0.5, 2)),
)

INFO = EngineInfo(
    id="remote",
    title="Remote",
    summary=Message(
        "Speaks through a server of yours, such as Qwen3-TTS's. The text and the recording are sent to it."
    ),
    models=(),
    languages=tuple(LANGUAGE_NAMES),
    other_scripts=("LATIN", "CYRILLIC", "HANGUL", "HIRAGANA", "KATAKANA", "HALFWIDTH", "IDEOGRAPHIC", "CJK"),
    clones=True,
    needs_transcript=False,
    run_on_real_weights=False,
    is_remote=True,
    voice_prefix=VOICE_PREFIX,
    method_version=1,
    options=(
        DESCRIPTION,
        Option(LANGUAGE_OPTION, Message("Language of the text"), "auto", choices=("auto", *LANGUAGE_NAMES)),
        *SAMPLING,
        WAIT,
    ),
    likeness_rank=-1,
    speed_limits=(1, 1),
    shapes_voice=False,
)

UNPROVEN = Message("Hwamei's makers have never run it against Qwen3-TTS's real weights, or against OpenAI.")
