"""Looks into the editor and its menus."""

from PySide6.QtGui import QTextCharFormat


def choose(menu, *path):
    for text in path:
        menu.aboutToShow.emit()
        action = next(action for action in menu.actions() if action.text() == text)
        menu = action.menu()
    action.trigger()


def style_of(app, words):
    """All that is laid over their first character."""
    cursor, result = app.editor.document().find(words), QTextCharFormat()
    for styled in cursor.block().layout().formats():
        if 0 <= cursor.selectionStart() - cursor.block().position() - styled.start < styled.length:
            result.merge(styled.format)
    return result
