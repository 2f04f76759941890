"""Where the keyboard goes when the control that has it is disabled or hidden."""

from PySide6.QtWidgets import QWidget


def rescue_focus(home: QWidget | None) -> bool:
    """Call it from `focusNextPrevChild`, by which Qt would hand the focus to whatever button happens to be next."""
    if not (home and _is_usable(home) and (losing := home.window().focusWidget())) or _is_usable(losing):
        return False
    home.setFocus()
    return True


def _is_usable(widget: QWidget) -> bool:
    return widget.isEnabled() and widget.isVisible()
