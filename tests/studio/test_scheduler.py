import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from hwamei.errors import Cancelled
from hwamei.job import Job, Priority
from hwamei.models.store import ModelStore
from hwamei.recognition import recogniser
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.studio.synthesis.prefetch import Prefetch
from support.virtual_audio import wait_until

FOR_EVER_S = 3600


def test_a_thread_that_outlives_shared_work_does_not_keep_the_slot():
    scheduler = Scheduler()
    with scheduler.shared_slot(Job()) as sharing:
        pass
    with ThreadPoolExecutor(1) as worker:
        worker.submit(sharing.check).result()
    sharing.check()
    assert scheduler.request_count == 0


def test_background_work_takes_no_step_between_the_blocks_of_speech():
    scheduler, steps, has_begun = Scheduler(FOR_EVER_S), [], threading.Event()
    job = Job(priority=Priority.BACKGROUND)

    def work():
        with scheduler.shared_slot(job) as sharing:
            has_begun.set()
            while True:
                steps.append("background")
                sharing.check()

    with ThreadPoolExecutor(1) as worker:
        working = worker.submit(work)
        assert has_begun.wait(30)
        for _ in range(50):
            with scheduler.slot(Job()):
                steps.append("speech")
                Job().sleep(0.002)
        job.cancel()
        with pytest.raises(Cancelled):
            working.result(30)
    assert steps[steps.index("speech") :] == ["speech"] * 50


@pytest.mark.parametrize("quiet_s", [FOR_EVER_S, 0.01])
def test_urgent_speech_goes_first_and_the_others_go_on_once_it_is_quiet(quiet_s):
    scheduler, export, steps = Scheduler(quiet_s), Job(), []

    def take_slots(name, job):
        for _ in range(20):
            with scheduler.slot(job):
                steps.append(name)

    with ThreadPoolExecutor(2) as workers:
        with scheduler.slot(Job()):
            exporting = workers.submit(take_slots, "export", export)
            wait_until(lambda: scheduler.request_count == 2)
            talking = workers.submit(take_slots, "talk", Job(priority=Priority.URGENT).child())
            wait_until(lambda: scheduler.request_count == 3)
            assert steps == []
        talking.result(30)
        if quiet_s == FOR_EVER_S:
            export.cancel()
            assert isinstance(exporting.exception(30), Cancelled) and steps == ["talk"] * 20
        else:
            exporting.result(30)
            assert steps[0] == "talk" and steps.count("export") == 20


def test_a_sentence_that_is_made_ahead_waits_for_urgent_speech_unless_it_is_urgent_itself():
    scheduler, steps, is_waiting = Scheduler(), [], threading.Event()

    def started(name, job):
        prefetch = Prefetch(lambda _: iter(steps.append(name) or ()), scheduler, job)
        prefetch.start()
        return prefetch

    give_way = scheduler.give_way
    scheduler.give_way = lambda job: (is_waiting.set(), give_way(job))
    with scheduler.slot(Job(priority=Priority.URGENT)):
        export = started("export", Job())
        assert is_waiting.wait(30)
        started("talk", Job(priority=Priority.URGENT)).join(30)
    export.join(30)
    assert steps == ["talk", "export"]


def test_recognising_does_not_wait_for_a_refinement_that_waits_for_a_quiet_moment(studio, monkeypatch):
    pool, refining = studio.speech._pool, Job(priority=Priority.BACKGROUND)
    pool.scheduler = Scheduler(quiet_s=3600)
    monkeypatch.setattr(pool, "fetch", lambda *_: None)
    monkeypatch.setattr(ModelStore, "model", lambda *_: SimpleNamespace(title="Whisper"))
    monkeypatch.setattr(recogniser, "Recogniser", lambda *_: SimpleNamespace(transcribe=lambda *_, **__: "heard"))
    with pool.scheduler.slot(Job()):
        pass  # A block of an export.
    with ThreadPoolExecutor(2) as workers:
        workers.submit(pool.recognise, None, refining)
        try:
            wait_until(lambda: pool.scheduler.request_count == 1)
            assert workers.submit(pool.recognise, None, Job()).result(30) == "heard"
        finally:
            refining.cancel()
