"""A slider for a real number, which shows its value."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from hwamei.ui.widgets.controls import label
from hwamei.ui.widgets.layouts import row


class NumberSlider(QWidget):
    changed = Signal(float)

    def __init__(
        self,
        name: str,
        limits: tuple[float, float],
        value: float,
        describe: Callable[[float], str],
        steps_per_unit: int,
    ) -> None:
        super().__init__()
        self._describe = describe
        self._steps_per_unit = steps_per_unit
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(name)
        self.slider.setToolTip(name)
        self.slider.setRange(*(round(limit * steps_per_unit) for limit in limits))
        self.slider.setPageStep(5)
        self.number = label(role="muted", wraps=False)
        self.number.setMinimumWidth(self.fontMetrics().horizontalAdvance("+100%") + 2)
        self.setLayout(row(self.slider, self.number, grow=self.slider))
        self.set_value(value)
        self.slider.valueChanged.connect(self._on_moved)

    @property
    def value(self) -> float:
        return self.slider.value() / self._steps_per_unit

    def set_value(self, value: float) -> None:
        self.slider.setValue(round(value * self._steps_per_unit))
        self._show_value()

    def _on_moved(self) -> None:
        self._show_value()
        self.changed.emit(self.value)

    def _show_value(self) -> None:
        self.number.setText(self._describe(self.value))
        self.slider.setAccessibleDescription(self.number.text())


def times_text(value: float) -> str:
    return f"{value:.2f}×"


def percent_text(value: float) -> str:
    return f"{value:.0%}"
