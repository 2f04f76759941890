"""Chooses the voice that a request means, which may be one of OpenAI's."""

from dataclasses import replace

from hwamei.studio.voices import VoiceCatalogue
from hwamei.voices.voice import Voice

# For each name: its English voice, its Chinese voice, and the semitones by which that one is moved. There are too few
# Chinese voices to go round, so some speak at two pitches.
OPENAI_VOICES = {
    "coral": ("af_bella", "zf_xiaoni", 0),
    "marin": ("af_aoede", "zf_xiaoyi", -3),
    "nova": ("af_nova", "zf_xiaoxiao", 0),
    "sage": ("af_sarah", "zf_xiaobei", 0),
    "shimmer": ("af_kore", "zf_xiaoxiao", -2),
    "ash": ("am_michael", "zm_yunjian", 0),
    "ballad": ("bm_george", "zm_yunxi", -3),
    "cedar": ("am_fenrir", "zm_yunyang", 0),
    "echo": ("am_echo", "zm_yunxi", 0),
    "fable": ("bm_fable", "zm_yunyang", 3),
    "onyx": ("am_onyx", "zm_yunjian", -3),
    "verse": ("am_puck", "zm_yunjian", 3),
}
_CLIENTS_DEFAULT = "alloy"
"""Clients send this name when their user has chosen none, so it gives the default voice."""


def chosen_voice(voices: VoiceCatalogue, name: str, text: str, default_id: str) -> Voice:
    """Finds a voice by its name or id. One of OpenAI's names gives a voice of its sex in the language of `text`."""
    name = name.strip()
    if name.lower() not in ("", _CLIENTS_DEFAULT, *OPENAI_VOICES):
        return voices.find(name)
    # Some built-in voices have these names too, but only the user's own come first.
    if own := [voice for voice in voices.scan().voices if voice.name.casefold() == name.casefold()]:
        return own[0] if len(own) == 1 else voices.find(name)
    if name.lower() in ("", _CLIENTS_DEFAULT):
        return voices.find(default_id) if default_id else voices.default(text)
    english_id, chinese_id, semitones = OPENAI_VOICES[name.lower()]
    if voices.default(text).language != "zh":
        return voices.find(english_id)
    voice = voices.find(chinese_id)
    return replace(voice, settings=replace(voice.settings, pitch_semitones=semitones))
