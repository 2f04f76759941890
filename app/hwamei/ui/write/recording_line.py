"""The line above the transcript of a recording, and its commands."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.command_set import CommandSet, Rule, fill_menu
from hwamei.ui.widgets.controls import ShortLabel, action_button, choice, tool_button
from hwamei.ui.widgets.layouts import row, set_shown
from hwamei.ui.write.controllers.transcript import Transcript
from hwamei.ui.write.editor import Editor


class RecordingCommands(CommandSet):
    """Corrects, saves and clones the open recording. They are hidden while the document is not one."""

    def __init__(self, parent: QObject, window: QWidget, transcript: Transcript, editor: Editor) -> None:
        super().__init__(parent, window)
        self._transcript = transcript
        self.misheard = self._add(tr("It was misheard"), lambda: transcript.correct(editor.caret), "Ctrl+Shift+H")
        self.subtitles = self._add(tr("Save as subtitles…"), self._save_subtitles)
        self.make_voice = self._add(tr("Make a voice from the recording…"), transcript.make_voice)
        self.find_file = self._add(
            tr("Find the recording…"), partial(files.choose_recording, window, transcript.find_at)
        )
        self._apply_rules_on(transcript.changed, transcript.services.machine.changed)

    def _rules(self) -> Iterable[Rule]:
        transcript = self._transcript
        self.setVisible(transcript.recording is not None)
        yield [self.misheard], transcript.recording
        yield [self.make_voice], not transcript.is_missing and transcript.services.machine.resting
        yield [self.find_file], transcript.is_missing

    def _save_subtitles(self) -> None:
        if recording := self._transcript.recording:
            kinds, name = files.name_filter(tr("Subtitles"), [".srt", ".vtt"]), f"{recording.path.stem}.srt"
            files.choose_to_save(self._window, tr("Save as subtitles"), kinds, name, self._transcript.save_subtitles)


class RecordingLine(QWidget):
    """Names the recording, counts its changes, and asks what becomes of its sound."""

    def __init__(self, transcript: Transcript, commands: RecordingCommands) -> None:
        super().__init__()
        self._transcript = transcript
        self.status = ShortLabel("muted")
        fates = [(True, tr("Say only the changes")), (False, tr("Say it all anew"))]
        self.fate = choice(tr("What the voice says"), fates)
        self.fate.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.fate.activated.connect(lambda: transcript.set_keeps_sound(self.fate.currentData()))
        self.misheard = action_button(commands.misheard, tr("It was misheard"))
        self.find_file = action_button(commands.find_file, tr("Find the recording…"))
        menu = fill_menu(QMenu(self), [[commands.subtitles, commands.make_voice]])
        more = tool_button(
            tr("More for the recording"), "more", lambda: menu.popup(more.mapToGlobal(more.rect().bottomLeft()))
        )
        self.setLayout(row(self.status, self.find_file, self.misheard, self.fate, more, grow=self.status))
        self.setContentsMargins(6, 0, 0, 0)
        transcript.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        transcript = self._transcript
        set_shown(self, transcript.recording is not None)
        if recording := transcript.recording:
            name, count = recording.path.name, len(transcript.changes)
            status = tr("Changes to {name}: {count}", name=name, count=count) if count else name
            self.status.setText(tr("{name} has been moved or changed.", name=name) if transcript.is_missing else status)
            self.fate.setCurrentIndex(self.fate.findData(recording.keeps_sound))
            set_shown(self.misheard, bool(count) and not transcript.is_missing)
            set_shown(self.find_file, transcript.is_missing)
