"""The part of the editor's context menu that shows a reading and offers others."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import literal
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.controllers.readings import WordReading, shown
from hwamei.ui.write.reading_dialog import ReadingDialog


def add_readings(menu: QMenu, reading: WordReading, controllers: WriteControllers, window: QWidget) -> None:
    # An enabled entry, because screen readers and the arrow keys skip disabled ones.
    current = tr("“{written}” is read {reading}", written=reading.written, reading=shown(reading.current))
    _add(menu, current, partial(controllers.read_aloud.speak_reading, reading.written, reading.current))
    menu.addSeparator()
    for other in reading.alternatives:
        text = tr("Read as {reading} here", reading=shown(other.reading))
        _add(menu, text, partial(controllers.force_reading, reading, other.reading))
    if reading.alternatives and not reading.is_forced:
        always = menu.addMenu(literal(tr("Always read “{written}” as", written=reading.listed)))
        for other in reading.alternatives:
            add_to_list = partial(controllers.add_pronunciation, reading.listed, other.listed_reading)
            _add(always, shown(other.listed_reading), add_to_list)
    if reading.is_forced:
        _add(menu, tr("Remove this correction"), partial(controllers.force_reading, reading, None))
    _add(menu, tr("Type a reading…"), lambda: ReadingDialog(window, controllers, reading).open())


def _add(menu: QMenu, text: str, run: Callable[[], object]) -> None:
    menu.addAction(literal(text)).triggered.connect(lambda: run())
