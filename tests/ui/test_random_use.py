"""Seeded random actions on whatever is on the screen, with time passing in steps so that a run can be repeated.

HWAMEI_RANDOM_ACTIONS sets another length and lets time run freely. The actions then race the workers, and each run
takes another path.
"""

import contextlib
import os
import random
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from hwamei.ui.core.machine import State
from hwamei.ui.settings.dialog import ServerPage
from hwamei.ui.voices.remote import RemoteDialog
from hwamei.ui.widgets import files
from hwamei.ui.widgets.command_set import CommandSet
from hwamei.ui.widgets.waveform import Waveform
from support.lockstep import lockstep, python_threads  # noqa: F401
from support.window import let_pass, wait

ACTIONS = int(os.environ.get("HWAMEI_RANDOM_ACTIONS", 400))
RUNS_FREELY = "HWAMEI_RANDOM_ACTIONS" in os.environ
SNIPPETS = [
    "One two. ",
    "我去银行。",
    "😀",
    "\n\n",
    "I read it 3 times. ",
    "[[pause 0.2s]]",
    "[[pause x]]",
    "explode. ",
    "<b>",
]
SNIPPETS += ["[[voice 哼]]", "[[行|xing2]]", "Привет ", "# Title\n", "male, low pitch"]


class Monkey:
    def __init__(self, app, devices, seed, paths, folder):
        self.app, self.devices, self.paths, self.folder = app, devices, paths, folder
        self.random = random.Random(seed)

    def act(self):
        dialogs, popup = self.app.dialogs, QApplication.activePopupWidget()
        if popup:
            actions = [action for action in popup.actions() if action.isEnabled() and not action.menu()]
            popup.close()
            if actions:
                self.random.choice(actions).trigger()
        elif dialogs and isinstance(dialogs[-1], QFileDialog):
            self.answer(dialogs[-1])
        elif dialogs:
            self.use_control(dialogs[-1])
        else:
            kinds = [self.command, self.listen, self.edit, self.use_main, self.drop, self.set_scene]
            self.random.choices(kinds, [5, 6, 4, 5, 1, 1])[0]()
        if self.random.random() < (0.01 if self.devices.connected else 0.2):
            self.devices.connected = not self.devices.connected

    def answer(self, dialog):
        is_saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        is_folder = dialog.fileMode() == QFileDialog.FileMode.Directory
        path = self.folder if is_folder else self.folder / "saved" if is_saving else self.random.choice(self.paths)
        dialog.fileSelected.emit(str(path))
        dialog.reject()

    def command(self):
        sets = self.app.workspace.findChildren(CommandSet)
        actions = [action for each in sets for action in each.actions() if action is not self.app.commands.quit]
        self.random.choice(actions).trigger()

    def listen(self):
        commands = self.app.commands
        steps = [
            commands.read.next,
            commands.read.previous,
            commands.read.from_cursor,
            commands.read.next_chapter,
            commands.read.go_back,
        ]
        self.random.choice([*[commands.read.speak] * 5, *steps]).trigger()

    def set_scene(self):
        """What no command or plain control does."""
        if self.random.random() < 0.5:
            self.app.window.resize(self.random.choice([683, 1024]), 640)
        self.random.choice(self.app.commands.read.sleep.actions()).trigger()
        self.app.session.read_aloud.sleep_timer.hear(self.random.choice([0, 10_000]))
        QTest.keyClick(self.app.editor, Qt.Key.Key_Space)

    def edit(self):
        cursor = self.app.editor.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start)
        for mode, most in ((QTextCursor.MoveMode.MoveAnchor, len(self.app.text)), (QTextCursor.MoveMode.KeepAnchor, 3)):
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, mode, self.random.randint(0, most))
        self.app.editor.setTextCursor(cursor)
        if self.random.random() < 0.8:
            self.app.type(self.random.choice(SNIPPETS))

    def drop(self):
        self.app.window.open_path(self.random.choice(self.paths))

    def use_main(self):
        self.use_control(self.app.workspace)

    def use_control(self, parent):
        kinds = (QAbstractButton, QComboBox, QSlider, QSpinBox, QLineEdit, QTabBar, QAbstractItemView, Waveform)
        widgets = [
            widget
            for widget in parent.findChildren(QWidget)
            if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled() and self.stays_local(widget)
        ]
        assert widgets, parent
        widget = self.random.choice(widgets)
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            if widget.count():
                widget.setCurrentIndex(self.random.randrange(widget.count()))
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QSlider | QSpinBox):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QLineEdit):
            widget.setText(self.random.choice(["", *SNIPPETS]))
        else:
            target = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            point = QPoint(self.random.randint(1, target.width() // 2 + 1), self.random.randint(1, target.height() + 1))
            QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=point)

    def stays_local(self, widget):
        """It opens no port, contacts no server, and opens no menu that would wait for a person."""
        is_menu = hasattr(widget, "menu") and widget.menu()
        is_connect = isinstance(widget.window(), RemoteDialog) and widget is widget.window().confirm
        return not (is_menu or is_connect or isinstance(widget.parent(), ServerPage))


def check_state(app):
    session, state = app.session, app.state
    assert session.services.machine.audible == (session.services.playback.source is not None)
    if session.voice_controllers.cloner.microphone:
        assert state is State.RECORDING
    else:
        assert state is not State.RECORDING or session.talker.recorder.microphone
    assert not (session.talker.is_speaking and (session.services.machine.audible or state is State.RECORDING))
    assert state is not State.READY or not session.voices.missing
    assert session.services.machine.audible or session.read_aloud.spoken is None
    assert app.commands.stop.isEnabled() == (bool(session.talker.queue) or not session.services.machine.resting)
    assert app.crashes == []


@pytest.mark.timeout(300 + ACTIONS)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_breaks_nothing(lockstep, app, fake_devices, recording, tmp_path, monkeypatch, seed):  # noqa: F811
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(files, "documents_folder", lambda: tmp_path)
    app.studio.voices.export(app.clone(recording).id, tmp_path / "me.hwamei")
    (tmp_path / "book.md").write_text("# One\n\nFirst 😀 part. 第一章。\n\n# Two\n\nSecond part.\n", encoding="utf-8")
    (tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:01,200\nToo many words for this cue.\n")
    (tmp_path / "bad.wav").write_bytes(b"\0\xff" * 50)
    app.settle()
    threads, monkey = python_threads(), Monkey(app, fake_devices, seed, sorted(tmp_path.iterdir()), tmp_path)
    with contextlib.nullcontext() if RUNS_FREELY else lockstep.holding(app):
        for _ in range(ACTIONS):
            monkey.act()
            if RUNS_FREELY:
                let_pass(monkey.random.choice([0, 0, 0, 0.005, 0.04]))
            else:
                lockstep.step()
            check_state(app)
    print({state.name: count for state, count in Counter(app.states).items()})

    while popup := QApplication.activePopupWidget() or next(reversed(app.dialogs), None):
        popup.close()
    app.session.stop()
    app.session.talker.stop()
    app.settle()
    wait(lambda: not fake_devices.streams and python_threads() <= threads)
    fake_devices.connected, fake_devices.played = True, []
    app.services.preferences.change(volume=1.0)
    app.session.voices.select(app.studio.voices.find("Hum"))
    app.reach(State.READY)
    app.session.read_aloud.speak_aside("Still working.")
    app.settle()
    assert len(fake_devices.heard)
