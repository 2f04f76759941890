import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hwamei.errors import Cancelled, Message
from hwamei.job import CancellableLock, Job, Priority


def test_a_child_inherits_priority_progress_and_notices():
    heard = []
    child = Job(lambda progress: heard.append(progress.done), heard.append, Priority.URGENT).child().child()
    child.report(Message("stage"), 3, 4)
    child.notify(notice := Message("notice"))
    child.child(reports=False).report(Message("stage"), 4, 4)
    assert heard == [3, notice]
    assert (child.priority, child.child(priority=Priority.BACKGROUND).priority) == (
        Priority.URGENT,
        Priority.BACKGROUND,
    )


def test_cancelling_reaches_down_but_not_up():
    parent = Job()
    sibling, grandchild = parent.child(), parent.child().child()
    gc.collect()
    sibling.cancel()
    assert not parent.cancelled and not grandchild.cancelled
    parent.cancel()
    assert grandchild.cancelled and parent.child().cancelled


def test_a_childs_sleep_ends_when_its_parent_is_cancelled():
    parent = Job()
    threading.Timer(0.05, parent.cancel).start()
    with pytest.raises(Cancelled):
        parent.child().sleep(3600)


def test_a_listener_hears_of_cancelling_only_inside_its_block():
    job, heard = Job(), []
    with job.on_cancel(lambda: heard.append("too late")):
        pass
    with job.on_cancel(lambda: heard.append("during")):
        job.cancel()
    with job.on_cancel(lambda: heard.append("already")):
        pass
    assert heard == ["during", "already"]


def test_a_cancelled_job_stops_waiting_for_a_lock_and_the_next_gets_it():
    lock, impatient = CancellableLock(), Job()

    def take(job):
        with lock.held(job):
            return True

    with ThreadPoolExecutor(2) as workers:
        with lock.held(Job()):
            first, second = workers.submit(take, impatient), workers.submit(take, Job())
            impatient.cancel()
            assert isinstance(first.exception(30), Cancelled) and not second.done()
        assert second.result(30)
