"""Read: the place for books and papers."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.library.page import DocumentPage
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.document_line import DocumentLine
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.text_view import TextView
from hwamei.ui.read.transport import Transport
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import tool_button
from hwamei.ui.widgets.layouts import column


class ReadPlace(DocumentPage):
    def __init__(
        self, window: QWidget, documents: Documents, read_aloud: ReadAloud, library: LibraryCommands, stop: QAction
    ) -> None:
        super().__init__(documents, tr("Read"))
        self.view = view = TextView(read_aloud)
        self.commands = read = ReadCommands(self, window, read_aloud, view)
        self.document_line = DocumentLine(documents, read_aloud, read)
        self.transport = Transport(read_aloud, read, view, stop)
        controls = [
            self.voice,
            tool_button(tr("Open in Write"), "write", library.open_in_write),
            tool_button(tr("Export…"), "export", library.export),
        ]
        self.lay_out(column(self.document_line, view, grow=view), view, controls, self.transport)
        self.space_key = SpaceKey(read_aloud, read.speak, view, self)
        self.menus = [(tr("&Speech"), [read.speaking, [stop, read.sleep.menuAction()], *read.moving])]
