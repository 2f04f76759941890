"""What the window works out without a widget."""

import numpy as np
import pytest

from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.job import Progress
from hwamei.ui.core.activities import Activity
from hwamei.ui.read.controllers import timeline
from hwamei.ui.write.controllers.readings import shown


def test_the_timeline_keeps_the_last_minutes():
    line = timeline.Timeline()
    for number in range(100):
        trace = timeline.Trace()
        trace.add(np.ones(1000, np.float32), 100)
        line.add(Span(number, number + 1), trace)
    assert line.duration_s == timeline.LONGEST_S + 10
    assert line.at(line.duration_s - 1) == (Span(99, 100), 9)


def test_time_left_ignores_what_a_resumed_download_already_had():
    stage = Message("Exporting")
    activity = Activity("key", stage, Progress(stage, 0, 0))
    activity.advance(Progress(stage, 0, 100), 0)
    activity.advance(Progress(stage, 80, 100), 0.1)
    activity.advance(Progress(stage, 81, 100), 1.1)
    assert activity.left_s is None
    activity.advance(Progress(stage, 90, 100), 10.1)
    assert activity.left_s == pytest.approx(10)


def test_pinyin_is_shown_with_tone_marks():
    assert shown("hang2 xiu1 gui4 lv4 zhou1 de5 er2 lve4 guo3 /ɹˈɛd/") == "háng xiū guì lǜ zhōu de ér lüè guǒ /ɹˈɛd/"
