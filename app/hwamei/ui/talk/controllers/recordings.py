"""The user's own recordings that phrases play: how they are prepared, and the private folder that keeps them."""

import contextlib
import re
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.system import storage
from hwamei.text.decoding import read_limited
from hwamei.voices.contents import digest_of
from hwamei.voices.recording import MAX_FURTHER_RATE_HZ, from_flac, most_further_bytes, to_flac

LONGEST_S = 30
LARGEST_BYTES = most_further_bytes(LONGEST_S)
NAME = re.compile(r"recording-[0-9a-f]{16}\.flac")
SPEECH_LUFS = -20.0
"""About the loudness of Talk's speech."""

_CEILING_DB = -1.0
_QUIETEST_LUFS = -60.0
_RANGE_DB = 40
_ABOVE_NOISE_DB = 10
_LEAD_S, _TAIL_S, _FADE_S = 0.06, 0.2, 0.01
_DESCRIPTION_FILE = "phrase.txt"


def from_file(path: Path, job: Job) -> Clip:
    """Reads a sound or video file for a phrase, and refuses one that is too long."""
    from hwamei.audio.files.decode import decode

    clip = decode(path, 0, LONGEST_S + 1, job)
    if clip.duration_s > LONGEST_S:
        raise InputError(
            "{name} is longer than {limit} s. Cut out the part that you want, and choose that.",
            name=path.name,
            limit=LONGEST_S,
        )
    return clip


def prepared(clip: Clip) -> Clip:
    """Cuts the silence off both ends, so that it starts at once, and makes the sound as loud as speech."""
    from hwamei.audio import loudness

    clip = clip.resampled(min(clip.rate_hz, MAX_FURTHER_RATE_HZ))
    if not clip.samples.any() or loudness.loudness_lufs([clip.samples], clip.rate_hz) < _QUIETEST_LUFS:
        raise InputError("The recording is silent. Check that the right microphone is on, or choose another file.")
    samples = _trimmed(clip).samples
    edge = np.arange(len(samples), dtype=np.float32) / (_FADE_S * clip.rate_hz)
    samples = (samples - samples.mean()) * np.minimum(np.minimum(edge, edge[::-1]), 1)
    gain_db, _ = loudness.gain_to_reach(SPEECH_LUFS, lambda: [samples], clip.rate_hz, _CEILING_DB)
    return Clip(np.concatenate(list(loudness.amplified([samples], clip.rate_hz, gain_db, _CEILING_DB))), clip.rate_hz)


def _trimmed(clip: Clip) -> Clip:
    """Goes by the level alone, since a laugh or a sigh may have no vowel."""
    from hwamei.audio.contour import FRAME_S, contour_of

    contour = contour_of(clip)
    if not len(contour):
        return clip
    loudest_db = float(contour.level_db.max())
    # A sound that was cut closely has no background, and its own soft parts must not be taken for one.
    background_db = min(contour.noise_db + _ABOVE_NOISE_DB, loudest_db - _RANGE_DB / 2)
    sounding = np.flatnonzero(contour.level_db >= max(loudest_db - _RANGE_DB, background_db))
    return clip.between(sounding[0] * FRAME_S - _LEAD_S, (sounding[-1] + 1) * FRAME_S + _TAIL_S)


def named(clip: Clip) -> tuple[str, bytes]:
    """Returns the name and the content of a recording's file."""
    flac = to_flac(clip)
    return name_of(flac), flac


def name_of(flac: bytes) -> str:
    """Names a recording by its content, so that no change to its phrase can part the two."""
    return f"recording-{digest_of(flac)}.flac"


class Recordings:
    """Keeps the recordings as files that only their owner can read. Whoever changes them holds the phrases' lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bin = storage.Bin(folder)

    def read(self, name: str) -> bytes | None:
        """Returns a recording's file, from the bin if need be, or None if it is missing or damaged."""
        for path in (self.folder / name, self._in_bin(name) / name):
            with contextlib.suppress(InputError):
                if name_of(flac := read_limited(path, LARGEST_BYTES)) == name:
                    return flac
        return None

    def file(self, name: str) -> bytes:
        if not (flac := self.read(name)):
            raise InputError("This phrase's recording is missing or damaged. Record it again, or import your phrases.")
        return flac

    def clip(self, name: str) -> Clip:
        return from_flac(self.file(name))

    def write(self, name: str, flac: bytes) -> None:
        with storage.atomic_path(self.folder / name, private=True) as draft:
            self.folder.mkdir(0o700, exist_ok=True)
            draft.write_bytes(flac)

    def copy_to_bin(self, name: str, description: str) -> None:
        """Keeps a copy with the text of its phrase, so that a kill before the phrases let go of it loses nothing."""
        if flac := self.read(name):
            with storage.atomic_path(self._in_bin(name), self.folder, private=True) as draft:
                self._bin.folder.mkdir(0o700, exist_ok=True)
                draft.mkdir()
                (draft / name).write_bytes(flac)
                (draft / _DESCRIPTION_FILE).write_text(description, "utf-8")
                self.erase_from_bin(name)

    def let_go(self, name: str) -> None:
        """Removes a recording, provided that the bin has its copy."""
        if (self._in_bin(name) / name).exists():
            storage.remove(self.folder / name)

    def erase_from_bin(self, name: str) -> None:
        with storage.storage_errors(self._bin.folder), contextlib.suppress(FileNotFoundError):
            self._bin.erase(self._in_bin(name))

    def descriptions_in_bin(self) -> list[Path]:
        """Erases what has been in the bin for its time, and lists the descriptions of the rest."""
        self._bin.expire()
        return sorted(self._bin.folder.glob(f"*/{_DESCRIPTION_FILE}"))

    def _in_bin(self, name: str) -> Path:
        return self._bin.folder / Path(name).stem
