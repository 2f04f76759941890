"""Notices: the messages that the window shows to the user."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from hwamei.errors import HwameiError, Message

_MOST_KEPT = 5
Action = Callable[[], object]


@dataclass(frozen=True)
class Notice:
    message: Message
    is_problem: bool = False
    offer: Message | None = None
    """The label of a button that calls `accept`."""
    accept: Action | None = field(default=None, compare=False)


class Notices(QObject):
    """Keeps the newest few notices. Each stays until it is dismissed, so that nobody reads against a timer."""

    changed = Signal()
    posted = Signal(object)
    crashed = Signal(object)
    """An exception that has no message for the user."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[Notice] = []

    def post(self, notice: Notice) -> None:
        self.shown = [*(other for other in self.shown if other != notice), notice][-_MOST_KEPT:]
        self.changed.emit()
        self.posted.emit(notice)

    def post_problems(self, problems: Sequence[Message], told: Container[Message]) -> set[Message]:
        """Posts the problems that are not among those `told`, and returns what to pass as `told` next time."""
        for problem in problems:
            if problem not in told:
                self.post(Notice(problem, is_problem=True))
        return set(problems)

    def offer(self, message: Message, label: Message, accept: Action, *, is_problem: bool = False) -> None:
        """Posts a notice with a button that calls `accept`."""
        self.post(Notice(message, is_problem, label, accept))

    def tell(self, message: Message) -> None:
        self.post(Notice(message))

    def report(self, error: Exception) -> None:
        if isinstance(error, HwameiError):
            self.post(Notice(error.message, is_problem=True))
        else:
            self.crashed.emit(error)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows an expected failure of the block, and carries on after it."""
        try:
            yield
        except HwameiError as error:
            self.report(error)

    def dismiss(self, notice: Notice) -> None:
        self.shown = [other for other in self.shown if other != notice]
        self.changed.emit()

    def forget_problems(self, sparing: Container[Notice] = ()) -> None:
        """Dismisses the problems that ask nothing of the user. Whatever is still wrong will be reported again."""
        for notice in self.shown:
            if notice.is_problem and not notice.offer and notice not in sparing:
                self.dismiss(notice)

    def accept(self, notice: Notice) -> None:
        self.dismiss(notice)
        if notice.accept:
            notice.accept()
