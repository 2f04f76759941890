"""Runs one request's blocking work off the event loop, and stops it when the client leaves."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.types import Receive

from hwamei.errors import Message
from hwamei.job import Job
from hwamei.system.malloc import release_memory

OnNotice = Callable[[Message], None]
_Result = TypeVar("_Result")


class Worker:
    """Runs a request's steps and its clean-up in order, on a thread of its own."""

    def __init__(self, on_notice: OnNotice | None) -> None:
        self.job = Job(on_notice=on_notice)
        self.cleanups = contextlib.ExitStack()
        self._thread = ThreadPoolExecutor(1, "request")

    async def run(self, step: Callable[[], _Result]) -> _Result:
        self.job.check()
        return await asyncio.wrap_future(self._thread.submit(step))

    def close(self) -> None:
        self.job.cancel()
        self._thread.submit(self.cleanups.close)
        self._thread.submit(release_memory)
        self._thread.shutdown(wait=False)


@contextlib.asynccontextmanager
async def worker_for(receive: Receive, on_notice: OnNotice | None) -> AsyncIterator[Worker]:
    """Yields a worker that is cancelled when the client leaves. The request's body must have been read."""
    worker = Worker(on_notice)

    async def cancel_when_client_leaves() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        worker.job.cancel()

    watcher = asyncio.create_task(cancel_when_client_leaves())
    try:
        yield worker
    finally:
        watcher.cancel()
        worker.close()
