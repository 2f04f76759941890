"""Lets one thread or process at a time change a model. The system frees the lock when its holder dies."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from hwamei.errors import Message, ModelError
from hwamei.job import Job
from hwamei.system.storage import storage_errors

_POLL_S = 0.1


@contextlib.contextmanager
def locked(path: Path, title: str, job: Job | None) -> Iterator[None]:
    """Holds the lock, waiting for as long as `job` allows. Without a job, a lock that is taken is an error."""
    import filelock  # It is slow to import, and speaking changes nothing.

    lock = filelock.FileLock(path)
    with storage_errors(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=_POLL_S)
            except filelock.Timeout:
                if job is None:
                    raise ModelError("{title} is being installed. Cancel that or let it finish.", title=title) from None
                job.report(Message("Waiting for another task that is working on {title}", title=title))
    try:
        yield
    finally:
        lock.release()
