"""The dialog that makes a voice: record or import, review, consent and name."""

from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from hwamei.studio.cloning.scripts import reading_script
from hwamei.ui.core.machine import Event, State
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.clone_steps import RecordStep, ReviewStep
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.files import accept_file
from hwamei.ui.widgets.layouts import SPACER, column, form, framed, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList, ProgressLine


class CloneDialog(Dialog):
    def __init__(self, parent: QWidget, controllers: VoiceControllers) -> None:
        super().__init__(parent, tr("New voice"), 44)
        self._controllers = controllers
        self._reviewed: object = None
        self._is_recording_again = False
        self.setAcceptDrops(True)
        self.record_step = RecordStep(
            controllers.cloner,
            controllers.cloner.record,
            partial(files.choose_recording, self, self._controllers.cloner.import_file),
        )
        self.record_step.language.currentIndexChanged.connect(self._show_script)
        self._show_script()
        self.review_step = ReviewStep(controllers.cloner, self._record_again)
        self.name = line_edit(tr("Name"), controllers.voices.unused_name(tr("My voice")))
        self.consent = QCheckBox(tr("This is my own voice, or I have the speaker's permission to clone it"))
        self.recogniser = QCheckBox(tr("Download the speech recogniser, which makes the voice closer"))
        self.recogniser.setChecked(True)
        self._downloads = label(role="muted")
        self._details = framed(column(form((tr("Name"), self.name)), self.consent, self.recogniser, self._downloads))
        self.progress = ProgressLine()
        self.keep = button(tr("Back to the last recording"), self._keep_recording)
        self.confirm = button(tr("Create the voice"), self._create, primary=True)
        buttons = self.buttons(self.confirm, self.keep)
        self.cancel = next(each for each in buttons.buttons() if each not in (self.confirm, self.keep))
        self.cancel.clicked.disconnect()
        self.cancel.clicked.connect(self._cancel)
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)
        self.lay_out(
            self.record_step,
            self.review_step,
            self._details,
            SPACER,
            self.progress,
            NoticeBar(controllers.services.notices, only_new=True),
            ActivityList(controllers.services.activities, can_cancel=False),
            buttons,
        )
        for signal in (
            controllers.cloner.changed,
            controllers.services.machine.changed,
            controllers.services.activities.changed,
            self.name.textChanged,
            self.consent.toggled,
            self.recogniser.toggled,
        ):
            signal.connect(self._refresh)
        controllers.cloner.created.connect(self.accept)
        self._refresh()
        (self.name if controllers.cloner.recording else self.record_step.record).setFocus()

    def reject(self) -> None:
        """Closes the dialog, and keeps the recording for the next time it opens."""
        if self._controllers.services.machine.state is State.RECORDING:
            self._controllers.cloner.stop_recording()
        else:
            self._controllers.cloner.cancel()
            self._controllers.services.playback.stop()
        super().reject()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_file(event):
            self._controllers.cloner.import_file(path)

    def _cancel(self) -> None:
        """Cancels the work if there is any, and otherwise the dialog."""
        if self._controllers.cloner.progress:
            self._controllers.cloner.cancel()
        else:
            self.reject()

    def _refresh(self) -> None:
        cloner, machine = self._controllers.cloner, self._controllers.services.machine
        recording = cloner.recording
        is_new = recording is not None and recording.source is not self._reviewed
        if recording and is_new:
            self._reviewed, self._is_recording_again = recording.source, False
        reviewing = recording is not None and not self._is_recording_again and machine.state is not State.RECORDING
        self.record_step.setVisible(not reviewing)
        for widget in (self.review_step, self._details, self.confirm):
            widget.setVisible(reviewing)
        self.keep.setVisible(recording is not None and not reviewing and machine.state is not State.RECORDING)
        self.cancel.setVisible(machine.state is not State.RECORDING)
        self.progress.setVisible(cloner.progress is not None)
        if cloner.progress:
            self.progress.show_progress(cloner.progress)
        is_free = machine.allows(Event.REPLAY) and not cloner.progress
        is_freed = is_free and not self._details.isEnabled()
        self._details.setEnabled(is_free)
        is_complete = bool(recording and recording.excerpt and self.name.text().strip() and self.consent.isChecked())
        self.confirm.setEnabled(reviewing and is_free and is_complete)
        if reviewing:
            self._show_downloads()
        if is_new:
            self.review_step.listen.setFocus()
        elif is_freed:  # The focus would stay on Cancel, where disabling the others has pushed it.
            (self.name if reviewing else self.record_step.record).setFocus()

    def _show_downloads(self) -> None:
        models = self._controllers.models
        recogniser = models.services.studio.models.missing_recogniser()
        needed = models.needed_for_cloning(with_recogniser=self.recogniser.isChecked())
        terms = [translated(engines.terms_of(model)) for model in needed]
        self._downloads.setText("\n".join([tr("Creating the voice downloads, once:"), *terms]))
        self.confirm.setAccessibleDescription(self._downloads.text() if needed else "")
        set_shown(self._downloads, bool(needed))
        set_shown(self.recogniser, recogniser is not None and not models.is_busy(recogniser))

    def _show_script(self) -> None:
        self.record_step.script.setPlainText(reading_script(self.record_step.language.currentData()))

    def _record_again(self) -> None:
        self._controllers.services.playback.stop()
        self._is_recording_again = True
        self._refresh()
        self.record_step.record.setFocus()

    def _keep_recording(self) -> None:
        self._is_recording_again = False
        self._refresh()
        self.review_step.listen.setFocus()

    def _create(self) -> None:
        self._controllers.cloner.create(
            self.name.text(), consent=self.consent.isChecked(), fetch_recogniser=self.recogniser.isChecked()
        )
