"""Write: the place for scripts, dubs and recordings."""

import html

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.library.controllers.export_choices import own_choices
from hwamei.ui.library.page import DocumentPage
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.document_line import DocumentLine
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.transport import Transport
from hwamei.ui.translation import tr
from hwamei.ui.widgets.command_set import key_text
from hwamei.ui.widgets.controls import action_button, tool_button
from hwamei.ui.widgets.layouts import column, set_shown
from hwamei.ui.write.commands import WriteCommands
from hwamei.ui.write.controllers.group import WriteControllers
from hwamei.ui.write.desk import Desk
from hwamei.ui.write.editor import Editor
from hwamei.ui.write.recording_line import RecordingCommands, RecordingLine


class WritePlace(DocumentPage):
    """Shows the editor with its tools, the voice, Export and the transport."""

    def __init__(self, window: QWidget, controllers: WriteControllers, library: LibraryCommands, stop: QAction) -> None:
        super().__init__(controllers.documents, tr("Write"))
        read_aloud = controllers.read_aloud
        self.editor = editor = Editor(controllers)
        self.read_commands = read = ReadCommands(self, window, read_aloud, editor)
        self.commands = write = WriteCommands(self, window, controllers, editor)
        self.recording_commands = recording = RecordingCommands(self, window, controllers.transcript, editor)
        self.recording_line = RecordingLine(controllers.transcript, recording)
        editor.menu_groups = [
            [read.from_cursor, read.selection, recording.misheard],
            write.of_sentence,
            write.clipboard,
        ]
        self.document_line = DocumentLine(controllers.documents, read_aloud, read)
        self.desk = Desk(controllers, write, editor)
        self.transport = Transport(read_aloud, read, editor, stop)
        self.export_again = tool_button(tr("Export again"), "export-again", write.export_again)
        export = action_button(library.export, tr("Export…"), "export")
        body = column(self.document_line, self.recording_line, self.desk, grow=self.desk)
        self.lay_out(body, editor, [self.voice, export, self.export_again], self.transport)
        self.space_key = SpaceKey(read_aloud, read.speak, editor, self)
        self.view_commands = [write.larger, write.smaller]
        self.menus = [
            (tr("&Edit"), [[write.undo, write.redo], write.clipboard, write.finding, [write.reading], write.of_cues]),
            (tr("&Speech"), [read.speaking, [stop, read.sleep.menuAction()], *read.moving]),
            (tr("De&livery"), write.delivery_groups),
            (tr("&Direct"), [*write.directing_groups, recording.actions()]),
        ]
        documents = controllers.documents
        for signal in (documents.exports.remembered, documents.text.replaced, documents.listed):
            signal.connect(self._offer_export_again)
        self._offer_export_again()

    def _offer_export_again(self) -> None:
        """Shows the button once the document has an export to repeat, and names its file."""
        choices = own_choices(self._documents)
        set_shown(self.export_again, choices is not None)
        if choices:
            again = tr(
                "Export again as {name} ({key})", name=choices.path.name, key=key_text(self.commands.export_again)
            )
            self.export_again.setToolTip(f"<nobr>{html.escape(again)}</nobr>")
