"""The dialog that changes, records, imports and exports the saved phrases. Every change is saved at once."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hwamei.talk.lines import tidied
from hwamei.ui.core.machine import Event
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.talk.controllers.phrase_book import ARCHIVE_SUFFIX
from hwamei.ui.talk.controllers.phrases import KEYS, Phrase, grouped
from hwamei.ui.talk.controllers.recordings import LONGEST_S
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.bin import BinDialog, BinEntry
from hwamei.ui.widgets.controls import button, choice, label, line_edit, relabel, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import SPACER, form, row, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.table import TextTable
from hwamei.ui.widgets.waveform import Waveform

_WAVEFORM_MS = 50
_WAVEFORM_SCALE_S = 5


class PhrasesDialog(Dialog):
    def __init__(self, parent: QWidget, talker: Talker, typed: str = "", group: str = "") -> None:
        super().__init__(parent, tr("Saved phrases"), 40)
        self._services, self._phrases, self._recorder = talker.services, talker.phrases, talker.recorder
        self._listed: list[Phrase] = []
        self.text = line_edit(tr("Phrase"), tidied(typed), tr("What to say, or a name for a recording"))
        self.group = choice(tr("Group"), [(group, group)])
        self.group.setEditable(True)
        self.group.setInsertPolicy(self.group.InsertPolicy.NoInsert)
        self.key = choice(tr("Shortcut"), [("", tr("No key")), *((key, key) for key in KEYS)])
        self.add = button(tr("Add"), self._add, primary=True)
        self.add.setDefault(True)
        self.change = button(tr("Change"), self._change)
        self.record = button(tr("Record it"), self._record, "microphone")
        self.from_file = button(tr("Use a sound file…"), self._choose_file, "open")
        self._advice = label(tr("A laugh, a name: a phrase can be your own recording."), "muted")
        self._waveform = Waveform(tr("Recording"), 30)
        self._waveform_timer = make_timer(self, _WAVEFORM_MS, self._draw_recording, repeats=True)
        self.table = TextTable(self.windowTitle(), [tr("Phrase"), tr("Group"), tr("Shortcut"), tr("Sound")])
        self.table.setMinimumHeight(190)
        for section in (1, 2, 3):
            self.table.header().setSectionResizeMode(section, self.table.header().ResizeMode.ResizeToContents)
        self.table.header().setStretchLastSection(False)
        self.table.currentItemChanged.connect(self._on_current)
        self.up = button(tr("Move up"), partial(self._move, -1))
        self.down = button(tr("Move down"), partial(self._move, 1))
        self.listen = button(tr("Listen"), self._listen, "play")
        self.unrecord = button(tr("Remove the recording"), self._remove_recording)
        self.remove = button(tr("Remove"), self._remove)
        self.bin = button(tr("Removed recordings…"), self._open_bin)
        self.lay_out(
            form(
                (tr("Phrase"), row(self.text, self.add, self.change, grow=self.text)),
                (tr("Group"), self.group),
                (tr("Shortcut"), self.key),
                (tr("Sound"), row(self.record, self.from_file, self._advice, self._waveform, grow=self._advice)),
            ),
            self.table,
            row(self.up, self.down, SPACER, self.listen, self.unrecord, self.remove),
            NoticeBar(talker.services.notices, only_new=True),
            self.buttons(None, button(tr("Import…"), self._import), button(tr("Export…"), self._export), self.bin),
            grow=self.table,
        )
        self._phrases.changed.connect(self._show)
        self._recorder.saved.connect(self._select_recording)
        for signal in (self._recorder.changed, self._services.machine.changed):
            signal.connect(self._show_recorder)
        self.finished.connect(self._recorder.stop)
        self._show()
        self._show_recorder()

    def _chosen(self) -> Phrase | None:
        index = self.table.current_row
        return self._listed[index] if self._listed and index is not None else None

    def _written(self) -> Phrase:
        return Phrase(self.text.text(), self.group.currentText(), self.key.currentData())

    def _show(self) -> None:
        groups, self._listed = grouped(self._phrases.all), []
        listed = [phrase for members in groups.values() for phrase in members]
        self.table.fill(
            (phrase.text, phrase.group, phrase.key, tr("My recording") if phrase.recording else "") for phrase in listed
        )
        self._listed = listed
        set_options(self.group, [(name, name) for name in groups], self.group.currentText().strip())
        self._show_bin()
        self._on_current()

    def _show_bin(self) -> None:
        self.bin.setVisible(bool(self._phrases.deleted()))

    def _on_current(self) -> None:
        if phrase := self._chosen():
            self.text.setText(phrase.text)
            self.group.setCurrentText(phrase.group)
            self.key.setCurrentIndex(self.key.findData(phrase.key))
        for each in (self.change, self.remove, self.up, self.down):
            each.setEnabled(phrase is not None)
        for each in (self.listen, self.unrecord):
            set_shown(each, bool(phrase and phrase.recording))

    def _select(self, phrase: Phrase) -> None:
        if phrase in self._listed and (item := self.table.topLevelItem(self._listed.index(phrase))):
            self.table.setCurrentItem(item)

    def _add(self) -> None:
        self._start_afresh(self._phrases.save(self._written()))

    def _change(self) -> None:
        self._start_afresh(self._phrases.save(self._written(), self._chosen()))

    def _remove(self) -> None:
        if phrase := self._chosen():
            self._start_afresh(self._phrases.remove(phrase))

    def _start_afresh(self, is_done: bool) -> None:
        self.text.setFocus()
        if is_done:
            self.text.clear()
            self.key.setCurrentIndex(0)

    def _move(self, steps: int) -> None:
        if phrase := self._chosen():
            self._phrases.move(phrase, steps)
            self._select(phrase)
            (self.up if steps < 0 else self.down).setFocus()

    def _named(self, name: str) -> Phrase:
        """Returns the phrase in the fields. If it has no text, it gets that name or else a numbered one like it."""
        phrase, taken = self._written(), {each.text for each in self._listed}
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        return (
            phrase if tidied(phrase.text) else replace(phrase, text=next(each for each in names if each not in taken))
        )

    def _record(self) -> None:
        if self._recorder.microphone:
            self._recorder.stop()
        else:
            self._recorder.record(self._named(tr("My recording")))

    def _choose_file(self) -> None:
        files.choose_recording(self, self._take_file)

    def _take_file(self, path: Path) -> None:
        self._recorder.take_file(self._named(tidied(path.stem) or tr("My recording")), path)

    def _show_recorder(self) -> None:
        is_recording = self._recorder.microphone is not None
        relabel(self.record, *((tr("Stop and keep"), "stop") if is_recording else (tr("Record it"), "microphone")))
        self.record.setToolTip(tr("Up to {limit} s, after the tone", limit=LONGEST_S))
        self.record.setEnabled(is_recording or self._services.machine.allows(Event.REPLAY))
        self.from_file.setVisible(not is_recording)
        self._advice.setVisible(not is_recording)
        self._waveform.setVisible(is_recording)
        if is_recording:
            self._waveform_timer.start()
        else:
            self._waveform_timer.stop()

    def _draw_recording(self) -> None:
        if microphone := self._recorder.microphone:
            self._waveform.set_sound(microphone.waveform(0.02), microphone.duration_s, _WAVEFORM_SCALE_S)
            self._waveform.mark(0, microphone.duration_s)

    def _select_recording(self, name: str) -> None:
        for phrase in self._listed:
            if phrase.recording == name:
                self._select(phrase)

    def _listen(self) -> None:
        if (phrase := self._chosen()) and phrase.recording:
            self._services.playback.stop_or(partial(self._phrases.listen, phrase))

    def _remove_recording(self) -> None:
        if phrase := self._chosen():
            self._phrases.remove_recording(phrase)
            self._select(replace(phrase, recording=""))
            self.table.setFocus()

    def _open_bin(self) -> None:
        def entries() -> list[BinEntry]:
            return [
                BinEntry(phrase.text, partial(self._phrases.restore, phrase), partial(erase, phrase))
                for phrase in self._phrases.deleted()
            ]

        def erase(phrase: Phrase) -> None:
            self._phrases.erase(phrase)
            dialog.refresh()

        dialog = BinDialog(self, tr("Removed recordings"), self._services.notices, entries)
        dialog.finished.connect(self._show_bin)
        dialog.open()

    def _import(self) -> None:
        kinds = files.name_filter(tr("Phrases"), [".txt", ARCHIVE_SUFFIX])
        files.choose_to_open(self, tr("Import phrases"), kinds, self._phrases.import_file)

    def _export(self) -> None:
        suffix = ARCHIVE_SUFFIX if any(phrase.recording for phrase in self._listed) else ".txt"
        kinds = files.name_filter(tr("Phrases"), dict.fromkeys([suffix, ".txt"]))
        files.choose_to_save(self, tr("Export the phrases"), kinds, f"phrases{suffix}", self._phrases.export)
