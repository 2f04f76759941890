"""The panel beside subtitles: the video's picture, and the times of the cue that the cursor is in."""

import re
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QWidget

from hwamei.errors import clock_text
from hwamei.export.dubbing import MAX_TRACK_HOURS
from hwamei.ui.library.controllers.export_choices import remember_video
from hwamei.ui.library.export import video_of
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import action_button, heading, label, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, form, row, set_shown
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.editor import Editor

_TIME = re.compile(r"(?:[0-9]{1,3}[:：]){0,2}[0-9]{1,5}(?:[.,。][0-9]{0,3})?")


class CuePanel(QFrame):
    def __init__(self, controllers: WriteControllers, commands: WriteCommands, editor: Editor) -> None:
        super().__init__()
        self._controllers = controllers
        self._editor = editor
        self._shown: tuple[int, float] | None = None
        self.setProperty("role", "card")
        self.setAccessibleName(tr("Cues"))
        self.screen_view = Screen()
        self.remark = label(role="muted")
        self._title = heading(scale=1.1)
        self.start, self.end = TimeField(tr("Starts at")), TimeField(tr("Ends at"))
        self._choose = choose = tool_button(tr("Choose a video"), "open", commands.choose_video)
        split, join = action_button(commands.split_cue, tr("Split")), action_button(commands.join_cues, tr("Join"))
        times = form((tr("Starts at"), self.start), (tr("Ends at"), self.end))
        times.setVerticalSpacing(4)
        parts = self.screen_view, row(self._title, SPACER, choose), times, row(split, join), self.remark, SPACER
        layout = column(*parts, spacing=6)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)
        self.start.valueChanged.connect(self._set_start)
        self.end.valueChanged.connect(self._set_end)
        commands.time_cue.triggered.connect(self._enter)
        commands.choose_video.triggered.connect(self._choose_video)
        editor.cursorPositionChanged.connect(self._show_cue)
        controllers.text.edited.connect(self._show_cue)
        controllers.text.replaced.connect(self._find_video)
        controllers.documents.exports.remembered.connect(self._find_video)
        controllers.transcript.relinked.connect(self._find_video)
        controllers.picture.changed.connect(self._show_picture)
        self._find_video()

    @property
    def _index(self) -> int:
        return self._controllers.text.current.outline.cues.index_at(self._editor.caret.start)

    def _enter(self) -> None:
        self.start.setFocus()
        self.start.selectAll()

    def _choose_video(self) -> None:
        files.choose_video(self, self._set_video)

    def _set_video(self, path: Path) -> None:
        remember_video(self._controllers.documents, path)

    def _find_video(self) -> None:
        has_cues = bool(self._controllers.text.current.outline.cues)
        self._controllers.picture.set_video(video_of(self._controllers.documents) if has_cues else None)
        self._shown = None
        self._show_cue()

    def _set_start(self, start_s: float) -> None:
        self._controllers.cue_editing.set_start(self._index, start_s)
        self._show_cue()

    def _set_end(self, end_s: float) -> None:
        self._controllers.cue_editing.set_end(self._index, end_s)
        self._show_cue()
        self._controllers.picture.show(self.end.value())

    def _show_cue(self) -> None:
        if not (cues := self._controllers.text.current.outline.cues.items):
            return
        cue = cues[self._index]
        self._title.setText(tr("Cue {number}", number=cue.number))
        self.start.show_time(cue.start_s)
        self.end.show_time(cue.end_s)
        if self._shown != (cue.number, cue.start_s):
            self._shown = cue.number, cue.start_s
            self._controllers.picture.show(cue.start_s)

    def _show_picture(self) -> None:
        picture = self._controllers.picture
        has_picture = bool(picture.video and not picture.problem)
        remark = translated(picture.problem) if picture.problem else tr("Choose a video to see its picture here.")
        self.screen_view.set_image(picture.image)
        self.remark.setText(remark)
        set_shown(self.screen_view, has_picture)
        is_choosable = not self._controllers.text.current.recording
        set_shown(self.remark, not has_picture and is_choosable)
        set_shown(self._choose, is_choosable)


class Screen(QWidget):
    """Shows a picture whole, on black."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName(tr("Video"))

    def set_image(self, image: QImage) -> None:
        is_reshaped, self.image = image.size() != self.image.size(), image
        if is_reshaped:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        """As high as the picture is at the present width. A low window takes from that."""
        shape = QSize(16, 9) if self.image.isNull() else self.image.size()
        return QSize(0, self.width() * shape.height() // shape.width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRect(self.rect().topLeft(), self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.drawImage(box, self.image)


class TimeField(QDoubleSpinBox):
    """Takes a time as 1:02.5, as 62.5 or as a subtitle file writes it. The arrows move it by a tenth of a second."""

    def __init__(self, name: str) -> None:
        super().__init__(decimals=3, maximum=MAX_TRACK_HOURS * 3600, singleStep=0.1)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)

    def show_time(self, time_s: float) -> None:
        self.blockSignals(True)
        self.setValue(time_s)
        self.blockSignals(False)

    def textFromValue(self, time_s: float) -> str:  # noqa: N802
        seconds, milliseconds = divmod(round(time_s * 1000), 1000)
        return f"{clock_text(seconds)}.{milliseconds:03}"

    def valueFromText(self, text: str) -> float:  # noqa: N802
        if not _TIME.fullmatch(text := text.strip()):
            return self.value()
        parts = re.split("[:：]", re.sub("[,。]", ".", text))
        return round(sum(float(part) * 60.0**power for power, part in enumerate(reversed(parts))), 3)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        is_time = _TIME.fullmatch(text.strip()) and self.valueFromText(text) <= self.maximum()
        return QValidator.State.Acceptable if is_time else QValidator.State.Intermediate, text, position

    def fixup(self, text: str) -> str:
        return text  # Qt would drop the commas, and so read 1,5 as 15.
