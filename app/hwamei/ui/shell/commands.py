"""Defines the main window's commands, their shortcuts and menus, and when each is enabled."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QWidget

from hwamei.studio.synthesis.options import has_refinement
from hwamei.ui.core.machine import Event
from hwamei.ui.read.sleep_menu import SleepMenu
from hwamei.ui.shell.navigator import Navigator
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import command, key_text
from hwamei.ui.write.commands import DirectCommands
from hwamei.ui.write.editor import Editor
from hwamei.voices.voice import Voice

_Key = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(
        self, session: Session, navigator: Navigator, editor: Editor, owner: QWidget, is_talking: bool
    ) -> None:
        super().__init__(owner)
        self._session = session
        self._editor = editor
        self._owner = owner
        self._is_talking = is_talking
        self._action = partial(command, self)
        self._add_speech_commands()
        self._add_moving_commands(navigator)
        self._add_talk_commands(navigator)
        self._add_file_commands(navigator)
        self._add_edit_commands(navigator)
        self.direct = DirectCommands(session, navigator, editor, self, is_talking)
        self._add_voice_commands(navigator)
        self.sidebar = self._action(tr("Show or hide the sidebar"), lambda: None, "Ctrl+B")
        self.guide = self._action(tr("Shortcuts and markup"), lambda: navigator.show_guide(self._shortcuts()), "F1")
        self.about = self._action(tr("About Hwamei"), navigator.show_about)
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        self._of_the_text = {
            *(self.speak, self.from_start, self.from_cursor, self.selection, self.clipboard, self.sleep.menuAction()),
            *(action for group in self._moving_groups() for action in group),
            *(self.new, self.open, self.find_document, self.reading, self.larger, self.smaller),
            *(self.undo, self.redo, self.cut, self.copy, self.paste, self.select_all),
            *(action for group in self.document_groups() for action in group),
        }
        for action in self._of_the_text:
            action.setEnabled(not is_talking)
        for signal in (
            session.machine.changed,
            session.voices.readiness_changed,
            session.voices.listed,
            session.activities.changed,
            session.talker.changed,
            session.documents.listed,
            session.text.edited,
            session.text.replaced,
            session.text.place_changed,
            session.read_aloud.earlier_places.changed,
            editor.selectionChanged,
        ):
            signal.connect(self._enable)
        self._enable()

    def menu_bar(self) -> QMenuBar:
        speaking = [self.speak, self.from_start, self.from_cursor, self.selection, self.clipboard]
        opening = [self.new, self.open, self.find_document]
        making = [self.clone, self.design, self.import_voice]
        history, clipboard = [self.undo, self.redo], [self.cut, self.copy, self.paste, self.select_all]
        bar = QMenuBar()
        for title, groups in (
            (tr("&File"), [opening, *self.document_groups(), [self.settings], [self.quit]]),
            (tr("&Edit"), [history, clipboard, self.direct.finding_group(), [self.reading, self.pronunciations]]),
            (tr("Vie&w"), [[self.sidebar], [self.larger, self.smaller], [self.talk, self.talk_window]]),
            (tr("&Speech"), [speaking, [self.stop, self.sleep.menuAction()], *self._moving_groups()]),
            (tr("&Direct"), self.direct.groups()),
            (tr("&Voices"), [making, [self.find_voice], *self.voice_groups(), [self.undo_delete]]),
            (tr("&Help"), [[self.guide, self.about]]),
        ):
            fill_menu(bar.addMenu(title), groups)
        return bar

    def document_groups(self) -> list[list[QAction]]:
        keeping = [self.rename_document, self.history, self.delete_document, self.restore_document]
        return [[self.export, self.save_text], keeping]

    def voice_groups(self) -> list[list[QAction]]:
        refining = [self.refine, self.teach, self.compare]
        return [[self.preview, self.original], refining, [self.adjust, self.rename, self.export_voice], [self.delete]]

    def _moving_groups(self) -> list[list[QAction]]:
        return [[self.previous, self.next], [self.previous_chapter, self.next_chapter, self.chapters], [self.go_back]]

    def _add_file_commands(self, navigator: Navigator) -> None:
        documents = self._session.documents
        self.new = self._action(tr("New text"), documents.new, _Key.New)
        self.open = self._action(tr("Open…"), navigator.open_document, _Key.Open)
        self.find_document = self._action(tr("Search documents"), lambda: None, "Ctrl+Shift+K")
        self.rename_document = self._action(tr("Rename the document…"), navigator.rename_document, "Shift+F2")
        self.save_text = self._action(tr("Save the text as a file…"), navigator.save_text, "Ctrl+Shift+S")
        self.history = self._action(tr("Earlier texts…"), navigator.show_history)
        self.delete_document = self._action(tr("Delete the document"), documents.delete)
        self.restore_document = self._action(tr("Restore a deleted document…"), navigator.restore_document)
        self.export = self._action(tr("Save as audio…"), navigator.export_speech, "Ctrl+S", "Ctrl+E")
        self.settings = self._action(tr("Settings…"), navigator.edit_settings, "Ctrl+,")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = self._action(tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _add_edit_commands(self, navigator: Navigator) -> None:
        editor = self._editor
        self.undo = self._action(tr("Undo"), editor.undo, _Key.Undo)
        self.redo = self._action(tr("Redo"), editor.redo, _Key.Redo)
        self.cut = self._action(tr("Cut"), editor.cut, _Key.Cut)
        self.copy = self._action(tr("Copy"), editor.copy, _Key.Copy)
        self.paste = self._action(tr("Paste"), editor.paste, _Key.Paste)
        self.select_all = self._action(tr("Select all"), editor.selectAll, _Key.SelectAll)
        self.reading = self._action(tr("Correct the reading…"), editor.show_readings, "Ctrl+I")
        self.pronunciations = self._action(tr("Pronunciation list…"), navigator.edit_pronunciations, "Ctrl+L")
        self.larger = self._action(tr("Larger text"), partial(editor.zoom, 1), "Ctrl++", "Ctrl+=")
        self.smaller = self._action(tr("Smaller text"), partial(editor.zoom, -1), "Ctrl+-")

    def _add_speech_commands(self) -> None:
        read_aloud, editor = self._session.read_aloud, self._editor
        self.speak = self._action(
            tr("Speak or pause"), lambda: read_aloud.speak_or_pause(editor.selection), "Ctrl+Return", "Ctrl+Enter"
        )
        self.from_start = self._action(tr("Speak from the start"), partial(read_aloud.speak_from, 0), "F5")
        self.from_cursor = self._action(
            tr("Speak from the cursor"), lambda: read_aloud.speak_from(editor.textCursor().position()), "F6"
        )
        self.selection = self._action(tr("Speak the selection"), lambda: read_aloud.speak(editor.selection), "Shift+F6")
        self.clipboard = self._action(
            tr("Speak the clipboard"),
            lambda: read_aloud.speak_aside(QGuiApplication.clipboard().text()),
            "Ctrl+Shift+V",
        )
        self.stop = self._action(tr("Stop"), self._stop, "Esc")
        self.sleep = SleepMenu(self._session, self._owner)

    def _add_moving_commands(self, navigator: Navigator) -> None:
        read_aloud = self._session.read_aloud
        self.previous = self._action(tr("Previous sentence"), partial(read_aloud.step, -1), "F7", "Ctrl+[")
        self.next = self._action(tr("Next sentence"), partial(read_aloud.step, 1), "F8", "Ctrl+]")
        self.previous_chapter = self._action(tr("Previous chapter"), partial(read_aloud.step_chapter, -1), "Shift+F7")
        self.next_chapter = self._action(tr("Next chapter"), partial(read_aloud.step_chapter, 1), "Shift+F8")
        self.chapters = self._action(tr("Chapters…"), navigator.show_chapters, "Ctrl+Shift+O")
        self.go_back = self._action(tr("Back to where you were"), read_aloud.go_back, "Shift+F5")

    def _add_talk_commands(self, navigator: Navigator) -> None:
        switch = partial(navigator.talk_view_requested.emit, not self._is_talking)
        self.talk = self._action(tr("Back to the text") if self._is_talking else tr("Talk"), switch, "Ctrl+T")
        self.talk_window = self._action(
            tr("Talk in a small window"), navigator.talk_window_requested.emit, "Ctrl+Shift+T"
        )

    def _add_voice_commands(self, navigator: Navigator) -> None:
        session = self._session
        self.clone = self._action(tr("Record a voice…"), navigator.clone_voice, "Ctrl+R")
        self.design = self._action(tr("Design a voice…"), navigator.design_voice, "Ctrl+D")
        self.import_voice = self._action(tr("Import a voice file…"), navigator.import_voice)
        self.find_voice = self._action(tr("Search voices"), lambda: None, "Ctrl+K")
        self.preview = self._voice_action(tr("Preview the voice"), session.read_aloud.preview, "Ctrl+P")
        self.original = self._voice_action(tr("Play the original recording"), session.play_recording)
        self.refine = self._voice_action(tr("Refine the voice"), session.refiner.refine)
        self.teach = self._voice_action(tr("Teach it more…"), navigator.teach_voice, "Ctrl+Shift+R")
        self.compare = self._voice_action(tr("Compare instant and refined…"), navigator.compare_voice)
        self.adjust = self._voice_action(tr("Adjust the voice…"), navigator.adjust_voice, "Ctrl+J")
        self.rename = self._voice_action(tr("Rename…"), navigator.rename_voice, "F2")
        self.export_voice = self._voice_action(tr("Export the voice…"), navigator.export_voice)
        self.delete = self._voice_action(tr("Delete the voice"), session.voices.delete)
        self.undo_delete = self._action(tr("Restore the deleted voice"), session.voices.undo_delete)

    def _voice_action(self, text: str, run: Callable[[Voice], object], *keys: str) -> QAction:
        return self._action(text, lambda: self._session.voices.selected and run(self._session.voices.selected), *keys)

    def _stop(self) -> None:
        if self._session.talker.queue:
            self._session.stop_speech()
        else:
            self._session.stop()

    def _shortcuts(self) -> list[tuple[str, str]]:
        actions = (action for action in self.findChildren(QAction) if not action.shortcut().isEmpty())
        space = tr("Pause or continue, when not typing"), tr("Space")
        return [space, *((action.text().removesuffix("…"), key_text(action)) for action in actions)]

    def _enable(self) -> None:
        machine, voices, document = self._session.machine, self._session.voices, self._session.text.document
        documents, read_aloud = self._session.documents, self._session.read_aloud
        chapter, chapter_count = read_aloud.progress.chapter_index, len(self._session.text.current.outline.chapters)
        kind = voices.selected.kind if voices.selected else None
        can_speak, has_text = machine.allows(Event.SPEAK), not document.isEmpty()
        is_free = machine.allows(Event.REPLAY)
        for actions, enabled in (
            ([self.speak], can_speak),
            ([self.from_start, self.from_cursor, self.export], can_speak and has_text),
            ([self.previous, self.next], can_speak and read_aloud.can_step),
            ([self.chapters], is_free and chapter is not None),
            ([self.previous_chapter], is_free and bool(chapter)),
            ([self.next_chapter], is_free and chapter is not None and chapter + 1 < chapter_count),
            ([self.go_back], is_free and bool(read_aloud.earlier_places.all)),
            ([self.selection], can_speak and self._editor.selection is not None),
            ([self.clipboard, self.preview], can_speak),
            ([self.stop], machine.allows(Event.FINISH) or bool(self._session.talker.queue)),
            ([self.clone, self.design, self.adjust], is_free and kind is not None),
            ([self.original, self.teach], is_free and kind == "recorded"),
            ([self.refine], is_free and kind == "recorded" and not self._session.refiner.is_refining),
            ([self.compare], is_free and voices.selected is not None and has_refinement(voices.selected)),
            ([self.rename, self.export_voice, self.delete], is_free and kind in ("recorded", "designed")),
            ([self.undo_delete], voices.can_undo_delete),
            ([self.reading, self.save_text], has_text),
            ([self.rename_document, self.history, self.delete_document], has_text or bool(documents.entry.id)),
            ([self.restore_document], bool(documents.deleted)),
            ([self.cut, self.copy], self._editor.selection is not None),
        ):
            for action in actions:
                action.setEnabled(enabled and not (self._is_talking and action in self._of_the_text))


def fill_menu(menu: QMenu, groups: Sequence[Sequence[QAction]]) -> None:
    for group in groups:
        if not menu.isEmpty():
            menu.addSeparator()
        menu.addActions(group)
