"""The keyboard, screen readers, small screens, plain text and unexpected errors."""

import gc
import itertools
import threading
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLabel, QScrollArea, QWidget

from hwamei.ui import theme
from hwamei.ui.core.machine import Event, State
from hwamei.ui.core.places import Place
from hwamei.ui.read import speech_controls
from hwamei.ui.widgets.command_set import CommandSet
from hwamei.ui.widgets.dialog import Dialog
from support.window import click, let_pass, wait

DIALOGS = (
    "rename_document",
    "export",
    "clone",
    "design",
    "adjust",
    "teach",
    "compare",
    "closer",
    "rename",
    "pronunciations",
    "settings",
    "guide",
    "about",
)


def controls(window):
    return [
        widget
        for widget in window.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and widget.window() is window
        and not (widget.focusProxy() or widget.isHidden())
        and not isinstance(widget.parent(), QAbstractSpinBox)
    ]


def check_manners(window):
    let_pass()
    nameless = [
        widget
        for widget in controls(window)
        if not (widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name))
    ]
    assert nameless == []
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in window.findChildren(QLabel) if label.text())
    assert window.width() <= 1024
    assert window.height() <= 640


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_screen_fits_1024_by_640_with_named_controls_and_plain_text(app, recording, language):
    app.studio.cloning.refine(app.clone(recording, "<img src=x> " + "long " * 40 + "name"))
    app.session.voices.reload()
    app.settle()
    app.services.preferences.change(interface_language=language)
    let_pass(0.01)
    app.type("Words.")
    app.session.documents.open_file(recording.with_name("x" * 200 + ".txt"))
    app.told("Cannot read")
    for place in Place:
        app.go(place)
        check_manners(app.window)
    app.go("write")
    for name in DIALOGS:
        dialog = app.dialog(app.command(name))
        check_manners(dialog)
        if name == "adjust":
            app.click(dialog.advanced.switch.accessibleName())
        for index in range(dialog.engine.engine.count() if name == "adjust" else 0):
            dialog.engine.engine.setCurrentIndex(index)
            check_manners(dialog)
        dialog.reject()
    app.commands.talk.trigger()
    app.commands.talk_window.trigger()
    check_manners(app.window)
    check_manners(app.window.talk_window)
    for edit in (app.page.view.edit_options, app.page.view.edit_phrases):
        edit()
        check_manners(dialog := app.dialog())
        dialog.reject()


def test_a_dialog_that_outgrows_the_screen_scrolls_and_keeps_its_buttons_in_view(app, recording, monkeypatch):
    app.clone(recording)
    screen = QRect(0, 0, 1366, 480)
    monkeypatch.setattr(Dialog, "screen", lambda _: Mock(availableGeometry=lambda: screen, availableSize=screen.size))
    dialog = app.dialog(app.command("adjust"))
    app.click("Advanced")
    dialog.engine.engine.setCurrentIndex(dialog.engine.engine.findData("remote"))
    wait(lambda: dialog.findChild(QScrollArea).verticalScrollBar().maximum())
    wait(lambda: dialog.height() > 400 and dialog.frameGeometry().bottom() <= screen.bottom())
    assert dialog.y() >= 0
    assert dialog.rect().contains(dialog.confirm.mapTo(dialog, dialog.confirm.rect().bottomRight()))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_half_of_a_laptop_screen_holds_every_control(app, tmp_path, language):
    book = tmp_path / f"{'A long title ' * 9}.txt"
    book.write_bytes(f"# {'很长的标题' * 20}\n\n你好。再见。\n\n# 二\n\n谢谢。".encode("gb18030"))
    app.services.preferences.change(interface_language=language)
    app.open(book)
    app.session.read_aloud.sleep_timer.set(ends_with_chapter=True)
    app.window.resize(683, 700)
    check_manners(dialog := app.dialog(app.commands.read.chapters))
    dialog.reject()
    for _ in ("text", "talk"):
        let_pass(0.01)
        let_pass()
        shown = [widget for widget in controls(app.window) if widget.isVisible()]
        boxes = [QRect(widget.mapTo(app.window, QPoint()), widget.size()) for widget in shown]
        assert app.window.size().toTuple() == (683, 700)
        assert all(app.window.rect().contains(box) for box in boxes)
        assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
        assert not app.workspace.sidebar.isVisible()
        app.commands.talk.trigger()
        assert app.page


def test_the_sidebar_is_put_away_for_good_or_drawn_over_a_narrow_window(app, open_window):
    width = app.editor.width()
    app.press("Ctrl+B", app.workspace.documents.list)
    wait(lambda: app.editor.width() > width + 200)
    assert app.editor.hasFocus()
    assert app.close()
    app = open_window()
    sidebar = app.workspace.sidebar
    assert not sidebar.isVisible()
    app.press("Ctrl+Shift+K")
    assert sidebar.isVisible() and app.workspace.documents.search.hasFocus()
    app.window.resize(683, 700)
    wait(sidebar.isHidden)
    for leave in (
        lambda: app.press("Esc"),
        lambda: QTest.mouseClick(app.workspace.childAt(600, 300), Qt.MouseButton.LeftButton),
        app.editor.setFocus,
    ):
        app.click("Show or hide the documents")
        assert sidebar.isVisible() and app.workspace.documents.list.hasFocus()
        leave()
        assert sidebar.isHidden() and app.editor.hasFocus()
    app.window.resize(1024, 640)
    wait(sidebar.isVisible)


def test_tab_leaves_the_editor_and_reaches_every_control(app):
    app.type("Words.")
    app.press("Tab", app.editor)
    reached = []
    while (focused := QApplication.focusWidget()) not in reached:
        reached.append(focused)
        app.press("Tab")
    assert app.text == "Words."
    assert set(reached) == {widget for widget in controls(app.window) if widget.isVisible() and widget.isEnabled()}
    assert reached[:3] == [app.button("Check readings"), app.transport.waveform, app.transport.speak]


def test_every_command_is_in_a_menu_and_no_two_share_a_shortcut(app):
    lasting = {action for each in app.workspace.commands.findChildren(CommandSet) for action in each.actions()}
    for place in Place:
        own = {action for each in app.go(place).findChildren(CommandSet) for action in each.actions()}
        in_menus = {action for title in app.window.menuBar().actions() for action in title.menu().actions()}
        assert {action for action in own if not action.menu()} <= in_menus
        keys = [key.toString() for action in in_menus for key in action.shortcuts()]
        assert len(keys) == len(set(keys))
        lasting -= in_menus
    assert not lasting


def test_each_state_is_announced_and_decides_which_controls_are_enabled(app, fake_devices, monkeypatch):
    said, enabled = [], {}
    monkeypatch.setattr(speech_controls, "announce", lambda _, text, **__: said.append(text))
    app.type("One two three.")
    commands = {name: app.command(name) for name in ("speak", "stop", "export")}
    commands["clone"] = app.workspace.commands.voices.clone
    app.services.machine.changed.connect(
        lambda: enabled.update({app.state: {name for name, action in commands.items() if action.isEnabled()}})
    )
    cloner = app.session.voice_controllers.cloner
    app.services.machine.send(Event.EXTRACT)
    app.services.machine.send(Event.FINISH)
    fake_devices.speed = 0.1
    app.speak()
    app.reach(State.PLAYING)
    app.click("Pause")
    cloner.record("")
    cloner.cancel()
    app.session.voices.prepare(afresh=True)
    assert enabled == {
        State.IDLE: {"clone"},
        State.READY: {"speak", "clone", "export"},
        State.RECORDING: {"stop"},
        State.EXTRACTING: {"stop"},
        **{state: set(commands) for state in (State.SYNTHESIZING, State.PLAYING, State.PAUSED)},
    }
    assert [text for text in said if text != "Ready"] == [
        "Making the voice…",
        "Preparing…",
        "Playing",
        "Paused",
        "Recording",
        "Loading the voice…",
    ]


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK, theme.CONTRAST])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(name):
        channels = QColor(getattr(colours, name)).getRgbF()[:3]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    pairs = [("text", "spoken"), ("text", "danger_soft"), ("on_accent", "accent")]
    pairs += [(ink, paper) for ink in ("text", "muted") for paper in ("window", "surface", "accent_soft")]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_cycles_made_by_a_worker_are_collected_on_the_windows_thread(app):
    collectors = set()

    class Cycle:
        def __del__(self):
            collectors.add(threading.current_thread())

    def litter(_):
        for _ in range(20_000):
            cycle = Cycle()
            cycle.itself = cycle

    app.services.tasks.start(litter)
    assert wait(lambda: collectors) == {threading.main_thread()}


def test_collections_pass_over_what_was_loaded_before_the_window(app):
    newer = []
    walked = set(map(id, gc.get_objects()))
    assert id(newer) in walked and id(vars(threading)) not in walked


def test_an_unexpected_error_gives_a_dialog_and_a_log_without_the_text(app, home, monkeypatch):
    def fail(text, *_, **__):
        try:
            {}[text]
        except KeyError as error:
            raise RuntimeError(text) from error

    with monkeypatch.context() as patch:
        patch.setattr(app.studio.speech, "read", fail)
        app.speak("My secret diary.")
        dialog = app.dialog()
    log = (home / "hwamei.log").read_text(encoding="utf-8")
    assert all(part in log for part in ("RuntimeError", "KeyError", "narration.py"))
    assert "secret" not in log
    assert dialog.windowTitle() == "Unexpected error"
    app.crashes.clear()
    app.click("Close")
    click(app.transport.speak)
    wait(lambda: State.PLAYING in app.states)
