"""Moves the keyboard's focus when the control that has it is disabled or hidden."""

from PySide6.QtWidgets import QWidget


def rescue_focus(home: QWidget | None) -> bool:
    """Gives the focus to `home` if its holder became unusable. Call it from `focusNextPrevChild`."""
    if not (home and _is_usable(home) and (losing := home.window().focusWidget())) or _is_usable(losing):
        return False
    home.setFocus()
    return True


def _is_usable(widget: QWidget) -> bool:
    return widget.isEnabled() and widget.isVisible()
