import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hwamei.errors import Cancelled
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import resolve_voice
from support.commands import wait_until
from support.made_speech import made_speech


@pytest.fixture
def stale(studio, tone_engine, home):
    """A voice without its cache. Learning it takes until `may_end` is set."""
    voice, enrol = studio.cloning.clone(made_speech(5), "Me", transcript="Hello."), tone_engine.enrol
    for cache in home.glob("voices/*/tone.npz"):
        cache.unlink()
    tone_engine.references.clear()
    tone_engine.may_end = threading.Event()

    def slowly(reference, job):
        job.report(None)
        while not tone_engine.may_end.is_set():
            job.sleep(0.005)
            job.report(None)
        return enrol(reference, job)

    tone_engine.enrol = slowly
    return resolve_voice(voice)


def test_callers_share_one_learning_which_outlives_the_first_of_them(stale, tone_engine):
    speech, heard = Studio().speech, set()
    jobs = [Job(lambda progress, name=name: progress.stage or heard.add(name)) for name in range(2)]
    with ThreadPoolExecutor(2) as workers:
        waiting = []
        for name, job in enumerate(jobs):
            waiting.append(workers.submit(speech.prepare, stale, job))
            wait_until(lambda name=name: name in heard)
        jobs[0].cancel()
        assert isinstance(waiting[0].exception(30), Cancelled)
        tone_engine.may_end.set()
        waiting[1].result(30)
    assert len(tone_engine.references) == 1


def test_learning_ends_with_its_last_caller(stale):
    speech, begun = Studio().speech, []
    speech.speakers.watch(begun.append)
    job = Job(lambda _: begun and job.cancel())
    with pytest.raises(Cancelled):
        speech.prepare(stale, job)
    assert not begun[0].is_alive()
