"""The dialog in which the user says a sentence the way they want it."""

import math

from PySide6.QtWidgets import QWidget

from hwamei.documents.positions import Span
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers.engines import terms_of
from hwamei.ui.widgets.controls import button, enlarge, label, relabel
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import row, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.waveform import LevelMeter
from hwamei.ui.write.controllers.performing import Line, Performer

_TICK_MS = 50
_LEVEL_RANGE_DB = 60
_LONGEST_ENLARGED_CHARACTERS = 250


def open_performing(parent: QWidget, performer: Performer, at: Span) -> None:
    """Opens the dialog for the sentence at the cursor, if there is one that can be performed."""
    if line := performer.line_at(at):
        PerformingDialog(parent, performer, line).open()


class PerformingDialog(Dialog):
    """Shows the sentence and the microphone's level. It records at once, unless a download has to be agreed to."""

    def __init__(self, parent: QWidget, performer: Performer, line: Line) -> None:
        super().__init__(parent, tr("Perform it"), 36)
        self._performer = performer
        self._line = line
        self.sentence = label(line.words)
        enlarge(self.sentence, 1.45 if len(line.words) <= _LONGEST_ENLARGED_CHARACTERS else 1)
        self.level = LevelMeter(tr("Microphone level"))
        self.hint = label(role="muted")
        self.download = label(role="muted")
        self.confirm = button(tr("Record"), self._record_or_stop, "microphone", primary=True)
        self.lay_out(
            self.sentence,
            row(self.level, self.hint, spacing=16, grow=self.hint),
            self.download,
            NoticeBar(performer.services.notices, only_new=True),
            self.buttons(self.confirm),
        )
        performer.changed.connect(self._refresh)
        performer.performed.connect(self.accept)
        make_timer(self, _TICK_MS, self._show_level, repeats=True).start()
        self._refresh()
        if not self.download.text():
            performer.record(line)

    def done(self, result: int) -> None:
        self._performer.cancel()
        super().done(result)

    def _record_or_stop(self) -> None:
        if self._performer.microphone:
            self._performer.stop_recording()
        else:
            self._performer.record(self._line)

    def _refresh(self) -> None:
        performer = self._performer
        if performer.microphone:
            relabel(self.confirm, tr("Done"), "stop")
            self.hint.setText(tr("After the tone, say it the way you want it. Then pause, or press Enter."))
        else:
            relabel(self.confirm, tr("Record"), "microphone")
            self.hint.setText(translated(performer.stage) if performer.stage else tr("Press Enter to record."))
        self.confirm.setEnabled(not performer.stage)
        self.confirm.setAccessibleDescription(self._line.words)
        self.confirm.setFocus()
        recogniser = performer.services.studio.models.missing_recogniser()
        terms = [tr("Checking the words downloads, once:"), translated(terms_of(recogniser))] if recogniser else []
        self.download.setText("\n".join(terms))
        set_shown(self.download, bool(terms))

    def _show_level(self) -> None:
        level = microphone.level if (microphone := self._performer.microphone) else 0
        self.level.set_share(1 + 20 * math.log10(max(level, 1e-6)) / _LEVEL_RANGE_DB)
