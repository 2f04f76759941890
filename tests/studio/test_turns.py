import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.studio.runtime import turns as turns_module
from hwamei.studio.runtime.turns import BackgroundJob, Turns, UrgentJob
from hwamei.studio.speech.ahead import Making
from support.virtual_audio import wait_until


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


def test_urgent_speech_goes_first_and_is_not_interrupted(monkeypatch):
    monkeypatch.setattr(turns_module, "_QUIET_S", 3600)
    turns, export, steps = Turns(), Job(), []

    def take_turns(name, job):
        for _ in range(20):
            with turns.take(job):
                steps.append(name)

    with ThreadPoolExecutor(2) as workers:
        with turns.take(Job()):
            exporting = workers.submit(take_turns, "export", export)
            wait_until(lambda: len(turns._line) == 2)
            talking = workers.submit(take_turns, "talk", UrgentJob(Job()))
            wait_until(lambda: len(turns._line) == 3)
            assert steps == []
        talking.result(30)
        assert steps == ["talk"] * 20
        monkeypatch.setattr(turns_module, "_QUIET_S", 0)
        exporting.result(30)
    assert steps[20:] == ["export"] * 20


def test_a_sentence_that_is_made_ahead_waits_for_urgent_speech_unless_it_is_urgent_itself():
    turns, steps = Turns(), []

    def started(name, job):
        making = Making(lambda _: iter(steps.append(name) or ()), turns, job)
        making.start()
        return making

    with turns.take(UrgentJob(Job())):
        export = started("export", Job())
        started("talk", UrgentJob(Job())).join(30)
        export.join(0.1)
        assert steps == ["talk"]
    export.join(30)
    assert steps == ["talk", "export"]
