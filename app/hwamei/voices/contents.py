"""Reads and checks the files that make a voice, which are the same in its folder and in its archive."""

import contextlib
import dataclasses
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hwamei.audio.clip import Clip
from hwamei.errors import InputError, Message
from hwamei.voices import recording, refinement
from hwamei.voices.cache import Arrays
from hwamei.voices.voice import FurtherRecording, StoredRefinement, Voice

METADATA_FILE = "voice.json"
RECORDING_FILE = "reference.flac"
LATER_FILE = re.compile(r"recording-[0-9a-f]{16}\.flac|refinement-[0-9a-f]{16}\.npz")
"""Matches further recordings and refinements. Each counts only once the description names it."""

Read = Callable[[str, int], bytes]
"""Gives the named file, of at most so many bytes. Raises InputError with the reason."""

CheckRefinement = Callable[[str, Arrays], None]
"""Raises InputError with the reason if the engine with that id could not use the numbers."""

_DURATION_TOLERANCE_S = 0.05


@dataclass(frozen=True)
class Contents:
    """A voice with the files that passed their checks, and a notice for each that did not."""

    voice: Voice
    """Without what is damaged."""
    files: Mapping[str, bytes]
    """By name, all but the description."""
    left_out: tuple[Message, ...] = ()


def gather(voice: Voice, read: Read, check: CheckRefinement) -> Contents:
    """Reads and checks all of a voice's files, and leaves out the damaged ones.

    Only a fault in the first recording is an error, because the voice can speak without the rest.
    """
    if voice.kind != "recorded":
        return Contents(voice, {})
    files: dict[str, bytes] = {}

    def keep(name: str, limit_bytes: int) -> bytes:
        files[name] = read(name, limit_bytes)
        return files[name]

    recording.from_flac(keep(RECORDING_FILE, recording.MAX_RECORDING_BYTES))
    further, left_out = [], []
    for item in voice.further_recordings:
        try:
            read_further(item, keep)
            further.append(item)
        except InputError:
            left_out.append(unusable_recording(voice, item))
    refinements, history, refined = {}, {}, False
    for engine_id, chosen in voice.refinements.items():
        usable = []
        for stored in voice.refinement_history[engine_id]:
            try:
                check(engine_id, read_refinement(stored, keep))
                usable.append(stored)
            except InputError as error:
                tell = unusable_refinement if stored == chosen else _unusable_other_refinement
                left_out.append(tell(voice, error.message))
        if usable:
            refinements[engine_id], history[engine_id] = chosen if chosen in usable else usable[-1], tuple(usable)
        refined |= voice.refined and chosen in usable
    voice = dataclasses.replace(
        voice, further_recordings=tuple(further), refinements=refinements, refinement_history=history, refined=refined
    )
    return Contents(voice, {name: files[name] for name in (RECORDING_FILE, *later_files(voice))}, tuple(left_out))


def read_further(item: FurtherRecording, read: Read) -> Clip:
    """Decodes a further recording. Raises InputError if it is missing or not as long as described."""
    with contextlib.suppress(InputError):
        clip = recording.from_flac(read(item.file_name, recording.most_further_bytes(item.duration_s)))
        if abs(clip.duration_s - item.duration_s) <= _DURATION_TOLERANCE_S:
            return clip
    raise InputError("{name} is missing or cannot be read.", name=item.file_name)


def read_refinement(stored: StoredRefinement, read: Read) -> Arrays:
    """Loads a refinement and checks its digest. Raises InputError with the reason."""
    content = read(stored.file_name, refinement.MAX_REFINEMENT_BYTES)
    arrays = refinement.from_npz(content)
    if digest_of(content) != stored.digest:
        raise InputError("Its file is damaged.")
    return arrays


def later_files(voice: Voice) -> list[str]:
    """Returns the file names of the voice's further recordings and refinements."""
    return [
        *(item.file_name for item in voice.further_recordings),
        *(stored.file_name for kept in voice.refinement_history.values() for stored in kept),
    ]


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def unusable_recording(voice: Voice, item: FurtherRecording) -> Message:
    return Message(
        "Recording {number} of “{name}” is missing or damaged, and is left out.",
        number=voice.further_recordings.index(item) + 2,
        name=voice.name,
    )


def _unusable_other_refinement(voice: Voice, reason: Message) -> Message:
    return Message("A refinement of “{name}” that is not in use is left out. {reason}", name=voice.name, reason=reason)


def unusable_refinement(voice: Voice, reason: Message) -> Message:
    return Message(
        "The refinement of “{name}” cannot be used, which leaves the instant voice. {reason} Refine the voice again.",
        name=voice.name,
        reason=reason,
    )
