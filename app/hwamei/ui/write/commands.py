"""The commands that work on a sentence or a selection, and those that check the text before it is exported."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.markup import pause_seconds
from hwamei.ui.core.machine import Event
from hwamei.ui.core.wording import language_name
from hwamei.ui.shell.navigator import Navigator
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.controls import command, literal
from hwamei.ui.write.controllers.directing import SPEEDS
from hwamei.ui.write.controllers.marks import next_doubt
from hwamei.ui.write.editor import Editor

_PAUSES_S = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5)


class DirectCommands(QObject):
    def __init__(
        self, session: Session, navigator: Navigator, editor: Editor, parent: QObject, is_talking: bool
    ) -> None:
        super().__init__(parent)
        self._session = session
        self._navigator = navigator
        self._editor = editor
        self._is_talking = is_talking
        self._stepping = Job()
        action, directing = partial(command, self), session.directing
        self.voice = self._menu(tr("Voice"), self._offer_voices)
        self.speed = self._menu(tr("Speed"), self._offer_speeds)
        self.pause = self._menu(tr("Pause after it"), self._offer_pauses)
        self.choose_voice = action(tr("Voice of this sentence…"), partial(self._pop_up, self.voice), "Ctrl+Shift+M")
        self.choose_pause = action(tr("Pause after this sentence…"), partial(self._pop_up, self.pause), "Ctrl+Shift+P")
        self.slower = action(tr("Say it slower"), lambda: directing.step_speed(editor.caret, -1), "Alt+Down")
        self.faster = action(tr("Say it faster"), lambda: directing.step_speed(editor.caret, 1), "Alt+Up")
        self.take = action(tr("Another take"), lambda: directing.step_take(editor.caret, 1), "Ctrl+G")
        self.earlier_take = action(tr("The take before"), lambda: directing.step_take(editor.caret, -1), "Ctrl+Shift+G")
        self.clear = action(tr("Remove its directions"), lambda: directing.clear(editor.caret))
        self.export = action(tr("Save just this as audio…"), self._export, "Ctrl+Shift+E")
        self.cast = action(tr("Cast"), lambda: None, "Ctrl+Shift+C")
        self.doubts = action(tr("Underline doubtful readings"), self._toggle_doubts, "Ctrl+Shift+I")
        self.doubts.setCheckable(True)
        self.next_doubt = action(tr("Next doubtful reading"), partial(self._step_doubt, 1), "F4")
        self.previous_doubt = action(tr("Previous doubtful reading"), partial(self._step_doubt, -1), "Shift+F4")
        self.check_cues = action(tr("Check that the cues fit"), session.cue_fits.check, "F9")
        self.next_cue = action(
            tr("Next cue that does not fit"), lambda: session.cue_fits.point_out_next(editor.caret.start), "Shift+F9"
        )
        self.find = action(tr("Find…"), lambda: None, QKeySequence.StandardKey.Find)
        self.replace = action(tr("Replace…"), lambda: None, "Ctrl+H", "Ctrl+Shift+F")
        self.find_next = action(tr("Find the next"), lambda: None, "F3")
        self.find_previous = action(tr("Find the previous"), lambda: None, "Shift+F3")
        for signal in (
            *(session.machine.changed, session.preferences.changed, session.cue_fits.changed),
            *(session.text.edited, session.text.replaced),
        ):
            signal.connect(self._enable)
        self._enable()

    def finding_group(self) -> list[QAction]:
        return [self.find, self.replace, self.find_next, self.find_previous]

    def sentence_group(self) -> list[QAction]:
        menus = (menu.menuAction() for menu in (self.voice, self.speed, self.pause))
        return [*menus, self.take, self.earlier_take, self.clear, self.export]

    def groups(self) -> list[list[QAction]]:
        return [
            [self.choose_voice, self.slower, self.faster, self.choose_pause, self.take, self.earlier_take],
            [self.clear, self.export],
            [self.cast],
            [self.doubts, self.next_doubt, self.previous_doubt],
            [self.check_cues, self.next_cue],
        ]

    def _menu(self, title: str, offer: Callable[[], None]) -> QMenu:
        menu = QMenu(title, self._editor)
        menu.aboutToShow.connect(offer)
        return menu

    def _pop_up(self, menu: QMenu) -> None:
        menu.popup(self._editor.caret_point())

    def _offer_voices(self) -> None:
        directing, voices, at = self._session.directing, self._session.voices, self._editor.caret
        for inner in self.voice.findChildren(QMenu):
            inner.deleteLater()
        self.voice.clear()
        part = directing.part(at)
        named = part.setting("voice") if part else ""
        chosen = directing.voice_named(named) if named else None
        _offer(self.voice, tr("As the rest"), not named, partial(directing.set_voice, at, None))
        self.voice.addSeparator()
        by_language: dict[str, QMenu] = {}
        for voice in voices.all:
            if voice.kind == "builtin" and voice.language not in by_language:
                by_language[voice.language] = self.voice.addMenu(language_name(voice.language))
            menu = by_language[voice.language] if voice.kind == "builtin" else self.voice
            offered = _offer(menu, voice.title, voice == chosen, partial(directing.set_voice, at, voice))
            offered.setIcon(avatar_icon(voice))

    def _offer_speeds(self) -> None:
        directing, at = self._session.directing, self._editor.caret
        self.speed.clear()
        now = part.sentences[0].speed if (part := directing.part(at)) else None
        for speed in SPEEDS:
            text = tr("As the rest") if speed == 1 else f"{speed:g}×"
            _offer(self.speed, text, speed == now, partial(directing.set_speed, at, speed))

    def _offer_pauses(self) -> None:
        directing, at = self._session.directing, self._editor.caret
        self.pause.clear()
        with self._session.notices.reporting():
            now_s = pause_seconds(part.pause_tag) if (part := directing.part(at)) and part.pause_tag else None
            for pause_s in (None, *_PAUSES_S):
                text = tr("Natural") if pause_s is None else tr("{seconds} s", seconds=f"{pause_s:g}")
                _offer(self.pause, text, pause_s == now_s, partial(directing.set_pause, at, pause_s))

    def _export(self) -> None:
        if part := self._session.directing.part(self._editor.caret):
            self._navigator.export_speech(self._session.text.snapshot().span(part.start, part.end))

    def _toggle_doubts(self) -> None:
        self._session.preferences.change(mark_unsure=self.doubts.isChecked())

    def _step_doubt(self, step: int) -> None:
        session, at = self._session, self._editor.caret
        snapshot, voice = session.text.snapshot(), session.voices.selected

        def show(found: Span | None) -> None:
            if not (shiboken6.isValid(self) and snapshot is session.text.snapshot()):
                return
            if found:
                self._editor.show_reading(found)
            elif step > 0:
                session.notices.tell(Message("No reading after the cursor is in doubt."))
            else:
                session.notices.tell(Message("No reading before the cursor is in doubt."))

        session.preferences.change(mark_unsure=True)
        self._stepping.cancel()
        self._stepping = session.tasks.start(
            partial(next_doubt, session.studio.speech, snapshot, voice, at, step), show
        )

    def _enable(self) -> None:
        session = self._session
        has_text = not self._is_talking and session.text.current.length > 0
        can_speak = has_text and session.machine.allows(Event.SPEAK)
        for action in (
            *self.finding_group(),
            *self.sentence_group(),
            *(each for group in self.groups() for each in group),
        ):
            action.setEnabled(has_text)
        self.cast.setEnabled(not self._is_talking)
        self.export.setEnabled(can_speak)
        self.check_cues.setEnabled(can_speak and bool(session.text.current.outline.cues))
        self.next_cue.setEnabled(has_text and bool(session.cue_fits.count))
        self.doubts.setChecked(session.preferences.values.mark_unsure)


def _offer(menu: QMenu, text: str, is_chosen: bool, choose: Callable[[], None]) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(True)
    action.setChecked(is_chosen)
    action.triggered.connect(lambda: choose())
    return action
