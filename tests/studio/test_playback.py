"""Buffering on a simulated clock: a machine of any speed makes sentences for a player that counts its gaps."""

import numpy as np
import pytest

from hwamei.errors import EngineError
from hwamei.job import Job
from hwamei.studio.chunk import Chunk
from hwamei.studio.playback import play
from hwamei.studio.pool import CostMeter

RATE_HZ = 100
BLOCKS_S = [0.3, 0.6, 1.2, 2, 2]


class SimulatedPlayer:
    def __init__(self):
        self.buffered_s = self.clock_s = self.put_s = 0.0
        self.gaps_inside_sentences = 0
        self.first_sound_s = None
        self.finished = self.is_inside_sentence = False

    def pass_time(self, duration_s):
        self.clock_s += duration_s
        self.gaps_inside_sentences += self.is_inside_sentence and duration_s > self.buffered_s
        self.buffered_s = max(0.0, self.buffered_s - duration_s)

    def put(self, samples, job):
        self.first_sound_s = self.first_sound_s or self.clock_s
        self.is_inside_sentence = bool(samples.any())
        self.buffered_s += len(samples) / RATE_HZ
        self.put_s += len(samples) / RATE_HZ

    def finish(self, job):
        self.finished = True


def sentences(player, cost, count, knows_length=True):
    meter = CostMeter()
    meter.add(cost, 1)
    for _ in range(count):
        for n, block_s in enumerate(BLOCKS_S):
            player.pass_time(block_s * cost)
            lead_s = meter.lead_s(sum(BLOCKS_S[n + 1 :]) if knows_length else None)
            yield Chunk(np.ones(round(block_s * RATE_HZ), np.float32), RATE_HZ, 0, 0, 0, lead_s=lead_s)
        yield Chunk(np.zeros(RATE_HZ // 2, np.float32), RATE_HZ, 0, 0, 0, is_pause=True)


@pytest.mark.parametrize("knows_length", [True, False])
@pytest.mark.parametrize("cost", [0.1, 0.34, 0.6, 0.95, 1.5, 4])
def test_a_slow_machine_waits_between_sentences_and_never_inside_one(cost, knows_length):
    player = SimulatedPlayer()
    play(sentences(player, cost, 5, knows_length), player, Job())
    assert player.gaps_inside_sentences == 0
    assert player.put_s == pytest.approx(5 * (sum(BLOCKS_S) + 0.5))


def test_a_quick_machine_plays_the_first_block_at_once():
    player = SimulatedPlayer()
    play(sentences(player, 0.1, 1), player, Job())
    assert player.first_sound_s == pytest.approx(0.1 * BLOCKS_S[0])


def test_what_came_before_a_failure_is_heard():
    player = SimulatedPlayer()

    def failing():
        yield from sentences(player, 0.1, 1)
        raise EngineError("It failed.")

    with pytest.raises(EngineError):
        play(failing(), player, Job())
    assert player.finished
