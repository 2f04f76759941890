"""Converts between text and Whisper's tokens, which are pieces of UTF-8 followed by control tokens."""

import itertools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


class WhisperVocabulary:
    def __init__(self, path: Path, config: Mapping[str, Any]) -> None:
        self.end: int = config["eos_token_id"]
        self.start: int = config["decoder_start_token_id"]
        self.no_speech: int = config["no_timestamps_token_id"] - 1
        self.unspoken = [token for token in config["suppress_tokens"] if token < self.end]
        """Brackets, music signs and the like, with which Whisper describes sounds."""
        self._config = config
        as_latin_1 = _byte_alphabet()
        ids: dict[str, int] = json.loads(path.read_bytes())
        self.pieces = [piece.translate(as_latin_1).encode("latin-1") for piece in sorted(ids, key=ids.__getitem__)]
        """The bytes of each token up to `end`."""

    def language(self, code: str) -> int:
        return int(self._config["lang_to_id"][f"<|{code}|>"])

    def opening(self, language: str, context: str) -> list[int]:
        """Returns the prompt tokens that ask for a transcript in the manner of `context`."""
        config = self._config
        before = [config["prev_sot_token_id"], *self.encode(f" {context}")] if context else []
        task = [config["task_to_id"]["transcribe"], config["no_timestamps_token_id"]]
        return [*before, self.start, self.language(language), *task]

    def encode(self, text: str) -> list[int]:
        """Applies byte-pair encoding. The ids are in the order of the merges, so the lowest goes first."""
        ids = {piece: token for token, piece in enumerate(self.pieces)}
        parts = [bytes([byte]) for byte in text.encode()]
        while merges := [(ids[a + b], at) for at, (a, b) in enumerate(itertools.pairwise(parts)) if a + b in ids]:
            token, at = min(merges)
            parts[at : at + 2] = [self.pieces[token]]
        return [ids[part] for part in parts]


def _byte_alphabet() -> dict[int, int]:
    """The vocabulary writes the bytes that Latin-1 cannot print as the characters from U+0100 on."""
    unprintable = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    return {0x100 + index: byte for index, byte in enumerate(unprintable)}
