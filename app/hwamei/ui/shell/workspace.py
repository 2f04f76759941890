"""The main screen: documents and voices at the side, then the text with the transport below it, or else Talk."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui.library.document_list import DocumentPanel
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.transport import Transport
from hwamei.ui.shell.commands import Commands, fill_menu
from hwamei.ui.shell.header import DocumentLine, Header
from hwamei.ui.shell.navigator import Navigator
from hwamei.ui.shell.session import Session
from hwamei.ui.shell.sidebar import Sidebar
from hwamei.ui.talk.view import TalkView
from hwamei.ui.voices.setup import SetupCard
from hwamei.ui.voices.voice_list import VoicePanel
from hwamei.ui.widgets.controls import column, framed
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.ui.write.desk import Desk
from hwamei.ui.write.editor import Editor


class Workspace(QWidget):
    def __init__(self, session: Session, navigator: Navigator, is_talking: bool) -> None:
        super().__init__()
        self.editor = Editor(session, navigator)
        self.commands = commands = Commands(session, navigator, self.editor, self, is_talking)
        self.editor.menu_groups = [
            [commands.from_cursor, commands.selection],
            commands.direct.sentence_group(),
            [commands.cut, commands.copy, commands.paste, commands.select_all],
        ]
        self.desk = Desk(session, commands.direct, self.editor)
        voice_menu = QMenu(self)
        fill_menu(voice_menu, commands.voice_groups())
        self.voices = VoicePanel(session, commands, voice_menu)
        document_menu = QMenu(self)
        fill_menu(document_menu, commands.document_groups())
        self.documents = DocumentPanel(session, commands, document_menu)
        self.sidebar = Sidebar(self, session.preferences, self.documents, self.voices)
        self.sidebar.drawn_over.connect(self.voices.list.setFocus)
        commands.sidebar.triggered.connect(self.sidebar.toggle)
        for search in (commands.find_voice, commands.find_document):
            search.triggered.connect(self.sidebar.reveal)
        for chosen in (self.documents.list.clicked, self.documents.list.activated, commands.new.triggered):
            chosen.connect(self.sidebar.withdraw)
        self.setup = SetupCard(session, partial(navigator.edit_settings, models_first=True))
        self.document_line = DocumentLine(session, commands)
        self.transport = Transport(session, commands, self.editor)
        self.talk = TalkView(session) if is_talking else None
        self.centre = self.talk or self.editor
        above: list[QWidget] = [Header(session, commands, voice_menu, is_talking), self.setup]
        below: list[QWidget] = [NoticeBar(session.notices), ActivityList(session.activities)]
        if is_talking:
            shelf = framed(column(self.documents, self.document_line, self.desk, self.transport))
            shelf.setParent(self)
            shelf.hide()
        else:
            above.append(self.document_line)
            below.append(self.transport)
        page = self.talk or self.desk
        self.setLayout(column(*above, page, *below, spacing=10, grow=page))
        self.setFocusProxy(self.centre)
        if not is_talking:
            SpaceKey(session, commands.speak, self.editor, self)

    def minimumSizeHint(self) -> QSize:
        """Without the sidebar, which gives way."""
        return super().minimumSizeHint() - QSize(self.sidebar.room_taken, 0)
