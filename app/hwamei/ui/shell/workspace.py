"""The main screen: documents and voices at the side, then the text with the transport below it, or else Talk."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui.library.document_list import DocumentPanel
from hwamei.ui.read.document_line import DocumentLine
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.transport import Transport
from hwamei.ui.shell.commands import Commands
from hwamei.ui.shell.header import Header
from hwamei.ui.shell.session import Session
from hwamei.ui.shell.sidebar import Sidebar
from hwamei.ui.talk.view import TalkView
from hwamei.ui.voices.setup import SetupCard
from hwamei.ui.voices.voice_list import VoicePanel
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.layouts import column, framed
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.ui.write.desk import Desk
from hwamei.ui.write.editor import Editor


class Workspace(QWidget):
    def __init__(self, window: QWidget, session: Session, is_talking: bool) -> None:
        super().__init__()
        self.editor = Editor(session.write_controllers)
        self.commands = commands = Commands(self, window, session, self.editor, is_talking)
        read, write = commands.read, commands.write
        self.editor.menu_groups = [[read.from_cursor, read.selection], write.of_sentence, write.clipboard]
        self.desk = Desk(session.write_controllers, write, self.editor)
        voice_menu = fill_menu(QMenu(self), commands.voices.of_voice)
        self.voices = VoicePanel(session.voices, commands.voices, voice_menu)
        self.documents = DocumentPanel(session.documents, commands.library)
        self.sidebar = Sidebar(self, session.services.preferences, self.documents, self.voices, not is_talking)
        self.sidebar.drawn_over.connect(self.voices.list.setFocus)
        commands.sidebar.triggered.connect(self.sidebar.toggle)
        for search in (commands.voices.find_voice, commands.library.find_document):
            search.triggered.connect(self.sidebar.reveal)
        for chosen in (self.documents.list.clicked, self.documents.list.activated, commands.library.new.triggered):
            chosen.connect(self.sidebar.withdraw)
        self.setup = SetupCard(session.voice_controllers.models, partial(commands.edit_settings, models_first=True))
        self.document_line = DocumentLine(session.documents, session.read_aloud, read)
        self.transport = Transport(session.read_aloud, read, self.editor, commands.stop)
        self.talk = TalkView(session.talker) if is_talking else None
        self.centre = self.talk or self.editor
        above: list[QWidget] = [Header(session, commands, voice_menu, is_talking), self.setup]
        below: list[QWidget] = [NoticeBar(session.services.notices), ActivityList(session.services.activities)]
        if is_talking:
            shelf = framed(column(self.document_line, self.desk, self.transport))
            shelf.setParent(self)
            shelf.hide()
        else:
            above.append(self.document_line)
            below.append(self.transport)
        page = self.talk or self.desk
        self.setLayout(column(*above, page, *below, spacing=10, grow=page))
        self.setFocusProxy(self.centre)
        if not is_talking:
            SpaceKey(session.read_aloud, read.speak, self.editor, self)

    def minimumSizeHint(self) -> QSize:
        """Without the sidebar, which gives way."""
        return super().minimumSizeHint() - QSize(self.sidebar.room_taken, 0)
