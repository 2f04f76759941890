"""The commands of the Edit, Delivery and Direct menus."""

from collections.abc import Callable, Iterable
from functools import partial

import shiboken6
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.documents.positions import Span
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.units import Mood
from hwamei.ui.core.machine import Event
from hwamei.ui.core.wording import language_name
from hwamei.ui.library.controllers.export_choices import export_again, own_choices
from hwamei.ui.library.export import ExportDialog
from hwamei.ui.translation import tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.command_set import CommandSet, Rule, fill_menu
from hwamei.ui.widgets.controls import literal
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.marks import next_doubt
from hwamei.ui.write.editor import Editor
from hwamei.ui.write.performing import open_performing

_PAUSES_S = (0, 0.25, 0.5, 1, 1.5, 2, 3, 5)


class WriteCommands(CommandSet):
    """Edits the text, directs a sentence or a selection, and checks the text before it is exported."""

    def __init__(self, parent: QObject, window: QWidget, controllers: WriteControllers, editor: Editor) -> None:
        super().__init__(parent, window)
        self._controllers = controllers
        self._editor = editor
        self._stepping = Job()
        directing, services, key = controllers.directing, controllers.services, QKeySequence.StandardKey
        self.undo = self._add(tr("Undo"), editor.undo, key.Undo)
        self.redo = self._add(tr("Redo"), editor.redo, key.Redo)
        self.cut = self._add(tr("Cut"), editor.cut, key.Cut)
        self.copy = self._add(tr("Copy"), editor.copy, key.Copy)
        self.paste = self._add(tr("Paste"), editor.paste, key.Paste)
        self.select_all = self._add(tr("Select all"), editor.selectAll, key.SelectAll)
        self.reading = self._add(tr("Correct the reading…"), editor.show_readings, "Ctrl+I")
        self.larger = self._add(tr("Larger text"), partial(editor.zoom, 1), "Ctrl++", "Ctrl+=")
        self.smaller = self._add(tr("Smaller text"), partial(editor.zoom, -1), "Ctrl+-")
        self.voice = self._menu(tr("Voice"), self._offer_voices)
        self.pause = self._menu(tr("Pause here"), self._offer_pauses)
        self.choose_voice = self._add(tr("Voice of this sentence…"), partial(self._pop_up, self.voice), "Ctrl+Shift+M")
        self.choose_pause = self._add(tr("Pause here…"), partial(self._pop_up, self.pause), "Ctrl+Shift+P")
        self._add_delivery()
        self.take = self._add(tr("Another take"), lambda: directing.step_take(editor.caret, 1), "Ctrl+G")
        self.earlier_take = self._add(
            tr("The take before"), lambda: directing.step_take(editor.caret, -1), "Ctrl+Shift+G"
        )
        self.perform = self._add(
            tr("Perform it…"), lambda: open_performing(window, controllers.performer, editor.caret), "Ctrl+Shift+D"
        )
        self.remove_performance = self._add(
            tr("Remove its performance"), lambda: directing.set_performance(editor.caret, "")
        )
        self.clear = self._add(tr("Remove its directions"), lambda: directing.clear(editor.caret))
        self.export = self._add(tr("Export just this…"), self._export, "Ctrl+Shift+E")
        self.export_again = self._add(tr("Export again"), self._export_again, "Ctrl+Shift+X")
        self.cast = self._add(tr("Cast"), None, "Ctrl+Shift+C")
        self.doubts = self._add(tr("Underline doubtful readings"), self._toggle_doubts, "Ctrl+Shift+I")
        self.doubts.setCheckable(True)
        self.next_doubt = self._add(tr("Next doubtful reading"), partial(self._step_doubt, 1), "F4")
        self.previous_doubt = self._add(tr("Previous doubtful reading"), partial(self._step_doubt, -1), "Shift+F4")
        self.check_cues = self._add(tr("Check that the cues fit"), controllers.cue_fits.check, "F9")
        self.next_cue = self._add(
            tr("Next cue that is too long"),
            lambda: controllers.cue_fits.point_out_next(editor.caret.start),
            "Shift+F9",
        )
        self.time_cue = self._add(tr("Change the cue's times"), None, "Ctrl+Shift+L")
        editing = controllers.cue_editing
        self.split_cue = self._add(
            tr("Split the cue here"), lambda: editing.split(editor.caret.start), "Alt+Return", "Alt+Enter"
        )
        self.join_cues = self._add(
            tr("Join the cue with the next"), lambda: editing.join(editor.caret.start), "Ctrl+Shift+J"
        )
        self.choose_video = self._add(tr("Choose a video…"), None)
        self.of_cues = [self.time_cue, self.split_cue, self.join_cues, self.choose_video]
        self.find = self._add(tr("Find…"), None, key.Find)
        self.replace = self._add(tr("Replace…"), None, "Ctrl+H", "Ctrl+Shift+F")
        self.find_next = self._add(tr("Find the next"), None, "F3")
        self.find_previous = self._add(tr("Find the previous"), None, "Shift+F3")
        self.clipboard = [self.cut, self.copy, self.paste, self.select_all]
        self.finding = [self.find, self.replace, self.find_next, self.find_previous]
        delivery, mood, voice, pause = (
            each.menuAction() for each in (self.delivery, self.mood, self.voice, self.pause)
        )
        self.of_sentence = [self.stress, delivery, mood, voice, pause]
        self.of_sentence += [self.take, self.earlier_take, self.perform, self.remove_performance]
        self.of_sentence += [self.clear, self.export]
        self.directing_groups = [
            [self.choose_voice, self.choose_pause, self.take, self.earlier_take],
            [self.perform, self.remove_performance],
            [self.clear],
            [self.export, self.export_again],
            [self.cast],
            [self.doubts, self.next_doubt, self.previous_doubt],
            [self.check_cues, self.next_cue],
        ]
        edits = controllers.text.edited, controllers.text.replaced, controllers.cue_fits.changed
        self._apply_rules_on(services.machine.changed, services.preferences.changed, editor.selectionChanged, *edits)

    def _add_delivery(self) -> None:
        """Adds the commands that change how words are said: stress, pitch, volume, speed and mood."""
        directing, editor = self._controllers.directing, self._editor
        self.stress = self._add(tr("Stress"), lambda: directing.toggle_stress(editor.caret), "Ctrl+U")
        self.higher = self._add(tr("Higher"), lambda: directing.step(editor.caret, "pitch", 1), "Alt+Shift+Up")
        self.lower = self._add(tr("Lower"), lambda: directing.step(editor.caret, "pitch", -1), "Alt+Shift+Down")
        self.louder = self._add(tr("Louder"), lambda: directing.step(editor.caret, "volume", 1), "Alt+PgUp")
        self.softer = self._add(tr("Softer"), lambda: directing.step(editor.caret, "volume", -1), "Alt+PgDown")
        self.faster = self._add(tr("Faster"), lambda: directing.step(editor.caret, "speed", 1), "Alt+Up")
        self.slower = self._add(tr("Slower"), lambda: directing.step(editor.caret, "speed", -1), "Alt+Down")
        steps = [[self.higher, self.lower], [self.louder, self.softer], [self.faster, self.slower]]
        self.delivery = fill_menu(self._menu(tr("Delivery")), steps)
        names: dict[Mood, str] = {"lively": tr("Lively"), "calm": tr("Calm"), "sad": tr("Sad"), "stern": tr("Stern")}
        self.moods: dict[Mood | None, QAction] = {None: self._add(tr("No mood"), partial(self._toggle_mood, None))}
        for number, (mood, name) in enumerate(names.items(), 1):
            self.moods[mood] = self._add(name, partial(self._toggle_mood, mood), f"Ctrl+Shift+{number}")
        self.mood = self._menu(tr("Mood"), self._offer_moods)
        self.delivery_groups = [[self.stress], *steps, [*self.moods.values()]]

    def _toggle_mood(self, mood: Mood | None) -> None:
        self._controllers.directing.toggle_mood(self._editor.caret, mood)

    def _offer_moods(self) -> None:
        self.mood.clear()
        part = self._controllers.directing.part(self._editor.caret)
        for mood, command in self.moods.items():
            offered = _offer(
                self.mood, command.text(), part is not None and part.direction.mood == mood, command.trigger
            )
            offered.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # The key is shown, and stays the command's.
            offered.setShortcut(command.shortcut())

    def _menu(self, title: str, offer: Callable[[], None] | None = None) -> QMenu:
        menu = QMenu(title, self._editor)
        if offer:
            menu.aboutToShow.connect(offer)
        self.addAction(menu.menuAction())
        return menu

    def _pop_up(self, menu: QMenu) -> None:
        menu.popup(self._editor.caret_point())

    def _offer_voices(self) -> None:
        directing, voices, at = self._controllers.directing, self._controllers.voices, self._editor.caret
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

    def _offer_pauses(self) -> None:
        directing, at = self._controllers.directing, self._editor.caret
        self.pause.clear()
        with self._controllers.services.notices.reporting():
            gap = directing.gap(at)
            now_s, natural_s = gap.pause_s, gap.natural_s / self._controllers.services.preferences.values.speed
            natural = (
                tr("Natural ({seconds} s)", seconds=f"{round(natural_s, 2):g}") if natural_s else tr("Natural (none)")
            )
            for pause_s in (None, *_PAUSES_S):
                text = natural if pause_s is None else tr("{seconds} s", seconds=f"{pause_s:g}")
                _offer(self.pause, text, pause_s == now_s, partial(directing.set_pause, at, pause_s))

    def _export(self) -> None:
        if part := self._controllers.directing.part(self._editor.caret):
            span = self._controllers.text.snapshot().span(part.start, part.end)
            ExportDialog(self._window, self._controllers.documents, span).open()

    def _export_again(self) -> None:
        """Repeats the document's last export, or asks how to make its first."""
        documents = self._controllers.documents
        if choices := own_choices(documents):
            with documents.services.notices.reporting():
                export_again(documents, choices)
        else:
            ExportDialog(self._window, documents).open()

    def _toggle_doubts(self) -> None:
        self._controllers.services.preferences.change(mark_unsure=self.doubts.isChecked())

    def _step_doubt(self, step: int) -> None:
        controllers, at = self._controllers, self._editor.caret
        snapshot, voice = controllers.text.snapshot(), controllers.voices.selected

        def show(found: Span | None) -> None:
            if not (shiboken6.isValid(self) and snapshot is controllers.text.snapshot()):
                return
            if found:
                self._editor.show_reading(found)
            elif step > 0:
                controllers.services.notices.tell(Message("No reading after the cursor is in doubt."))
            else:
                controllers.services.notices.tell(Message("No reading before the cursor is in doubt."))

        controllers.services.preferences.change(mark_unsure=True)
        self._stepping.cancel()
        self._stepping = controllers.services.tasks.start(
            partial(next_doubt, controllers.services.studio.speech, snapshot, voice, at, step), show
        )

    def _rules(self) -> Iterable[Rule]:
        services, current = self._controllers.services, self._controllers.text.current
        self.doubts.setChecked(services.preferences.values.mark_unsure)
        can_speak = current.length and services.machine.allows(Event.SPEAK)
        apart = (self.cast, self.export, self.export_again, self.perform, self.check_cues, self.next_cue)
        for group in ([self.reading], *self.delivery_groups, self.finding, self.of_sentence, *self.directing_groups):
            yield [action for action in group if action not in apart], current.length
        yield [self.export, self.export_again, self.perform], can_speak
        yield [self.check_cues], can_speak and current.outline.cues
        yield [self.next_cue], current.length and self._controllers.cue_fits.too_long_count
        yield self.of_cues, current.outline.cues
        yield [self.cut, self.copy], self._editor.selection


def _offer(menu: QMenu, text: str, is_chosen: bool, choose: Callable[[], None]) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(True)
    action.setChecked(is_chosen)
    action.triggered.connect(lambda: choose())
    return action
