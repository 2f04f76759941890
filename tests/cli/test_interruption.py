import signal
import sys

from hwamei.cli import interruption
from hwamei.job import Job


class _Finalised:
    def __init__(self, last_words):
        self._last_words = last_words

    def __del__(self):
        self._last_words()


def test_ctrl_c_inside_a_finaliser_is_noted_without_a_traceback(monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", lambda lost: reported.append(lost.exc_type))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with interruption.watching(), interruption.cancelling(job := Job()):
            _Finalised(lambda: signal.raise_signal(signal.SIGINT))
            _Finalised(lambda: 1 / 0)
            assert job.cancelled
    finally:
        signal.signal(signal.SIGINT, previous)
    assert reported == [ZeroDivisionError]
