import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hwamei.audio.devices import streams
from hwamei.audio.devices.player import Player
from hwamei.errors import Cancelled, DeviceError
from hwamei.job import Job
from support.virtual_audio import wait_until

RATE_HZ = 24_000


def ramp(duration_s):
    """Never zero, and each sample's value tells its time."""
    return (0.1 + 0.1 * np.arange(round(duration_s * RATE_HZ)) / RATE_HZ).astype(np.float32)


def blocks_of(samples):
    first, rest = np.split(samples, [RATE_HZ // 2])
    return [first, *np.array_split(rest, 8)]


def play(player, samples, job=None):
    for block in blocks_of(samples):
        player.put(block, job)
    player.finish(job)


@pytest.fixture
def background():
    with ThreadPoolExecutor() as pool:
        yield pool.submit


@pytest.fixture
def player(virtual_audio, background):
    with Player(RATE_HZ, queue_s=0.6) as player:
        yield player


def test_everything_is_heard_once_through_a_queue_shorter_than_the_sound(virtual_audio, player):
    with virtual_audio.capture() as heard:
        for block in blocks_of(ramp(2)):
            player.put(block)
            assert player.buffered_s < 1
        assert player.position_s > 1
        player.finish()
    assert heard.dropouts() == []
    assert heard.sound().duration_s == pytest.approx(2, abs=0.02)
    assert np.median(heard.sound().between(1.45, 1.55).samples) == pytest.approx(0.25, abs=0.002)
    assert player.position_s == pytest.approx(2, abs=0.001)


def test_the_position_follows_the_sound_and_stop_silences_it(virtual_audio, player, background):
    with virtual_audio.capture() as heard:
        playing = background(play, player, ramp(8))
        wait_until(lambda: player.position_s > 0.5)
        player.stop()
        heard.let_pass(0.4)
    assert isinstance(playing.exception(), Cancelled)
    assert heard.sound().duration_s == pytest.approx(player.position_s, abs=0.1)


def test_cancelling_the_job_stops_the_sound(virtual_audio, player, background):
    job = Job()
    with virtual_audio.capture() as heard:
        playing = background(play, player, ramp(8), job)
        heard.wait_for_sound()
        job.cancel()
        assert isinstance(playing.exception(), Cancelled)
        heard.let_pass(0.4)
    assert heard.sound().duration_s == pytest.approx(player.position_s, abs=0.1)


def test_a_pause_keeps_the_place(virtual_audio, player, background):
    with virtual_audio.capture() as heard:
        playing = background(play, player, ramp(1.5))
        wait_until(lambda: player.position_s > 0.3)
        player.pause()
        place_s = player.position_s
        heard.let_pass(0.5)
        assert player.position_s == place_s
        player.resume()
        playing.result()
    [(silent_from_s, silent_for_s)] = heard.dropouts()
    assert silent_from_s == pytest.approx(place_s, abs=0.1)
    assert heard.sound().duration_s - silent_for_s == pytest.approx(1.5, abs=0.1)


def test_an_empty_queue_plays_silence_and_holds_the_position(virtual_audio, player):
    with virtual_audio.capture() as heard:
        player.put(np.pad(ramp(0.2), (0, RATE_HZ // 10)))
        heard.let_pass(1)
        assert 0.2 <= player.position_s <= 0.3
        play(player, ramp(0.2))
    [(_, silent_for_s)] = heard.dropouts()
    assert heard.sound().duration_s - silent_for_s == pytest.approx(0.4, abs=0.03)


@pytest.mark.skipif(sys.platform != "linux", reason="calls the C library")
def test_sound_goes_on_while_another_thread_holds_the_interpreter(virtual_audio):
    with virtual_audio.capture() as heard, Player(RATE_HZ) as player:
        player.put(ramp(2))
        wait_until(lambda: player.position_s > 1)
        ctypes.PyDLL(None).usleep(150_000)
        player.finish()
    assert heard.dropouts() == []


def test_the_default_speaker_is_looked_up_afresh_where_it_does_not_follow_the_system(virtual_audio, monkeypatch):
    """As on Windows and macOS. Here, only a fresh start of PortAudio finds that headphones are the default."""
    monkeypatch.setattr(streams, "_SELF_UPDATING_DEFAULT", "none such")
    refresh = streams.refresh
    monkeypatch.setattr(streams, "refresh", lambda: monkeypatch.setenv("PULSE_SINK", "headset") or refresh())
    with virtual_audio.capture("headset") as headset:
        play(Player(RATE_HZ), ramp(0.6))
    assert headset.sound().duration_s == pytest.approx(0.6, abs=0.02)


def test_volume_and_a_speaker_chosen_by_name(virtual_audio):
    with virtual_audio.capture("headset") as headset, virtual_audio.capture() as default:
        player = Player(RATE_HZ, "headset")
        player.volume = 0.5
        play(player, np.full(RATE_HZ, 0.4, np.float32))
    assert np.median(headset.sound().samples) == pytest.approx(0.2, abs=0.001)
    assert default.sound().duration_s == 0
    with pytest.raises(DeviceError, match="Old earbuds is not connected"):
        Player(RATE_HZ, "Old earbuds").open()


def test_losing_the_server_keeps_the_place_and_playing_works_when_it_is_back(virtual_audio, player, background):
    playing = background(play, player, ramp(8))
    wait_until(lambda: player.position_s > 0.3)
    virtual_audio.kill()
    assert "speaker was lost" in str(playing.exception())
    assert 0.3 < player.position_s < 2
    with pytest.raises(DeviceError, match="speaker"):
        Player(RATE_HZ).open()

    virtual_audio.start()
    with virtual_audio.capture() as heard:
        play(Player(RATE_HZ), ramp(1))
    assert heard.sound().duration_s == pytest.approx(1, abs=0.02)


def test_a_pause_outlives_the_server(virtual_audio, player, background):
    playing = background(play, player, ramp(1.2))
    wait_until(lambda: player.position_s > 0.2)
    player.pause()
    place_s = player.position_s
    virtual_audio.kill()
    wait_until(lambda: player._stream.lost)
    with pytest.raises(DeviceError):
        player.resume()

    virtual_audio.start()
    with virtual_audio.capture() as heard:
        player.resume()
        playing.result()
    assert heard.sound().duration_s == pytest.approx(1.2 - place_s, abs=0.02)


def test_without_a_speaker_the_message_offers_saving(no_audio_devices):
    with pytest.raises(DeviceError, match=r"No speaker.*save"):
        Player(RATE_HZ).put(ramp(1))
