"""The commands of the Voices menu, and the dialogs that they open."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from hwamei.errors import clock_text
from hwamei.studio.cloning.refining import refinable
from hwamei.studio.synthesis.options import engine_of, has_refinement
from hwamei.studio.synthesis.rendering import excerpt
from hwamei.ui.core.machine import Event
from hwamei.ui.core.places import Place
from hwamei.ui.translation import tr
from hwamei.ui.voices.adjust import VoiceDialog
from hwamei.ui.voices.clone import CloneDialog
from hwamei.ui.voices.closer import CloserDialog
from hwamei.ui.voices.compare import CompareDialog
from hwamei.ui.voices.controllers.engines import closer_engine
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.controllers.selection import Deleted, VoiceSelection
from hwamei.ui.voices.teach import TeachDialog
from hwamei.ui.widgets import files
from hwamei.ui.widgets.bin import BinDialog, BinEntry
from hwamei.ui.widgets.command_set import CommandSet, Rule
from hwamei.ui.widgets.dialog import RenameDialog
from hwamei.voices.archive import SUFFIX
from hwamei.voices.voice import Voice


class VoiceCommands(CommandSet):
    """Makes voices, and in Voices acts on the selected one."""

    def __init__(self, parent: QObject, window: QWidget, controllers: VoiceControllers) -> None:
        super().__init__(parent, window)
        self._controllers = controllers
        services, voices = controllers.services, controllers.voices
        self.clone = self._add(tr("Record a voice…"), self.open_cloning, "Ctrl+R")
        self.design = self._add(tr("Design a voice…"), partial(self._adjust, None), "Ctrl+D")
        self.import_voice = self._add(tr("Import a voice file…"), self._import)
        self.find_voice = self._add(tr("Search voices"), controllers.end_welcome, "Ctrl+K")
        self.preview = self._for_voice(tr("Preview the voice"), controllers.reader.preview, "Ctrl+P")
        self.original = self._for_voice(tr("Play the original recording"), controllers.play_recording)
        self.refine = self._for_voice(tr("Refine the voice"), controllers.refiner.refine)
        self.teach = self._for_voice(tr("Teach it more…"), self._teach, "Ctrl+Shift+R")
        self.compare = self._for_voice(tr("Compare instant and refined…"), self._compare)
        self.closer = self._for_voice(tr("Try a closer engine…"), self._try_closer)
        self.adjust = self._for_voice(tr("Adjust the voice…"), self._adjust, "Ctrl+J")
        self.rename = self._for_voice(tr("Rename…"), self._rename, "F2")
        self.export_voice = self._for_voice(tr("Export the voice…"), self._export)
        self.delete = self._for_voice(tr("Delete the voice"), voices.delete)
        self.undo_delete = self._add(tr("Restore the deleted voice"), voices.undo_delete)
        self.bin = self._add(tr("Deleted voices…"), self._open_bin)
        self.improving = [self.refine, self.teach, self.compare, self.closer]
        keeping = [self.adjust, self.rename, self.export_voice]
        self.of_voice = [[self.preview, self.original], self.improving, keeping, [self.delete]]
        making = [self.design, self.import_voice]
        self.menu_groups = [making, [self.find_voice], *self.of_voice, [self.undo_delete, self.bin]]
        controllers.refiner.comparison_requested.connect(self._compare)
        changes = services.places.changed, services.activities.changed, voices.readiness_changed, voices.listed
        self._apply_rules_on(services.machine.changed, *changes)

    def open_cloning(self) -> None:
        self._controllers.services.places.go(Place.VOICES)
        self._controllers.services.playback.stop()
        CloneDialog(self._window, self._controllers).open()

    def _for_voice(self, text: str, run: Callable[[Voice], object], *keys: str) -> QAction:
        voices = self._controllers.voices
        return self._add(text, lambda: voices.selected and run(voices.selected), *keys)

    def _rules(self) -> Iterable[Rule]:
        machine, voices = self._controllers.services.machine, self._controllers.voices
        is_free, is_here = machine.allows(Event.REPLAY), self._controllers.services.places.current is Place.VOICES
        voice = voices.selected if is_free and is_here else None
        kind = voice and voice.kind
        yield [self.clone, self.design], is_free and voices.selected
        yield [self.find_voice], is_here
        yield [self.preview], voice and machine.allows(Event.SPEAK)
        yield [self.adjust], voice
        yield [self.original, self.teach], kind == "recorded"
        yield [self.refine], kind == "recorded" and not self._controllers.refiner.is_refining
        closer = closer_engine()
        yield [self.closer], voice and kind == "recorded" and closer and closer.id != engine_of(voice)
        yield [self.compare], voice and has_refinement(voice)
        yield [self.rename, self.export_voice, self.delete], kind in ("recorded", "designed")
        yield [self.undo_delete], voices.can_undo_delete
        yield [self.bin], voices.deleted

    def _adjust(self, voice: Voice | None) -> None:
        VoiceDialog(self._window, self._controllers, voice).open()

    def _teach(self, voice: Voice) -> None:
        self._controllers.services.playback.stop()
        with self._controllers.services.notices.reporting():
            refinable(voice)  # Nobody should read scripts in vain.
            TeachDialog(self._window, self._controllers, voice).open()

    def _try_closer(self, voice: Voice) -> None:
        if info := closer_engine():
            with self._controllers.services.notices.reporting():
                CloserDialog(self._window, self._controllers, voice, info).open()

    def _compare(self, voice: Voice) -> None:
        current = self._controllers.voices.current(voice)
        # The list may not yet have caught up with a refinement that has just ended.
        CompareDialog(self._window, self._controllers, current if current.refinements else voice).open()

    def _rename(self, voice: Voice) -> None:
        voices, title = self._controllers.voices, tr("Rename the voice")
        dialog = RenameDialog(self._window, voices.services, title, voice.name, partial(voices.rename, voice))
        voices.saved.connect(dialog.accept)
        dialog.open()

    def _open_bin(self) -> None:
        voices, title = self._controllers.voices, tr("Deleted voices and recordings")
        dialog = BinDialog(self._window, title, voices.services.notices, partial(_bin_entries, voices))
        voices.listed.connect(dialog.refresh)
        dialog.open()

    def _import(self) -> None:
        files.choose_to_open(self._window, tr("Import a voice"), _kinds(), self._controllers.voices.import_file)

    def _export(self, voice: Voice) -> None:
        name, export = files.safe_stem(voice.name) + SUFFIX, partial(self._controllers.voices.export, voice)
        files.choose_to_save(self._window, tr("Export the voice"), _kinds(), name, export)


def _bin_entries(voices: VoiceSelection) -> list[BinEntry]:
    def title(entry: Deleted) -> str:
        if isinstance(entry, Voice):
            return tr("{name}, made on {date}", name=excerpt(entry.name), date=entry.created[:10])
        owner = next((voice.name for voice in voices.all if voice.id == entry.voice_id), "")
        parts = clock_text(entry.recording.duration_s), excerpt(entry.recording.transcript)
        return " · ".join(filter(None, (tr("A recording of “{name}”", name=excerpt(owner)), *parts)))

    return [BinEntry(title(it), partial(voices.restore, it), partial(voices.erase, it)) for it in voices.deleted]


def _kinds() -> str:
    return files.name_filter(tr("Hwamei voices"), [SUFFIX])
