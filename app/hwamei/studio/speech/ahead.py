"""Making the next sentences on spare cores while the present one is played or saved."""

import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from hwamei.engines.protocol import Block
from hwamei.job import Job, Subjob
from hwamei.studio.runtime.turns import Turns, UrgentJob
from hwamei.text.units import Sentence

_CANCEL_POLL_S = 0.02


class Upcoming:
    """Sentences that can be looked at early. A failure to read one is still raised only when its turn comes."""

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


class Making(threading.Thread):
    """One sentence's blocks, which can be read while the later ones are still being made."""

    def __init__(self, speak: Callable[[Job], Iterator[Block]], turns: Turns, job: Job) -> None:
        super().__init__(name="hwamei-ahead")
        self._speak = speak
        self._job = Subjob(job)
        self._give_way: Callable[[Job], None] = Job.check if isinstance(job, UrgentJob) else turns.give_way
        self._results: queue.SimpleQueue[Block | Exception | None] = queue.SimpleQueue()

    def run(self) -> None:
        try:
            self._give_way(self._job)
            for block in self._speak(self._job):
                self._results.put(block)
                self._give_way(self._job)
            self._results.put(None)
        except Exception as error:
            self._results.put(error)

    def cancel(self) -> None:
        self._job.cancel()

    def blocks(self) -> Iterator[Block]:
        try:
            while True:
                self._job.check()
                try:
                    result = self._results.get(timeout=_CANCEL_POLL_S)
                except queue.Empty:
                    continue
                if isinstance(result, Exception):
                    raise result
                if result is None:
                    return
                yield result
        finally:
            self.cancel()
