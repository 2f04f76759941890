"""Write: the place for scripts, dubs and recordings."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.library.page import DocumentPage
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.document_line import DocumentLine
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.transport import Transport
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import action_button
from hwamei.ui.widgets.layouts import column
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.desk import Desk
from hwamei.ui.write.editor import Editor


class WritePlace(DocumentPage):
    def __init__(self, window: QWidget, controllers: WriteControllers, library: LibraryCommands, stop: QAction) -> None:
        super().__init__(controllers.documents, tr("Write"))
        read_aloud = controllers.read_aloud
        self.editor = editor = Editor(controllers)
        self.read_commands = read = ReadCommands(self, window, read_aloud, editor)
        self.commands = write = WriteCommands(self, window, controllers, editor)
        editor.menu_groups = [[read.from_cursor, read.selection], write.of_sentence, write.clipboard]
        self.document_line = DocumentLine(controllers.documents, read_aloud, read)
        self.desk = Desk(controllers, write, editor)
        self.transport = Transport(read_aloud, read, editor, stop)
        export = action_button(library.export, tr("Export…"), "export")
        body = column(self.document_line, self.desk, grow=self.desk)
        self.lay_out(body, editor, [self.voice, export], self.transport)
        self.space_key = SpaceKey(read_aloud, read.speak, editor, self)
        self.view_commands = [write.larger, write.smaller]
        self.menus = [
            (tr("&Edit"), [[write.undo, write.redo], write.clipboard, write.finding, [write.reading]]),
            (tr("&Speech"), [read.speaking, [stop, read.sleep.menuAction()], *read.moving]),
            (tr("&Direct"), write.directing_groups),
        ]
