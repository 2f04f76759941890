"""Drives the real window as a user would."""

import time
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from hwamei.ui.core.machine import State
from hwamei.ui.shell.launch import make_studio
from hwamei.ui.shell.main_window import MainWindow
from hwamei.ui.shell.session import Session


def let_pass(duration_s=0.0):
    """A real event loop, which also deletes what was to be deleted later."""
    loop = QEventLoop()
    QTimer.singleShot(round(duration_s * 1000), loop.quit)
    loop.exec()


def wait(condition, timeout_s=60):
    deadline_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, f"still waiting after {timeout_s} s"
        let_pass(0.005)
    return result


def fire_timers(controller):
    """Ends at once every delay that the controller is waiting out."""
    for timer in controller.findChildren(QTimer):
        if timer.isActive() and timer.isSingleShot():
            timer.stop()
            timer.timeout.emit()


def click(button):
    assert button.isVisible()
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


class Driver:
    def __init__(self, home=None):
        self.studio = make_studio(home)
        self.session = Session(self.studio)
        self.services = self.session.services
        self.window = MainWindow(self.studio.home, self.services.preferences.values)
        self.window.attach(self.session)
        self.crashes, self.states, self.notices = [], [], []
        self.services.notices.crashed.connect(self.crashes.append)
        self.services.notices.posted.connect(lambda notice: self.notices.append(str(notice.message)))
        self.services.machine.changed.connect(lambda: self.states.append(self.state))
        self.window.resize(1024, 640)
        self.window.show()
        self.session.start()
        wait(lambda: self.session.voices.selected or self.crashes)
        assert self.crashes == []

    @property
    def state(self):
        return self.services.machine.state

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def commands(self):
        return self.workspace.commands

    @property
    def editor(self):
        return self.workspace.editor

    @property
    def text(self):
        return self.editor.toPlainText()

    @property
    def document(self):
        return self.session.text.current.as_document()

    @property
    def marked(self):
        return "".join(mark.cursor.selectedText() for mark in self.editor.extraSelections())

    @property
    def dialogs(self):
        windows = filter(None, [self.window, self.window.talk_window])
        return [dialog for window in windows for dialog in window.findChildren(QDialog) if dialog.isVisible()]

    def command(self, name):
        """Finds a command by its name in the first place that has one."""
        sets = self.commands.voices, self.commands.library, self.commands.read, self.commands.write, self.commands
        return next(vars(each)[name] for each in sets if name in vars(each))

    def close(self):
        """Returns whether every thread ended."""
        if not shiboken6.isValid(self.window):
            return True
        self.window.close()
        if small := self.window.talk_window:
            small.close()
        self.session.close()
        has_ended = self.services.tasks.close(60)
        let_pass()
        if small:
            shiboken6.delete(small)
        shiboken6.delete(self.window)
        if has_ended:
            shiboken6.delete(self.session)
        return has_ended

    def reach(self, state, timeout_s=60):
        wait(lambda: self.state is state, timeout_s)

    def settle(self):
        """Waits until nothing works or plays."""
        wait(lambda: not self.services.tasks.count and self.services.machine.resting)

    def told(self, words):
        return wait(lambda: next((notice for notice in self.notices if words in notice), None))

    def press(self, keys, widget=None):
        window = (widget or self.window).window()
        window.activateWindow()
        wait(window.isActiveWindow)
        if widget:
            widget.setFocus()
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(keys))

    def type(self, text):
        self.editor.insertPlainText(text)

    def write(self, text):
        """In place of all that is there."""
        self.editor.selectAll()
        self.editor.insertPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)

    def open(self, path):
        self.window.open_path(path)
        wait(lambda: self.session.documents.entry.source == str(path))

    def select(self, words, *, keep=True):
        cursor = self.editor.document().find(words)
        assert cursor.hasSelection()
        if not keep:
            cursor.setPosition(cursor.selectionStart(), QTextCursor.MoveMode.MoveAnchor)
        self.editor.setTextCursor(cursor)

    def speak(self, text=None):
        if text is not None:
            self.write(text)
        click(self.workspace.transport.speak)

    def dialog(self, command=None):
        if command:
            assert command.isEnabled()
            command.trigger()
        return wait(lambda: self.dialogs)[-1]

    def menu(self):
        return wait(lambda: [menu for menu in self.window.findChildren(QMenu) if menu.isVisible()])[0]

    def button(self, name):
        def find():
            buttons = (self.dialogs[-1] if self.dialogs else self.window).findChildren(QAbstractButton)
            return [button for button in buttons if button.accessibleName() == name and button.isVisible()]

        return wait(find)[0]

    def click(self, name):
        click(self.button(name))

    def choose_file(self, path):
        dialog = wait(lambda: [dialog for dialog in self.dialogs if isinstance(dialog, QFileDialog)])[0]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(Path(path)))
        dialog.accept()

    def clone(self, recording, name="Me"):
        self.window.open_path(recording)
        dialog = self.dialog()
        wait(lambda: self.session.voice_controllers.cloner.recording)
        dialog.name.setText(name)
        dialog.recogniser.setChecked(False)
        click(dialog.consent)
        click(dialog.confirm)
        wait(lambda: self.session.voices.selected.name == name)
        self.services.playback.stop()  # Its greeting.
        self.reach(State.READY)
        return self.session.voices.selected
