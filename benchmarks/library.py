"""Measures how long a library of 1,000 voices takes to list, beside merely parsing its descriptions."""

import json
import statistics
import tempfile
import timeit
from pathlib import Path

from hwamei.voices import metadata
from hwamei.voices.library import VoiceLibrary
from hwamei.voices.voice import Voice

VOICE_COUNT = 1_000
ROUNDS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        library = VoiceLibrary(Path(name))
        for number in range(VOICE_COUNT):
            folder = library.folder / f"{number:012x}"
            folder.mkdir()
            voice = Voice(folder.name, f"Voice {number}", "recorded", "en", transcript="A few words. " * 16)
            (folder / "voice.json").write_bytes(metadata.to_json(voice))
            (folder / "reference.flac").touch()
        assert len(library.scan().voices) == VOICE_COUNT

        def parse_only() -> None:
            for path in library.folder.glob("*/voice.json"):
                json.loads(path.read_bytes())

        listing_s, parsing_s = (
            statistics.median(timeit.repeat(work, number=1, repeat=ROUNDS)) for work in (library.scan, parse_only)
        )
    print(f"{VOICE_COUNT} voices: {listing_s:.2f} s (at most 1), {listing_s / parsing_s:.1f} times the parsing alone")


if __name__ == "__main__":
    main()
