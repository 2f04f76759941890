"""Retakes the pictures of the window, with the real models and a private sound server.

python tools/screenshots.py                 the pictures in docs/images
python tools/screenshots.py --all FOLDER    every state in both languages and themes
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np  # noqa: E402
from PySide6.QtGui import QFont  # noqa: E402
from PySide6.QtWidgets import QApplication, QWidget  # noqa: E402

from hwamei.audio.clip import Clip  # noqa: E402
from hwamei.settings import SettingsFile  # noqa: E402
from hwamei.studio.cloning.scripts import reading_script  # noqa: E402
from hwamei.studio.synthesis.options import SpeechOptions  # noqa: E402
from hwamei.system import paths  # noqa: E402
from hwamei.ui.core.machine import State  # noqa: E402
from support.virtual_audio import running_virtual_audio  # noqa: E402
from support.window import Driver, let_pass  # noqa: E402
from support.window import wait as wait_briefly  # noqa: E402

TEXTS = {
    "en": "The hwamei is a small brown songbird with a white ring round each eye. It listens to the birds around it, "
    "and then sings their songs in its own way.\n\nThis program does much the same. Read aloud for 14 seconds, type "
    "what you like, and hear it in your own voice while the rest is still being made.\n\n"
    "中文也可以：我们下午3点在银行门口见。",
    "zh": "画眉是一种棕色的小鸟，眼睛周围有一圈白色。它听着身边的鸟叫，再用自己的嗓音唱出来。\n\n"
    "这个程序也是如此。朗读14秒，输入想说的话，就能听到自己的声音，后面的句子还在一边生成。\n\n"
    "English works too. 我们下午3点在银行门口见。",
}
BOOKS = {"en": ("The Valley of Birds", "Chapter {}"), "zh": ("鸟谷", "第{}章")}
SCRIPTS = {
    "en": "# Scene 1: The last train\n\nRain runs down the windows of the empty station.\n\n"
    "ANNA: You said *nine* o'clock.\n\nBEN: (panting) [[speed 1.2]]I ran the whole way.[[speed]] "
    "[[take 2]]Has it gone?\n\nANNA: Ten minutes ago.[[pause 1s]] [[speed 0.8]]But I am still here.[[speed]]",
    "zh": "# 第一场 末班车\n\n雨水顺着候车室的窗户往下流。\n\n小雨：你说好九点到的。\n\n"
    "阿明：[[语速 1.2]]我是一路跑来的。[[语速]][[演绎 2]]车走了吗？\n\n"
    "小雨：十分钟以前就走了。[[停顿 1秒]][[语速 0.8]]可我还在。[[语速]]",
}
HALF_SCREEN = (680, 700)
DESCRIPTIONS = {"en": "male, young adult, low pitch", "zh": "温柔的女声"}
TALK_LINES = {"en": ("Good morning, everyone.", "Can you all he"), "zh": ("大家早上好。", "我下午要去医")}
REFERENCE_SPEAKERS = {"en": "bf_emma", "zh": "zm_yunyang"}
DOCUMENTED = {
    ("en", "light"): {"playing": "main", "paused-dark": "main-dark", "directing": "directing", "book": "book"}
    | {name: name for name in ("voices", "talk-place")}
    | {name: name for name in ("first-run", "recording", "review", "reading", "export", "design", "models", "talk")},
    ("zh", "light"): {"playing": "main-zh"},
}

wait = partial(wait_briefly, timeout_s=600)

Shoot = Callable[[str, QWidget], None]


def open_window(home: Path, language: str, theme: str) -> Driver:
    SettingsFile(home).update(interface_language=language, theme=theme, export_folder="/home/me/Videos")
    return Driver(home, is_newcomer=True)


def dismiss_notices(app: Driver) -> None:
    for notice in app.services.notices.shown:
        app.services.notices.dismiss(notice)


def shoot_narrow(app: Driver, state: str, shoot: Shoot) -> None:
    size = app.window.size()
    app.window.resize(*HALF_SCREEN)
    shoot(f"{state}-narrow", app.window)
    app.window.resize(size)


def first_run(home: Path, language: str, theme: str, shoot: Shoot) -> None:
    models = str(paths.models_folder())
    os.environ["HWAMEI_MODELS"] = str(home / "no models")
    app = open_window(home, language, theme)
    shoot("first-run", app.window)
    shoot_narrow(app, "first-run", shoot)
    app.close()
    os.environ["HWAMEI_MODELS"] = models


def clone(app: Driver, language: str, audio: Any, shoot: Shoot) -> None:
    session = app.session
    chunks = list(
        session.services.studio.speech.speak(
            reading_script(language), SpeechOptions(session.services.studio.voices.find(REFERENCE_SPEAKERS[language]))
        )
    )
    app.commands.voices.clone.trigger()
    dialog = app.dialog()
    shoot("script", dialog)
    dialog.record_step.record.click()
    wait(lambda: session.voice_controllers.cloner.microphone.duration_s)
    audio.speak(Clip(np.concatenate([chunk.samples for chunk in chunks]), chunks[0].rate_hz))
    wait(lambda: session.voice_controllers.cloner.microphone.duration_s > 8)
    shoot("recording", dialog)
    wait(lambda: session.voice_controllers.cloner.recording)
    dialog.consent.setChecked(True)
    shoot("review", dialog)
    dialog.confirm.click()
    shoot("extracting", dialog)
    wait(lambda: session.voices.selected.kind == "recorded" and session.services.machine.state is State.READY)
    shoot("cloned", app.window)
    dismiss_notices(app)
    app.page.trial.line.setText(TEXTS[language].split("\n\n")[-1])
    shoot("voices", app.window)
    shoot_narrow(app, "voices", shoot)


def listen(app: Driver, language: str, shoot: Shoot) -> None:
    session, commands = app.session, app.commands
    app.write(TEXTS[language])
    commands.read.speak.trigger()
    shoot("synthesizing", app.window)
    # The second time comes from the cache, so the picture is the same on a slow machine.
    wait(lambda: session.services.machine.resting)
    commands.read.speak.trigger()
    wait(lambda: session.read_aloud.spoken and session.read_aloud.spoken.start > 0)
    let_pass(2)
    shoot("playing", app.window)
    commands.read.speak.trigger()
    theme = session.services.preferences.values.theme
    for name in ("dark", theme):
        session.services.preferences.change(theme=name)
        let_pass(1)  # The characters are counted after a delay.
        shoot(f"paused-{name}", app.window)
    commands = app.commands
    commands.stop.trigger()
    shoot("stopped", app.window)
    cursor = app.editor.textCursor()
    cursor.setPosition(TEXTS[language].index("行"))
    app.editor.setTextCursor(cursor)
    commands.write.reading.trigger()
    menu = app.menu()
    shoot("reading", menu)
    menu.close()


def listen_to_book(app: Driver, language: str, shoot: Shoot) -> None:
    session, (title, heading) = app.session, BOOKS[language]
    book, size, first_id = app.studio.home / f"{title}.txt", app.window.size(), session.documents.wanted_id
    chapters = (f"{heading.format(n)}\n\n" + f"{TEXTS[language]}\n\n" * (20 + n * 7 % 30) for n in range(1, 19))
    book.write_text("".join(chapters), encoding="utf-8")
    app.open(book, "read")
    for chapter in (11, 6):
        session.read_aloud.leap_to_chapter(chapter)
        app.settle()
    session.read_aloud.sleep_timer.set(30)
    app.commands.read.speak.trigger()
    wait(lambda: session.services.machine.state is State.PLAYING)
    let_pass(1.5)
    shoot("book", app.window)
    app.commands.stop.trigger()
    app.settle()
    shoot("chapters", dialog := app.dialog(app.commands.read.chapters))
    dialog.reject()
    app.window.resize(*HALF_SCREEN)
    shoot("narrow", app.window)
    app.commands.sidebar.trigger()
    shoot("narrow-sidebar", app.window)
    app.window.resize(size)
    session.read_aloud.sleep_timer.set()
    session.documents.select(first_id)
    app.settle()


def direct(app: Driver, language: str, shoot: Shoot) -> None:
    session, commands, first_id = app.session, app.commands.write, app.session.documents.wanted_id
    session.documents.new()
    app.write(SCRIPTS[language])
    wait(lambda: session.write_controllers.directing.speakers)
    commands.cast.trigger()
    session.write_controllers.directing.cast_everyone()
    wait(lambda: session.text.current.is_saved)
    app.settle()
    let_pass(1)  # The characters are counted after a delay.
    shoot("directing", app.window)
    shoot_narrow(app, "directing", shoot)
    commands.cast.trigger()
    subtitles, lines = app.studio.home / "film.srt", TEXTS[language].split("\n\n")
    times = (f"00:00:{10 * index:02},500 --> 00:00:{10 * index + 6:02},000" for index in range(len(lines)))
    cues = (f"{number}\n{time}\n{line}\n\n" for number, (time, line) in enumerate(zip(times, lines, strict=True), 1))
    subtitles.write_text("".join(cues), encoding="utf-8")
    app.open(subtitles)
    commands.check_cues.trigger()
    commands.replace.trigger()
    app.settle()
    shoot("cues", app.window)
    app.edit().desk.find_bar.hide()
    session.documents.select(first_id)
    app.settle()


def visit_dialogs(app: Driver, language: str, shoot: Shoot) -> None:
    for written, reading in (("重庆", "chong2 qing4"), ("SQL", "sequel")):
        app.session.write_controllers.add_pronunciation(written, reading)
    for name in (
        "export",
        "design",
        "adjust",
        "teach",
        "closer",
        "rename",
        "pronunciations",
        "settings",
        "guide",
        "about",
    ):
        app.command(name).trigger()
        dialog = app.dialog()
        if name == "design":
            dialog.description.setText(DESCRIPTIONS[language])
        wait(lambda: not app.services.tasks.count)
        shoot(name, dialog)
        if name == "adjust":
            dialog.advanced.switch.click()
            dialog.engine.engine.setCurrentIndex(1)
            shoot("engine", dialog)
        for index, page in enumerate(("models", "server", "advanced") if name == "settings" else (), 1):
            dialog.tabs.setCurrentIndex(index)
            dialog.models.folder.setText(str(Path("/home/me/.local/share/hwamei/models")))
            shoot(page, dialog)
        dialog.reject()


def talk(app: Driver, language: str, shoot: Shoot) -> None:
    dismiss_notices(app)
    app.window.show_talk_window()
    said, typing = TALK_LINES[language]
    app.session.talker.say(said)
    wait(lambda: not app.session.talker.queue)
    app.window.talk_window.view.line.set_text(typing)
    shoot("talk", app.window.talk_window)
    app.window.talk_window.close()
    app.go("talk")
    shoot("talk-place", app.window)
    shoot_narrow(app, "talk-place", shoot)


def tour(language: str, theme: str, audio: Any, paths_by_state: Callable[[str], Path | None]) -> None:
    def shoot(state: str, widget: QWidget) -> None:
        let_pass(0.05)
        let_pass()
        if path := paths_by_state(state):
            widget.grab().save(str(path), None, 0)

    with tempfile.TemporaryDirectory() as home:
        first_run(Path(home), language, theme, shoot)
        app = open_window(Path(home), language, theme)
        shoot("idle", app.window)
        wait(lambda: app.services.machine.state is State.READY)
        clone(app, language, audio, shoot)
        listen(app, language, shoot)
        listen_to_book(app, language, shoot)
        direct(app, language, shoot)
        visit_dialogs(app, language, shoot)
        talk(app, language, shoot)
        app.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--all", type=Path, metavar="FOLDER")
    folder = parser.parse_args().all
    application = QApplication([])
    application.setFont(QFont("Noto Sans CJK SC", 10))
    with running_virtual_audio() as audio:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for look in ((language, theme) for language in TEXTS for theme in ("light", "dark")):
                tour(*look, audio, lambda state, look=look: folder / f"{'-'.join(look)}-{state}.png")
            return
        for look, names in DOCUMENTED.items():
            targets = {state: ROOT / "docs" / "images" / f"{name}.png" for state, name in names.items()}
            tour(*look, audio, targets.get)


if __name__ == "__main__":
    main()
