"""One line of progress: what is being done, how far it is, the time left and Cancel."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from hwamei.errors import clock_text
from hwamei.job import Progress
from hwamei.ui.core.activities import Activities, Activity
from hwamei.ui.core.wording import size_text
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.announcements import announce, is_hushed
from hwamei.ui.widgets.controls import button, label
from hwamei.ui.widgets.layouts import column, discard, row, set_shown

_STEPS = 1000


class ProgressLine(QWidget):
    def __init__(self, on_cancel: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._stage = label()
        self._amount = label(role="muted", wraps=False)
        self._bar = QProgressBar(textVisible=False)
        self.cancel = button(tr("Cancel"), on_cancel or (lambda: None))
        set_shown(self.cancel, on_cancel is not None)
        report = column(row(self._stage, self._amount, grow=self._stage), self._bar, spacing=4)
        self.setLayout(row(report, self.cancel, spacing=14, grow=report))

    def show_progress(self, progress: Progress, left_s: float | None = None) -> None:
        self._stage.setText(translated(progress.stage))
        self._bar.setAccessibleName(self._stage.text())
        self._bar.setMaximum(_STEPS if progress.total else 0)
        amounts = []
        if progress.total:
            share = min(progress.done / progress.total, 1)
            if not is_hushed():  # A screen reader reads a moving bar out.
                self._bar.setValue(round(share * _STEPS))
            sizes = tr("{done} of {total}", done=size_text(progress.done), total=size_text(progress.total))
            amounts.append(sizes if progress.unit == "bytes" else f"{share:.0%}")
        if left_s is not None:
            amounts.append(tr("{time} left", time=clock_text(left_s)))
        self._amount.setText(" · ".join(amounts))


class ActivityList(QWidget):
    """Shows a line for each running activity. It takes no room while there is none."""

    def __init__(self, activities: Activities, *, can_cancel: bool = True) -> None:
        super().__init__()
        self._can_cancel = can_cancel
        self._activities = activities
        self._lines: dict[Activity, ProgressLine] = {}
        self._layout = column()
        self.setLayout(self._layout)
        activities.changed.connect(self._refresh)
        activities.advanced.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        running = list(self._activities.running.values())
        for ended in self._lines.keys() - set(running):
            discard(self._lines.pop(ended))
        for activity in running:
            if activity not in self._lines:
                line = self._lines[activity] = ProgressLine(activity.job.cancel if self._can_cancel else None)
                line.cancel.setAccessibleDescription(translated(activity.title))
                self._layout.addWidget(line)
                announce(self, translated(activity.title))
            self._lines[activity].show_progress(activity.progress, activity.left_s)
        set_shown(self, bool(running))
