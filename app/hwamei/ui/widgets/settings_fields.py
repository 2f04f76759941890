"""Fields that show a setting, and store it as soon as it is changed."""

from collections.abc import Iterable

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox

from hwamei.ui.core.preferences import Preferences
from hwamei.ui.widgets.controls import choice


def setting_choice(preferences: Preferences, field: str, name: str, options: Iterable[tuple[str, str]]) -> QComboBox:
    box = choice(name, options, getattr(preferences.values, field))
    box.setObjectName(field)
    box.activated.connect(lambda index: preferences.change(**{field: box.itemData(index)}))
    return box


def setting_number(preferences: Preferences, field: str, name: str, least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setValue(getattr(preferences.values, field))
    box.valueChanged.connect(lambda number: preferences.change(**{field: number}))
    return box


def setting_switch(preferences: Preferences, field: str, text: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(getattr(preferences.values, field))
    box.toggled.connect(lambda is_on: preferences.change(**{field: is_on}))
    return box
