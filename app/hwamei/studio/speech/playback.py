"""Plays chunks through a player."""

from collections.abc import Iterable

import numpy as np

from hwamei.audio.devices.player import Player
from hwamei.errors import DeviceError, HwameiError
from hwamei.job import Job
from hwamei.studio.synthesis.chunk import Chunk


def play(chunks: Iterable[Chunk], player: Player, job: Job) -> None:
    """Plays the chunks, and returns when all has been heard. If a sentence fails, those before it are heard first.

    On a machine that barely keeps up, a sentence is held back until its rest can be made in time. The waiting then
    falls between sentences, never inside a word.
    """
    held: list[Chunk] = []
    is_inside_sentence = False
    try:
        for chunk in chunks:
            held.append(chunk)
            in_hand_s = player.buffered_s + sum(waiting.duration_s for waiting in held)
            if is_inside_sentence or in_hand_s >= chunk.lead_s:
                _release(held, player, job)
                is_inside_sentence = not chunk.is_pause
        _release(held, player, job)
    except DeviceError:
        raise
    except HwameiError:
        player.finish(job)
        raise
    player.finish(job)


def _release(held: list[Chunk], player: Player, job: Job) -> None:
    # In one piece, or the speaker could take a short first chunk alone and fill up behind it with silence.
    if held:
        player.put(np.concatenate([chunk.samples for chunk in held]), job)
    held.clear()
