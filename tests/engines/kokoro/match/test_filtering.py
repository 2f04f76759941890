import numpy as np
import pytest

from hwamei.engines.kokoro.cloning.match.band import band_of
from hwamei.engines.kokoro.cloning.match.filtering import filtered
from hwamei.engines.kokoro.cloning.match.frames import DB_PER_NEPER, HOP, POINT_HZ, RATE_HZ, WIDEBAND_POINTS


def test_a_gain_changes_only_its_own_band_and_time():
    time_s = np.arange(40 * HOP) / RATE_HZ
    low, high = (np.sin(2 * np.pi * hz * time_s).astype(np.float32) for hz in (400, 5000))
    gains = np.zeros((40, len(POINT_HZ)), np.float32)
    gains[20:, POINT_HZ > 2000] = np.log(0.25)
    result = filtered(low + high, gains)
    before, after = slice(2 * HOP, 18 * HOP), slice(22 * HOP, 38 * HOP)
    assert result[before] == pytest.approx((low + high)[before], abs=1e-3)
    heard, wanted = (np.abs(np.fft.rfft(x[after])) / (8 * HOP) for x in (result, low + high / 4))
    assert heard == pytest.approx(wanted, abs=0.01)


def test_a_resonance_rings_after_a_pulse_and_not_before_it():
    pulse, middle = np.zeros(10 * HOP, np.float32), 5 * HOP + 40
    pulse[middle] = 1
    gains = np.tile(2 * np.exp(-(((POINT_HZ - 700) / 150) ** 2)), (10, 1)).astype(np.float32)
    energy = filtered(pulse, gains) ** 2
    assert energy[:middle].sum() < 1e-4 * energy[middle + 1 :].sum()


def equaliser_db(difference_db, bandwidth_hz):
    difference = (difference_db / DB_PER_NEPER).astype(np.float32)
    return DB_PER_NEPER * band_of(difference, bandwidth_hz).extended(difference[None, :WIDEBAND_POINTS])[0]


def test_a_full_band_recording_is_followed_to_the_top():
    difference_db = -POINT_HZ / 600
    assert equaliser_db(difference_db, 20_000)[:-6] == pytest.approx(difference_db[:-6], abs=0.01)


@pytest.mark.parametrize("bandwidth_hz", [3400, 7600])
@pytest.mark.parametrize("edge_db", [-25, 0, 20])
def test_what_a_recording_lacks_is_neither_dull_nor_harsh(bandwidth_hz, edge_db):
    difference_db = np.interp(POINT_HZ, (2500, bandwidth_hz, bandwidth_hz + 300), (0, edge_db, -70))
    above = equaliser_db(difference_db, bandwidth_hz)[np.searchsorted(POINT_HZ, bandwidth_hz + 100) :]
    assert np.all((above > -9.1) & (above < 6.1))


def test_the_bass_that_a_telephone_took_is_not_taken_from_the_clone():
    assert equaliser_db(np.where(POINT_HZ < 300, -30, 0), 3400).min() == pytest.approx(0, abs=0.01)
