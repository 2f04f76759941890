"""Measures the pitch, pace and melody of Kokoro's built-in voices, from which the window words their characters.

    python tools/tables/build_voice_characters.py

Each voice says two texts. A word is given only where both measurements earn it.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

from hwamei.engines import registry
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.protocol import Preset
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.system.paths import RESOURCES

TABLE = RESOURCES / "kokoro" / "characters.json"
TEXTS = {
    "en": (
        "Each morning, a young boy would follow the huge brown sheep through our village.",
        "I thought I had the tickets, but they must be in the other jacket.",
    ),
    "zh": ("女儿穿上绿裙子，和朋友去草地散步。", "要是火车提前进站，你就挥挥手，我马上跑回来。"),
}
WORDS = (("deep", "high"), ("brisk", "unhurried"), ("even", "lively"))
"""For a measure that is below and above the usual."""
LEAST_RATIOS = (1.08, 1.06, 1.15)
"""By which the pitch, the length and the range must differ from the median of comparable voices."""


def measure(studio: Studio, preset: Preset, text: str) -> tuple[float, float, float]:
    """Returns the median pitch in Hz, the length in samples, and the range of the pitch in semitones."""
    options = SpeechOptions(studio.voices.find(preset.id), is_cached=False)
    samples = np.concatenate([chunk.samples for chunk in studio.speech.speak(text, options) if not chunk.is_pause])
    pitch_hz = track_pitch(samples)
    low_hz, median_hz, high_hz = np.percentile(pitch_hz[pitch_hz > 0], (10, 50, 90))
    return median_hz, len(samples), 12 * np.log2(high_hz / low_hz)


def main() -> None:
    presets = registry.engine_info("kokoro").presets
    with tempfile.TemporaryDirectory() as home:
        studio = Studio(Path(home))
        measures = np.array([[measure(studio, each, text) for text in TEXTS[each.language]] for each in presets])
    table = {}
    for preset, own in zip(presets, measures, strict=True):
        usual = np.median(measures[[other.language == preset.language for other in presets]], axis=0)
        same_sex = [(other.language, other.female) == (preset.language, preset.female) for other in presets]
        usual[:, 0] = np.median(measures[same_sex], axis=0)[:, 0]
        table[preset.id] = [
            above if ratios[0] > 1 else below
            for ratios, least, (below, above) in zip((own / usual).T, LEAST_RATIOS, WORDS, strict=True)
            if (ratios >= least).all() or (ratios <= 1 / least).all()
        ]
    TABLE.write_text(json.dumps(table).replace("], ", "],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
