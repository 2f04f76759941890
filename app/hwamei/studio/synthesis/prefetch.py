"""Makes the next sentences on spare cores while the present one is played or saved."""

import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from hwamei.engines.protocol import Block
from hwamei.job import Job
from hwamei.studio.runtime.scheduler import Scheduler
from hwamei.text.units import Sentence


class Upcoming:
    """Iterates over sentences, with look-ahead. A failure to read one is raised only when iteration reaches it."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._unread = iter(sentences)
        self._read: deque[Sentence] = deque()
        self._failure: Exception | None = None

    def __iter__(self) -> Iterator[Sentence]:
        while self.peek(1):
            yield self._read.popleft()
        if self._failure:
            raise self._failure

    def peek(self, count: int) -> list[Sentence]:
        try:
            while len(self._read) < count and not self._failure and (sentence := next(self._unread, None)):
                self._read.append(sentence)
        except Exception as error:
            self._failure = error
        return list(itertools.islice(self._read, count))


class Prefetch(threading.Thread):
    """Makes one sentence's blocks on a thread of its own. They can be read while the later ones are being made."""

    def __init__(self, speak: Callable[[Job], Iterator[Block]], scheduler: Scheduler, job: Job) -> None:
        super().__init__(name="hwamei-ahead")
        self._speak = speak
        self._scheduler = scheduler
        self._job = job.child(reports=False)
        self._results: queue.SimpleQueue[Block | Exception | None] = queue.SimpleQueue()

    def run(self) -> None:
        try:
            self._scheduler.give_way(self._job)
            for block in self._speak(self._job):
                self._results.put(block)
                self._scheduler.give_way(self._job)
            self._results.put(None)
        except Exception as error:
            self._results.put(error)

    def cancel(self) -> None:
        self._job.cancel()

    def blocks(self) -> Iterator[Block]:
        try:
            with self._job.on_cancel(lambda: self._results.put(None)):
                while True:
                    result = self._results.get()
                    self._job.check()
                    if isinstance(result, Exception):
                        raise result
                    if result is None:
                        return
                    yield result
        finally:
            self.cancel()
