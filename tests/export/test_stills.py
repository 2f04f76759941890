"""The picture that goes beside a dub."""

import pytest

from hwamei.errors import InputError
from hwamei.export.stills import stills
from hwamei.job import Job
from support.media import write_film


@pytest.mark.parametrize(("name", "start_s"), [("a.mp4", 0), ("a.mkv", 7), ("a.webm", 0), ("a.ts", 7)])
def test_each_time_gives_its_own_frame_in_any_order(tmp_path, name, start_s):
    film = write_film(tmp_path / name, 5, start_s)
    times_s = [0.55, 0.56, 0.65, 4.45, 2.05, 0, 60, 61]
    shades = [int(pixels[9, 9, 1]) for pixels in stills(film, times_s, Job())]
    assert shades == pytest.approx([25, 30, 220, 100, 0, 245], abs=2.5)


def test_a_turned_video_is_shown_upright(tmp_path):
    (pixels,) = stills(write_film(tmp_path / "a.mp4", 1, rotation=90), [0], Job())
    assert pixels.shape == (48, 32, 3)


def test_a_missing_video_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.mp4"):
        list(stills(tmp_path / "gone.mp4", [0], Job()))
