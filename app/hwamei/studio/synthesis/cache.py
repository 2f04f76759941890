"""Keeps spoken sentences on disk, so that what is replayed or exported is what was heard, and costs nothing."""

import contextlib
import hashlib
import math
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hwamei.engines.protocol import Block, Delivery, WordTime
from hwamei.settings import SettingsFile
from hwamei.system import paths, storage
from hwamei.text.units import Sentence
from hwamei.voices.cache import read_cache, to_npz

_TRIMMED_EVERY_SHARE = 0.05


class SentenceCache:
    """Stores sentences, dropping the least recently used. Processes share it, so any file may vanish at any time."""

    def __init__(self, folder: Path, settings: SettingsFile) -> None:
        self._folder = folder
        self._settings = settings
        self._untrimmed_bytes = math.inf

    @property
    def limit_bytes(self) -> int:
        return self._settings.load().speech_cache_mb * 10**6

    def of_voice(self, voice_id: str, fingerprint: str, document_id: str) -> "VoiceCache | None":
        stem = self._folder / _prefix(voice_id)
        return VoiceCache(self, stem, fingerprint, document_id) if self.limit_bytes else None

    def forget_document(self, document_id: str) -> None:
        """Erases all but the speech of other documents. Text that was unsaved or came from a file may be this one's."""
        for path in self._folder.glob("*.npz"):
            if _document_of(path) in ("", document_id):
                storage.remove(path)

    def forget_voice(self, voice_id: str) -> None:
        for path in self._folder.glob(f"{_prefix(voice_id)}-*"):
            storage.remove(path)

    def write(self, path: Path, content: bytes) -> None:
        """Stores a file if the disk allows it. Checksums reveal one that a crash cut short."""
        with contextlib.suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path.write_bytes(content)
        self._untrimmed_bytes += len(content)
        if self._untrimmed_bytes > self.limit_bytes * _TRIMMED_EVERY_SHARE:
            self.trim()

    def trim(self) -> None:
        self._untrimmed_bytes, room_bytes = 0, self.limit_bytes
        files = []
        for path in self._folder.glob("*.npz"):
            with contextlib.suppress(OSError):
                files.append((path.stat(), path))
        for state, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            room_bytes -= state.st_size
            if room_bytes < 0:
                storage.remove(path)


class VoiceCache:
    def __init__(self, cache: SentenceCache, stem: Path, fingerprint: str, document_id: str) -> None:
        self._document_id = document_id
        self._cache = cache
        self._stem = stem
        self._fingerprint = fingerprint

    def has(self, sentence: Sentence, delivery: Delivery) -> bool:
        return os.path.exists(self._path(sentence, delivery))  # noqa: PTH110 (Path.exists can raise)

    def get(self, sentence: Sentence, delivery: Delivery) -> Block | None:
        path = self._path(sentence, delivery)
        if not (stored := read_cache(path, path.name)):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        words = tuple(
            WordTime(sentence.start + int(start), sentence.start + int(end), start_s, end_s)
            for start, end, start_s, end_s in stored["words"].tolist()
        )
        return Block(stored["samples"], words, remaining_s=0)

    def put(self, sentence: Sentence, delivery: Delivery, blocks: Sequence[Block]) -> None:
        path = self._path(sentence, delivery)
        words = [
            (word.start - sentence.start, word.end - sentence.start, word.start_s, word.end_s)
            for block in blocks
            for word in block.words
        ]
        arrays = {"samples": np.concatenate([block.samples for block in blocks]), "words": np.array(words, float)}
        self._cache.write(path, to_npz({**arrays, "document": np.array(self._document_id)}, path.name))

    def _path(self, sentence: Sentence, delivery: Delivery) -> Path:
        """Named by all that shapes the sound, and by nothing of where the sentence stands or the pause after it."""
        words = [
            {**vars(word), "start": word.start - sentence.start, "end": word.end - sentence.start}
            for word in sentence.words
        ]
        key = (paths.program_stamp(), self._fingerprint, float(delivery.speed), delivery.seed, sentence.take)
        said = (sentence.spoken, sentence.language, sentence.is_heading, delivery.performance)
        digest = hashlib.sha256(ascii((key, said, words)).encode()).hexdigest()
        return self._stem.with_name(f"{self._stem.name}-{digest[:32]}.npz")


def _document_of(path: Path) -> str:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            return str(stored["document"])
    except Exception:  # numpy passes on whatever zipfile or its header parser raise.
        return ""


def _prefix(voice_id: str) -> str:
    return hashlib.sha256(ascii(voice_id).encode()).hexdigest()[:12]
