"""The control for a place's speed."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from hwamei.ui.core.preferences import Preferences
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import label
from hwamei.ui.widgets.layouts import row
from hwamei.ui.widgets.slider import times_text

_PERCENTS = (50, 60, *range(70, 130, 5), 130, 140, 150, 160, 175, 200, 225, 250, 275, 300, 350, 400)
"""The slider's stops, which are closest near normal speed."""


class SpeedControl(QWidget):
    """Shows and changes the setting named `field`."""

    def __init__(self, preferences: Preferences, field: str = "speed") -> None:
        super().__init__()
        self._preferences = preferences
        self._field = field
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(_PERCENTS) - 1)
        self.slider.setPageStep(4)
        self.slider.setAccessibleName(tr("Speed"))
        self.slider.setMinimumWidth(70)
        self.slider.setMaximumWidth(130)
        self.slider.valueChanged.connect(self._on_moved)
        self.number = label(role="muted", wraps=False)
        self.number.setMinimumWidth(self.fontMetrics().horizontalAdvance(times_text(0)) + 2)
        self.setLayout(row(label(tr("Speed"), "muted", wraps=False), self.slider, self.number))
        preferences.changed.connect(self._refresh)
        self._refresh()

    @property
    def value(self) -> float:
        return float(getattr(self._preferences.values, self._field))

    def set_value(self, speed: float) -> None:
        self._preferences.change(at_once=False, **{self._field: speed})

    def _on_moved(self, stop: int) -> None:
        self.set_value(_PERCENTS[stop] / 100)

    def _refresh(self) -> None:
        distances = [abs(percent / 100 - self.value) for percent in _PERCENTS]
        with QSignalBlocker(self.slider):
            self.slider.setValue(distances.index(min(distances)))
        self.number.setText(times_text(self.value))
        self.slider.setAccessibleDescription(self.number.text())
