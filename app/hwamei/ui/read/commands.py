"""The commands of the Speech menu, which read the open text aloud and move about in it."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hwamei.documents.positions import Span
from hwamei.ui.core.machine import Event
from hwamei.ui.read.chapters import ChaptersDialog
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.paper import Paper
from hwamei.ui.read.sleep_menu import SleepMenu
from hwamei.ui.translation import tr
from hwamei.ui.widgets.command_set import CommandSet, Rule


class ReadCommands(CommandSet):
    """Speaks the text, or the selection in its `view`, and steps by sentence or chapter."""

    def __init__(self, parent: QObject, window: QWidget, read_aloud: ReadAloud, view: QPlainTextEdit | Paper) -> None:
        super().__init__(parent, window)
        self._read_aloud = read_aloud
        self._view = view
        self.speak = self._add(
            tr("Speak or pause"), lambda: read_aloud.speak_or_pause(self._selected), "Ctrl+Return", "Ctrl+Enter"
        )
        self.from_start = self._add(tr("Speak from the start"), read_aloud.speak_from_start, "F5")
        self.from_cursor = self._add(
            tr("Speak from the cursor"), lambda: read_aloud.speak_from(self._caret.start), "F6"
        )
        self.selection = self._add(tr("Speak the selection"), lambda: read_aloud.speak(self._selected), "Shift+F6")
        self.clipboard = self._add(
            tr("Speak the clipboard"),
            lambda: read_aloud.speak_aside(QGuiApplication.clipboard().text()),
            "Ctrl+Shift+V",
        )
        self.previous = self._add(tr("Previous sentence"), partial(read_aloud.step, -1), "F7", "Ctrl+[")
        self.next = self._add(tr("Next sentence"), partial(read_aloud.step, 1), "F8", "Ctrl+]")
        self.previous_chapter = self._add(tr("Previous chapter"), partial(read_aloud.step_chapter, -1), "Shift+F7")
        self.next_chapter = self._add(tr("Next chapter"), partial(read_aloud.step_chapter, 1), "Shift+F8")
        self.chapters = self._add(tr("Chapters…"), lambda: ChaptersDialog(window, read_aloud).open(), "Ctrl+Shift+O")
        self.go_back = self._add(tr("Back to where you were"), read_aloud.go_back, "Shift+F5")
        self.sleep = SleepMenu(read_aloud, view)
        self.addAction(self.sleep.menuAction())
        self.speaking = [self.speak, self.from_start, self.from_cursor, self.selection, self.clipboard]
        by_chapter = [self.previous_chapter, self.next_chapter, self.chapters]
        self.moving = [[self.previous, self.next], by_chapter, [self.go_back]]
        self._obey_media_keys(view)
        text = read_aloud.text
        changes = text.edited, text.replaced, text.place_changed, read_aloud.earlier_places.changed
        self._apply_rules_on(read_aloud.services.machine.changed, view.selectionChanged, *changes)

    @property
    def _selected(self) -> Span | None:
        return caret if (caret := self._caret).start < caret.end else None

    @property
    def _caret(self) -> Span:
        cursor = self._view.textCursor()
        return (
            self._view.caret if isinstance(self._view, Paper) else Span(cursor.selectionStart(), cursor.selectionEnd())
        )

    def _obey_media_keys(self, owner: QWidget) -> None:
        control = self._read_aloud.remote_control
        rarer = {"Toggle Media Play/Pause": control.play_or_pause, "Media Pause": control.pause}
        for name, run in (control.media_keys | rarer).items():
            QShortcut(QKeySequence(name, QKeySequence.SequenceFormat.PortableText), owner).activated.connect(run)

    def _rules(self) -> Iterable[Rule]:
        read_aloud, machine, text = self._read_aloud, self._read_aloud.services.machine, self._read_aloud.text
        chapter, chosen_after = read_aloud.progress.chapter_index, read_aloud.contents.chosen_after
        can_speak, is_free = machine.allows(Event.SPEAK), machine.allows(Event.REPLAY)
        yield [self.speak, self.clipboard], can_speak
        yield [self.from_start, self.from_cursor], can_speak and not text.document.isEmpty()
        yield [self.selection], can_speak and self._selected
        yield [self.previous, self.next], can_speak and read_aloud.can_step
        yield [self.chapters], is_free and chapter is not None
        yield [self.previous_chapter], is_free and chapter is not None and chosen_after(chapter, -1) is not None
        yield [self.next_chapter], is_free and chapter is not None and chosen_after(chapter, 1) is not None
        yield [self.go_back], is_free and read_aloud.earlier_places.all
