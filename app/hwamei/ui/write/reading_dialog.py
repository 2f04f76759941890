"""The dialog in which a word's reading is typed."""

from PySide6.QtWidgets import QCheckBox, QWidget

from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.readings import WordReading


def reading_hint() -> str:
    return tr("Give pinyin such as hang2, another spelling such as tomahto, or phonemes between slashes.")


class ReadingDialog(Dialog):
    def __init__(self, parent: QWidget, controllers: WriteControllers, reading: WordReading) -> None:
        super().__init__(parent, tr("Correct the reading"), 30)
        self._controllers = controllers
        self._reading = reading
        self.text = line_edit(tr("Reading"), reading.current)
        self.text.setAccessibleDescription(reading_hint())
        self.text.selectAll()
        self.always = QCheckBox(tr("Always: add it to the pronunciation list"))
        self.confirm = button(tr("Use this reading"), self._use, primary=True)
        listen = button(
            tr("Listen"), lambda: controllers.read_aloud.speak_reading(reading.written, self.text.text()), "volume"
        )
        self.lay_out(
            form((tr("Written"), label(reading.written)), (tr("Reading"), self.text)),
            label(reading_hint(), "muted"),
            self.always,
            NoticeBar(controllers.services.notices, only_new=True),
            self.buttons(self.confirm, listen),
        )

    def _use(self) -> None:
        controllers, reading, wanted = self._controllers, self._reading, self.text.text()
        if not self.always.isChecked():
            is_done = controllers.force_reading(reading, wanted)
        elif (is_done := controllers.add_pronunciation(reading.written, wanted)) and reading.is_forced:
            controllers.force_reading(reading, None)
        if is_done:
            self.accept()
