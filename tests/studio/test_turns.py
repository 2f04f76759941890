import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.studio.runtime import turns as turns_module
from hwamei.studio.runtime.turns import BackgroundJob, Turns


def test_a_thread_that_outlives_shared_work_does_not_keep_the_turn():
    turns, waiting = Turns(), Job()

    def take_a_turn():
        with turns.take(waiting):
            return True

    with turns.share(Job()) as sharing:
        pass
    with ThreadPoolExecutor(1) as worker:
        worker.submit(sharing.check).result()
        try:
            assert worker.submit(take_a_turn).result(timeout=30)
        finally:
            waiting.cancel()


def test_background_work_takes_no_step_between_the_turns_of_speech(monkeypatch):
    monkeypatch.setattr(turns_module, "_QUIET_S", 3600)
    turns, job, steps, has_begun = Turns(), Job(), [], threading.Event()

    def work():
        with turns.share(BackgroundJob(job)) as sharing:
            has_begun.set()
            while True:
                steps.append("background")
                sharing.check()

    with ThreadPoolExecutor(1) as worker:
        working = worker.submit(work)
        assert has_begun.wait(30)
        for _ in range(50):
            with turns.take(Job()):
                steps.append("speech")
                Job().sleep(0.002)
        job.cancel()
        with pytest.raises(Cancelled):
            working.result(30)
    assert steps[steps.index("speech") :] == ["speech"] * 50
