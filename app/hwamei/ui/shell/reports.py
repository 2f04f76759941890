"""Dialogs that only show something."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from hwamei.ui import theme
from hwamei.ui.core.desktop import show_folder
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import button, heading, label
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.widgets.table import TextTable


class CrashDialog(Dialog):
    def __init__(self, parent: QWidget, log: Path, details: str) -> None:
        super().__init__(parent, tr("Unexpected error"), 38)
        report = QPlainTextEdit(readOnly=True, tabChangesFocus=True, plainText=details)
        report.setAccessibleName(tr("Details"))
        self.lay_out(
            heading(tr("Something went wrong")),
            label(
                tr("Your voices and your text are safe. The details are in {path}, without any of your text.", path=log)
            ),
            report,
            self.buttons(
                None,
                button(tr("Copy the details"), partial(QGuiApplication.clipboard().setText, details)),
                button(tr("Open folder"), partial(show_folder, log.parent)),
            ),
            grow=report,
        )


class GuideDialog(Dialog):
    def __init__(self, parent: QWidget, shortcuts: Sequence[tuple[str, str]]) -> None:
        super().__init__(parent, tr("Shortcuts and markup"), 40)
        markup = [
            (tr("A pause"), "[[pause 1.5s]]"),
            (tr("A Chinese reading"), "[[行|hang2]]"),
            (tr("An English reading"), "[[tomato|tomahto]]"),
            (tr("Another voice from here on"), tr("[[voice Name]]")),
            (tr("Back to the selected voice"), "[[voice]]"),
            (tr("Another speed from here on"), "[[speed 0.7]]"),
            (tr("Back to the overall speed"), "[[speed]]"),
            (tr("Another take of the next sentence"), "[[take 2]]"),
            (tr("A voice for a speaker's lines"), tr("[[cast ANNA=Name]]")),
            (tr("A voice for quoted dialogue"), tr("[[cast quotes=Name]]")),
        ]
        table = TextTable(self.windowTitle(), [tr("To get"), tr("Type or press")])
        table.fill([*markup, *shortcuts])
        table.setMinimumHeight(400)
        self.lay_out(table, self.buttons(), grow=table)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("About Hwamei"), 32)
        picture = QLabel()
        picture.setPixmap(theme.application_icon().pixmap(72))
        text = column(
            heading(f"Hwamei 画眉 {_version()}"),
            label(tr("Record 14 seconds, get your voice, and hear Chinese or English in it. All on this computer.")),
            label(tr("The source is under Apache-2.0. The settings show each model's licence."), "muted"),
        )
        self.lay_out(row(column(picture, SPACER), text, spacing=18, grow=text), self.buttons())


def _version() -> str:
    import importlib.metadata

    try:
        return importlib.metadata.version("hwamei")
    except importlib.metadata.PackageNotFoundError:
        return ""
