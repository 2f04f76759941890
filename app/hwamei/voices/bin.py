"""The voices' bin, which holds deleted voices and the recordings that were removed from voices."""

import contextlib
import dataclasses
import json
import re
from dataclasses import dataclass
from pathlib import Path

from hwamei.errors import InputError
from hwamei.system import storage
from hwamei.voices import metadata
from hwamei.voices.voice import FurtherRecording

_RECORDING_FOLDER = re.compile(r"(?P<voice_id>.+)\.recording-[0-9a-f]{16}")
_DESCRIPTION_FILE = "recording.json"
_FORMAT = 1


@dataclass(frozen=True)
class RemovedRecording:
    """A further recording that is in the bin."""

    voice_id: str
    recording: FurtherRecording
    position: int
    """Its index among the voice's further recordings when it was removed."""


class VoiceBin(storage.Bin):
    """Keeps each voice as its folder, and each recording as a folder with its sound and its description."""

    def voice_folders(self) -> list[Path]:
        """Returns the deleted voices' folders, the last deleted first."""
        return [folder for folder in self._folders() if not _RECORDING_FOLDER.fullmatch(folder.name)]

    def recordings(self, voice_id: str) -> list[RemovedRecording]:
        """Returns the recordings that were removed from a voice, the last removed first."""
        found = []
        for folder in self._recording_folders(voice_id):
            with contextlib.suppress(OSError, InputError, *metadata.DAMAGE_ERRORS):
                fields = json.loads((folder / _DESCRIPTION_FILE).read_bytes())
                found.append(RemovedRecording(voice_id, metadata.further_from(fields), int(fields["position"])))
        return found

    def recording_folder(self, voice_id: str, digest: str) -> Path:
        return self.folder / f"{voice_id}.recording-{digest}"

    def put_recording(self, removed: RemovedRecording, flac: bytes) -> None:
        """Stores a copy of a recording, so that a kill before the voice lets go of it loses nothing."""
        fields = {"format": _FORMAT, "position": removed.position, **dataclasses.asdict(removed.recording)}
        self.erase_recording(removed.voice_id, removed.recording.digest)
        self.folder.mkdir(exist_ok=True)
        folder = self.recording_folder(removed.voice_id, removed.recording.digest)
        with storage.atomic_path(folder, draft_folder=self.folder.parent, private=True) as draft:
            draft.mkdir()
            (draft / removed.recording.file_name).write_bytes(flac)
            (draft / _DESCRIPTION_FILE).write_text(json.dumps(fields, ensure_ascii=False, indent=2), "utf-8")

    def erase_recording(self, voice_id: str, digest: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.erase(self.recording_folder(voice_id, digest))

    def erase_voice(self, folder: Path) -> None:
        """Erases a voice, in the bin or not, and the recordings that were removed from it."""
        for path in (*self._recording_folders(folder.name), folder):
            self.erase(path)

    def _recording_folders(self, voice_id: str) -> list[Path]:
        matches = ((folder, _RECORDING_FOLDER.fullmatch(folder.name)) for folder in self._folders())
        return [folder for folder, match in matches if match and match["voice_id"] == voice_id]

    def _folders(self) -> list[Path]:
        dated = []
        for folder in storage.subfolders(self.folder):
            with contextlib.suppress(OSError):  # Another process may have just restored it.
                dated.append((folder.stat().st_mtime_ns, folder))
        return [folder for _, folder in sorted(dated, reverse=True)]
