"""Drives the real window as a user would."""

import dataclasses
import time
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from hwamei.documents.positions import Span
from hwamei.ui.core.machine import State
from hwamei.ui.core.places import Place
from hwamei.ui.shell.launch import make_studio
from hwamei.ui.shell.main_window import MainWindow
from hwamei.ui.shell.session import Session
from hwamei.ui.widgets.voice_chooser import VoiceChooser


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


class CommandsOfPlaces:
    """The window's commands. Asking for those of a place goes there first."""

    def __init__(self, app):
        self._app = app

    def __getattr__(self, name):
        return getattr(self._app.workspace.commands, name)

    @property
    def voices(self):
        self._app.go("voices")
        return self._app.workspace.commands.voices

    @property
    def library(self):
        self._app.go_to_document()
        return self._app.workspace.commands.library

    @property
    def write(self):
        return self._app.edit().commands

    @property
    def read(self):
        page = self._app.go_to_document()
        return page.commands if self._app.place == "read" else page.read_commands


class Driver:
    """Starts in Write, unless the settings name a place or it `is_newcomer`."""

    def __init__(self, home=None, *, is_newcomer=False):
        self.studio = make_studio(home)
        self.session = Session(self.studio)
        self.services = self.session.services
        if not (is_newcomer or self.services.preferences.values.place):
            self.services.places.current = Place.WRITE
        if not is_newcomer:
            preferences = self.services.preferences  # Only in memory, since some tests watch the file.
            preferences.values = dataclasses.replace(preferences.values, is_welcomed=True)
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
        self.window.workspace.show_place()
        return self.window.workspace

    @property
    def place(self):
        return self.services.places.current

    @property
    def page(self):
        return self.workspace.page

    def go(self, place):
        """Goes to a place as the rail does, and returns its page."""
        self.services.places.go(Place(place))
        return self.page

    def go_to_document(self):
        return self.go(self.session.documents.opens_in)

    def edit(self):
        """Opens the document in Write, also a book, and returns that page."""
        if self.session.documents.opens_in is Place.READ:
            self.session.documents.move_to(Place.WRITE)
        return self.go("write")

    @property
    def commands(self):
        return CommandsOfPlaces(self)

    @property
    def editor(self):
        """The view of the open document, in its place."""
        page = self.go_to_document()
        return page.view if self.place == "read" else page.editor

    @property
    def transport(self):
        return self.go_to_document().transport

    @property
    def text(self):
        return self.session.text.document.toPlainText()

    @property
    def document(self):
        return self.session.text.current.as_document()

    @property
    def marked(self):
        if self.go_to_document() and self.place == "read":
            return self.editor.shown_text(self.session.read_aloud.spoken or self.session.text.place)
        return "".join(mark.cursor.selectedText() for mark in self.editor.extraSelections())

    @property
    def dialogs(self):
        windows = filter(None, [self.window, self.window.talk_window])
        return [dialog for window in windows for dialog in window.findChildren(QDialog) if dialog.isVisible()]

    def command(self, name):
        """Finds a command by its name in the first place that has one."""
        shell = self.workspace.commands
        for place, known in (("voices", shell.voices), ("library", shell.library)):
            if name in vars(known):
                return getattr(getattr(self.commands, place), name)
        if name in vars(shell):
            return getattr(shell, name)
        return vars(self.commands.read).get(name) or getattr(self.commands.write, name)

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
        self.edit().editor.insertPlainText(text)

    def write(self, text):
        """In place of all that is there."""
        self.edit().editor.selectAll()
        self.editor.insertPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)

    def open(self, path, place=None):
        """Opens a file where it belongs, or else in that place."""
        self.window.open_path(path)
        wait(lambda: self.session.documents.entry.source == str(path))
        if place:
            self.session.documents.move_to(Place(place))
        return self.page

    def select(self, words, *, keep=True):
        view, cursor = self.editor, self.session.text.document.find(words)
        assert cursor.hasSelection()
        if not keep:
            cursor.setPosition(cursor.selectionStart(), QTextCursor.MoveMode.MoveAnchor)
        if self.place == "read":
            view.set_caret(Span(cursor.selectionStart(), cursor.selectionEnd()))
        else:
            view.setTextCursor(cursor)

    def speak(self, text=None):
        if text is not None:
            self.write(text)
        click(self.transport.speak)

    def choose_voice(self, name):
        """Picks a voice in the chooser of the place on show."""
        chooser = self.page.findChild(VoiceChooser)
        chooser.setCurrentIndex(chooser.findText(self.studio.voices.find(name).title))
        chooser.activated.emit(chooser.currentIndex())

    def dialog(self, command=None):
        if command:
            assert command.isEnabled(), command.text()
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
        self.go("voices")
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
