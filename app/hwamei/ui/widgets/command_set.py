"""Commands with their shortcuts, and the menus that show them."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, SignalInstance
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Rule = tuple[Sequence[QAction], object]
"""Commands, and whether they are enabled."""


class CommandSet(QActionGroup):
    """Holds a place's commands, which open their dialogs over `window`. Disabling the set disables them all."""

    def __init__(self, parent: QObject, window: QWidget) -> None:
        super().__init__(parent)
        self.setExclusionPolicy(QActionGroup.ExclusionPolicy.None_)
        self._window = window

    def _add(self, text: str, run: Callable[[], object] | None, *keys: str | QKeySequence.StandardKey) -> QAction:
        """Adds a command. With nothing to run, a widget connects to it later."""
        action = QAction(text, self)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setShortcuts([QKeySequence(key) for key in keys])
        if keys:
            action.setToolTip(f"{text} ({key_text(action)})")
        if run:
            action.triggered.connect(lambda: run())
        return action

    def _rules(self) -> Iterable[Rule]:
        raise NotImplementedError

    def _apply_rules_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self._apply_rules)
        self._apply_rules()

    def _apply_rules(self) -> None:
        for actions, is_enabled in self._rules():
            for action in actions:
                action.setEnabled(bool(is_enabled))


def fill_menu(menu: QMenu, groups: Iterable[Sequence[QAction]]) -> QMenu:
    """Adds groups of commands to a menu, with a line between them."""
    for group in groups:
        if not menu.isEmpty():
            menu.addSeparator()
        menu.addActions(group)
    return menu


def key_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
