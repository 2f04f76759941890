"""Lists deleted voices and removed recordings, and restores or erases them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from hwamei.studio.synthesis.rendering import excerpt
from hwamei.system.storage import KEPT_DELETED_DAYS
from hwamei.ui.core.wording import clock_text
from hwamei.ui.translation import tr
from hwamei.ui.voices.controllers.selection import Deleted, VoiceSelection
from hwamei.ui.widgets.controls import button, choice, label, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.voices.voice import Voice


class VoiceBinDialog(Dialog):
    """Shows the voices' bin. Erasing asks first, and the dialog closes once the bin is empty."""

    def __init__(self, parent: QWidget, voices: VoiceSelection) -> None:
        super().__init__(parent, tr("Deleted voices and recordings"), 34)
        self._voices = voices
        self._listed: list[Deleted] = []
        self.entries = choice(tr("In the bin"))
        self.confirm = button(tr("Restore"), self._restore, primary=True)
        self.erase = button(tr("Erase for good…"), self._ask_to_erase)
        self.lay_out(
            form((tr("In the bin"), self.entries)),
            label(tr("What you delete is kept for at least {days} days.", days=KEPT_DELETED_DAYS), "muted"),
            NoticeBar(voices.services.notices, only_new=True),
            self.buttons(self.confirm, self.erase, leave_text=tr("Close")),
        )
        voices.listed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        if self._listed != self._voices.deleted:
            self._listed = self._voices.deleted
            set_options(self.entries, enumerate(map(self._title, self._listed)), 0)
        if not self._listed:
            self.reject()

    def _title(self, entry: Deleted) -> str:
        if isinstance(entry, Voice):
            return tr("{name}, made on {date}", name=excerpt(entry.name), date=entry.created[:10])
        owner = next((voice.name for voice in self._voices.all if voice.id == entry.voice_id), "")
        parts = clock_text(entry.recording.duration_s), excerpt(entry.recording.transcript)
        return " · ".join(filter(None, (tr("A recording of “{name}”", name=excerpt(owner)), *parts)))

    def _restore(self) -> None:
        if self._listed:
            self._voices.restore(self._listed[self.entries.currentIndex()])
        self.accept()

    def _ask_to_erase(self) -> None:
        if not self._listed:
            return
        entry, question = self._listed[self.entries.currentIndex()], Dialog(self, tr("Erase for good"), 26)
        erase = button(tr("Erase"), question.accept)
        question.accepted.connect(partial(self._voices.erase, entry))
        buttons = question.buttons(None, erase, leave_text=tr("Cancel"))
        question.lay_out(
            label(self._title(entry)),
            label(tr("Once it is erased, it cannot be restored."), "muted"),
            buttons,
        )
        next(other for other in buttons.buttons() if other is not erase).setFocus()
        question.open()
