"""Loads and saves Talk's history and phrases for the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.talk.controllers.history import HistoryFile, with_lines
from hwamei.ui.talk.controllers.phrases import Phrase, PhraseBook, Phrases, with_phrase
from hwamei.ui.translation import tr

_SAVE_DELAY_MS = 1000
"""Writing waits for the disk, which must not hold up the line's first sound."""


class LineHistory(Controller):
    """Keeps the lines that were said, and saves them a moment later."""

    changed = Signal()
    cleared = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.lines: list[str] = []
        self._file = HistoryFile(services.studio.home / "talk")
        self._unsaved: list[str] = []
        self._told: Message | None = None
        self._timer = make_timer(self, _SAVE_DELAY_MS, self.save)
        services.preferences.watch(self.load, "talk_history")

    def load(self) -> None:
        try:
            self.lines = (
                with_lines(self._file.load(), self._unsaved) if self.services.preferences.values.talk_history else []
            )
        except HwameiError as error:
            self._report_once(error)
        self.changed.emit()

    def add(self, line: str) -> None:
        if self.services.preferences.values.talk_history:
            self.lines = with_lines(self.lines, [line])
            self._unsaved.append(line)
            self._timer.start()
            self.changed.emit()

    def save(self) -> None:
        self._timer.stop()
        try:
            if self._unsaved:
                self._file.add(self._unsaved)
            self._unsaved = []
        except HwameiError as error:
            self._report_once(error)

    def clear(self) -> None:
        self.lines, self._unsaved, self._told = [], [], None
        with self.services.notices.reporting():
            self._file.clear()
        self.cleared.emit()
        self.changed.emit()

    def _report_once(self, error: HwameiError) -> None:
        """Reports each kind of failure once, or a full disk would interrupt every line of a conversation."""
        if not self._told or self._told.template != error.message.template:
            self._told = error.message
            self.services.notices.report(error)


class SavedPhrases(Controller):
    """Holds the saved phrases. Each change returns whether it was made, and says why if it was not."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.all: Phrases = ()
        self._book = PhraseBook(services.studio.home / "talk", _starters)

    def load(self) -> bool:
        return self._update(self._book.load)

    def save(self, phrase: Phrase, in_place_of: Phrase | None = None) -> bool:
        return self._update(lambda job: self._book.change(lambda saved: with_phrase(saved, phrase, in_place_of), job))

    def remove(self, phrase: Phrase) -> bool:
        return self._update(lambda job: self._book.change(lambda saved: tuple(filter(phrase.__ne__, saved)), job))

    def import_file(self, path: Path) -> bool:
        return self._update(lambda job: self._book.import_file(path, job))

    def export(self, path: Path) -> None:
        with self.services.notices.reporting():
            self._book.export(path, Job())
            self.services.notices.tell(Message("Saved {path}", path=path))

    def _update(self, read: Callable[[Job], Phrases]) -> bool:
        with self.services.notices.reporting():
            if (phrases := read(Job(on_notice=self.services.notices.tell))) != self.all:
                self.all = phrases
                self.changed.emit()
            return True
        return False


def _starters() -> Phrases:
    """Returns the phrases that are offered until the user saves any."""
    texts = (
        tr("Yes."),
        tr("No."),
        tr("Thank you."),
        tr("One moment, I am typing."),
        tr("Could you say that again?"),
        tr("I need help, please."),
    )
    return tuple(Phrase(text, tr("Everyday"), f"F{number}") for number, text in enumerate(texts, 1))
