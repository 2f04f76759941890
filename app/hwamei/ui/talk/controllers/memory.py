"""Loads and saves Talk's history and phrases for the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.errors import HwameiError, Message
from hwamei.job import Job
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.talk.controllers.history import HistoryFile, with_lines
from hwamei.ui.talk.controllers.phrase_book import PhraseBook
from hwamei.ui.talk.controllers.phrases import Phrase, Phrases, moved, with_phrase, without_recording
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
        self.recordings = self._book.recordings

    def load(self) -> bool:
        return self._update(self._book.load)

    def save(self, phrase: Phrase, in_place_of: Phrase | None = None) -> bool:
        return self._change(lambda saved: with_phrase(saved, phrase, in_place_of))

    def save_recording(self, phrase: Phrase, name: str, flac: bytes) -> bool:
        return self._change(lambda saved: with_phrase(saved, replace(phrase, recording=name)), {name: flac})

    def move(self, phrase: Phrase, steps: int) -> bool:
        return self._change(lambda saved: moved(saved, phrase, steps))

    def remove(self, phrase: Phrase) -> bool:
        return self._change(lambda saved: tuple(filter(phrase.__ne__, saved)))

    def remove_recording(self, phrase: Phrase) -> bool:
        """Leaves the phrase to be said by Talk's voice."""
        return self._change(lambda saved: without_recording(saved, phrase))

    def deleted(self) -> list[Phrase]:
        return self._book.deleted()

    def restore(self, phrase: Phrase) -> bool:
        return self._update(partial(self._book.restore, phrase))

    def erase(self, phrase: Phrase) -> None:
        with self.services.notices.reporting():
            self._book.erase(phrase)

    def listen(self, phrase: Phrase) -> None:
        """Plays a recording on the main speaker, and not into a call."""
        self.services.playback.replay(partial(self.recordings.clip, phrase.recording))

    def import_file(self, path: Path) -> None:
        self.services.tasks.start(partial(self._book.import_file, path), lambda _: self.load())

    def export(self, path: Path) -> None:
        self.services.tasks.start(partial(self._book.export, path))

    def _change(self, change: Callable[[Phrases], Phrases], new: dict[str, bytes] | None = None) -> bool:
        return self._update(lambda job: self._book.change(change, job, new))

    def _update(self, read: Callable[[Job], Phrases]) -> bool:
        with self.services.notices.reporting():
            if (phrases := read(Job(on_notice=self.services.notices.warn))) != self.all:
                before, self.all = self.all, phrases
                self._offer_back(before)
                self.changed.emit()
            return True
        return False

    def _offer_back(self, before: Phrases) -> None:
        """Tells of each recording that a change has put in the bin, also by replacing it."""
        kept = {"", *(phrase.recording for phrase in self.all)}
        for phrase in before:
            if phrase.recording not in kept:
                binned = Message("The earlier recording of “{name}” is in the bin.", name=phrase.text)
                self.services.notices.offer(binned, Message("Undo"), partial(self.restore, phrase))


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
