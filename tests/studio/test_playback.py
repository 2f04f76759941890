"""Buffering on a simulated clock: a machine of any speed makes sentences for a player that counts its gaps."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from hwamei.audio.devices.streams import LOW_WATER_S
from hwamei.engines.kokoro.layout import CONTEXT_FRAMES
from hwamei.engines.kokoro.vocoders.fast import cut_into_blocks
from hwamei.engines.protocol import Block
from hwamei.engines.registry import engine_info
from hwamei.errors import EngineError
from hwamei.job import Job
from hwamei.studio.runtime.pool import CostMeter, LoadedEngine
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.studio.speech.playback import play
from hwamei.studio.synthesis import rendering
from hwamei.studio.synthesis.chunk import Chunk
from hwamei.studio.synthesis.rendering import PreparedVoice, Renderer

RATE_HZ = 80
FRAMES_PER_WORD = 25
FILTER_REACH_FRAMES = 13
PLANNING_SHARE = 1.0
BLOCKS_S = [0.3, 0.6, 1.2, 2, 2]


class SimulatedPlayer:
    def __init__(self):
        self.buffered_s = self.clock_s = self.put_s = 0.0
        self.gaps_inside_sentences = 0
        self.first_sound_s = None
        self.finished = self.is_inside_sentence = False

    def pass_time(self, duration_s):
        self.clock_s += duration_s
        self.gaps_inside_sentences += self.is_inside_sentence and duration_s > max(0, self.buffered_s - LOW_WATER_S)
        self.buffered_s = max(0.0, self.buffered_s - duration_s)

    def put(self, samples, job):
        self.first_sound_s = self.first_sound_s or self.clock_s
        self.is_inside_sentence = bool(samples[-1])
        self.buffered_s += len(samples) / RATE_HZ
        self.put_s += len(samples) / RATE_HZ
        self.pass_time(1e-9)  # The speaker's thread may run at any moment.

    def finish(self, job):
        self.finished = True


def sentences(player, cost, count, knows_length=True):
    meter = CostMeter()
    meter.add(cost, 1)
    for _ in range(count):
        for n, block_s in enumerate(BLOCKS_S):
            player.pass_time(block_s * cost)
            lead_s = meter.lead_s(block_s, sum(BLOCKS_S[n + 1 :]) if knows_length else None, BLOCKS_S[0] * cost)
            yield Chunk(np.ones(round(block_s * RATE_HZ), np.float32), RATE_HZ, 0, 0, 0, lead_s=lead_s)
        yield Chunk(np.zeros(RATE_HZ // 2, np.float32), RATE_HZ, 0, 0, 0, is_pause=True)


@pytest.mark.parametrize("knows_length", [True, False])
@pytest.mark.parametrize("cost", [0.1, 0.34, 0.49, 0.6, 0.95, 1.5, 4])
def test_a_slow_machine_waits_between_sentences_and_never_inside_one(cost, knows_length):
    player = SimulatedPlayer()
    play(sentences(player, cost, 5, knows_length), player, Job())
    assert player.gaps_inside_sentences == 0
    assert player.put_s == pytest.approx(5 * (sum(BLOCKS_S) + 0.5))


class SimulatedKokoro:
    """Kokoro's own blocks. Each pays for its context, and a clone's filter keeps back its reach."""

    rate_hz = RATE_HZ

    def __init__(self, player, frame_work_s):
        self._player, self._frame_work_s = player, frame_work_s
        self.slowing = 1.0
        """A factor on the work of every block after the first."""

    def speak(self, sentence, speaker, delivery, job):
        frame_count, given = FRAMES_PER_WORD * len(sentence.words), 0
        planning_s = PLANNING_SHARE * frame_count * self._frame_work_s
        self._player.pass_time(planning_s)
        for block in cut_into_blocks(range(frame_count), delivery.urgent):
            work_s = (block.stop - block.start + 2 * CONTEXT_FRAMES) * self._frame_work_s
            self._player.pass_time(work_s * (self.slowing if block.start else 1))
            end = frame_count if block.stop == frame_count else block.stop - FILTER_REACH_FRAMES
            yield Block(np.ones(end - given, np.float32), (), (frame_count - end) / RATE_HZ, planning_s)
            given, planning_s = end, 0.0


@pytest.fixture
def heard(monkeypatch):
    """Plays one sentence of a warm, simulated Kokoro, and gives the player."""

    def heard(frame_work_s, word_count, slowing=1.0):
        player = SimulatedPlayer()
        monkeypatch.setattr(rendering, "time", SimpleNamespace(perf_counter=lambda: player.clock_s))
        engine = SimulatedKokoro(player, frame_work_s)
        part = PreparedVoice(LoadedEngine(engine_info(), engine, ""), None, {})
        renderer = Renderer(Scheduler(), RATE_HZ, 1, 0, Job())
        warm_up, sentence = (
            SimpleNamespace(words=[None] * count, start=0, end=0, speed=1, take=1) for count in (6, word_count)
        )
        list(renderer.speech(warm_up, part, urgent=True))
        player.clock_s, engine.slowing = 0.0, slowing
        play(renderer.speech(sentence, part, urgent=True), player, Job())
        return player

    return heard


@pytest.mark.parametrize("slowing", [1, 1.2])
def test_a_short_first_block_is_not_played_until_the_next_can_follow_it(heard, slowing):
    for frame_work_s, word_count in itertools.product(np.geomspace(0.0002, 0.05, 32), range(2, 40)):
        assert heard(frame_work_s, word_count, slowing).gaps_inside_sentences == 0, (frame_work_s, word_count)


def test_a_machine_at_three_times_real_time_starts_with_its_first_block(heard):
    frame_work_s, word_count = 0.002, 14
    work_frames = PLANNING_SHARE * FRAMES_PER_WORD * word_count + 40 + 2 * CONTEXT_FRAMES
    assert heard(frame_work_s, word_count).first_sound_s == pytest.approx(work_frames * frame_work_s)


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
