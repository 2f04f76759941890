from concurrent.futures import ThreadPoolExecutor

from hwamei.job import Job
from hwamei.studio.runtime.turns import Turns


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
