"""Looks at the page in Read, and uses its menus."""

from PySide6.QtGui import QTextCursor


def chapters_file(folder, lines):
    """A title page and three chapters."""
    chapters = (
        f"Chapter {part}\n\n"
        + "".join(
            f"Part {part} line [[speed 1]]{line} one.\n\n" if line == 5 else f"Part {part} line {line} one.\n\n"
            for line in range(lines)
        )
        for part in (1, 2, 3)
    )
    (folder / "Mill.txt").write_text("The Mill 😀\n\n" + "".join(chapters), encoding="utf-8")
    return folder / "Mill.txt"


def point_of(app, words):
    """Where the words are in the viewport, or None if they are too far away to be set in type."""
    cursor = app.editor.document().find(words)
    if cursor.isNull():
        return None
    cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    return app.editor.cursorRect(cursor).center()


def is_in_view(app, words):
    point = point_of(app, words)
    return point is not None and app.editor.viewport().rect().contains(point)


def choose(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    menu.close()


def untick(app, *indices):
    dialog = app.dialog(app.commands.read.chapters)
    for index in indices:
        dialog.list.setCurrentIndex(dialog.list.model().index(index, 1))
        app.press("Space", dialog.list)
    app.click("Done")
