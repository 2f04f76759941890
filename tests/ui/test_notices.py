"""Where notices are shown, and when they leave."""

import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from hwamei.errors import InputError, Message
from hwamei.ui.widgets.notice_bar import NoticeBar
from support.window import fire_timers, let_pass, wait


def shown(app, parent=None):
    bar = (parent or app.page).findChild(NoticeBar)
    let_pass()
    return [label.text() for label in bar.findChildren(QLabel) if label.isVisible() and label.text()]


def test_a_success_leaves_by_itself_and_a_warning_stays(app):
    notices = app.services.notices
    app.press("Right", app.editor)
    notices.warn(Message("Words were left out."))
    for path in "ab":
        notices.tell(Message("Saved {path}", path=path))
    assert (shown(app), len(notices.shown)) == (["Saved b"], 2)
    app.click("Next notice")
    assert shown(app) == ["Words were left out."]
    app.click("Next notice")
    app.editor.setFocus()
    app.window.findChild(NoticeBar).setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    for _ in range(2):
        fire_timers(app.page.findChild(NoticeBar))
        assert shown(app) == ["Words were left out."]


def test_a_notice_stays_with_its_document(app, tmp_path):
    app.type("First.")
    (tmp_path / "second.txt").write_bytes("你好，这是第二份文档。".encode("gb18030"))
    app.open(tmp_path / "second.txt")
    (remark,) = wait(lambda: shown(app))
    assert "was read as" in remark
    app.go("talk")
    assert shown(app) == []
    app.go("write")
    assert shown(app) == [remark]
    wait(lambda: len(app.session.documents.all) == 2)
    app.session.documents.select(app.session.documents.all[1].id)
    wait(lambda: app.text == "First.")
    assert shown(app) == []


def test_work_that_fails_reports_where_it_was_started_and_the_rail_says_so(app):
    may_end = threading.Event()

    def fail(job):
        may_end.wait(30)
        raise InputError("It failed.")

    app.services.activities.start("work", Message("Exporting"), fail)
    app.go("voices")
    may_end.set()
    app.told("It failed")
    button = app.workspace.rail.buttons["write"]
    assert (shown(app), button.accessibleDescription()) == ([], "A notice is waiting here.")
    app.go("write")
    assert (shown(app), button.accessibleDescription()) == (["It failed."], "")


def test_the_small_window_shows_only_what_is_about_talk(app):
    app.services.notices.warn(Message("About the text."))
    app.window.show_talk_window()
    wait(app.window.talk_window.isActiveWindow)
    assert shown(app, app.window.talk_window) == []
    app.session.talker.say("x" * 100_000)
    assert "Talk says up to" in shown(app, app.window.talk_window)[0]
    assert shown(app) == ["About the text."]


def test_a_replaced_text_is_no_longer_finished(app):
    app.speak("One two.")
    wait(lambda: app.session.documents.entry.is_finished)
    app.write("Something else entirely.")
    wait(lambda: app.session.documents.entry.name.startswith("Something"))
    assert not app.session.documents.entry.is_finished
