"""Gets the whole of a sentence from a server, which may end a reply early without saying so."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.protocol import Block
from hwamei.engines.remote.sound import CUT_OFF, RATE_HZ
from hwamei.errors import Message
from hwamei.models.transfer import TransferError
from hwamei.text.scripts import is_han

ATTEMPTS = 3

# Over twice the usual pace: about 380 English words a minute, or 11 Chinese characters a second.
_LEAST_LETTER_S = 0.035
_LEAST_HAN_S = 0.09
# Speech dies away at its end, so a last moment at this share of the average level is a sign of a cut.
_ENDING_SAMPLES = RATE_HZ // 100
_ABRUPT_LEVEL_SHARE = 0.3
# Two readings of a sentence differ in length by less than this factor.
_LENGTH_SPREAD = 1.2
_SAME_SOUND_TOLERANCE = 0.01
_NO_SOUND: Samples = np.zeros(0, np.float32)

Ask = Callable[[bool], Iterator[Block]]
"""Requests the sentence, with another seed if given True. In a reply of stated length, `remaining_s` is 0."""


def least_duration_s(text: str) -> float:
    """Returns the time under which nobody could say the text."""
    return sum(_LEAST_HAN_S if is_han(letter) else _LEAST_LETTER_S for letter in text if letter.isalnum())


class CompletenessCheck:
    """Asks one server again when its reply breaks off, is too short for the text, or ends in mid-sound."""

    def __init__(self, checks_endings: bool) -> None:
        self._checks_endings = checks_endings
        self._failed_while_streaming: set[str] = set()

    def whole_sound(self, text: str, speed: float, ask: Ask, streams: bool) -> Iterator[Block]:
        """Yields all of the sentence's sound, with no word twice, or raises TransferError.

        With `streams`, a first reply that is still being made is passed on as it arrives. If it turns out to be cut,
        a later reply can only continue it.
        """
        streams = streams and text not in self._failed_while_streaming
        passed_on = _NO_SOUND
        abrupt: list[Samples] = []
        for attempt in range(ATTEMPTS):
            # The same seed may continue what was passed on. Another gets past a model that stops early every time.
            reply = yield from _received(ask(attempt == ATTEMPTS - 1), streams and attempt == 0)
            if attempt == 0:
                passed_on = reply.sound[: reply.streamed_samples]
            is_short = len(reply.sound) < least_duration_s(text) / speed * RATE_HZ
            if reply.broke_off or is_short:
                continue
            if not (self._checks_endings and _ends_abruptly(reply.sound)):
                whole = [reply.sound]
                break
            abrupt.append(reply.sound)
        else:
            whole = _longest_agreeing(abrupt)
            if not whole:
                raise TransferError(CUT_OFF if reply.broke_off else _stopped_after(reply.sound))
            self._checks_endings = False  # That is how this server ends a whole sentence.
        sound = next((sound for sound in whole if _begins_with(sound, passed_on)), None)
        if sound is None:
            self._failed_while_streaming.add(text)
            raise TransferError(_stopped_after(passed_on))
        if len(sound) > len(passed_on):
            yield Block(sound[len(passed_on) :], remaining_s=0)


@dataclass(frozen=True)
class _Reply:
    sound: Samples
    streamed_samples: int
    broke_off: bool


def _received(blocks: Iterator[Block], streams: bool) -> Generator[Block, None, _Reply]:
    """Reads a reply to its end. With `streams`, yields the blocks that come while the server is still making it."""
    parts, streamed_samples, broke_off = [_NO_SOUND], 0, False
    try:
        for block in blocks:
            parts.append(block.samples)
            if streams and block.remaining_s is None:
                streamed_samples += len(block.samples)
                yield block
    except TransferError as error:
        if error.reason != CUT_OFF:
            raise
        broke_off = True
    return _Reply(np.concatenate(parts), streamed_samples, broke_off)


def _longest_agreeing(sounds: list[Samples]) -> list[Samples]:
    """Returns the longest sound and those about as long, or none if it stands alone."""
    ranked = sorted(sounds, key=len, reverse=True)
    agreeing = [sound for sound in ranked if len(sound) * _LENGTH_SPREAD >= len(ranked[0])]
    return agreeing if len(agreeing) > 1 else []


def _stopped_after(sound: Samples) -> Message:
    return Message(
        "it stopped after {seconds:.1f} s of speech; another take or seed may help", seconds=len(sound) / RATE_HZ
    )


def _ends_abruptly(sound: Samples) -> bool:
    return bool(sound[-_ENDING_SAMPLES:].std() > _ABRUPT_LEVEL_SHARE * sound.std())


def _begins_with(sound: Samples, start: Samples) -> bool:
    is_long_enough = len(sound) >= len(start)
    return is_long_enough and np.allclose(sound[: len(start)], start, atol=_SAME_SOUND_TOLERANCE, equal_nan=True)
