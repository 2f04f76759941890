"""Notices: the messages that the window shows to the user, each in the place and document that it is about."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from hwamei.errors import HwameiError, Message
from hwamei.ui.core.places import Place

_MOST_KEPT = 5
"""For each place and document."""
Action = Callable[[], object]


@dataclass(frozen=True)
class Notice:
    message: Message
    is_problem: bool = False
    offer: Message | None = None
    """The label of a button that calls `accept`."""
    accept: Action | None = field(default=None, compare=False)
    is_passing: bool = field(default=False, compare=False)
    """It leaves by itself once it has been on show for a while."""


class Scope(NamedTuple):
    """Where a notice is shown: with a document, in all of a place or, with neither, everywhere."""

    place: Place | None = None
    document_id: str = ""

    def covers(self, view: "Scope") -> bool:
        return self.document_id == view.document_id if self.document_id else self.place in (None, view.place)


class Notices(QObject):
    """Keeps the newest few notices of each scope. Problems, warnings and questions stay until they are dismissed."""

    changed = Signal()
    posted = Signal(object)
    dismissed = Signal(object)
    crashed = Signal(object)
    """An exception that has no message for the user."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = Scope()
        """What the main window shows."""
        self.is_talking: Callable[[], bool] = lambda: False
        """Whether the user is busy with Talk, wherever the main window is."""
        self.unseen: set[Place] = set()
        """The places that were given a notice while another was on show."""
        self._scopes: dict[Notice, Scope] = {}
        self._forced: Scope | None = None

    @property
    def shown(self) -> list[Notice]:
        """The notices of every scope, oldest first."""
        return list(self._scopes)

    @property
    def here(self) -> Scope:
        """The scope that a notice would be given now."""
        return self._forced or (Scope(Place.TALK) if self.is_talking() else self.view)

    def seen_in(self, view: Scope) -> list[Notice]:
        return [notice for notice, scope in self._scopes.items() if scope.covers(view)]

    def set_view(self, view: Scope) -> None:
        """Follows the main window to another place or document. Successes that were on show are over."""
        old, self.view = self.view, view
        if view != old:
            over = [each for each in self.seen_in(old) if each.is_passing and not self._scopes[each].covers(view)]
            self._scopes = {notice: scope for notice, scope in self._scopes.items() if notice not in over}
            self.unseen -= {view.place}
            self.changed.emit()

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        """Gives that scope to what the block posts."""
        before, self._forced = self._forced, scope
        try:
            yield
        finally:
            self._forced = before

    def post(self, notice: Notice) -> None:
        scope = self.here
        if not scope.covers(self.view):
            scope = Scope(scope.place)  # It must not wait unseen for one document to be opened again.
            if scope.place and not scope.covers(self.view):
                self.unseen.add(scope.place)
        earlier = [other for other, its in self._scopes.items() if its == scope]
        outdated = [other for other in earlier if notice.is_passing and other.is_passing and not other.offer]
        for other in (notice, *outdated, *earlier[: 1 - _MOST_KEPT]):
            self._scopes.pop(other, None)
        self._scopes[notice] = scope
        self.changed.emit()
        self.posted.emit(notice)

    def post_problems(self, problems: Sequence[Message], told: Container[Message]) -> set[Message]:
        """Posts the problems that are not among those `told`, and returns what to pass as `told` next time."""
        with self.within(Scope(self.here.place)):
            for problem in problems:
                if problem not in told:
                    self.post(Notice(problem, is_problem=True))
        return set(problems)

    def offer(self, message: Message, label: Message, accept: Action, *, is_problem: bool = False) -> None:
        """Posts a success or a problem, with a button that calls `accept`."""
        self.post(Notice(message, is_problem, label, accept, is_passing=not is_problem))

    def ask(self, question: Message, label: Message, accept: Action) -> None:
        """Posts a question, which stays until it is answered or dismissed."""
        self.post(Notice(question, False, label, accept))

    def tell(self, message: Message) -> None:
        """Posts a success or a hint, which leaves by itself."""
        self.post(Notice(message, is_passing=True))

    def warn(self, message: Message) -> None:
        """Posts what the user must not miss although nothing failed, such as that words were left out."""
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
        self._scopes.pop(notice, None)
        self.unseen &= {scope.place for scope in self._scopes.values()}
        self.changed.emit()
        self.dismissed.emit(notice)

    def forget_problems(self, sparing: Container[Notice] = ()) -> None:
        """Dismisses the problems here that ask nothing of the user. Whatever is still wrong will be reported again."""
        for notice in self.seen_in(self.here):
            if notice.is_problem and not notice.offer and notice not in sparing:
                self.dismiss(notice)

    def accept(self, notice: Notice) -> None:
        self.dismiss(notice)
        if notice.accept:
            notice.accept()
