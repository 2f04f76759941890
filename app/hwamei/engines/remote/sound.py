"""Turns the bytes of a reply into samples as they arrive."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np
import soundfile

from hwamei.audio.clip import Clip, Samples, resampled_blocks
from hwamei.errors import Message
from hwamei.models.transfer import Answer, TransferError

RATE_HZ = 24_000
CUT_OFF = Message("the connection was cut off")

_FILE_SIGNS = (b"RIFF", b"fLaC", b"OggS", b"ID3\3", b"ID3\4")
_FILE_TYPES = ("audio/mpeg", "audio/mp3", "audio/aac", "audio/mp4")
_RATE_LIMITS_HZ = (8_000, 192_000)
_AUDIBLE_AMPLITUDE = 0.003
_EDGE_SAMPLES = round(0.04 * RATE_HZ)


def samples_of(answer: Answer, longest_s: float) -> Iterator[Samples]:
    """Yields a reply's samples at 24 kHz, from raw PCM or from the sound file that some servers send instead."""
    start = b""
    while len(start) < len(_FILE_SIGNS[0]) and (block := next(answer.blocks, None)) is not None:
        start += block
    blocks = itertools.chain([start], answer.blocks)
    if start.startswith(_FILE_SIGNS) or (start and answer.media_type in _FILE_TYPES):
        sound: Iterable[Samples] = [_decoded(b"".join(blocks), longest_s)]
    else:
        stated = re.search(r"\brate=(\d{1,6})\b", answer.headers.get("Content-Type", ""))
        sound = resampled_blocks(_streamed(blocks), _checked_rate_hz(int(stated[1]) if stated else RATE_HZ), RATE_HZ)
    room = longest_s * RATE_HZ
    for samples in sound:
        room -= len(samples)
        if room < 0:
            raise TransferError(Message("its reply is far too long"))
        yield samples


def trimmed(sound: Iterable[Samples]) -> Iterator[Samples]:
    """Yields the sound without the silence at its ends. A silence is held back until more sound follows it."""
    held, has_begun = [np.zeros(0, np.float32)], False
    for samples in sound:
        # NaN counts as audible, so that the studio sees it.
        audible = np.flatnonzero(~(np.abs(samples) < _AUDIBLE_AMPLITUDE))
        if len(audible):
            before = np.concatenate([*held, samples[: audible[0]]])
            yield np.concatenate(
                [before if has_begun else before[-_EDGE_SAMPLES:], samples[audible[0] : audible[-1] + 1]]
            )
            held, has_begun = [samples[audible[-1] + 1 :]], True
        else:
            held.append(samples)
    if has_begun:
        yield np.concatenate(held)[:_EDGE_SAMPLES]


def _streamed(blocks: Iterable[bytes]) -> Iterator[Samples]:
    odd = b""
    for block in blocks:
        data = odd + block
        odd = data[len(data) // 2 * 2 :]
        yield (np.frombuffer(data, "<i2", len(data) // 2) / 2**15).astype(np.float32)
    if odd:
        raise TransferError(CUT_OFF)


def _decoded(content: bytes, longest_s: float) -> Samples:
    # A WAV that was written as a stream states no length, or an impossible one.
    if content.startswith(b"RIFF") and len(content) < int.from_bytes(content[4:8], "little") < 2**30:
        raise TransferError(CUT_OFF)
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            rate_hz = _checked_rate_hz(file.samplerate)
            if file.channels > 2:
                raise _unreadable()
            # One second over the limit shows that it was passed, without unpacking all that follows.
            channels = file.read(round((longest_s + 1) * rate_hz), "float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise _unreadable() from error
    return Clip(channels.mean(axis=1), rate_hz).resampled(RATE_HZ).samples


def _checked_rate_hz(rate_hz: int) -> int:
    if not _RATE_LIMITS_HZ[0] <= rate_hz <= _RATE_LIMITS_HZ[1]:
        raise _unreadable()
    return rate_hz


def _unreadable() -> TransferError:
    return TransferError(Message("what it sent cannot be read as sound"))
